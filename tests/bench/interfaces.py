"""Prints what the same operations cost through each interface, and how loading grows with content.

Usage: interfaces.py [BUILD FOLDER]
"""

from __future__ import annotations

import ctypes
import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from connections import (PROGRAM, ROOT, Send, by_pipe, by_zeromq, checked, library_world, listening, median_nanoseconds,
                         request)
from table import duration

sys.path.insert(0, str(ROOT / "sdk/clients/python"))
from tumult_client import Client  # noqa: E402

Content = dict[str, Any]
Operations = list[Callable[[], object]]
OPERATIONS = ["Step one tick", "A small command", "Read 1,000 rows", "Read 100,000 rows", "Save 101,000 rows"]
WORLD = """
plugins:
  tables:
    globals: {ship: {food: 0}}
    tables:
      few: {columns: {hunger: 0}, rows: [{count: 1000, hunger: random()}]}
      many: {columns: {hunger: 0}, rows: [{count: 100000, hunger: random()}]}
    rules: {appetite: {table: few, do: hunger += dt}}
    commands: {ship.buy: {params: {amount: {type: number}}, do: ship.food += amount}}
"""


def sending(send: Send, reads: list[bytes]) -> Operations:
    """The operations as ready-made requests, whose answers are received whole but not parsed."""
    requests = [request("step", ticks=1), request("ship.buy", amount=1), *reads, request("state.save")]
    for each in requests:
        checked(send, each)
    return [lambda each=each: send(each) for each in requests]  # type: ignore[misc]


class Column(ctypes.Structure):
    _fields_ = [("shape", ctypes.c_uint32 * 4), ("links", ctypes.c_void_p * 3), ("readable", ctypes.c_void_p)]


@contextmanager
def c_api(scenario: Path) -> Iterator[Operations]:
    with library_world(scenario) as (api, world):
        api.tumult_find_column.restype = ctypes.POINTER(Column)
        save, length, one = ctypes.c_void_p(), ctypes.c_uint64(), ctypes.c_uint64(1)

        def succeed(status: int) -> None:
            if status != 0:
                sys.exit(api.tumult_error().decode())

        def copy(table: bytes, rows: int) -> bytes:
            return ctypes.string_at(api.tumult_find_column(world, table, b"hunger").contents.readable, 4 * rows)

        yield [lambda: succeed(api.tumult_step(world, one)),
               lambda: succeed(api.tumult_command(world, b"ship.buy", b'{"amount": 1}', None)),
               lambda: copy(b"few", 1000), lambda: copy(b"many", 100_000),
               lambda: succeed(api.tumult_save(world, ctypes.byref(save), ctypes.byref(length)))]


@contextmanager
def drive(scenario: Path) -> Iterator[Operations]:
    with by_pipe(scenario) as send:
        yield sending(send, [request("world.read", table=table) for table in ("few", "many")])


@contextmanager
def zeromq(scenario: Path) -> Iterator[Operations]:
    with by_zeromq(scenario) as send:
        yield sending(send, [request("snapshot.read", columns=[table]) for table in ("few", "many")])


@contextmanager
def python_client(scenario: Path) -> Iterator[Operations]:
    with listening(scenario) as endpoint, Client(endpoint) as client:
        yield [client.step, lambda: client.call("ship.buy", amount=1), lambda: client.read("few"),
               lambda: client.read("many"), client.save]


def rows(count: int) -> Content:
    crew = [{"name": f"n{at}", "friend": f"n{count - 1 - at}"} for at in range(count)]
    return {"tables": {"tables": {"crew": {"columns": {"name": "symbol", "friend": "id of crew"}, "rows": crew}}}}


def rules(count: int) -> Content:
    chain = {f"r{at}": {"do": "ship.food += 1", "after": [f"r{at - 1}"] if at else []} for at in range(count)}
    return {"tables": {"globals": {"ship": {"food": 0}}, "rules": chain}}


def archetypes(count: int) -> Content:
    return {"tables": {"tables": {"agents": {"columns": {"age": 0}}},
                       "archetypes": {f"A{at}": {"set": {"age": at}} for at in range(count)},
                       "commands": {f"hire.a{at}": {"do": {"spawn": f"A{at}"}} for at in range(count)}}}


def events(count: int) -> Content:
    return {"director": {"metrics": {f"M{at}": {"from": "host"} for at in range(10)}},
            "events": {f"E{at}": {"chaos": {f"M{at % 10}": 1 + at % 50}} for at in range(count)},
            "story": {"beats": {"Calm": {"goal": {"M0": 10}, "lasts": "5min"}}, "stories": {"Round": ["Calm"]}}}


def trees(count: int) -> Content:
    body = "<Sequence><Script code='age += 1'/><Wait for='2s'/></Sequence>"
    forest = "".join(f"<BehaviorTree ID='T{at}'>{body}</BehaviorTree>" for at in range(count))
    return {"tables": {"tables": {"agents": {"columns": {"age": 0}}}},
            "trees": {"xml": f"<root BTCPP_format='4'>{forest}</root>"}}


def rooms(count: int) -> Content:
    room = "\n".join(["###+####", "#.......", "+......."] + ["#......."] * 5)
    return {"map": {"grid": room, "repeat": [100, count // 100]}}


def people(count: int) -> Content:
    day = [{"at": "Mill", "from": "9am", "to": "5pm"}]
    return {"calendar": {}, "schedule": {
        "scenes": {"Mill": {}, "Cottage": {}}, "roads": [{"between": ["Mill", "Cottage"], "takes": "5min"}],
        "people": {f"P{at}": {"home": "Cottage", "plan": day} for at in range(count)}}}


def memes(count: int) -> Content:
    return {"memes": {"things": {f"m{at}": {f"m{(7 * at + line) % count}": line for line in range(1, 5)}
                                 for at in range(count)}}}


def check_time(scenario: Path, plugins: Content) -> float:
    """The least CPU time of three runs of `tumult check`, in nanoseconds."""
    scenario.write_text(json.dumps({"duration": "1min", "plugins": plugins}, indent=0))

    def spent() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    def once() -> float:
        before = spent()
        done = subprocess.run([PROGRAM, "check", scenario], capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(done.stderr)
        return spent() - before

    return min(once() for _ in range(3)) * 1e9


def main(scenario: Path) -> None:
    scenario.write_text(WORLD)
    interfaces = {"C API": c_api, "`drive`": drive, "ZeroMQ": zeromq, "Python client": python_client}
    columns = []
    for interface in interfaces.values():
        with interface(scenario) as operations:
            columns.append([duration(median_nanoseconds(each)) for each in operations])
    print(f"| Operation | {' | '.join(interfaces)} |\n|---|---|---|---|---|")
    for line in zip(OPERATIONS, *columns):
        print(f"| {' | '.join(line)} |")

    print("\n| `tumult check` | 1,000 | 10,000 | Growth |\n|---|---|---|---|")
    for content in (rows, rules, archetypes, events, trees, rooms, people, memes):
        small, large = (check_time(scenario, content(count)) for count in (1000, 10_000))
        print(f"| {content.__name__.capitalize()} | {duration(small)} | {duration(large)} | {large / small:.1f}× |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder) / "world.yaml")
