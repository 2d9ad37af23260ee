"""The Python client and its examples, against the real program."""

import re
import shutil
import signal
import subprocess
import sys
import threading
import unittest

import numpy as np
from running import RAIN, ROOT, ProgramTest
from tumult_client import Client, Keys, Refused
from tumult_client.snapshot import encode

PACKAGE = ROOT / "sdk/clients/python"


class ClientTest(ProgramTest):
    def connect(self, *flags: str) -> Client:
        self.game = self.start_pond("drive", "--control", *flags)
        return self.enterContext(Client(self.endpoint))

    def test_columns_go_both_ways_as_arrays_and_replay(self) -> None:
        world = self.connect("--record", "run.jsonl")
        ids = world.read("fish")["fish.#id"]
        world.write("fish", {"position": [[1, 2], [3, 4]], "asleep": [True, False]})
        world.write("fish", {"name": ["Araignée 蜘蛛"]}, ids=ids[:1])
        world.step(ticks=2)
        fish = world.read("fish")
        np.testing.assert_array_equal(fish["fish.position"], [[3, 2], [5, 4]])
        self.assertEqual(fish["fish.asleep"].tolist(), [True, False])
        self.assertEqual(world.texts(fish["fish.name"]), ["Araignée 蜘蛛", RAIN])
        with self.assertRaisesRegex(Refused, "no valid f32"):
            world.write("fish", {"hunger": [0, np.nan]})
        with self.assertRaisesRegex(ValueError, "do not fit"):
            world.write("pond", {"feedings": [1.5]})
        self.interrupt(self.game)
        self.assertIn("repeats exactly", self.tumult("replay", "run.jsonl"))

    def test_large_whole_numbers_are_written_exactly(self) -> None:
        self.assertEqual(encode({"type": "u64"}, [1, 2**63 + 5], set()).tolist(), [1, 2**63 + 5])

    def test_records_and_watches_follow_the_world_through_a_load(self) -> None:
        world = self.connect()
        save = world.save()
        with world.records("pond.weather", "link.") as records, world.watch("fish.hunger", every="0s") as watch:
            world.step("6s")
            world.load(save)
            self.assertEqual([records.next(30)["topic"] for _ in range(2)], ["pond.weather", "link.loaded"])
            world.step("9s")
            self.assertEqual(next(each for each in watch if each.time == 9)["fish.hunger"].tolist(), [9, 9])
            self.assertEqual(records.missed + watch.missed, 0)

    def test_a_command_retried_while_the_game_is_frozen_is_applied_once(self) -> None:
        world = self.connect()
        world.describe()
        world.timeout, world.retries = 0.05, 600
        self.game.send_signal(signal.SIGSTOP)
        threading.Timer(0.4, self.game.send_signal, [signal.SIGCONT]).start()
        world.call("pond.feed")
        self.assertEqual(world.call("outcomes"), {"feedings": 1})

    def test_a_local_endpoint_carries_commands_and_records(self):
        self.endpoint = f"local://{self.folder.name}"
        game = self.start_pond("drive", "--control")
        with Client(self.endpoint) as world, world.records() as records:
            world.step("30s")
            self.assertIn("topic", records.next(10))
        self.interrupt(game)

    def test_keys_from_the_program_admit_a_client(self) -> None:
        for name in ("game", "me", "stranger"):
            self.tumult("keys", name)
        _, endpoint = self.start("drive", "pond.yaml", "--listen", "tcp://127.0.0.1:*", "--key", "game.key",
                                 "--allow", "me.pub")
        by_name = endpoint.replace("127.0.0.1", "localhost")
        with Client(by_name, Keys.read(self.folder / "me.key", self.folder / "game.pub")) as world:
            with world.watch() as watch:
                self.assertIn("fish.hunger", watch.next(30))
        with Client(endpoint, Keys.read(self.folder / "stranger.key", self.folder / "game.pub"), 0.3, 2) as world:
            self.assertRaises(TimeoutError, world.describe)

    def test_the_example_monitor_tells_the_story(self) -> None:
        self.start_pond("run", "--speed", "100", "--until", "1d", "--json")
        told = self.python(PACKAGE / "examples/monitor.py", self.endpoint, "--lines", "2")
        self.assertEqual((told.count(RAIN), "fish (2)" in told), (2, True))

    def test_the_director_sends_the_example_game_wolves_at_night(self) -> None:
        self.start("drive", PACKAGE / "examples/village.yaml", "--listen", self.endpoint, "--control")
        told = self.python(PACKAGE / "examples/game.py", self.endpoint)
        # The planner may send a pack at dusk, so what counts is how many wolves each beat begins with.
        days, nights = ([int(count) for count in re.findall(rf"{beat}, with (\d+) wolves", told)]
                        for beat in ("Day", "Night"))
        self.assertEqual(len(nights), 3, told)
        self.assertGreaterEqual(min(nights), 4, told)
        self.assertGreater(sum(nights), 2 * sum(days), told)

    def test_the_package_installs(self) -> None:
        shutil.copytree(PACKAGE, self.folder / "source")
        self.python("-m", "pip", "install", "--no-index", "--no-deps", "--no-build-isolation",
                    "--target", "site", "./source")
        self.assertTrue((self.folder / "site/tumult_client/py.typed").exists())

    def python(self, *words: object) -> str:
        done = subprocess.run([sys.executable, "-B", *map(str, words)], cwd=self.folder, capture_output=True, text=True,
                              timeout=120)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout


if __name__ == "__main__":
    unittest.main()
