"""Runs the built program for a test, in a folder of its own."""

from __future__ import annotations

import os
import signal
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TUMULT_BUILD", ROOT / "build/release"))
PROGRAM = BUILD / "bin/tumult"
os.environ["TUMULT_PLUGIN_PATH"] = str(BUILD / "lib/test-plugins")

# What pond.cpp calls its rain.
RAIN = '</script><img src=x onerror="window.injected=1">{{dom.js}}'


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.endpoint = f"ipc://{self.folder}/link"
        (self.folder / "pond.yaml").write_text("duration: 40s\nplugins: {pond: {}}\n")

    def tumult(self, *words: object, status: int = 0) -> str:
        """Runs to the end, and gives all that it printed."""
        done = subprocess.run([PROGRAM, *map(str, words)], cwd=self.folder, text=True, timeout=120,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def start(self, *words: object) -> tuple[subprocess.Popen[str], str]:
        """Starts a server, and gives it with the first address that it prints."""
        process = self.enterContext(subprocess.Popen(
            [PROGRAM, *map(str, words)], cwd=self.folder, text=True,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT))
        self.addCleanup(process.kill)
        assert process.stdout
        said = process.stdout.readline()
        self.assertIn("://", said)
        return process, next(word for word in said.split() if "://" in word)

    def start_pond(self, mode: str, *flags: str) -> subprocess.Popen[str]:
        return self.start(mode, "pond.yaml", "--listen", self.endpoint, *flags)[0]

    def interrupt(self, process: subprocess.Popen[str]) -> None:
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(timeout=30), 0)

    def eventually(self, holds: Callable[[], object]) -> None:
        deadline = time.monotonic() + 30
        while not holds():
            self.assertLess(time.monotonic(), deadline, "it never came to hold")
            time.sleep(0.05)
