"""A run is the same on every build, and so are its saves and its recording."""

import json
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from builds import BUILDS, PROGRAMS, SOURCE, output, run

OTHERS = [build for build in PROGRAMS if build != "release"]


def stretch_of(scenario):
    """Ticks and seconds in inverse proportion to the rows, so that each scenario takes about as long."""
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "describe"})
    described = json.loads(output(*PROGRAMS["release"], "drive", scenario, given=request))["result"]
    rows = 1 + sum(table["rows"] for table in described["tables"])
    ticks = int(min(described["duration"] / described["tick"], max(6, min(1000, 3e5 / rows))))
    return rows, ticks * described["tick"]


class SameRuns(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def differences(self, scenario):
        rows, seconds = stretch_of(scenario)
        # The libcxx build is not optimised, and would take minutes over a city.
        builds = ["release"] + [build for build in OTHERS if build != "libcxx" or rows < 20_000]
        ends = {}
        for build in builds:
            save = self.folder / f"{scenario.replace('/', ' ')} 存档 {build}.save"
            ends[build] = run(build, scenario, "--until", f"{seconds:.6f}s", "--threads", 2, "--save", save)
            ends[build]["save"] = save.read_bytes()
        return [f"{scenario}: {key} on {build}" for build in builds for key in ends["release"]
                if ends[build][key] != ends["release"][key]]

    def test_every_scenario_gives_one_hash_and_one_save_on_every_build(self):
        scenarios = [f"{file.parent.name}/{file.stem}" for file in sorted(SOURCE.glob("scenarios/*/*.yaml"))]
        self.assertGreater(len(scenarios), 25)
        with ThreadPoolExecutor(2) as pool:
            self.assertEqual(sum(pool.map(self.differences, scenarios), []), [])

    def test_a_recording_made_on_any_build_replays_on_another(self):
        for build in OTHERS:
            with self.subTest(build):
                recording = self.folder / f"запись {build}.jsonl"
                run(build, "station/combat", "--until", "10min", "--record", recording)
                output(*PROGRAMS["release"], "replay", recording)
                run("release", "compound/stealth", "--until", "20s", "--record", recording)
                output(*PROGRAMS[build], "replay", recording)

    def test_the_static_program_needs_only_the_runtimes_and_opens_no_library(self):
        program = BUILDS / "static/bin/tumult"
        needed = {line.split("[")[1].split(".")[0] for line in output("readelf", "-d", program).splitlines()
                  if "(NEEDED)" in line}
        self.assertLessEqual(needed, {"libc", "libm", "libgcc_s", "libstdc++", "ld-linux-x86-64"})
        self.assertNotIn("dlopen", output("nm", "-D", "--undefined-only", program))


if __name__ == "__main__":
    unittest.main()
