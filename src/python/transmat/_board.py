"""Boards that are given as a drawing or as an array."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from typing import Any, NamedTuple

from ._core import read_drawing

_TEXT = (str, bytes, bytearray)


class Board(NamedTuple):
    width: int
    height: int
    holes: list[tuple[int, int]]


def read(board: str | bytes | Iterable[Iterable[object]], free: str | None, separator: str | None) -> Board:
    if isinstance(board, _TEXT):
        return Board(*read_drawing(_decoded(board), free, separator))
    rows: list[Any] = [row if _is_text(row) else _items(row) for row in _items(board)]
    if all(map(_is_text, rows)):
        return read("\n".join(_decoded(row).rstrip("\r\n") for row in rows), free, separator)
    if any(rows) and all(isinstance(cell, _TEXT) for row in rows for cell in row):
        return _from_fields([[_decoded(cell).strip("\r\n") for cell in row] for row in rows], free, separator)
    if free is not None or separator is not None:
        raise ValueError("free and separator describe a drawing, and this board is an array")
    return _from_array(rows)


def _is_text(row: object) -> bool:
    """Bytes that are all 0 or 1 are a row of an array, and any other bytes are characters."""
    if isinstance(row, (bytes, bytearray)):
        return not row or any(byte > 1 for byte in row)
    return isinstance(row, str)


def _decoded(text: str | bytes | bytearray) -> str:
    return text if isinstance(text, str) else text.decode()


def _items(sequence: Any) -> list[Any]:
    """The rows of a board, or the cells of a row. A plain loop over a data frame would give its column names."""
    if isinstance(sequence, (Mapping, AbstractSet)):
        raise TypeError(f"a board and its rows have an order, so they cannot be given as {type(sequence).__name__}")
    if hasattr(sequence, "to_numpy"):
        sequence = sequence.to_numpy()
    return list(sequence.tolist() if hasattr(sequence, "tolist") else sequence)


def _from_fields(rows: list[list[str]], free: str | None, separator: str | None) -> Board:
    """Rows of characters, as `list(line)` gives them, or of longer fields, as `csv.reader` does."""
    if any(len(cell) > 1 for row in rows for cell in row) or any("" in row[:-1] for row in rows):
        return read(["\t".join(row) for row in rows], free, "tab")
    lines = ["".join(row) for row in rows]
    board = read(lines, free, separator)
    if separator is None and free is not None and board != read(lines, free, "none"):
        raise ValueError(
            "the board has two readings: every item is a cell, or some items only separate cells. "
            'Give separator="none" for the first, or name the separator, as in separator="space"'
        )
    return board


def _from_array(rows: list[Any]) -> Board:
    holes = []
    for number, row in enumerate(rows, start=1):
        if len(row) != len(rows[0]):
            raise ValueError(f"row {number} of the board has {len(row)} cells, but the first has {len(rows[0])}")
        for column, cell in enumerate(row, start=1):
            if isinstance(cell, Iterable):
                raise TypeError(f"a cell of an array must be true or false, not {cell!r}")
            if cell not in (0, 1):
                raise ValueError(
                    f"the board has {cell!r} in row {number}, column {column}, but a free cell is 1 or True and a hole "
                    "is 0 or False; say which cells are free, as in board=(array == 1)"
                )
            if not cell:
                holes.append((column, number))
    return Board(len(rows[0]), len(rows), holes)
