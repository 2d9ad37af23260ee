"""Follows each tutorial: a block marked `title="FILE"` is written to that file, and each `sh` block is run."""

import re
import unittest

from stranger import SOURCE, Stranger

BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def as_script(tutorial):
    lines = []
    for language, title, body in BLOCK.findall(tutorial):
        if title:
            lines.append(f"cat > '{title}' <<'END_OF_FILE'\n{body}END_OF_FILE")
        elif language == "sh":
            lines.append(body)
    return "\n".join(lines)


class Tutorials(Stranger):
    def follow(self, name):
        tutorial = (SOURCE / "docs/tutorials" / name).read_text()
        said = self.do("bash", "-euo", "pipefail", "-c", as_script(tutorial))
        shown = [body for language, title, body in BLOCK.findall(tutorial) if language == "text" and not title]
        self.assertTrue(shown)
        for line in "".join(shown).splitlines():
            self.assertIn(line.strip(), said)

    def test_tuning_a_director(self):
        self.follow("tune-a-director.md")

    def test_writing_plugins(self):
        self.follow("write-plugins.md")

    def test_embedding(self):
        self.follow("embed-in-a-game.md")


if __name__ == "__main__":
    unittest.main()
