"""What is generated from the plugins' declarations agrees with what is shipped, and the docs' links lead somewhere."""

import json
import re
import subprocess
import unittest

import jsonschema
import yaml

from stranger import BUILD, SOURCE


def listing(form):
    return subprocess.check_output([BUILD / "bin/tumult", "plugin", "list", "--format", form], text=True)


class Reference(unittest.TestCase):
    def test_the_reference_page_is_current(self):
        self.assertTrue((SOURCE / "docs/reference.md").read_text() == listing("markdown"), "run ./dev docs")

    def test_the_json_schema_accepts_shipped_scenarios_and_finds_mistakes(self):
        schema = json.loads(listing("schema"))
        jsonschema.Draft7Validator.check_schema(schema)
        validator = jsonschema.Draft7Validator(schema)
        for file in (SOURCE / "scenarios").glob("*/*.yaml"):
            with self.subTest(file.name):
                # Through JSON, so that every key is a text as it is to an editor.
                validator.validate(json.loads(json.dumps(yaml.safe_load(file.read_text()), default=str)))
        for mistake in ("tik: 1s", "tick: 1", "plugins: {director: {polcy: greedy}}",
                        "plugins: {director: {policy: gredy}}", "plugins: {events: {Fire: {coldown: 1s}}}"):
            self.assertFalse(validator.is_valid(yaml.safe_load(mistake)), mistake)

    def test_links_between_pages_lead_to_files(self):
        for page in [*SOURCE.glob("*.md"), *(SOURCE / "docs").rglob("*.md")]:
            prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
            for target in re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", prose):
                self.assertTrue((page.parent / target).exists(), f"{page.name} links to {target}")


if __name__ == "__main__":
    unittest.main()
