"""What a game meets in linking to Tumult and loading it."""

import json
import os
import subprocess
import sys
import tempfile
import unittest

from stranger import BUILD, SOURCE

LOAD_AND_LEAVE = """
import ctypes, os, sys
library = ctypes.CDLL("./libtumult.so")
os.chdir("/")
class Options(ctypes.Structure):
    _fields_ = [("size", ctypes.c_uint32), ("flags", ctypes.c_uint32), ("scenario", ctypes.c_char_p),
                ("rest", ctypes.c_char * 40)]
world = ctypes.c_void_p()
options = Options(ctypes.sizeof(Options), 0, b"examples/2-trees")
library.tumult_error.restype = ctypes.c_char_p
if library.tumult_create(ctypes.byref(options), ctypes.byref(world)) != 0:
    sys.exit(library.tumult_error().decode())
"""


class Hosts(unittest.TestCase):
    def output_of(self, *command, **options):
        done = subprocess.run(command, capture_output=True, text=True, **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_a_static_game_with_its_own_archive_memory_and_threads_has_the_hash_of_tumult_run(self):
        with tempfile.TemporaryDirectory() as empty:
            lines = self.output_of(BUILD / "bin/c_static", BUILD / "examples/content.tar", cwd=empty).splitlines()
        told = dict(line.split(": ") for line in lines if ": " in line)
        run = self.output_of(BUILD / "bin/tumult", "run", SOURCE / "sdk/examples/c-static/content/game.yaml",
                             "--plugin-path", BUILD / "lib/test-plugins", "--threads", "1", "--json")
        self.assertEqual(told["hash"], json.loads(run)["hash"])
        self.assertTrue(any(line.startswith("Horde at") for line in lines))
        self.assertGreater(int(told["tasks run"]), 100)
        self.assertGreater(int(told["bytes given"]), 100_000)
        self.assertEqual(told["bytes in use"], told["bytes given"])
        self.assertEqual(told["bytes never returned"], "0")
        self.assertNotRegex(self.output_of("ldd", BUILD / "bin/c_static"), "tumult\\.so|zmq|tbb")

    def test_plugins_are_found_after_loading_the_library_by_a_relative_path_and_changing_folder(self):
        environment = {name: value for name, value in os.environ.items() if name != "TUMULT_PLUGIN_PATH"}
        self.output_of(sys.executable, "-c", LOAD_AND_LEAVE, cwd=BUILD / "lib", env=environment)

    def test_floating_point_flags_go_on_plugins_and_not_on_a_games_own_sources(self):
        def compilation(target, source):
            commands = self.output_of("ninja", "-C", BUILD, "-t", "commands", target).splitlines()
            return next(line for line in commands if f"/{source}.dir/" in line and " -c " in line)

        self.assertIn("-ffp-contract=off", compilation("headcount_plugin", "headcount_plugin"))
        self.assertNotRegex(compilation("c_game", "c_game"), "-ffp-contract|-fno-math-errno")


if __name__ == "__main__":
    unittest.main()
