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
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, overload

from . import _query, _spread
from ._arrangements import Arrangement, Probabilities, Probability, arrangements, probabilities, sample
from ._core import VERSION, DisagreementError, LimitError, Query
from ._matrix import Matrix
from ._results import Formula, Growth, Plan, Recurrence, Row, Verdict, Verification
from ._spectrum import Spectrum, spectrum

if TYPE_CHECKING:
    from concurrent.futures import Executor
    from fractions import Fraction
    from os import PathLike

    from typing_extensions import TypedDict, Unpack

    from ._core import Numbers, Range
    from ._query import BoardSetting, Limits, Number, Setting, Weights

    class _Unweighted(Limits, TypedDict, total=False):
        mod: SupportsIndex | None
        boundary: str
        holes: Iterable[Iterable[SupportsIndex]]
        board: str | Iterable[Iterable[object]] | None
        free: str | None
        method: str
        work_dir: str | PathLike[str] | None
        executor: Executor | None

    class _Count(BoardSetting, total=False):
        work_dir: str | PathLike[str] | None
        executor: Executor | None


__version__ = VERSION
__all__ = [
    "Arrangement",
    "DisagreementError",
    "Formula",
    "Growth",
    "LimitError",
    "Matrix",
    "Plan",
    "Probabilities",
    "Probability",
    "Recurrence",
    "Row",
    "Spectrum",
    "Verdict",
    "Verification",
    "arrangements",
    "check_recurrence",
    "count",
    "explain",
    "formula",
    "growth",
    "matrix",
    "probabilities",
    "recurrence",
    "sample",
    "spectrum",
    "table",
    "verify",
]


def _shaped(values: Numbers, query: Query) -> Number | Numbers:
    return values if query.has_several() else values[0]


@overload
def count(
    model: str,
    width: SupportsIndex | None = None,
    height: SupportsIndex | None = None,
    *,
    k: Literal["each"],
    **options: Unpack[_Unweighted],
) -> list[int]: ...
@overload
def count(
    model: str,
    width: SupportsIndex | None = None,
    height: SupportsIndex | None = None,
    *,
    k: SupportsIndex | Literal["any", "max"] | None = None,
    **options: Unpack[_Unweighted],
) -> int: ...
@overload
def count(
    model: str,
    width: SupportsIndex | None = None,
    height: SupportsIndex | None = None,
    *,
    k: SupportsIndex | str | None = None,
    **options: Unpack[_Count],
) -> Any: ...
def count(
    model: str,
    width: SupportsIndex | None = None,
    height: SupportsIndex | None = None,
    *,
    k: SupportsIndex | str | None = None,
    work_dir: str | PathLike[str] | None = None,
    executor: Executor | None = None,
    **options: Unpack[BoardSetting],
) -> Any:
    """The number of arrangements on a board of `width` columns and `height` rows, or on a square.

    k: that many pieces; "each", for a list indexed by their number; "max", the most that fit; "max-1"
        and so on, for that many fewer; or "any". Pieces that attack default to "any", and tiles to full tilings.
    weight: sum the products of the pieces' weights: an int, a `Fraction`, text such as "0.25", or one of
        those for each term. The sum is an int or a `Fraction`. With "x" it is a list, indexed by the power of x.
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
    >>> count("dominoes", 2, 3, weight=("x", 1))
    [0, 2, 0, 1]
    """
    arguments = _query.arguments("count", model, width, height, k, options)
    query = Query(*arguments)
    if executor is not None:
        if work_dir is not None:
            raise ValueError("give work_dir or executor, not both")
        return _shaped(_spread.count(*arguments, executor), query)
    if work_dir is not None:
        query = query.stored_in(work_dir)
    values = query.count()
    for note in query.notes():
        logging.getLogger(__name__).info(note)
    return _shaped(values, query)


def _range(numbers: range | SupportsIndex) -> Range:
    if not isinstance(numbers, range):
        return numbers, numbers, 1
    if not numbers or numbers.step < 0:
        raise ValueError(f"{numbers} is empty or runs backwards")
    return numbers[0], numbers[-1], numbers.step


def table(
    model: str,
    width: range | SupportsIndex,
    height: range | SupportsIndex | None = None,
    *,
    k: range | SupportsIndex | str | None = None,
    **options: Unpack[Setting],
) -> list[Row]:
    """The counts for ranges of widths, heights and numbers of pieces, or for squares. The width varies slowest.

    It takes `count`'s options, and is much faster than a loop: the heights of one width share a pass.

    >>> [row.value for row in table("dominoes", 4, range(1, 7))]
    [1, 5, 11, 36, 95, 281]
    >>> table("kings", range(3, 5), k="max")[1]
    Row(width=4, height=4, pieces=4, power=None, value=79)
    """
    _query.check_keywords("table", options, _query.SETTING)
    ks, one_k = (_range(k), None) if isinstance(k, range) else (None, k)
    query = Query(*_query.arguments("table", model, 0, 0, one_k, options))
    return list(map(Row._make, query.table(_range(width), None if height is None else _range(height), ks)))


def explain(
    model: str,
    width: SupportsIndex | None = None,
    height: SupportsIndex | None = None,
    *,
    k: SupportsIndex | str | None = None,
    **options: Unpack[BoardSetting],
) -> Plan:
    """How `count` would go about it, with the same arguments. It computes nothing.

    >>> explain("dominoes", 1000).method
    'determinant'
    """
    return Plan(*Query(*_query.arguments("explain", model, width, height, k, options)).explain())


def verify(
    model: str,
    width: SupportsIndex | None = None,
    height: SupportsIndex | None = None,
    *,
    k: SupportsIndex | str | None = None,
    **options: Unpack[BoardSetting],
) -> Verification:
    """Compares the methods with direct profile DP, or with each other past its reach.

    It takes `count`'s arguments, and raises `LimitError` if nothing can be compared.

    >>> verify("kings", 5, 6, k=4).agrees
    True
    """
    query = Query(*_query.arguments("verify", model, width, height, k, options))
    agrees, values, methods, text = query.verify()
    return Verification(agrees, _shaped(values, query), methods, text)


def recurrence(
    model: str,
    width: SupportsIndex,
    *,
    k: SupportsIndex | str | None = None,
    step: SupportsIndex = 1,
    boundary: str = "open",
    holes: Iterable[Iterable[SupportsIndex]] = (),
    weight: Weights = None,
    **limits: Unpack[Limits],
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
    query = _query.strip("recurrence", model, width, k, limits, boundary=boundary, holes=holes, weight=weight)
    return Recurrence(*query.recurrence(step))


def check_recurrence(
    model: str,
    width: SupportsIndex,
    coefficients: Iterable[SupportsIndex | Fraction],
    *,
    k: SupportsIndex | str | None = None,
    step: SupportsIndex = 1,
    boundary: str = "open",
    holes: Iterable[Iterable[SupportsIndex]] = (),
    weight: Weights = None,
    **limits: Unpack[Limits],
) -> Verdict:
    """Proves that a(h) = c1*a(h-1) + c2*a(h-2) + ... holds from some index on, or refutes that.

    >>> check_recurrence("kings", 3, [4, -6, 4, -1], k=3)
    Verdict(holds=True, index=6)
    """
    query = _query.strip("check_recurrence", model, width, k, limits, boundary=boundary, holes=holes, weight=weight)
    return Verdict(*query.check_recurrence(step, list(coefficients)))


def formula(
    model: str,
    k: SupportsIndex,
    *,
    rectangle: bool = False,
    width: SupportsIndex | None = None,
    boundary: str = "open",
    **limits: Unpack[Limits],
) -> Formula:
    """The closed polynomial for k pieces: in n for a square, in w and h for a rectangle, or in h for a width.

    >>> formula("kings", 2)
    Formula(expression='(n**4 - 9*n**2 + 12*n - 4)/2', valid_from=1)
    """
    return Formula(*_query.strip("formula", model, 0, k, limits, boundary=boundary).formula(rectangle, width))


def growth(
    model: str,
    width: SupportsIndex,
    *,
    digits: SupportsIndex = 12,
    k: str | None = None,
    boundary: str = "open",
    weight: Weights = None,
    **limits: Unpack[Limits],
) -> Growth:
    """The growth per row and the entropy per site, cut off after `digits` significant digits.

    For k="max" or "max-J" it is that of the heights whose counts grow fastest. Weights must be positive.

    >>> growth("kings", 6).growth
    Decimal('6.69299936587')
    """
    query = _query.strip("growth", model, width, k, limits, boundary=boundary, weight=weight)
    return Growth(*map(Decimal, query.growth(digits)))


def matrix(
    model: str,
    width: SupportsIndex,
    *,
    graded: bool = False,
    k: str | None = None,
    boundary: str = "open",
    weight: Weights = None,
    **limits: Unpack[Limits],
) -> Matrix:
    """The row-to-row transfer matrix M.

    The count for h rows is (M^h)[0,0] for tiles, and the sum of row 0 of M^h for pieces that attack.
    If `graded`, each entry is a polynomial, as text, with an x for each piece placed. So it is if a weight is "x".
    It is held sparse, and has `to_numpy` and `to_scipy`.

    >>> matrix("kings", 2).rows
    [[1, 1, 1], [1, 0, 0], [1, 0, 0]]
    """
    return Matrix._of(
        *_query.strip_arguments("matrix", model, width, k, limits, boundary=boundary, weight=weight), graded
    )
