"""The ways to reach a world from Python, for the benchmarks that compare them.

The first argument of the script that imports this is the build folder, if it is not build/release.
"""

from __future__ import annotations

import ctypes
import functools
import json
import os
import shutil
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


def dotnet(*words: str | Path) -> tuple[list[str | Path], dict[str, str]]:
    """A command of the .NET SDK, and its environment. The SDK is the one that .ci/dotnet.sh installs, or the PATH's."""
    installed = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "tumult/dotnet/lib/dotnet"
    program = shutil.which("dotnet", path=installed) or shutil.which("dotnet")
    if program is None:
        sys.exit("This needs the .NET SDK. .ci/dotnet.sh installs it.")
    return [program, *words], {
        **os.environ, "LD_LIBRARY_PATH": str(BUILD / "lib"), "DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_NOLOGO": "1",
        "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1", "DOTNET_GENERATE_ASPNET_CERTIFICATE": "0",
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1", "DOTNET_LTTNG": "0"}


@functools.cache
def csharp_timer() -> Path:
    """Builds csharp/Timer.cs, with no package feed."""
    folder = BUILD / "csharp-timer"
    folder.mkdir(exist_ok=True)
    words, environment = dotnet("build", ROOT / "tests/bench/csharp", "--configuration", "Release", "--source", folder,
                                "--artifacts-path", folder, "--disable-build-servers", "-p:NuGetAudit=false")
    built = subprocess.run(words, env=environment, stdout=subprocess.PIPE, text=True)
    if built.returncode != 0:
        sys.exit(built.stdout)
    return folder / "bin/Timer/release/Timer.dll"


@contextmanager
def in_csharp(scenario: Path) -> Iterator[Callable[[str, list[bytes]], float]]:
    """Gives `run(how, requests)`, where `how` is "once" or "time". C# times them itself, so the pipe is not counted."""
    words, environment = dotnet(csharp_timer(), scenario)
    with subprocess.Popen(words, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        def run(how: str, requests: list[bytes]) -> float:
            assert process.stdin and process.stdout
            for message in map(json.loads, requests):
                print(message["method"], json.dumps(message["params"]), file=process.stdin)
            print(how, file=process.stdin, flush=True)
            return float(process.stdout.readline() or sys.exit("C# could not run the requests"))

        yield run
