"""soak.py PROGRAM TICKS: keeps a tavern open for that long, and fails unless the program's memory stays flat.

Guests come and go under a director, subscribers attach and leave, and the state is saved and loaded. Content is
reloaded only in the first half, because a new world would hide a slow leak in the old one.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tumult_client import Client

ROUNDS = 100
SLACK_KB = 2048
# Otherwise glibc keeps what is freed, by an amount that differs from run to run.
THRIFTY_MALLOC = {"MALLOC_ARENA_MAX": "1", "MALLOC_MMAP_THRESHOLD_": "65536", "MALLOC_TRIM_THRESHOLD_": "65536"}
SCENARIO = """
include: tumult:scenarios/examples/5-tavern.yaml
description: Edition {edition}
plugins:
  tables:
    end: null
    rules: {{cleaning: {{every: 10min, do: tavern.mess = 0; tavern.money = 50}}}}
"""


def resident_kb(process):
    return int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * 4


def play_round(endpoint, ticks):
    with Client(endpoint, timeout=300) as world:
        with world.records("event."), world.watch("agents.position"):
            world.step(ticks=ticks, topics=[])
        world.load(world.save())
        return world.describe()["ticks"], world.read("agents.#id")["agents.#id"]


def soak(process, endpoint, scenario, ticks):
    sizes, agents = [], set()
    for index in range(ROUNDS):
        if index < ROUNDS // 2 and index % 2 == 0:
            scenario.write_text(SCENARIO.format(edition=index))
            while "reloaded at" not in process.stderr.readline():
                assert process.poll() is None, "the program ended"
        reached, ids = play_round(endpoint, ticks // ROUNDS)
        agents.update(ids.tolist())
        sizes.append(resident_kb(process))
    print(f"{reached:,} ticks, {len(agents)} agents seen; KB resident at each tenth: {sizes[9::10]}")
    assert reached == ticks and len(agents) > ROUNDS
    assert min(sizes[-10:]) <= max(sizes[10:20]) + SLACK_KB, "memory grew"


def main(program, ticks):
    with tempfile.TemporaryDirectory() as folder:
        scenario, endpoint = Path(folder) / "tavern.yaml", f"ipc://{folder}/link"
        scenario.write_text(SCENARIO.format(edition="none"))
        command = [program, "run", scenario, "--json", "--watch", "--listen", endpoint, "--control", "--paused",
                   "--until", f"{2 * ticks}s"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True,
                              env={**os.environ, **THRIFTY_MALLOC}) as process:
            try:
                assert "listening" in process.stderr.readline()
                soak(process, endpoint, scenario, ticks)
            finally:
                process.kill()


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
