"""Edits the shipped scenarios at random, as a patch would, and loads saves from before the edit."""

import json
import os
import random
import re
import shutil
import subprocess
import tempfile
import unittest
from contextlib import contextmanager
from pathlib import Path

import yaml
from running import PROGRAM, ROOT

# Each with the tick of its save.
SCENARIOS = {"station/combat": 900, "mutiny/directed": 400, "town/town": 200, "compound/stealth": 100,
             "directors/rimworld": 60, "machine-city/campaign": 30, "examples/4-rules": 50, "examples/5-tavern": 100,
             "village/year": 700}
EDITS = int(os.environ.get("TUMULT_EDITS", 2))  # Of each kind, to each scenario.


class Refused(Exception):
    pass


@contextmanager
def drive(scenario, *flags):
    with subprocess.Popen([PROGRAM, "drive", scenario, "--threads", "1", *flags], text=True, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        def call(method, **params):
            try:
                print(json.dumps({"method": method, "params": params}), file=process.stdin, flush=True)
            except BrokenPipeError:
                pass
            line = process.stdout.readline()
            if not line:
                raise Refused(process.stderr.read())
            reply = json.loads(line)
            if "error" in reply:
                raise Refused(reply["error"]["message"])
            return reply["result"]
        try:
            yield call
        finally:
            process.kill()
            try:
                process.stdin.close()
            except BrokenPipeError:
                pass


def public_tables(call):
    return {table["name"]: {column["name"]: column for column in table["columns"] if not column.get("private")}
            for table in call("describe")["tables"] if not table.get("private")}


def observed(call):
    """Every public cell, and the outcomes."""
    tables = {name: call("world.read", table=name, columns=sorted(columns))
              for name, columns in public_tables(call).items()}
    return {"outcomes": call("outcomes"), **tables}


def named_cells(call):
    """The cells that content may write, of globals and of rows whose name is their own. An id is given as a name."""
    tables = public_tables(call)
    read = {name: call("world.read", table=name) for name in tables}
    names = {table: dict(zip(rows["ids"], rows["columns"].get("name", []))) for table, rows in read.items()}
    cells = {}
    for table, columns in tables.items():
        keys = read[table]["columns"].get("name", ["only"] if read[table]["rows"] == 1 else [])
        for name, column in columns.items():
            if column["guarded"] and name != "name":
                continue
            for key, cell in zip(keys, read[table]["columns"][name]):
                if key and keys.count(key) == 1:
                    cells[table, name, key] = names.get(column.get("target"), {}).get(cell) \
                        if column["type"] == "id" and column["lanes"] == 1 else cell
    return cells


def collections_in(node, path=()):
    """The maps of definitions, such as events or doors, and the lists of first rows."""
    items = node.value if isinstance(node, yaml.MappingNode) else []
    own_names = len(path) == 2 and path[1] in ("events", "formula")
    if path[:1] == ("plugins",) and (own_names or len(path) == 3 or path[-1] in ("columns", "rows")):
        if not isinstance(node, yaml.ScalarNode) and node.value and (items or path[-1] == "rows"):
            yield node
    for key, value in items:
        yield from collections_in(value, (*path, key.value))


def numbers_in(node):
    if isinstance(node, yaml.ScalarNode):
        return [node] if re.fullmatch(r"\d+(\.\d+)?", node.value) and not node.style else []
    return [number for item in node.value for number in numbers_in(item[1] if isinstance(item, tuple) else item)]


def copy_of(node):
    return yaml.compose(yaml.serialize(node))


def edit(kind, files, scenario, luck):
    """Changes the files on the disk, and says how."""
    trees = {file: yaml.compose(file.read_text(), yaml.CSafeLoader) for file in files if file.suffix == ".yaml"}
    choices = [(file, node) for file, tree in trees.items() for node in collections_in(tree)
               if (kind != "number" or numbers_in(node)) and (kind != "rename" or isinstance(node, yaml.MappingNode))]
    file, node = luck.choice(choices)
    at = luck.randrange(len(node.value))
    item = node.value[at]
    name = item[0].value if isinstance(item, tuple) else f"row {at}"
    if kind == "rename":
        for each in filter(Path.is_file, files):
            each.write_text(re.sub(rf"\b{re.escape(name)}\b", name + "2", each.read_text()))
        scenario.write_text(scenario.read_text() + f"\nrenamed: {{names: {{{name}: {name}2}}}}\n")
        return f"rename {name}"
    if kind == "reorder":
        luck.shuffle(node.value)
    elif kind == "remove":
        del node.value[at]
    elif kind == "number":
        number = luck.choice(numbers_in(node))
        number.value = str(int(number.value) + 1 if number.value.isdigit() else float(number.value) / 2)
    else:
        if isinstance(item, tuple):
            added = (yaml.ScalarNode(item[0].tag, name + "2"), copy_of(item[1]))
        else:
            added = copy_of(item)
            for key, value in added.value:
                if key.value == "name":
                    value.value += "2"
        node.value.insert(luck.randrange(len(node.value) + 1), added)
    file.write_text(yaml.serialize(trees[file], width=10_000))
    return f"{kind} at {name}, line {node.start_mark.line + 1} of {file.name}"


class Patches(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for part in ("configs", "scenarios"):
            shutil.copytree(ROOT / part, self.folder / part)
        for file in self.folder.rglob("*.yaml"):
            file.write_text(file.read_text().replace("tumult:", f"{self.folder}/"))

    def check_reordering(self, scenario, save, before):
        with drive(scenario) as call:
            call("state.load", data=save)
            self.assertEqual(observed(call), before)

    def check_going_on(self, scenario, save, ticks):
        with drive(scenario) as call:
            if call("step", ticks=ticks + 100, topics=["fault"])["records"]:
                return  # The edit is a mistake in itself.
        with drive(scenario) as call:
            try:
                call("state.load", data=save)
            except Refused as refusal:
                return self.assertRegex(str(refusal), "`[^`]+`")
            self.assertEqual(call("step", ticks=100, topics=["fault"])["records"], [])

    def check_time_zero(self, scenario, save):
        starts = []
        for flags in ((), ("--seed", "77"), ("--seed", "78")):
            with drive(scenario, *flags) as call:
                starts.append(named_cells(call))
        drawn = {key[:2] for key, cell in starts[0].items() if any(start.get(key) != cell for start in starts)}
        with drive(scenario) as call:
            try:
                call("state.load", data=save)
            except Refused as refusal:
                return self.assertRegex(str(refusal), "`[^`]+`")
            loaded = named_cells(call)
        self.assertEqual(*({key: cell for key, cell in cells.items() if key[:2] not in drawn}
                           for cells in (loaded, starts[0])))

    def test_a_save_follows_any_edit_or_is_refused_by_name(self):
        sound = 0
        for name, ticks in SCENARIOS.items():
            luck = random.Random(name)
            scenario = self.folder / f"scenarios/{name}.yaml"
            with drive(scenario) as call:
                files = [Path(file) for file in call("describe")["files"]]
                first = call("state.save")["data"]
                call("step", ticks=ticks, topics=[])
                later, before = call("state.save")["data"], observed(call)
            originals = {file: file.read_bytes() for file in files if file.is_file()}
            for kind in ("reorder", "add", "remove", "rename", "number") * EDITS:
                with self.subTest(scenario=name, edit=edit(kind, files, scenario, luck)):
                    checked = subprocess.run([PROGRAM, "check", scenario], capture_output=True, text=True)
                    if checked.returncode != 0:
                        self.assertRegex(checked.stdout + checked.stderr, r"\w:\d+:\d+: error: ")
                    else:
                        sound += 1
                        if kind == "reorder":
                            self.check_reordering(scenario, later, before)
                        self.check_going_on(scenario, later, ticks)
                        self.check_time_zero(scenario, first)
                for file, text in originals.items():
                    file.write_bytes(text)
        self.assertGreater(sound, len(SCENARIOS) * EDITS * 5 / 2)


if __name__ == "__main__":
    unittest.main()
