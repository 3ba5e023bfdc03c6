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
import operator
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, overload

from . import _core, _query, _spread
from ._arrangements import Arrangement, Probabilities, Probability, arrangements, probabilities, sample
from ._core import VERSION, DisagreementError, LimitError, Query
from ._matrix import Matrix
from ._recurrence import Recurrence
from ._results import Comparison, Formula, Growth, Leading, Plan, Row, Verdict, Verification
from ._spectrum import Spectrum, spectrum

if TYPE_CHECKING:
    from concurrent.futures import Executor
    from fractions import Fraction
    from os import PathLike

    from typing_extensions import TypedDict, Unpack

    from ._core import Numbers, Range
    from ._query import BoardSetting, Drawn, Holes, Limits, Number, Weights

    class _Unweighted(Limits, TypedDict, total=False):
        mod: SupportsIndex | None
        boundary: str
        holes: Holes
        board: Drawn
        free: str | None
        separator: str | None
        method: str
        work_dir: str | PathLike[str] | None
        executor: Executor | None

    class _Count(BoardSetting, total=False):
        work_dir: str | PathLike[str] | None
        executor: Executor | None


__version__ = VERSION
__all__ = [
    "Arrangement",
    "Comparison",
    "DisagreementError",
    "Formula",
    "Growth",
    "Leading",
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
    "clear_cache",
    "count",
    "explain",
    "formula",
    "growth",
    "leading",
    "matrix",
    "probabilities",
    "recurrence",
    "sample",
    "spectrum",
    "table",
    "total",
    "verify",
]


def _shaped(values: Numbers, query: Query) -> Number | Numbers:
    """A list for k="each" or the weight "x", and otherwise the one number."""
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
    holes: cells that stay empty, as (column, row), counted from 1. Either may be a `range`, which is cut off at the
        board's edge, or a slice without an end: (2, slice(2, None, 3)) is every third cell of column 2.
    board: in place of the size, a drawing, its lines or rows of characters, or a 2-D array of 1 or True at free
        cells and 0 or False at holes. With `height`, its rows repeat from the top until there are that many.
    free: the characters of the drawing that are cells. The default is ".", with "#" for a hole.
    separator: what stands between the drawing's cells, if that has two readings: "none", "space" or one character.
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


def clear_cache() -> None:
    """Forgets what earlier calls computed, such as a width's recurrence, so that a call can be timed twice.

    >>> import timeit
    >>> seconds = timeit.repeat(lambda: count("kings", 8, 10**18, mod=10**6), setup=clear_cache, number=1)
    """
    _core.clear_cache()


def leading(
    model: str,
    width: SupportsIndex | None = None,
    height: SupportsIndex | None = None,
    digits: SupportsIndex = 10,
    *,
    k: SupportsIndex | str | None = None,
    **options: Unpack[BoardSetting],
) -> Leading:
    """The first digits of a count that may be too long to write down, from 1 to 1,000 of them, and its power of ten.

    The digits are cut off, not rounded, and each is proven. It takes `count`'s options, but no `mod`, and weights
    must be positive numbers.

    >>> print(leading("dominoes", 8, 10**18))
    2.598288858e954584864976925824
    >>> leading("kings", 8, digits=3)
    Leading(digits='135', exponent=9)
    """
    return Leading(*Query(*_query.arguments("leading", model, width, height, k, options)).leading(digits))


def _range(numbers: range | SupportsIndex) -> Range:
    if not isinstance(numbers, range):
        return numbers, numbers, 1
    if not numbers or numbers.step < 0:
        raise ValueError(f"{numbers} is empty or runs backwards")
    return numbers[0], numbers[-1], numbers.step


def _table_query(
    function: str,
    model: str,
    width: range | SupportsIndex | None,
    height: range | SupportsIndex | None,
    k: range | SupportsIndex | str | None,
    options: BoardSetting,
) -> tuple[Query, Range, Range | None, Range | None]:
    """The query, and its ranges of widths, heights and numbers of pieces."""
    ks, one_k = (_range(k), None) if isinstance(k, range) else (None, k)
    # The query gets a board of size 0, since the ranges hold the sizes. A drawing gives its own size.
    no_columns, no_rows = (None if side is None else 0 for side in (width, height))
    problem, limits = _query.arguments(function, model, no_columns, no_rows, one_k, options)
    if width is None:
        _, width, drawn_height = problem[:3]
        height = drawn_height if height is None else height
    return Query(problem, limits), _range(width), None if height is None else _range(height), ks


def table(
    model: str,
    width: range | SupportsIndex | None = None,
    height: range | SupportsIndex | None = None,
    *,
    k: range | SupportsIndex | str | None = None,
    **options: Unpack[BoardSetting],
) -> list[Row]:
    """The counts for ranges of widths, heights and numbers of pieces, or for squares. The width varies slowest.

    It takes `count`'s options, and is much faster than a loop: the heights of one width share a pass.

    >>> [row.value for row in table("dominoes", 4, range(1, 7))]
    [1, 5, 11, 36, 95, 281]
    >>> table("kings", range(3, 5), k="max")[1]
    Row(width=4, height=4, pieces=4, power=None, value=79)
    """
    query, widths, heights, ks = _table_query("table", model, width, height, k, options)
    return list(map(Row._make, query.table(widths, heights, ks)))


def total(
    model: str,
    width: range | SupportsIndex | None = None,
    height: range | SupportsIndex | None = None,
    *,
    k: range | SupportsIndex | str | None = None,
    **options: Unpack[BoardSetting],
) -> Number:
    """The sum of the values of `table`, with the same arguments. A range of heights may have any length.

    >>> total("dominoes", 2, range(1, 6))
    19
    >>> total("dominoes", 4, range(1, 10**18 + 1), mod=10**9 + 7)
    318462361
    """
    query, widths, heights, ks = _table_query("total", model, width, height, k, options)
    return query.total(widths, heights, ks)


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


@overload
def verify(
    model: str,
    width: SupportsIndex | None = None,
    height: SupportsIndex | None = None,
    *,
    k: SupportsIndex | str | None = None,
    **options: Unpack[BoardSetting],
) -> Verification: ...
@overload
def verify(
    model: str,
    width: range | SupportsIndex | None = None,
    height: range | SupportsIndex | None = None,
    *,
    k: range | SupportsIndex | str | None = None,
    against: Iterable[object] | Mapping[Any, object],
    allow_missing: bool = False,
    **options: Unpack[BoardSetting],
) -> Comparison: ...
def verify(
    model: str,
    width: Any = None,
    height: Any = None,
    *,
    k: Any = None,
    against: Iterable[object] | Mapping[Any, object] | None = None,
    allow_missing: bool = False,
    **options: Unpack[BoardSetting],
) -> Verification | Comparison:
    """Compares the methods with direct profile DP, or with each other past its reach.

    It takes `count`'s arguments, and raises `LimitError` if nothing can be compared.

    against: compares your values with the counts instead. The sides and k may then be ranges. A sequence holds the
        lines of `table` in order. A mapping goes from the index of a b-file to the value, or from a tuple with a number
        for each range.
    allow_missing: lines that `against` lacks are no failure.

    >>> verify("kings", 5, 6, k=4).agrees
    True
    >>> print(verify("dominoes", 4, range(1, 4), against=[1, 5, 12]))
    line 3: index 3 has 12, but the count is 11
    2 of 3 rows agree, 1 disagree, and 0 of our 3 are missing
    """
    if against is not None:
        return _compare(model, width, height, k, against, allow_missing, options)
    if allow_missing or any(isinstance(given, range) for given in (width, height, k)):
        raise TypeError("ranges and allow_missing describe your own values, so they need against")
    query = Query(*_query.arguments("verify", model, width, height, k, options))
    agrees, values, methods, text = query.verify()
    return Verification(agrees, _shaped(values, query), methods, text)


def _compare(
    model: str, width: Any, height: Any, k: Any, against: Any, allow_missing: bool, options: BoardSetting
) -> Comparison:
    if isinstance(against, str):
        raise TypeError("against takes your values, in a list or a mapping, and not a text or the name of a file")
    # A pandas Series has items too, but is no Mapping.
    if hasattr(against, "items"):
        rows = list(against.items())
    else:
        rows = [(None, value) for value in _query.listed("against", against)]
    query, widths, heights, ks = _table_query("verify", model, width, height, k, options)
    is_range = isinstance(width, range), isinstance(height, range)
    agrees, (agreed, disagreed, missing, skipped), shift, mismatches, summary = _core.compare_values(
        query, (widths, heights, ks), is_range, rows, allow_missing
    )
    return Comparison(agrees, agreed, disagreed, missing, skipped, shift, mismatches, summary)


def recurrence(
    model: str,
    width: SupportsIndex | None = None,
    *,
    k: SupportsIndex | str | None = None,
    step: SupportsIndex = 1,
    graded: bool = False,
    mod: SupportsIndex | None = None,
    boundary: str = "open",
    holes: Holes = (),
    board: Drawn = None,
    free: str | None = None,
    separator: str | None = None,
    weight: Weights = None,
    **limits: Unpack[Limits],
) -> Recurrence:
    """The shortest linear recurrence of the counts at heights 0, step, 2*step, ..., proven.

    k may also be "max" or "max-J". A board that is too short to reach some of the holes goes without those.
    Holes repeat for ever if their rows are a slice without an end, or if a `board` stands in place of the width.
    If `graded`, the terms are the counting polynomials, with an x for each piece. The weight "x" counts only the pieces
    that have it. `mod` reduces the numbers of the recurrence over the integers.

    >>> recurrence("dominoes", 5, step=2).coefficients
    [15, -32, 15, -1]
    >>> recurrence("kings", 4, k="max", step=2).coefficients
    [9, -28, 33, -9]
    >>> recurrence("kings", 1, holes=[(1, 2)]).initial
    [1, 2, 2]
    >>> recurrence("kings", 2, graded=True).generating_function
    '(1 + 2*x*y)/(1 - y - 2*x*y**2)'
    """
    drawing = {"board": board, "free": free, "separator": separator}
    setting = {"boundary": boundary, "holes": holes, "weight": weight, "mod": mod}
    query = _query.strip("recurrence", model, width, k, limits, **setting, **drawing)
    (coefficients, initial, numerator, denominator), function, polynomials = _core.find_recurrence(query, step, graded)
    modulus = None if mod is None else operator.index(mod)
    return Recurrence(coefficients, initial, numerator, denominator, function, modulus, polynomials)


def check_recurrence(
    model: str,
    width: SupportsIndex,
    coefficients: Iterable[SupportsIndex | Fraction],
    *,
    k: SupportsIndex | str | None = None,
    step: SupportsIndex = 1,
    boundary: str = "open",
    holes: Holes = (),
    weight: Weights = None,
    **limits: Unpack[Limits],
) -> Verdict:
    """Proves that a(h) = c1*a(h-1) + c2*a(h-2) + ... holds from some index on, or refutes that.

    >>> check_recurrence("kings", 3, [4, -6, 4, -1], k=3)
    Verdict(holds=True, index=6)
    """
    query = _query.strip("check_recurrence", model, width, k, limits, boundary=boundary, holes=holes, weight=weight)
    return Verdict(*query.check_recurrence(step, _query.listed("coefficients", coefficients)))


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

    With k="max" or "max-J", odd and even heights can grow at different rates, and this gives the largest rate.
    Weights must be positive.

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
    It is held sparse, and has `to_numpy`, `to_scipy`, `to_sympy` and `coefficients`.

    >>> matrix("kings", 2).rows
    [[1, 1, 1], [1, 0, 0], [1, 0, 0]]
    """
    return Matrix._of(
        *_query.strip_arguments("matrix", model, width, k, limits, boundary=boundary, weight=weight), graded
    )
