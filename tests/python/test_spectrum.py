"""`spectrum` beside NumPy, and `growth` with weights."""

import doctest
import math
from decimal import Decimal
from fractions import Fraction

import numpy
import pytest
import transmat


def test_the_docstring_holds():
    results = doctest.testmod(transmat._spectrum)
    assert results.attempted > 0 and results.failed == 0


@pytest.mark.parametrize(("model", "weight"), [("wazirs", Fraction(7, 2)), ("knights", 2), ("1x1+2x2", (2, "1/3"))])
def test_the_eigenvalues_are_numpys(model, weight):
    rows = numpy.array(transmat.matrix(model, 4, weight=weight).rows, dtype=float)
    moduli = numpy.unique(abs(numpy.linalg.eigvals(rows)).round(9))[::-1]
    found = transmat.spectrum(model, 4, eigenvalues=3, weight=weight)
    assert found.eigenvalues == pytest.approx(moduli[:3], rel=1e-8)
    assert found.correlation_length == pytest.approx(1 / numpy.log(moduli[0] / moduli[1]), rel=1e-6)
    growth = transmat.growth(model, 4, weight=weight)
    assert found.free_energy_per_site == pytest.approx(float(growth.entropy_per_site), rel=1e-10)


def test_a_growth_may_be_rational_and_below_one():
    found = transmat.growth("dominoes", 2, weight=("0.3", Fraction(1, 5)), digits=4)
    assert (found.growth, found.entropy_per_site) == (Decimal("0.4000"), Decimal("-0.4581"))


@pytest.mark.filterwarnings("error")
def test_a_correlation_length_may_be_missing_or_very_long():
    assert transmat.spectrum("dominoes", 1).correlation_length is None
    resolved, unresolved = (transmat.spectrum("wazirs", 12, boundary="cylinder", weight=z) for z in (100, 1000))
    assert resolved.correlation_length == pytest.approx(1.15e9, rel=1e-3)
    assert unresolved.correlation_length == math.inf


def test_bad_input_and_limits_raise():
    for function in transmat.spectrum, transmat.growth:
        for weight in 0, -1, "x", (1, 2):
            with pytest.raises(ValueError, match="weight"):
                function("kings", 4, weight=weight)
        with pytest.raises(transmat.LimitError):
            function("kings", 70, weight=2)
    with pytest.raises(TypeError, match=r"spectrum\(\)"):
        transmat.spectrum("kings", 4, weights=2)
