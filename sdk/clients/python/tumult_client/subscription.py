"""What a world publishes: records and snapshots."""

from __future__ import annotations

import json
import time
import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, Generic, TypeVar

import zmq

from .keys import Keys, open_socket
from .snapshot import Snapshot

Message = TypeVar("Message")
Self = TypeVar("Self")


class Subscription(ABC, Generic[Message]):
    """Iterate over it to wait for each message. `missed` is at least how many its sequence numbers skipped."""

    def __init__(self, publisher: str, topics: Sequence[str], keys: Keys | None, queue: int) -> None:
        self.missed = 0
        self._sequences: dict[bytes, int] = {}
        self._socket = open_socket(zmq.SUB, publisher, keys)
        self._socket.setsockopt(zmq.RCVHWM, queue)
        for topic in topics:
            self._socket.setsockopt(zmq.SUBSCRIBE, topic.encode())
        self._socket.connect(publisher)

    def next(self, timeout: float | None = None) -> Message:
        """The next message. Raises TimeoutError if none comes in that many seconds."""
        deadline = None if timeout is None else time.monotonic() + timeout
        while self._socket.poll(None if deadline is None else max(0, round((deadline - time.monotonic()) * 1000))):
            topic, body, *frames = self._socket.recv_multipart(copy=False)
            header = json.loads(body.bytes)
            message = self._decode(header, [frame.buffer for frame in frames])
            if message is not None:
                sequence = header["sequence"]
                self.missed += max(0, sequence - self._sequences.get(topic.bytes, sequence) - 1)
                self._sequences[topic.bytes] = sequence
                return message
        raise TimeoutError(f"nothing was published in {timeout} s")

    @abstractmethod
    def _decode(self, header: dict[str, Any], frames: list[memoryview]) -> Message | None:
        """The message, or None for one of another kind."""

    def __iter__(self) -> Iterator[Message]:
        while True:
            yield self.next()

    def close(self) -> None:
        self._socket.close()

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Records(Subscription[dict[str, Any]]):
    def await_greeting(self, timeout: float) -> None:
        """Waits until the world has heard of this subscription, so that no later record is missed."""
        marker = f"~hello {uuid.uuid4().hex}"
        self._socket.setsockopt(zmq.SUBSCRIBE, marker.encode())
        while self._socket.poll(round(timeout * 1000)):
            if self._socket.recv_multipart()[0] == marker.encode():
                self._socket.setsockopt(zmq.UNSUBSCRIBE, marker.encode())
                return
        self.close()
        raise TimeoutError("the world's publisher did not answer")

    def _decode(self, header: dict[str, Any], frames: list[memoryview]) -> dict[str, Any] | None:
        return header if "topic" in header else None


class Snapshots(Subscription[Snapshot]):
    def _decode(self, header: dict[str, Any], frames: list[memoryview]) -> Snapshot:
        if "error" in header:
            raise ValueError(header["error"])
        return Snapshot(header, frames)
