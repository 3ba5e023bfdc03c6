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
class Leading:
    """The first digits of a count, and the power of ten of the first. It prints as `transmat count --leading` does."""

    digits: str
    exponent: int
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
class Comparison:
    """Your values beside our counts. It is true if they pass, and prints as `transmat verify --against` does.

    `shift` is set if your row n seems to hold our count for n plus that number.
    """

    agrees: bool
    agreed: int
    disagreed: int
    missing: int
    skipped: int
    shift: int | None
    mismatches: list[str] = field(repr=False)
    summary: str = field(repr=False)

    def __bool__(self) -> bool:
        return self.agrees

    def __str__(self) -> str:
        return "\n".join([*self.mismatches, self.summary])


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
