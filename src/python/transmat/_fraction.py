"""A `Fraction` from terms that are coprime already."""

from fractions import Fraction
from numbers import Rational
from typing import NamedTuple, cast


@Rational.register
class _LowestTerms(NamedTuple):
    numerator: int
    denominator: int


def from_lowest_terms(numerator: int, denominator: int) -> Fraction:
    """`Fraction(a, b)` would spend quadratic time on a gcd, but `Fraction(rational)` copies the terms as they are."""
    return Fraction(cast(Rational, _LowestTerms(numerator, denominator)))
