"""A test case that has Tumult installed and then moved, and works in an empty folder outside the checkout."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TUMULT_BUILD", SOURCE / "build/release")).resolve()


class Stranger(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        home = tempfile.TemporaryDirectory()
        cls.addClassCleanup(home.cleanup)
        cls.home = Path(home.name)
        cls.prefix = cls.home / "moved"
        subprocess.run(["cmake", "--install", BUILD, "--prefix", cls.home / "first"], check=True, capture_output=True)
        (cls.home / "first").rename(cls.prefix)
        cls.environment = {**os.environ, "PATH": f"{cls.prefix}/bin:{os.environ['PATH']}"}

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir=self.home))

    def do(self, *command, where=".", **variables):
        done = subprocess.run(command, cwd=self.folder / where, env={**self.environment, **variables}, text=True,
                              stdin=subprocess.DEVNULL, capture_output=True)
        self.assertEqual(done.returncode, 0, f"{command}:\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}")
        return done.stdout
