"""Follows each tutorial against an installation. The one in C# is followed by .ci/dotnet.sh."""

import unittest

from stranger import SOURCE, Stranger
from tutorial import as_script, promised_lines


class Tutorials(Stranger):
    def follow(self, name):
        tutorial = (SOURCE / "docs/tutorials" / name).read_text()
        said = self.do("bash", "-euo", "pipefail", "-c", as_script(tutorial))
        self.assertTrue(promised_lines(tutorial))
        for line in promised_lines(tutorial):
            self.assertIn(line, said)

    def test_tuning_a_director(self):
        self.follow("tune-a-director.md")

    def test_a_small_village(self):
        self.follow("a-small-village.md")

    def test_writing_plugins(self):
        self.follow("write-plugins.md")

    def test_embedding(self):
        self.follow("embed-in-a-game.md")


if __name__ == "__main__":
    unittest.main()
