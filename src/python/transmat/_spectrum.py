"""The largest eigenvalues of a strip's matrix."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, SupportsIndex

from . import _query
from ._core import find_spectrum

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._query import Limits, Weights


@dataclass(frozen=True)
class Spectrum:
    """The largest distinct absolute values of the eigenvalues, and what follows. It is all in floating point.

    The free energy is ln(eigenvalues[0]) over the width, and the density is in pieces for each cell. The correlation
    length is 1 / ln(eigenvalues[0] / eigenvalues[1]), or None if there is no second. It is `math.inf` if the two are
    too close for floats to tell their distance, and the length is then over 1e9. The residual is a share of the largest
    eigenvalue.
    """

    eigenvalues: list[float]
    free_energy_per_site: float
    density: float
    correlation_length: float | None
    residual: float


def _exact(weight: object) -> object:
    """Writes each float as text, which is an exact weight. The spectrum takes floats, since it is in floats itself."""
    if isinstance(weight, Iterable) and not isinstance(weight, str):
        return [_exact(one) for one in _query.listed("weight", weight)]
    return repr(float(weight)) if isinstance(weight, float) else weight


def spectrum(
    model: str,
    width: SupportsIndex,
    *,
    eigenvalues: SupportsIndex = 2,
    k: str | None = None,
    boundary: str = "open",
    weight: Weights | float | Iterable[float] = None,
    **limits: Unpack[Limits],
) -> Spectrum:
    """That many of the largest eigenvalues of the transfer matrix, or all if it has fewer. Weights must be positive.

    It raises `LimitError` rather than return what has not converged.

    >>> found = spectrum("kings", 2, weight=3.0)
    >>> [round(value, 9) for value in found.eigenvalues], round(found.density, 9)
    ([3.0, 2.0], 0.2)
    """
    query = _query.strip("spectrum", model, width, k, limits, boundary=boundary, weight=_exact(weight))
    return Spectrum(*find_spectrum(query, eigenvalues))
