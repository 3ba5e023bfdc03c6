"""A program written against release 0.1.0, with every name that it exported. It is never to be edited."""

from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from transmat import (
    DisagreementError,
    Formula,
    Growth,
    LimitError,
    Matrix,
    Plan,
    Recurrence,
    Verdict,
    Verification,
    check_recurrence,
    count,
    explain,
    formula,
    growth,
    matrix,
    recurrence,
    verify,
)


def test_it_counts(tmp_path):
    limits = {"threads": 1, "max_memory": "1G", "max_time": 60}
    assert count(model="kings", width=8, height=8, k=8, method="sweep", **limits) == 119138166
    assert count("dominoes", 16, 10**18, mod=998244353, max_time=None) == 109736853
    assert count("kings", 3, k="each") == [1, 9, 16, 8, 1]
    assert count("dominoes", 3, 3, boundary="torus", holes=[(1, 2)]) == 8
    assert count("kings", 4, k="max", work_dir=tmp_path) == 79
    with ThreadPoolExecutor(2) as pool:
        assert count("dominoes", 4, k="any", executor=pool) == 10012


def test_it_plans_and_verifies():
    plan = explain("dominoes", 1000)
    assert isinstance(plan, Plan) and plan.method == "determinant" and plan.seconds > 0 and plan.bytes > 0
    checked = verify("kings", 4, k=4)
    assert isinstance(checked, Verification) and checked and checked.agrees
    assert checked.count == 79 and "profile-dp" in checked.methods


def test_it_analyses():
    found = recurrence("dominoes", 4, step=1, boundary="open")
    assert isinstance(found, Recurrence) and (found.order, found.valid_from) == (4, 4)
    assert (found.coefficients, found.initial) == ([1, 5, 1, -1], [1, 1, 5, 11])
    assert (found.numerator, found.denominator) == ([1, 0, -1], [1, -1, -5, -1, 1])
    assert found.generating_function == "(1 - x**2)/(1 - x - 5*x**2 - x**3 + x**4)"
    assert check_recurrence("kings", 3, [4, -6, 4, -1], k=3) == Verdict(holds=True, index=6)
    assert formula("kings", 2, rectangle=False, width=None) == Formula("(n**4 - 9*n**2 + 12*n - 4)/2", 1)
    assert growth("kings", 2, digits=4) == Growth(Decimal("2.000"), Decimal("0.3465"))
    assert matrix("kings", 2) == Matrix(masks=[0, 1, 2], rows=[[1, 1, 1], [1, 0, 0], [1, 0, 0]])
    assert matrix("kings", 1, graded=True).rows == [["1", "x"], ["1", "0"]]


def test_it_tells_the_errors_apart():
    for error, arguments in [(LimitError, ("kings", 100)), (ValueError, ("kings", -1)), (TypeError, ("kings", 1.5))]:
        with pytest.raises(error):
            count(*arguments)
    assert issubclass(DisagreementError, Exception)
