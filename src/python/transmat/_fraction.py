"""A `Fraction` from terms that are coprime already."""

from fractions import Fraction
from numbers import Rational
from typing import NamedTuple, cast


@Rational.register
class _LowestTerms(NamedTuple):
    numerator: int
    denominator: int


def from_lowest_terms(numerator: int, denominator: int) -> Fraction:
    """`Fraction(a, b)` would take quadratic time to reduce them. It copies the terms of a `Rational` as they are."""
    return Fraction(cast(Rational, _LowestTerms(numerator, denominator)))
