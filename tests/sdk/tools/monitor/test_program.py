"""The program's side of the link: its options, `monitor` as a server, `report` and `keys`."""

import http.client
import json
import subprocess
import unittest
from urllib.parse import urlsplit

from running import PROGRAM, ProgramTest
from tumult_client import Client


class ListeningTest(ProgramTest):
    def test_a_paused_run_steps_resumes_and_ends_as_an_unwatched_one(self) -> None:
        game = self.start_pond("run", "--control", "--paused", "--speed", "0.001", "--json")
        with Client(self.endpoint) as world:
            world.step(ticks=3)
            self.assertEqual(world.call("link.status")["time"], 3)
            world.call("time.speed", speed=1000)
            world.call("time.resume")
        self.assertEqual(game.communicate(timeout=30)[0], self.tumult("run", "pond.yaml", "--json"))

    def test_a_run_that_stays_can_be_read_after_its_end(self) -> None:
        game = self.start_pond("run", "--stay", "--json")
        assert game.stdout
        ending = json.loads(game.stdout.readline())
        with Client(self.endpoint) as world:
            self.assertEqual(world.call("state.hash"), ending["hash"])
        self.interrupt(game)

    def test_drive_serves_its_input_and_the_link_and_outlives_its_input(self) -> None:
        game = self.start_pond("drive")
        assert game.stdin
        game.stdin.write('{"method": "step", "params": {"ticks": 7}}\n')
        game.stdin.close()
        with Client(self.endpoint) as world:
            self.eventually(lambda: world.describe()["time"] == 7)
        self.interrupt(game)
        self.assertFalse((self.folder / "link").exists())

    def test_a_run_that_has_no_duration_says_so_unless_it_listens(self) -> None:
        self.assertNotIn("Ctrl-C", self.tumult("run", "pond.yaml"))
        (self.folder / "pond.yaml").write_text("plugins: {pond: {}}\n")
        self.assertNotIn("Ctrl-C", self.tumult("run", "pond.yaml", "--until", "5s"))
        for flags, notices in (((), 1), (("--listen", self.endpoint), 0)):
            game = self.enterContext(subprocess.Popen(
                [PROGRAM, "run", "pond.yaml", "--json", "--speed", "1", *flags], cwd=self.folder, text=True,
                stdout=subprocess.PIPE, stderr=subprocess.STDOUT))
            self.addCleanup(game.kill)
            said = game.stdout.readline()
            self.interrupt(game)
            self.assertEqual((said + game.stdout.read()).count("no `duration`"), notices)

    def test_options_that_would_do_nothing_are_refused(self) -> None:
        self.assertIn("needs --listen", self.tumult("run", "pond.yaml", "--control", status=2))
        self.assertIn("--control", self.tumult("run", "pond.yaml", "--listen", self.endpoint, "--paused", status=2))
        self.assertIn("local://NAME", self.tumult("monitor", "5555", status=2))

    def test_a_secret_key_is_private_never_overwritten_and_not_taken_for_a_public_one(self) -> None:
        self.tumult("keys", "game")
        secret = (self.folder / "game.key").read_text()
        self.assertEqual((self.folder / "game.key").stat().st_mode & 0o777, 0o600)
        self.tumult("keys", "game", status=2)
        self.assertEqual((self.folder / "game.key").read_text(), secret)
        said = self.tumult("drive", "pond.yaml", "--listen", self.endpoint, "--key", "game.key", "--allow", "game.key",
                           status=2)
        self.assertIn("game.key:1:1: error: expected `public`", said)

    def test_the_monitor_answers_only_its_own_page(self) -> None:
        self.start_pond("drive", "--control")
        monitor, printed = self.start("monitor", self.endpoint)
        address = urlsplit(printed)

        def status(path: str, headers: dict[str, str]) -> int:
            connection = http.client.HTTPConnection(address.netloc)
            self.addCleanup(connection.close)
            connection.request("POST", path, '{"method": "pond.feed"}', {"Connection": "close", **headers})
            return connection.getresponse().status

        token = {"X-Tumult-Token": address.fragment}
        self.eventually(lambda: status("/call", token) == 200)
        for headers in ({}, {"X-Tumult-Token": "0" * 32}, {**token, "Origin": "http://other.invalid"},
                        {**token, "Host": f"other.invalid:{address.port}"}):
            self.assertEqual([status("/feed", headers), status("/call", headers)], [403, 403], headers)
        with Client(self.endpoint) as world:
            self.assertEqual(world.call("outcomes"), {"feedings": 1})
        self.interrupt(monitor)

    def test_the_monitor_gives_only_its_page_and_takes_only_bounded_bodies(self) -> None:
        self.start_pond("drive")
        monitor, printed = self.start("monitor", self.endpoint)
        address = urlsplit(printed)

        def answer(method: str, path: str, headers: dict[str, str], body: bytes | None = None) -> tuple[int, bytes]:
            connection = http.client.HTTPConnection(address.netloc)
            self.addCleanup(connection.close)
            connection.request(method, path, body, {"Connection": "close", **headers})
            response = connection.getresponse()
            return response.status, response.read()

        whole = answer("GET", "/", {})
        size = len(whole[1])
        for wanted in (f"{size - 10}-{size + 5000}", f"{size + 100}-{size + 200}", f"0-5,{size}-{size + 50}"):
            self.assertEqual(answer("GET", "/", {"Range": f"bytes={wanted}"}), whole, wanted)
        token = {"X-Tumult-Token": address.fragment}
        self.assertEqual(answer("POST", "/call", {**token, "Transfer-Encoding": "chunked"})[0], 411)
        self.assertEqual(answer("POST", "/call", {**token, "Content-Encoding": "gzip"})[0], 411)
        self.assertEqual(answer("POST", "/call", token, b" " * (1 << 20) + b"{}")[0], 413)
        self.interrupt(monitor)


class ReportTest(ProgramTest):
    def test_a_report_leaves_the_run_and_the_folder_as_they_were(self) -> None:
        self.assertEqual(self.tumult("run", "pond.yaml", "--json", "--report", "pond.html"),
                         self.tumult("run", "pond.yaml", "--json"))
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["pond.html", "pond.yaml"])

    def test_a_run_that_fails_still_gets_its_report(self) -> None:
        choke = "timeline=[{at: 9s, do: world.write, with: {table: pond, columns: {feedings: [5000]}}}]"
        self.tumult("run", "pond.yaml", "--set", choke, "--report", "pond.html", status=1)
        self.assertIn("choked with food", (self.folder / "pond.html").read_text())

    def test_a_report_replaces_only_a_report(self) -> None:
        self.tumult("run", "pond.yaml", "--record", "run.jsonl", "--report", "run.html")
        self.tumult("report", "run.jsonl")
        for precious in ("run.jsonl", "pond.yaml"):
            self.assertIn("not a Tumult report", self.tumult("report", "run.jsonl", "--out", precious, status=2))

    def test_a_cut_recording_is_reported_and_a_damaged_one_is_refused_by_line(self) -> None:
        self.tumult("run", "pond.yaml", "--record", "run.jsonl")
        whole = (self.folder / "run.jsonl").read_text()
        (self.folder / "cut.jsonl").write_text("\ufeff" + whole[:-20].replace("\n", "\r\n"))
        self.tumult("report", "cut.jsonl")
        (self.folder / "bad.jsonl").write_text(whole.replace("\n", "\n{oops\n", 1))
        self.assertIn("bad.jsonl:2:", self.tumult("report", "bad.jsonl", status=2))
        self.assertIn("not a Tumult recording", self.tumult("report", "pond.yaml", status=2))

    def test_samples_stay_bounded_in_a_long_and_crowded_run(self) -> None:
        crowd = "timeline=[{at: 0s, do: world.spawn, with: {table: fish, count: 5000}}]"
        self.tumult("run", "pond.yaml", "--json", "--set", "duration=3h", "--set", crowd, "--record", "run.jsonl")
        lines = (self.folder / "run.jsonl").read_text().splitlines()
        samples = [line for line in lines if '"recording.sample"' in line]
        self.assertLess(sum(map(len, samples)), 20e6)
        self.assertGreater(len({json.loads(line)["time"] for line in samples if '"table":"fish"' in line}), 100)


if __name__ == "__main__":
    unittest.main()
