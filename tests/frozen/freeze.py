"""Keeps what a release promises, in a folder named after it: its C headers, and saves with what it read back from them.

Run it once, from the project's root, on the build that is to be released. It never replaces a folder's files.
"""

import json
import shutil
import subprocess
from pathlib import Path

PROGRAM = "build/release/bin/tumult"
# Between them they exercise every plugin.
MOMENTS = {"city/street": "10s", "compound/two-storeys": "45s", "coop/run": "70s", "directors/rimworld": "30h",
           "machine-city/campaign": "240h", "mutiny/directed": "7min", "station/combat": "40min", "town/town": "9min",
           "village/year": "2 game weeks"}
INSPECTORS = ["trees.inspect", "needs.inspect", "senses.inspect"]
ROWS_KEPT = 8


def read_back(scenario, save):
    with subprocess.Popen([PROGRAM, "drive", scenario, "--load", save], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          text=True) as process:
        def call(method, **params):
            print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=process.stdin,
                  flush=True)
            return {"method": method, "params": params, "result": json.loads(process.stdout.readline())["result"]}

        described = call("describe")["result"]
        yield {"time": call("step", ticks=0)["result"]["time"], "scenario": scenario}
        yield call("outcomes")
        commands = {command["name"] for command in described["commands"]}
        for table in described["tables"]:
            cells = call("world.read", table=table["name"], limit=ROWS_KEPT)["result"]
            if cells["rows"] > 0:
                yield {"table": table["name"], **cells}
            for agent in cells["ids"][:2] if table["name"] == "agents" else []:
                yield from (call(inspector, id=agent) for inspector in INSPECTORS if inspector in commands)


def main():
    version = subprocess.check_output([PROGRAM, "--version"], text=True).split()[1]
    folder = Path("tests/frozen") / version
    shutil.copytree("sdk/include", folder / "include", ignore=shutil.ignore_patterns("*.hpp", "unstable"))
    for scenario, moment in MOMENTS.items():
        save = folder / f"{scenario.replace('/', '.')}.save"
        subprocess.run([PROGRAM, "run", scenario, "--until", moment, "--save", save, "--json"], check=True,
                       stdout=subprocess.DEVNULL)
        lines = [json.dumps(line, separators=(",", ":")) + "\n" for line in read_back(scenario, save)]
        save.with_suffix(".jsonl").write_text("".join(lines))


if __name__ == "__main__":
    main()
