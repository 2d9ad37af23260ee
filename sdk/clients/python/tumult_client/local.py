"""local://NAME, the endpoint that only this user's programs can reach. docs/protocol.md says how it is found."""

from __future__ import annotations

import os
import sys
from pathlib import Path

import zmq

from .keys import Keys


def find_endpoint(endpoint: str, keys: Keys | None) -> tuple[str, Keys | None]:
    """The address to connect to now, and the keys for it. The address is empty if no game has said where it is."""
    if not endpoint.startswith("local://"):
        return endpoint, keys
    name = endpoint.removeprefix("local://") + ".link"
    if sys.platform == "win32":
        return read_endpoint_file(Path(os.environ["LOCALAPPDATA"], "Tumult", "endpoints", name), keys)
    folder = Path(os.environ.get("TMPDIR") or "/tmp", f"tumult-{os.geteuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.lstat().st_uid != os.geteuid():
        raise PermissionError(f"{folder} is another user's; set TMPDIR to another place")
    return f"ipc://{folder / name}", keys


def read_endpoint_file(path: Path, keys: Keys | None) -> tuple[str, Keys | None]:
    try:
        lines = path.read_bytes().split()
    except FileNotFoundError:
        lines = []
    if len(lines) > 1:
        keys = Keys(lines[1], zmq.curve_public(lines[1]))
    return lines[0].decode() if lines else "", keys
