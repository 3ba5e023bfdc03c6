"""Exact counts of domino tilings, non-attacking kings and other pieces, by transfer matrix.

>>> import transmat
>>> transmat.count("kings", 8, 8, k=8)
119138166
>>> transmat.recurrence("dominoes", 4).coefficients
[1, 5, 1, -1]
>>> transmat.count("trominoes", 9, 12)
20574308184277971

A model is a piece that attacks, such as "kings", "knights" or "leapers:0,1+0,2", or a set of tiles,
such as "dominoes", "dominoes+L3" or "tile:111/010". The command `transmat pieces` lists the words.

A number is anything with `__index__`. Bad input raises `ValueError` or `TypeError`. Work past a
limit raises `LimitError` before it starts. Long work releases the GIL, and Ctrl-C interrupts it.
"""

from __future__ import annotations

import logging
from collections.abc import Iterable
from decimal import Decimal
from typing import TYPE_CHECKING, Literal, SupportsIndex, overload

from . import _board, _spread
from ._core import VERSION, DisagreementError, LimitError, Query
from ._results import Formula, Growth, Matrix, Plan, Recurrence, Verdict, Verification

if TYPE_CHECKING:
    from concurrent.futures import Executor
    from os import PathLike
    from types import EllipsisType

    from typing_extensions import TypedDict, Unpack

    from ._core import Options, ProblemFields

    class _Limits(TypedDict, total=False):
        threads: SupportsIndex | None
        max_memory: SupportsIndex | str | None
        max_time: float | str | None

    class _Board(_Limits, total=False):
        mod: SupportsIndex | None
        boundary: str
        holes: Iterable[Iterable[SupportsIndex]]
        board: str | Iterable[Iterable[object]] | None
        free: str | None
        method: str

    class _Count(_Board, total=False):
        work_dir: str | PathLike[str] | None
        executor: Executor | None


__version__ = VERSION
__all__ = [
    "DisagreementError",
    "Formula",
    "Growth",
    "LimitError",
    "Matrix",
    "Plan",
    "Recurrence",
    "Verdict",
    "Verification",
    "check_recurrence",
    "count",
    "explain",
    "formula",
    "growth",
    "matrix",
    "recurrence",
    "verify",
]


def _arguments(
    model: str,
    width: SupportsIndex | None,
    height: SupportsIndex | None,
    k: SupportsIndex | str | None,
    *,
    mod: SupportsIndex | None = None,
    boundary: str = "open",
    holes: Iterable[Iterable[SupportsIndex]] = (),
    board: str | Iterable[Iterable[object]] | None = None,
    free: str | None = None,
    method: str = "auto",
    threads: SupportsIndex | None = None,
    max_memory: SupportsIndex | str | None = None,
    # Only a limit that the caller gave has a backstop, so the default must differ from every value.
    max_time: float | str | EllipsisType | None = ...,
) -> tuple[ProblemFields, Options]:
    if board is not None:
        if width is not None or height is not None:
            raise ValueError("give a size or a board, not both")
        width, height, drawn = _board.read(board, free)
        holes = [*drawn, *holes]
    elif width is None:
        raise TypeError("give a width or a board")
    elif free is not None:
        raise ValueError("free names the characters of a drawing, so it needs a board")
    problem = (model, width, width if height is None else height, k, mod, boundary, [list(hole) for hole in holes])
    return problem, (method, threads, max_memory, max_time)


def _strip(
    model: str,
    width: SupportsIndex,
    k: SupportsIndex | str | None,
    boundary: str,
    limits: _Limits,
    holes: Iterable[Iterable[SupportsIndex]] = (),
) -> Query:
    unknown = limits.keys() - {"threads", "max_memory", "max_time"}
    if unknown:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    return Query(*_arguments(model, width, 0, k, boundary=boundary, holes=holes, **limits))


def _shaped(counts: list[int], k: SupportsIndex | str | None) -> int | list[int]:
    return counts if isinstance(k, str) and k.lower() == "each" else counts[0]


@overload
def count(
    model: str,
    width: SupportsIndex | None = None,
    height: SupportsIndex | None = None,
    *,
    k: Literal["each"],
    **options: Unpack[_Count],
) -> list[int]: ...
@overload
def count(
    model: str,
    width: SupportsIndex | None = None,
    height: SupportsIndex | None = None,
    *,
    k: SupportsIndex | Literal["any", "max"] | None = None,
    **options: Unpack[_Count],
) -> int: ...
def count(
    model: str,
    width: SupportsIndex | None = None,
    height: SupportsIndex | None = None,
    *,
    k: SupportsIndex | str | None = None,
    work_dir: str | PathLike[str] | None = None,
    executor: Executor | None = None,
    **options: Unpack[_Board],
) -> int | list[int]:
    """The number of arrangements on a board of `width` columns and `height` rows, or on a square.

    k: that many pieces; "each", for a list indexed by their number; "max", the most that fit; or
        "any". Pieces that attack default to "any", and tiles to full tilings.
    mod: give the count modulo this, prime or not.
    boundary: "open", "cylinder" or "torus".
    holes: cells that stay empty, as (column, row), counted from 1.
    board: in place of the size, a drawing, its lines, or a 2-D array that is true at free cells.
    free: the characters of the drawing that are cells. The default is ".", with "#" for a hole.
    method: "auto", "power", "sweep", "recurrence", "determinant", "series" or "profile-dp".
    threads: the most to use. The default is all cores, or 1 for each part on an executor.
    max_memory: bytes, or a size like "2G". The default is most of what is free.
    max_time: seconds, a span like "10m", or None. The default is an hour, judged on the estimate.
        Work is also stopped at ten times a limit that you give.
    work_dir: a folder that keeps each finished part. The same call resumes from it.
    executor: a `concurrent.futures.Executor` that computes the parts. The limits then hold for each.

    >>> count("dominoes", 16, 10**18, mod=998244353)
    109736853
    >>> count("kings", 3, k="each")
    [1, 9, 16, 8, 1]
    """
    arguments = _arguments(model, width, height, k, **options)
    if executor is not None:
        if work_dir is not None:
            raise ValueError("give work_dir or executor, not both")
        return _shaped(_spread.count(*arguments, executor), k)
    if work_dir is None:
        return _shaped(Query(*arguments).count(), k)
    query = Query(*arguments).stored_in(work_dir)
    counts = query.count()
    for note in query.notes():
        logging.getLogger(__name__).info(note)
    return _shaped(counts, k)


def explain(
    model: str,
    width: SupportsIndex | None = None,
    height: SupportsIndex | None = None,
    *,
    k: SupportsIndex | str | None = None,
    **options: Unpack[_Board],
) -> Plan:
    """How `count` would go about it, with the same arguments. It computes nothing.

    >>> explain("dominoes", 1000).method
    'determinant'
    """
    return Plan(*Query(*_arguments(model, width, height, k, **options)).explain())


def verify(
    model: str,
    width: SupportsIndex | None = None,
    height: SupportsIndex | None = None,
    *,
    k: SupportsIndex | str | None = None,
    **options: Unpack[_Board],
) -> Verification:
    """Compares the methods with direct profile DP, or with each other past its reach.

    It takes `count`'s arguments, and raises `LimitError` if nothing can be compared.

    >>> verify("kings", 5, 6, k=4).agrees
    True
    """
    agrees, counts, methods, text = Query(*_arguments(model, width, height, k, **options)).verify()
    return Verification(agrees, _shaped(counts, k), methods, text)


def recurrence(
    model: str,
    width: SupportsIndex,
    *,
    k: SupportsIndex | str | None = None,
    step: SupportsIndex = 1,
    boundary: str = "open",
    holes: Iterable[Iterable[SupportsIndex]] = (),
    **limits: Unpack[_Limits],
) -> Recurrence:
    """The shortest linear recurrence of the counts at heights 0, step, 2*step, ..., proven.

    k may also be "max" or "max-J". A board that is too short to reach some of the holes goes without those.

    >>> recurrence("dominoes", 5, step=2).coefficients
    [15, -32, 15, -1]
    >>> recurrence("kings", 4, k="max", step=2).coefficients
    [9, -28, 33, -9]
    >>> recurrence("kings", 1, holes=[(1, 2)]).initial
    [1, 2, 2]
    """
    return Recurrence(*_strip(model, width, k, boundary, limits, holes).recurrence(step))


def check_recurrence(
    model: str,
    width: SupportsIndex,
    coefficients: Iterable[SupportsIndex],
    *,
    k: SupportsIndex | str | None = None,
    step: SupportsIndex = 1,
    boundary: str = "open",
    holes: Iterable[Iterable[SupportsIndex]] = (),
    **limits: Unpack[_Limits],
) -> Verdict:
    """Proves that a(h) = c1*a(h-1) + c2*a(h-2) + ... holds from some index on, or refutes that.

    >>> check_recurrence("kings", 3, [4, -6, 4, -1], k=3)
    Verdict(holds=True, index=6)
    """
    return Verdict(*_strip(model, width, k, boundary, limits, holes).check_recurrence(step, list(coefficients)))


def formula(
    model: str,
    k: SupportsIndex,
    *,
    rectangle: bool = False,
    width: SupportsIndex | None = None,
    boundary: str = "open",
    **limits: Unpack[_Limits],
) -> Formula:
    """The closed polynomial for k pieces: in n for a square, in w and h for a rectangle, or in h for a width.

    >>> formula("kings", 2)
    Formula(expression='(n**4 - 9*n**2 + 12*n - 4)/2', valid_from=1)
    """
    return Formula(*_strip(model, 0, k, boundary, limits).formula(rectangle, width))


def growth(
    model: str,
    width: SupportsIndex,
    *,
    digits: SupportsIndex = 12,
    k: str | None = None,
    boundary: str = "open",
    **limits: Unpack[_Limits],
) -> Growth:
    """The growth per row and the entropy per site, cut off after `digits` significant digits.

    For k="max" or "max-J" it is that of the heights whose counts grow fastest.

    >>> growth("kings", 6).growth
    Decimal('6.69299936587')
    """
    return Growth(*map(Decimal, _strip(model, width, k, boundary, limits).growth(digits)))


def matrix(
    model: str,
    width: SupportsIndex,
    *,
    graded: bool = False,
    k: str | None = None,
    boundary: str = "open",
    **limits: Unpack[_Limits],
) -> Matrix:
    """The row-to-row transfer matrix M.

    The count for h rows is (M^h)[0,0] for tiles, and the sum of row 0 of M^h for pieces that attack.
    If `graded`, each entry is a polynomial, as text, with an x for each piece placed.

    >>> matrix("kings", 2).rows
    [[1, 1, 1], [1, 0, 0], [1, 0, 0]]
    """
    return Matrix(*_strip(model, width, k, boundary, limits).matrix(graded))
