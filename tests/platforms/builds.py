"""The builds that `./dev build PRESET` makes, and how each one's program is started."""

import json
import os
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILDS = SOURCE / "build"
ENVIRONMENT = {**os.environ, "WINEDEBUG": "-all,err+all", "LC_ALL": "C.UTF-8"}

PROGRAMS = {
    "release": [BUILDS / "release/bin/tumult"],
    "static": [BUILDS / "static/bin/tumult"],
    "windows": ["wine", BUILDS / "windows/bin/tumult.exe"],
    "arm64": ["qemu-aarch64-static", "-L", "/usr/aarch64-linux-gnu", BUILDS / "arm64/bin/tumult"],
    "libcxx": [BUILDS / "libcxx/bin/tumult"],
}


def attempt(*command, where=None, given=""):
    return subprocess.run([str(word) for word in command], cwd=where, env=ENVIRONMENT, input=given, encoding="utf-8",
                          errors="replace", capture_output=True, timeout=240)


def output(*command, where=None, given=""):
    done = attempt(*command, where=where, given=given)
    if done.returncode != 0:
        raise AssertionError(f"{command} gave {done.returncode}:\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}")
    return done.stdout


def run(build, *arguments):
    return json.loads(output(*PROGRAMS[build], "run", *arguments, "--json"))
