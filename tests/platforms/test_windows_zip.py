"""The Windows zip, unpacked under a name in several scripts, and used under Wine as the manual says."""

import json
import re
import signal
import subprocess
import tempfile
import time
import unittest
import urllib.request
import zipfile
from pathlib import Path

import zmq

from builds import BUILDS, ENVIRONMENT, SOURCE, attempt, output, run
from tumult_client import Client
from tumult_client.local import read_endpoint_file

COUNTER = """
tick: 100ms
duration: 1h
plugins:
  tables:
    globals: {world: {step: %d, who: {type: text, initial: Ёжик}}}
"""


def wait_for(condition, seconds=40):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise AssertionError("it never happened")
        time.sleep(0.1)
    return found


class WindowsZip(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        home = tempfile.TemporaryDirectory()
        cls.addClassCleanup(home.cleanup)
        cls.home = Path(home.name)
        output("cpack", "--config", BUILDS / "windows/CPackConfig.cmake", "-B", cls.home)
        with zipfile.ZipFile(next(cls.home.glob("*.zip"))) as archive:
            archive.extractall(cls.home / "игры 游戏")
        cls.prefix = next((cls.home / "игры 游戏").iterdir())
        cls.program = ["wine", cls.prefix / "bin/tumult.exe"]

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir=self.home, prefix="été 夏 "))

    def tumult(self, *arguments, given=""):
        return output(*self.program, *arguments, where=self.folder, given=given)

    def start(self, *arguments):
        """Starts the program, and gives it with a function that reads all that it has printed."""
        log = Path(tempfile.mkstemp(dir=self.folder)[1])
        with log.open("wb") as file:
            process = subprocess.Popen([*self.program, *arguments], cwd=self.folder, env=ENVIRONMENT,
                                       stdin=subprocess.DEVNULL, stdout=file, stderr=file)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process, lambda: log.read_text(encoding="utf-8", errors="replace")

    def build(self, folder):
        output("cmake", "-B", "build", "-G", "Ninja", "--toolchain", SOURCE / "sdk/cmake/platforms/windows.cmake",
               f"-DCMAKE_PREFIX_PATH={self.prefix}", "-DCMAKE_BUILD_TYPE=Debug", where=folder)
        output("cmake", "--build", "build", where=folder)

    def test_it_runs_a_round_and_has_its_libraries_notices(self):
        self.assertEqual(json.loads(self.tumult("run", "station/combat", "--json")), run("release", "station/combat"))
        self.assertIn("Copyright", (self.prefix / "share/doc/tumult/notices/libzmq3-dev.txt").read_text())

    def test_files_and_arguments_may_be_in_any_script(self):
        (self.folder / "часть.yaml").write_text(COUNTER % 1, encoding="utf-8")
        (self.folder / "世界.yaml").write_text("include: часть.yaml\n", encoding="utf-8")
        request = {"jsonrpc": "2.0", "id": 1, "method": "world.read", "params": {"table": "world"}}
        answer = self.tumult("drive", "世界.yaml", "--set", "plugins.tables.globals.world.who.initial=ハリネズミ",
                             given=json.dumps(request) + "\r\n")
        self.assertIn("ハリネズミ", answer)
        self.tumult("run", "世界.yaml", "--until", "1s", "--report", "отчёт.html")
        self.assertIn("<title>", (self.folder / "отчёт.html").read_text(encoding="utf-8"))
        self.assertIn("没有.yaml", attempt(*self.program, "run", "没有.yaml", where=self.folder).stderr)

    def test_a_save_replaces_an_older_one_and_no_other_file(self):
        for until in ("1min", "2min"):
            self.tumult("run", "station/calm", "--until", until, "--save", "存档.save")
        self.assertEqual(run("release", "station/calm", "--load", self.folder / "存档.save", "--until", "3min"),
                         run("release", "station/calm", "--until", "3min"))
        (self.folder / "notes.save").write_text("mine")
        refused = attempt(*self.program, "run", "station/calm", "--save", "notes.save", where=self.folder)
        self.assertEqual(refused.returncode, 2)
        self.assertEqual({file.name for file in self.folder.iterdir()}, {"存档.save", "notes.save"})
        self.assertEqual((self.folder / "notes.save").read_text(), "mine")

    def test_ctrl_c_saves(self):
        process, printed = self.start("run", "station/calm", "--speed", "1", "--save", "stop.save",
                                      "--listen", f"local://stop-{self.folder.name[-6:]}")
        wait_for(lambda: "listening" in printed())
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        process.wait(60)
        run("release", "station/calm", "--load", self.folder / "stop.save", "--until", "5min")

    def test_a_sweep_gives_what_it_does_on_linux(self):
        words = ["sweep", "station/combat", "--seeds", "1..3", "--until", "15min", "--jobs", "2",
                 "--vary", "plugins.director.policy=greedy,random", "--set", 'description="a \\\\ é"']
        self.tumult(*words, "--out", "итоги")
        output(BUILDS / "release/bin/tumult", *words, "--out", self.folder / "linux")
        self.assertEqual((self.folder / "итоги/runs.csv").read_bytes(), (self.folder / "linux/runs.csv").read_bytes())

    def test_a_watched_run_reloads_and_its_link_needs_the_key_in_the_users_own_folder(self):
        scenario = self.folder / "世界.yaml"
        scenario.write_text(COUNTER % 1, encoding="utf-8")
        name = f"watch-{self.folder.name[-6:]}"
        _, printed = self.start("run", scenario.name, "--watch", "--speed", "1", "--listen", f"local://{name}")
        wait_for(lambda: "listening" in printed())
        own_data = output("wine", "cmd", "/c", "echo %LOCALAPPDATA%").strip()
        file = Path(output("wine", "winepath", "-u", own_data).strip(), "Tumult/endpoints", f"{name}.link")

        second = attempt(*self.program, "run", scenario.name, "--listen", f"local://{name}", where=self.folder)
        self.assertIn("another program is listening", second.stderr)
        with Client(read_endpoint_file(file, None)[0], timeout=0.5, retries=0) as stranger:
            self.assertRaises(TimeoutError, stranger.describe)

        scenario.write_text(COUNTER % 7, encoding="utf-8")
        wait_for(lambda: "reloaded at" in printed())

        def step():
            address, keys = read_endpoint_file(file, None)
            try:
                with Client(address, keys, timeout=2, retries=0) as client:
                    return client.call("world.read", table="world", columns=["step"])
            except (TimeoutError, zmq.ZMQError):
                return None
        self.assertIn("[7]", json.dumps(wait_for(step)))

    def test_the_monitor_follows_a_game_that_starts_after_it(self):
        endpoint = f"local://station-{self.folder.name[-6:]}"
        _, printed = self.start("monitor", endpoint)
        address, token = wait_for(lambda: re.search(r"(http://\S+/)#(\w+)", printed())).groups()
        self.start("run", "station/combat", "--listen", endpoint, "--control", "--speed", "300", "--stay")
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        self.assertIn(b"<title>", opener.open(address).read())

        def topics():
            request = urllib.request.Request(address + "feed", b"{}", {"X-Tumult-Token": token})
            return {record["topic"] for record in json.load(opener.open(request))["records"]}
        wait_for(lambda: "event.start" in topics())

    def test_keys_are_made_once(self):
        self.tumult("keys", "ключ")
        # Wine gives the user's group whatever it gives the user.
        self.assertEqual((self.folder / "ключ.key").stat().st_mode & 0o607, 0o600)
        self.assertRegex((self.folder / "ключ.key").read_text(), r"^secret \S{40}\n$")
        self.assertEqual(attempt(*self.program, "keys", "ключ", where=self.folder).returncode, 2)

    def test_a_new_plugin_builds_against_it_and_loads(self):
        self.tumult("plugin", "new", "metric", "noise")
        self.build(self.folder / "noise")
        self.tumult("run", "noise/scenario.yaml", "--plugin-path", "noise/build")
        self.tumult("plugin", "check", "noise/build/noise.dll")
        output("ctest", "--test-dir", "build", "--output-on-failure", where=self.folder / "noise")

    def test_a_game_links_it_statically(self):
        (self.folder / "CMakeLists.txt").write_text(f"""
            cmake_minimum_required(VERSION 3.25)
            project(game LANGUAGES C CXX)
            find_package(Tumult REQUIRED COMPONENTS static)
            add_executable(game "{SOURCE}/sdk/examples/c-game/game.c")
            target_link_options(game PRIVATE -static)
            tumult_link_plugins(game director events expressions sheets story tables)
        """)
        self.build(self.folder)
        content = SOURCE / "sdk/examples/game.yaml"
        self.assertEqual(output("wine", self.folder / "build/game.exe", content),
                         output(BUILDS / "release/bin/c_game", content))


if __name__ == "__main__":
    unittest.main()
