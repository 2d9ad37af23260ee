"""Columns as NumPy arrays, from and to raw frames."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def dtype_of(column: Mapping[str, Any]) -> np.dtype[Any]:
    if column.get("meaning") == "bool":
        return np.dtype(bool)
    return np.dtype(f"<{column['type'][0]}{int(column['type'][1:]) // 8}")


def symbol(text: str) -> int:
    """What a symbol column holds for a text: its 64-bit FNV-1a hash."""
    value = 0xCBF29CE484222325
    for byte in text.encode():
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return value if text else 0


def encode(column: Mapping[str, Any], cells: ArrayLike, texts: set[str]) -> NDArray[Any]:
    """Cells in a column's own type. The texts behind any symbols are added to `texts`."""
    given = np.asarray(cells)
    if column.get("meaning") == "symbol" and given.dtype.kind == "U":
        distinct, places = np.unique(given, return_inverse=True)
        texts.update(distinct.tolist())
        given = np.array([symbol(text) for text in distinct], np.uint64)[places]
    if given.dtype.kind == "f" and dtype_of(column).kind != "f" and not isinstance(cells, np.ndarray):
        given = np.array(cells, object)  # NumPy takes a list of large whole numbers for floats.
    stored = np.ascontiguousarray(given, dtype_of(column))
    if stored.dtype.kind != "f" and not np.array_equal(stored, given):
        raise ValueError(f"{column['table']}.{column['name']} holds {stored.dtype}, which some of the cells do not fit")
    return stored


class Snapshot(Mapping[str, NDArray[Any]]):
    """Arrays by "table.column", of shape (rows,) or (rows, lanes). "table.#id" holds the rows' ids."""

    def __init__(self, header: Mapping[str, Any], frames: Sequence[memoryview]) -> None:
        self.time: float = header["time"]
        self._arrays: dict[str, NDArray[Any]] = {}
        for column, frame in zip(header["columns"], frames, strict=True):
            cells = np.frombuffer(frame, dtype_of(column))
            shape = (column["rows"], column["lanes"]) if column["lanes"] > 1 else (column["rows"],)
            self._arrays[f"{column['table']}.{column['name']}"] = cells.reshape(shape)

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)
