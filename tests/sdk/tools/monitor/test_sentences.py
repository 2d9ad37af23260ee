"""Every record of the shipped plugins explains itself in a `text`."""

import json
import subprocess
import unittest

from running import PROGRAM, ROOT


def ask(scenario: object, *requests: dict[str, object]) -> list[dict[str, list[dict[str, object]]]]:
    lines = "".join(json.dumps({"id": 1, **request}) + "\n" for request in requests)
    done = subprocess.run([PROGRAM, "drive", str(scenario)], input=lines, text=True, capture_output=True, check=True)
    return [json.loads(line)["result"] for line in done.stdout.splitlines()]


class SentenceTest(unittest.TestCase):
    def test_every_topic_declares_a_text_and_every_record_has_one(self) -> None:
        wordless = set()
        for path in ROOT.glob("scenarios/*/*.yaml"):
            if path.parent.name == "city" and path.stem != "street":
                continue  # The same content, but larger.
            described, stepped = ask(path, {"method": "describe"}, {"method": "step", "params": {"ticks": 400}})
            wordless |= {topic["name"] for topic in described["topics"] if '"name": "text"' not in json.dumps(topic)}
            wordless |= {record["topic"] for record in stepped["records"] if not record.get("text")}
        self.assertEqual(wordless, set())


if __name__ == "__main__":
    unittest.main()
