"""Attach to a running Tumult world over ZeroMQ. docs/protocol.md describes what is sent."""

from .client import Client, Refused
from .keys import Keys
from .snapshot import Snapshot
from .subscription import Records, Snapshots

__all__ = ["Client", "Keys", "Records", "Refused", "Snapshot", "Snapshots"]
