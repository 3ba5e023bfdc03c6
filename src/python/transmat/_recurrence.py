"""A proven recurrence, and its terms."""

from __future__ import annotations

import operator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, SupportsIndex

from . import _query
from ._core import find_term

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._core import Numbers
    from ._query import Limits


@dataclass(frozen=True)
class Recurrence:
    """a(h) = c1*a(h-1) + c2*a(h-2) + ... for h >= valid_from, and its generating function in lowest terms.

    The lists hold numbers. In a graded recurrence they hold polynomials in x, as text that SymPy's `sympify` reads, and
    the generating function has y for the rows.
    """

    coefficients: list[Any]
    initial: list[Any]
    numerator: list[Any]
    denominator: list[Any]
    generating_function: str = field(repr=False)
    mod: int | None = field(default=None, repr=False)
    # The coefficients and the first terms of a graded recurrence, each as a list of numbers.
    _polynomials: tuple[list[Numbers], list[Numbers]] | None = field(default=None, repr=False, compare=False)

    @property
    def order(self) -> int:
        return len(self.coefficients)

    @property
    def valid_from(self) -> int:
        return len(self.initial)

    def term(self, n: SupportsIndex, mod: SupportsIndex | None = None, **limits: Unpack[Limits]) -> Any:
        """a(n), modulo `mod` if that is given. In a graded recurrence it is a list, indexed by the power of x.

        >>> import transmat
        >>> transmat.recurrence("kings", 8).term(10**18, mod=10**6)
        220519
        >>> transmat.recurrence("kings", 3, graded=True).term(3)
        [1, 9, 16, 8, 1]
        """
        mod = self.mod if mod is None else operator.index(mod)
        if self.mod is not None and mod and self.mod % mod != 0:
            raise ValueError("this recurrence is reduced already, so mod must divide its own")
        # The query only carries the limits and the modulus, so any piece will do.
        query = _query.strip("term", "kings", 0, None, limits, mod=mod)
        if self._polynomials is not None:
            return find_term(query, *self._polynomials, n) or [0]
        term = find_term(query, [[c] for c in self.coefficients], [[a] for a in self.initial], n)
        return term[0] if term else 0
