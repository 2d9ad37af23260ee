"""Prints what each feature costs through each interface, at a usual size and at ten times that.

Usage: features.py [BUILD FOLDER]
"""

from __future__ import annotations

import json
import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from connections import Send, by_library, by_pipe, by_zeromq, checked, in_csharp, median_nanoseconds, request
from table import duration

Content = dict[str, Any]
STEP = request("step", ticks=1, topics=[])
WARM_UP = request("step", ticks=100, topics=[])


@dataclass
class Work:
    """A world, and the requests that are sent to it once for each timing."""
    plugins: Content
    requests: list[bytes]
    tick: str = "16ms"


def tree(body: str, **settings: object) -> Content:
    xml = f"<root BTCPP_format='4'><BehaviorTree ID='Main'>{body}</BehaviorTree></root>"
    return {"default": "Main", "xml": xml, **settings}


def crowd(count: int, columns: Content | None = None, **cells: object) -> Content:
    """Agents who have 30 square metres each."""
    anywhere = f"random(1, {(30 * count) ** 0.5:.0f})"
    row = {"count": count, "position": [anywhere, anywhere, 0], **cells}
    return {"tables": {"agents": {"columns": columns or {}, "rows": [row]}}}


def field(count: int) -> Content:
    """Floor for such a crowd, with a pillar in every 64 square metres."""
    block = "\n".join(["........"] * 7 + [".......#"])
    return {"grid": block, "repeat": [int((30 * count) ** 0.5) // 8 + 1] * 2}


def stock(count: int, price: int) -> Content:
    rows = [{"name": f"item{at}", "price": price} for at in range(count)]
    return {"tables": {"tables": {"items": {"columns": {"name": "text", "price": 0}, "rows": rows}}}}


def loading(old: Content, new: Content, folder: Path) -> Work:
    with by_library(write(Work(old, []), folder)) as send:
        save: Any = checked(send, request("state.save"))
    return Work(new, [request("state.load", data=save["data"])])


def rollback(count: int, folder: Path) -> Work:
    return loading(stock(count, 4), stock(count, 4), folder)


def patch(count: int, folder: Path) -> Work:
    return loading(stock(count, 4), stock(count, 9), folder)


def faults(count: int, _: Path) -> Work:
    rules = {"share": {"table": "agents", "do": "gold = 10 / friends"}}
    return Work({"agents": {}, "tables": {**crowd(count, {"gold": 0, "friends": 0}), "rules": rules}}, [STEP])


def relations(count: int, _: Path) -> Work:
    rules = {"meet": {"table": "agents", "if": "not rival", "do": "rival = pick(agents, it != self)"},
             "snub": {"table": "agents", "after": "meet", "do": "opinions[self, rival].trust -= dt"}}
    return Work({"agents": {}, "tables": {**crowd(count, {"rival": "id of agents"}), "rules": rules,
                                          "relations": {"opinions": {"between": "agents", "columns": {"trust": 50}}}}},
                [STEP])


def queries(count: int, _: Path) -> Work:
    prey = {"for": "agents", "rows": "agents", "within": 12, "if": "in_sight(self, candidate)", "score": "-health"}
    return Work({"map": field(count), "queries": {"Prey": prey}, "trees": tree("<Find query='Prey' found='{prey}'/>"),
                 "tables": crowd(count, {"health": 0}, health="random()")}, [STEP], tick="100ms")


def claims(count: int, _: Path) -> Work:
    body = ("<Sequence><Script code='foe = pick(agents)'/>"
            "<Claim kind='Attack' target='{foe}'><Wait for='100ms'/></Claim></Sequence>")
    return Work({"claims": {"kinds": {"Attack": {"places": 3}}}, "trees": tree(body),
                 "tables": crowd(count, {"foe": "id of agents"})}, [STEP])


def intents(count: int, _: Path) -> Work:
    body = "<Timeout msec='100'><Play clip='dance'/></Timeout>"
    return Work({"trees": tree(body, keep_halted="100ms", host_leaves={"Play": {"ports": {"clip": "text"}}}),
                 "tables": crowd(count)}, [STEP] * 8)


def avoidance(count: int, _: Path) -> Work:
    return Work({"map": field(count), "movement": {}, "trees": tree("<Wander radius='20'/>"),
                 "tables": crowd(count, radius=0.3)}, [STEP])


def building(count: int, _: Path) -> Work:
    changes = [request("map.build", at=[2, 2], **{"as": kind}) for kind in ("wall", "floor")]
    path = request("map.path", **{"from": [0, 0], "to": [20, 12]})
    return Work({"map": {**field(1), "repeat": [int(count ** 0.5) // 8] * 2}}, [changes[0], path, changes[1], path])


def mesh_path(count: int, folder: Path) -> Work:
    side = count ** 0.5
    (folder / "floor.obj").write_text(f"v 0 0 0\nv {side} 0 0\nv {side} {side} 0\nv 0 {side} 0\nf 1 2 3 4\n")
    return Work({"navmesh": {"file": "floor.obj", "cache": False}},
                [request("navmesh.path", **{"from": [2, 2, 0], "to": [side - 2, side / 2, 0]})])


def skipping(count: int, _: Path) -> Work:
    day = [{"at": "Mill", "from": "9am", "to": "5pm"}]
    return Work({"calendar": {"rate": 60}, "needs": {"needs": {"hunger": {}}}, "schedule": {
        "scenes": {"Mill": {}, "Cottage": {"loaded": True}},
        "roads": [{"between": ["Mill", "Cottage"], "takes": "5min"}],
        "people": {"Villager": {"count": count, "home": "Cottage", "plan": day}}}},
        [request("calendar.skip", **{"for": "1 game day"}), STEP])


def casting(count: int, _: Path) -> Work:
    roles = {"victim": {"rows": "agents", "score": "-health"},
             "witness": {"rows": "agents", "around": "victim", "within": 20}}
    return Work({"agents": {}, "queries": {}, "director": {}, "events": {"Theft": {"weight": 0, "roles": roles}},
                 "story": {"beats": {"Calm": {"lasts": "open"}}, "stories": {"Day": ["Calm"]}},
                 "tables": crowd(count, {"health": 0}, health="random()")},
                [request("director.force", event="Theft"), STEP])


FEATURES: list[tuple[str, int, Callable[[int, Path], Work]]] = [
    ("Load a save of {} named rows", 1000, rollback),
    ("The same, under a patch", 1000, patch),
    ("A tick in which {} rows fault", 300, faults),
    ("A tick in which {} agents change an opinion", 1000, relations),
    ("A tick in which {} agents run a query", 300, queries),
    ("A tick of {} agents who take claims", 300, claims),
    ("Eight ticks in which {} intents open and are halted", 300, intents),
    ("A tick of {} walkers who avoid each other", 300, avoidance),
    ("Build a wall and clear it, with a path after each, among {} cells", 65_536, building),
    ("A path across a mesh of {} square metres", 10_000, mesh_path),
    ("Skip a day, with {} people in the scene", 30, skipping),
    ("Cast two roles among {} agents", 300, casting)]


def write(work: Work, folder: Path) -> Path:
    scenario = folder / "world.yaml"
    scenario.write_text(json.dumps({"tick": work.tick, "duration": "1000 real days", "plugins": work.plugins}))
    return scenario


def time_sent(connect: Callable[[Path], AbstractContextManager[Send]], work: Work, scenario: Path) -> float:
    with connect(scenario) as send:
        for message in (WARM_UP, *work.requests):
            checked(send, message)
        return median_nanoseconds(lambda: [send(message) for message in work.requests])


def time_in_csharp(work: Work, scenario: Path) -> float:
    with in_csharp(scenario) as run:
        run("once", [WARM_UP, *work.requests])
        return run("time", work.requests)


def time_work(work: Work, folder: Path) -> list[float]:
    scenario = write(work, folder)
    return [time_sent(by_library, work, scenario), time_in_csharp(work, scenario),
            time_sent(by_pipe, work, scenario), time_sent(by_zeromq, work, scenario)]


def main(folder: Path) -> None:
    print("| Work | C API | C# | `drive` | ZeroMQ | Ten times the size: C API | C# | `drive` | ZeroMQ | Growth |")
    print("|---|---|---|---|---|---|---|---|---|---|")
    for name, size, make in FEATURES:
        usual, large = (time_work(make(count, folder), folder) for count in (size, 10 * size))
        cells = " | ".join(map(duration, usual + large))
        print(f"| {name.format(f'{size:,}')} | {cells} | {large[0] / usual[0]:.1f}× |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
