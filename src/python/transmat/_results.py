"""What the functions return."""

from __future__ import annotations

from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from ._query import Number


@dataclass(frozen=True)
class Plan:
    """How a count would be done. It prints as `transmat count --explain` does."""

    method: str
    seconds: float
    bytes: float
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Verification:
    """What several methods gave. It is true if all agreed, and prints as a line for each."""

    agrees: bool
    count: Number | list[Number]
    methods: list[str]
    text: str = field(repr=False)

    def __bool__(self) -> bool:
        return self.agrees

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Recurrence:
    """a(h) = c1*a(h-1) + c2*a(h-2) + ... for h >= valid_from, and its generating function in lowest terms."""

    coefficients: list[Number]
    initial: list[Number]
    numerator: list[Number]
    denominator: list[Number]
    generating_function: str = field(repr=False)

    @property
    def order(self) -> int:
        return len(self.coefficients)

    @property
    def valid_from(self) -> int:
        return len(self.initial)


@dataclass(frozen=True)
class Verdict:
    """A conjectured recurrence is true from `index` on if it `holds`. Otherwise it first fails there."""

    holds: bool
    index: int

    def __bool__(self) -> bool:
        return self.holds


@dataclass(frozen=True)
class Formula:
    """A polynomial, as SymPy's `sympify` reads it, that holds once each variable is at least `valid_from`."""

    expression: str
    valid_from: int


@dataclass(frozen=True)
class Growth:
    """The growth per row, and its natural logarithm over the width. Every digit is proven."""

    growth: Decimal
    entropy_per_site: Decimal


class Row(NamedTuple):
    """One line of a table. `pieces` is None if their number is left open, and `power` unless a weight is x."""

    width: int
    height: int
    pieces: int | None
    power: int | None
    value: Number
