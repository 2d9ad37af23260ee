"""The key files that `tumult keys` makes, and the sockets that use them."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from socket import AF_INET, getaddrinfo

import zmq


def read_key(path: str | Path, kind: str) -> bytes:
    for line in Path(path).read_text(encoding="utf-8-sig").splitlines():
        words = line.split()
        if len(words) >= 2 and words[0] == kind and len(words[1]) == 40:
            return words[1].encode()
    raise ValueError(f"{path} holds no {kind} key; `tumult keys NAME` makes NAME.key (secret) and NAME.pub (public)")


@dataclass(frozen=True)
class Keys:
    """This client's secret key and the game's public key, in Z85."""

    secret: bytes = field(repr=False)
    server: bytes

    @staticmethod
    def read(secret_file: str | Path, server_file: str | Path) -> Keys:
        return Keys(read_key(secret_file, "secret"), read_key(server_file, "public"))


def needs_ipv6(endpoint: str) -> bool:
    """ZeroMQ tries only a name's first address, which for `localhost` may be ::1 while the game is on 127.0.0.1."""
    if not endpoint.startswith("tcp://"):
        return False
    try:
        return not getaddrinfo(endpoint.removeprefix("tcp://").rpartition(":")[0], None, AF_INET)
    except OSError:
        return True


def open_socket(kind: int, endpoint: str, keys: Keys | None) -> zmq.Socket[bytes]:
    socket: zmq.Socket[bytes] = zmq.Context.instance().socket(kind)
    socket.setsockopt(zmq.LINGER, 0)
    socket.setsockopt(zmq.IPV6, needs_ipv6(endpoint))
    if keys:
        socket.setsockopt(zmq.CURVE_SERVERKEY, keys.server)
        socket.setsockopt(zmq.CURVE_PUBLICKEY, zmq.curve_public(keys.secret))
        socket.setsockopt(zmq.CURVE_SECRETKEY, keys.secret)
    return socket
