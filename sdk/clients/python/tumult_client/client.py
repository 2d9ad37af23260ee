"""Commands, and the way in to everything else."""

from __future__ import annotations

import json
import re
import time
import uuid
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import zmq
from numpy.typing import ArrayLike

from .keys import Keys, open_socket
from .local import find_endpoint
from .snapshot import Snapshot, encode
from .subscription import Records, Snapshots


class Refused(Exception):
    """The world answered with an error."""

    def __init__(self, message: str, code: int) -> None:
        super().__init__(message)
        self.code = code


def plain(value: object) -> object:
    if isinstance(value, (np.ndarray, np.generic)):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} cannot be sent as JSON")


class Client:
    """One connection, for one thread at a time.

    A command that gets no answer in `timeout` seconds is sent again, `retries` times; the world applies it once.
    """

    def __init__(self, endpoint: str, keys: Keys | None = None, timeout: float = 5, retries: int = 2) -> None:
        self.endpoint = endpoint
        self.timeout = timeout
        self.retries = retries
        self._given_keys = keys
        self._identity = uuid.uuid4().hex.encode()
        self._sent = 0
        self._socket = self._connect()

    def call(self, method: str, params: Mapping[str, Any] | None = None, /, **more: Any) -> Any:
        """Runs a command: `call("director.force", event="GasLeak")`."""
        return self.exchange(method, {**(params or {}), **more})[0]

    def describe(self) -> dict[str, Any]:
        return dict(self.call("describe"))

    def step(self, duration: str | None = None, *, ticks: int = 1, topics: Sequence[str] = ("",)) -> list[Any]:
        """Runs for a duration such as "30s", or for `ticks`, and gives the records whose topics begin as listed."""
        length: dict[str, object] = {"for": duration} if duration else {"ticks": ticks}
        return list(self.call("step", length, topics=list(topics))["records"])

    def read(self, *columns: str) -> Snapshot:
        """Columns now. Name each as "table.column", or as "table" for all of it; with none, the whole world."""
        return Snapshot(*self.exchange("snapshot.read", {"columns": columns}))

    def write(self, table: str, columns: Mapping[str, ArrayLike], ids: ArrayLike | None = None) -> None:
        """Writes whole columns, or only the rows of `ids`. A symbol column takes texts."""
        cells = dict(columns) if ids is None else {"#id": ids, **columns}
        layout = self.call("snapshot.read", columns=[f"{table}.{name}" for name in cells], limit=0)["columns"]
        texts: set[str] = set()
        frames = [encode(column, each, texts).tobytes() for column, each in zip(layout, cells.values())]
        self.exchange("snapshot.write", {"columns": layout, "texts": sorted(texts)}, frames)

    def texts(self, symbols: ArrayLike) -> list[str]:
        """The text of each cell of a symbol column."""
        distinct, places = np.unique(np.asarray(symbols, np.uint64).ravel(), return_inverse=True)
        names = [str(each) for each in distinct]
        known: list[str] = []
        for start in range(0, len(names), 100_000):
            known += self.call("snapshot.texts", symbols=names[start:start + 100_000])
        return [known[place] for place in places]

    def save(self) -> bytes:
        return bytes(self.exchange("state.save", {})[1][0])

    def load(self, save: bytes) -> None:
        self.exchange("state.load", {}, [save])

    def records(self, *prefixes: str) -> Records:
        """The records whose topics begin with any of `prefixes`, from now on; with none, all of them."""
        description = self.describe()
        every_topic = [topic["name"] for topic in description["topics"]] + ["link.loaded"]
        records = Records(self._publisher(description), prefixes or every_topic, self._keys, 100_000)
        records.await_greeting(self.timeout)
        return records

    def watch(self, *columns: str, every: str = "100ms") -> Snapshots:
        """Columns at once, and then whenever the world has changed, at most once in `every` of real time."""
        topic = "watch" + json.dumps({"columns": columns, "every": every, "tag": uuid.uuid4().hex})
        return Snapshots(self._publisher(self.describe()), [topic], self._keys, 2)

    def exchange(self, method: str, params: Mapping[str, Any],
                 frames: Sequence[bytes] = ()) -> tuple[Any, list[memoryview]]:
        """Runs a command with raw frames, and gives its result and the reply's frames."""
        self._sent += 1
        request = {"jsonrpc": "2.0", "id": self._sent, "method": method, "params": params}
        message = [json.dumps(request, default=plain, allow_nan=False).encode(), *frames]
        for _ in range(self.retries + 1):
            # Once a game has turned a key away, the socket has nobody to send to, and would wait for ever.
            if not self._socket.poll(round(self.timeout * 1000), zmq.POLLOUT):
                break
            self._socket.send_multipart(message)
            deadline = time.monotonic() + self.timeout
            while self._socket.poll(max(0, round((deadline - time.monotonic()) * 1000))):
                body, *rest = self._socket.recv_multipart(copy=False)
                reply = json.loads(body.bytes)
                if reply["id"] not in (self._sent, None):
                    continue  # A late answer to an earlier try.
                if "error" in reply:
                    raise Refused(reply["error"]["message"], reply["error"]["code"])
                return reply["result"], [frame.buffer for frame in rest]
        # A new socket forgets what is queued, which would otherwise reach the next game to start there.
        self._socket.close()
        self._socket = self._connect()
        raise TimeoutError(f"no answer to {method} from {self.endpoint}: is the game listening, with these keys?")

    def close(self) -> None:
        self._socket.close()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _connect(self) -> zmq.Socket[bytes]:
        self._address, self._keys = find_endpoint(self.endpoint, self._given_keys)
        socket = open_socket(zmq.DEALER, self._address, self._keys)
        socket.setsockopt(zmq.ROUTING_ID, self._identity)
        if self._address:
            socket.connect(self._address)
        return socket

    def _publisher(self, description: Mapping[str, Any]) -> str:
        """A game that listens on every interface does not know by which name it was reached."""
        publisher = str(description["publisher"])
        if not publisher.startswith("tcp://"):
            return publisher
        return re.sub(r"\d+$", publisher.rpartition(":")[2], self._address)
