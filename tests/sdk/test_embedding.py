"""The examples in C, C++ and C#, built against an installation."""

import json
import re
import unittest

from stranger import SOURCE, Stranger


class Embedding(Stranger):
    def setUp(self):
        super().setUp()
        self.examples = self.prefix / "share/tumult/examples"

    def build(self, target):
        self.do("cmake", "-S", self.examples, "-B", "build")
        self.do("cmake", "--build", "build", "--target", target)

    def run_csharp(self, source, *arguments):
        binding = self.prefix / "share/tumult/clients/csharp/Tumult.cs"
        self.do("mcs", "-warnaserror", "-out:program.exe", source, binding)
        return self.do("mono", "program.exe", *arguments, LD_LIBRARY_PATH=str(self.prefix / "lib"))

    def test_the_games_in_c_and_csharp_are_steered_alike(self):
        self.build("c_game")
        in_c = self.do("build/c_game", self.examples / "game.yaml")
        self.assertIn("Raiders", in_c)
        self.assertIn("Reinforcements", in_c)
        self.assertEqual(self.run_csharp(self.examples / "csharp-game/Game.cs", self.examples / "game.yaml"), in_c)

    def test_the_csharp_binding_carries_text_columns_and_errors(self):
        self.assertEqual(self.run_csharp(SOURCE / "tests/sdk/clients/csharp/BindingTest.cs"), "passed\n")

    def test_the_coop_game_in_cpp_plays_a_round_with_no_simulated_players(self):
        self.build("cpp_coop")
        said = self.do("build/cpp_coop", self.examples / "coop.yaml")
        outcomes = {name: float(value) for name, value in re.findall(r"^(\w+): ([\d.e+-]+)$", said, re.MULTILINE)}
        self.assertIn("The party reaches the safe room", said)
        self.assertGreater(outcomes["spawned"], 30)
        self.assertEqual(outcomes["spawned_in_sight"], 0)
        self.assertIn(outcomes["most_attackers"], (1, 2, 3))

    def test_the_plugin_in_c_is_measured_and_keeps_the_rules(self):
        (self.folder / "scenario.yaml").write_text("""
            plugins:
              headcount: {table: guests}
              tables: {tables: {guests: {rows: [{count: 7}]}}}
              director: {first_decision: 0s}
              story: {beats: {Full: {goal: {Crowding: 7}, lasts: 1h}}, stories: {Evening: [Full]}}
        """)
        self.build("headcount_plugin")
        self.do("tumult", "plugin", "check", "build/headcount.so")
        self.do("tumult", "run", "scenario.yaml", "--plugin-path", "build", "--until", "1s", "--record", "run")
        records = [json.loads(line) for line in (self.folder / "run").read_text().splitlines()]
        self.assertEqual(next(each["measured"] for each in records if "measured" in each), {"Crowding": 7})

    def test_a_comma_decimal_locale_changes_nothing(self):
        self.do("localedef", "-i", "de_DE", "-f", "UTF-8", self.folder / "de_DE.UTF-8")
        self.do("g++", "-std=c++20", f"-I{self.prefix}/include", SOURCE / "tests/sdk/localised_host.cpp", "-o", "host",
                f"-L{self.prefix}/lib", f"-Wl,-rpath,{self.prefix}/lib", "-ltumult")
        folder = self.prefix / "share/tumult/scenarios"
        names = sorted(f"{file.parent.name}/{file.stem}" for file in folder.glob("*/*.yaml"))
        plain = self.do("./host", *names, LC_ALL="C").splitlines()
        german = self.do("./host", *names, LC_ALL="de_DE.UTF-8", LOCPATH=str(self.folder)).splitlines()
        self.assertEqual((plain[0], german[0]), ("0.5", "0,5"))
        self.assertEqual(plain[1:], german[1:])


if __name__ == "__main__":
    unittest.main()
