"""Boards that are given as a drawing or as an array."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from typing import NamedTuple

from ._core import read_drawing


class Board(NamedTuple):
    width: int
    height: int
    holes: list[tuple[int, int]]


def read(board: str | Iterable[Iterable[object]], free: str | None) -> Board:
    if isinstance(board, str):
        return _from_drawing(board, free)
    rows = list(board)
    lines = [row.rstrip("\r\n") for row in rows if isinstance(row, str)]
    if len(lines) == len(rows):
        return _from_drawing("\n".join(lines), free)
    if free is not None:
        raise ValueError("free names the characters of a drawing, and this board is an array")
    return _from_array([list(row) for row in rows])


def _from_drawing(text: str, free: str | None) -> Board:
    width, height, holes, notes = read_drawing(text, free)
    for note in notes:
        warnings.warn(note, stacklevel=5)
    return Board(width, height, holes)


def _from_array(rows: list[list[object]]) -> Board:
    holes = []
    for number, row in enumerate(rows, start=1):
        if len(row) != len(rows[0]):
            raise ValueError(f"row {number} of the board has {len(row)} cells, but the first has {len(rows[0])}")
        for column, cell in enumerate(row, start=1):
            # "#" and [0] are true, and would pass for free cells.
            if isinstance(cell, Iterable):
                raise TypeError(f"a cell of the board must be true or false, not {cell!r}; give a drawing as text")
            if not cell:
                holes.append((column, number))
    return Board(len(rows[0]), len(rows), holes)
