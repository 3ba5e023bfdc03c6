"""The arrangements themselves: all of them, exact samples, and the probability of each placement."""

from __future__ import annotations

import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, SupportsIndex, overload

from . import _query
from ._core import LimitError, NativeArrangement, NativeList, NativeProbabilities, Query, draw_samples

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._core import Numbers, ProblemFields
    from ._query import Drawn, Holes, Limits, Number, Weights

    class _Board(Limits, total=False):
        boundary: str
        holes: Holes
        board: Drawn
        free: str | None
        separator: str | None

    class _Weighted(_Board, total=False):
        weight: Weights


_KEYWORDS = _query.BOARD_SETTING.keys() - {"method"}
_SEED_BITS = 64
_LARGEST_BATCH = 4096


class _Picture:
    """It prints as the command's text, and draws itself in a notebook."""

    _native: NativeArrangement | NativeProbabilities

    def __str__(self) -> str:
        return self._native.text()

    def to_svg(self) -> str:
        """A picture for light and dark pages. Past a million cells it raises `LimitError`."""
        return self._native.svg()

    def _repr_svg_(self) -> str | None:
        try:
            return self.to_svg()
        except LimitError:
            return None


class Arrangement(_Picture):
    """Pieces on a board. It prints as a grid, and draws itself in a notebook."""

    _native: NativeArrangement

    def __init__(self, native: NativeArrangement, problem: ProblemFields) -> None:
        self._native = native
        self._problem = problem

    def __getstate__(self) -> tuple[ProblemFields, list[tuple[int, int, int]]]:
        return self._problem, self._native.numbers()

    def __setstate__(self, state: tuple[ProblemFields, list[tuple[int, int, int]]]) -> None:
        problem, numbers = state
        Arrangement.__init__(self, NativeArrangement.restored(problem, numbers), problem)

    @cached_property
    def pieces(self) -> list[list[tuple[int, int]]]:
        """The cells of each piece, as (column, row), counted from 1."""
        return self._native.pieces()

    def __eq__(self, other: object) -> bool:
        return self._native == other._native if isinstance(other, Arrangement) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._native)

    def __repr__(self) -> str:
        return f"Arrangement(pieces={self.pieces})"


@dataclass(frozen=True)
class Probability:
    """Of the `total` arrangements, `count` have a piece on these cells. With weights, both are weighted sums."""

    cells: list[tuple[int, int]]
    count: Number
    total: Number

    @property
    def probability(self) -> Fraction:
        return Fraction(self.count, self.total)


class Probabilities(_Picture, Sequence[Probability]):
    """A `Probability` for each placement that fits among the holes. It draws itself as a heat map in a notebook."""

    _native: NativeProbabilities

    def __init__(self, native: NativeProbabilities, problem: ProblemFields) -> None:
        self._native = native
        self._problem = problem
        self.total = native.total()
        self._placements = [Probability(cells, count, self.total) for cells, count in native.placements()]

    def __getstate__(self) -> tuple[ProblemFields, Number, Numbers]:
        return self._problem, self.total, [placement.count for placement in self._placements]

    def __setstate__(self, state: tuple[ProblemFields, Number, Numbers]) -> None:
        problem, total, counts = state
        Probabilities.__init__(self, NativeProbabilities.restored(problem, total, counts), problem)

    def __len__(self) -> int:
        return len(self._placements)

    @overload
    def __getitem__(self, index: int) -> Probability: ...
    @overload
    def __getitem__(self, index: slice) -> list[Probability]: ...
    def __getitem__(self, index: int | slice) -> Probability | list[Probability]:
        return self._placements[index]

    def __repr__(self) -> str:
        return f"<Probabilities of {len(self)} placements>"


def _problem_and_query(
    function: str,
    model: str,
    width: SupportsIndex | None,
    height: SupportsIndex | None,
    k: SupportsIndex | str | None,
    options: Mapping[str, object],
) -> tuple[ProblemFields, Query]:
    """A result keeps the problem, because it needs that to be unpickled."""
    _query.check_keywords(function, options, _KEYWORDS)
    problem, limits = _query.arguments(function, model, width, height, k, options)
    return problem, Query(problem, limits)


def _in_batches(native: NativeList, problem: ProblemFields) -> Iterator[Arrangement]:
    """The batches double in size, so the first arrangement comes at once and a long list takes few calls."""
    size = 1
    while batch := native.take(size):
        yield from (Arrangement(arrangement, problem) for arrangement in batch)
        size = min(2 * size, _LARGEST_BATCH)


def arrangements(
    model: str,
    width: SupportsIndex | None = None,
    height: SupportsIndex | None = None,
    *,
    k: SupportsIndex | str | None = None,
    **options: Unpack[_Board],
) -> Iterator[Arrangement]:
    """Every arrangement once, in a fixed order, as they are asked for. It takes `count`'s board, k and limits.

    >>> [tiling.pieces for tiling in arrangements("dominoes", 2, 2)]
    [[[(1, 1), (2, 1)], [(1, 2), (2, 2)]], [[(1, 1), (1, 2)], [(2, 1), (2, 2)]]]
    """
    problem, query = _problem_and_query("arrangements", model, width, height, k, options)
    return _in_batches(NativeList(query), problem)


@overload
def sample(
    model: str,
    width: SupportsIndex | None = None,
    height: SupportsIndex | None = None,
    *,
    k: SupportsIndex | str | None = None,
    count: None = None,
    seed: SupportsIndex | None = None,
    **options: Unpack[_Weighted],
) -> Arrangement: ...
@overload
def sample(
    model: str,
    width: SupportsIndex | None = None,
    height: SupportsIndex | None = None,
    *,
    k: SupportsIndex | str | None = None,
    count: SupportsIndex,
    seed: SupportsIndex | None = None,
    **options: Unpack[_Weighted],
) -> list[Arrangement]: ...
def sample(
    model: str,
    width: SupportsIndex | None = None,
    height: SupportsIndex | None = None,
    *,
    k: SupportsIndex | str | None = None,
    count: SupportsIndex | None = None,
    seed: SupportsIndex | None = None,
    **options: Unpack[_Weighted],
) -> Arrangement | list[Arrangement]:
    """A random arrangement, exactly uniform or in proportion to positive weights.

    It raises `ValueError` if none exists.

    count: give a list of this many independent ones.
    seed: the same one gives the same samples on any threads and machine, and as the command's --seed.

    >>> len(sample("kings", 8, k=12, seed=1).pieces)
    12
    """
    problem, query = _problem_and_query("sample", model, width, height, k, options)
    natives = draw_samples(query, 1 if count is None else count, secrets.randbits(_SEED_BITS) if seed is None else seed)
    samples = [Arrangement(native, problem) for native in natives]
    return samples[0] if count is None else samples


def probabilities(
    model: str,
    width: SupportsIndex | None = None,
    height: SupportsIndex | None = None,
    *,
    k: SupportsIndex | str | None = None,
    **options: Unpack[_Weighted],
) -> Probabilities:
    """For each way to place one piece, the exact share of arrangements that have it.

    >>> probabilities("dominoes", 3, 4)[0]
    Probability(cells=[(1, 1), (1, 2)], count=7, total=11)
    """
    problem, query = _problem_and_query("probabilities", model, width, height, k, options)
    return Probabilities(NativeProbabilities(query), problem)
