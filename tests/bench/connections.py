"""The ways to reach a world from Python, for the benchmarks that compare them.

The first argument of the script that imports this is the build folder, if it is not build/release.
"""

from __future__ import annotations

import ctypes
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import zmq

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(sys.argv[1]).resolve() if len(sys.argv) > 1 else ROOT / "build/release"
PROGRAM = BUILD / "bin/tumult"

Send = Callable[[bytes], bytes]


def request(method: str, **params: object) -> bytes:
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode()


def checked(send: Send, message: bytes) -> object:
    if "result" not in (answer := json.loads(send(message))):
        sys.exit(str(answer))
    return answer["result"]


def median_nanoseconds(operation: Callable[[], object]) -> float:
    operation()
    times: list[int] = []
    end = time.monotonic() + 0.3
    while len(times) < 5 or time.monotonic() < end:
        start = time.perf_counter_ns()
        operation()
        times.append(time.perf_counter_ns() - start)
    return statistics.median(times)


class Options(ctypes.Structure):
    _fields_ = [("size", ctypes.c_uint32), ("flags", ctypes.c_uint32), ("scenario", ctypes.c_char_p),
                ("unused", ctypes.c_void_p * 3), ("counts", ctypes.c_uint32 * 3)]


@contextmanager
def library_world(scenario: Path) -> Iterator[tuple[ctypes.CDLL, ctypes.c_void_p]]:
    api = ctypes.CDLL(str(BUILD / "lib/libtumult.so"))
    api.tumult_error.restype = api.tumult_request.restype = ctypes.c_char_p
    world = ctypes.c_void_p()
    if api.tumult_create(ctypes.byref(Options(ctypes.sizeof(Options), 0, bytes(scenario))), ctypes.byref(world)) != 0:
        sys.exit(api.tumult_error().decode())
    yield api, world
    api.tumult_destroy(world)


@contextmanager
def by_library(scenario: Path) -> Iterator[Send]:
    with library_world(scenario) as (api, world):
        yield lambda message: bytes(api.tumult_request(world, message, ctypes.c_uint64(len(message))))


@contextmanager
def by_pipe(scenario: Path) -> Iterator[Send]:
    with subprocess.Popen([PROGRAM, "drive", scenario, "--threads", "1"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          bufsize=1 << 16) as process:
        def send(line: bytes) -> bytes:
            assert process.stdin and process.stdout
            process.stdin.write(line + b"\n")
            process.stdin.flush()
            return process.stdout.readline()

        yield send


@contextmanager
def listening(scenario: Path) -> Iterator[str]:
    endpoint = f"ipc://{scenario.parent}/link"
    with subprocess.Popen([PROGRAM, "drive", scenario, "--threads", "1", "--listen", endpoint, "--control"],
                          stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield endpoint
        finally:
            process.terminate()


@contextmanager
def by_zeromq(scenario: Path) -> Iterator[Send]:
    with listening(scenario) as endpoint, zmq.Context() as context, context.socket(zmq.REQ) as socket:
        socket.setsockopt(zmq.RCVTIMEO, 10_000)
        socket.setsockopt(zmq.LINGER, 0)
        socket.connect(endpoint)
        sent = 0

        def send(message: bytes) -> bytes:
            # The link answers a repeated id from memory.
            nonlocal sent
            sent += 1
            socket.send(message.replace(b'"id": 1', b'"id": %d' % sent, 1))
            return bytes(socket.recv_multipart(copy=False)[0].bytes)

        yield send
