"""Leading digits, recurrences in two variables, and a user's own values."""

from __future__ import annotations

import pickle
from fractions import Fraction

import numpy
import pytest
import sympy
import transmat

x, y = sympy.symbols("x y")


def test_leading_digits_are_those_of_the_count() -> None:
    found = transmat.leading("kings", 5, 3000, digits=30, holes=[(2, 7)])
    exact = str(transmat.count("kings", 5, 3000, holes=[(2, 7)]))
    assert (found.digits, found.exponent) == (exact[:30], len(exact) - 1)
    assert str(transmat.leading("dominoes", 4, 11)) == "51205"
    for bad in [{"mod": 7}, {"weight": -1}, {"digits": 0}, {"k": "each"}]:
        with pytest.raises(ValueError):
            transmat.leading("kings", 4, 10**18, **bad)
    with pytest.raises(transmat.LimitError, match="transmat.leading"):
        transmat.count("kings", 4, 10**18)


def test_a_graded_recurrence_expands_to_the_counting_polynomials() -> None:
    recurrence = transmat.recurrence("kings", 3, graded=True)
    series = sympy.series(sympy.sympify(recurrence.generating_function), y, 0, 6).removeO()
    assert sympy.Poly(series.coeff(y, 5), x).all_coeffs()[::-1] == transmat.count("kings", 3, 5, k="each")
    assert recurrence.initial[1] == "1 + 3*x + x**2"
    assert pickle.loads(pickle.dumps(recurrence)).term(30) == transmat.count("kings", 3, 30, k="each")
    by_flat = transmat.recurrence("dominoes", 4, weight=("x", "1/2"))
    assert by_flat.term(9, mod=101) == transmat.count("dominoes", 4, 9, weight=("x", "1/2"), mod=101)


def test_a_term_is_exact_or_reduced_or_refused() -> None:
    recurrence = transmat.recurrence("kings", 3, weight=Fraction(1, 2))
    assert recurrence.term(40) == transmat.count("kings", 3, 40, weight="1/2")
    with pytest.raises(transmat.LimitError):
        recurrence.term(10**18)
    for n, mod in [(-1, None), (5, 0), (5, 4)]:
        with pytest.raises(ValueError):
            recurrence.term(n, mod)
    reduced = transmat.recurrence("dominoes", 4, mod=10)
    assert (reduced.coefficients, reduced.term(11), reduced.term(11, mod=2)) == ([1, 5, 1, 9], 5, 1)
    with pytest.raises(ValueError, match="divide"):
        reduced.term(11, mod=3)


def test_sympy_reads_a_generating_function_of_order_4096() -> None:
    # Each cell multiplies the sum by 1 - 2, unless it is a hole. So the order is high at little cost.
    recurrence = transmat.recurrence("attacks:1,0", 1, weight=-2, holes=[(1, slice(1, None, 4096))])
    numerator, denominator = sympy.fraction(sympy.sympify(recurrence.generating_function))
    assert denominator == 1 + x**4096
    assert numerator.as_coefficients_dict() == {x**n: c for n, c in enumerate(recurrence.numerator)}
    assert len(numerator.args) == 4096


def test_a_graded_matrix_is_the_sum_of_its_coefficients() -> None:
    graded = transmat.matrix("kings", 4, graded=True, weight="2/3")
    assert graded.to_sympy() == sympy.Matrix(sympy.sympify(graded.rows))
    at_one = transmat.matrix("kings", 4, weight="2/3")
    assert (sum(part.to_numpy() for part in graded.coefficients()) == at_one.to_numpy()).all()
    assert graded.to_sympy().subs(x, 1) == at_one.to_sympy()
    assert at_one.coefficients() == [at_one]
    by_flat = transmat.matrix("dominoes", 4, weight=("x", 1)).to_sympy()
    assert sympy.Poly((by_flat**4)[0, 0], x).all_coeffs()[::-1] == transmat.count("dominoes", 4, weight=("x", 1))


def test_values_are_compared_as_a_file_is() -> None:
    heights = range(1, 5)
    for values in [[1, 5, 11, 36], numpy.array([1.0, 5, 11, 36]), {4: "36", 3: 11, 2: 5, 1: 1}, iter([1, 5, 11, 36])]:
        assert transmat.verify("dominoes", 4, heights, against=values)
    short = transmat.verify("dominoes", 4, heights, against=[1, 5])
    assert (short.agrees, short.agreed, short.missing) == (False, 2, 2)
    assert transmat.verify("dominoes", 4, heights, against=[1, 5], allow_missing=True)
    assert transmat.verify("dominoes", 4, heights, against=[5, 11, 36, 95]).shift == 1
    grid = {(w, h): transmat.count("kings", w, h) for w in (1, 2) for h in (2, 3)}
    assert transmat.verify("kings", range(1, 3), range(2, 4), against=grid)
    assert transmat.verify("kings", 3, k="each", against=[1, 9, 16, 8, 1])
    assert transmat.verify("dominoes", board="...\n.#.\n...", against=[2])
    assert transmat.verify("dominoes", 2, 30_000, against=[transmat.count("dominoes", 2, 30_000)])
    assert "wrapped at 32" in str(transmat.verify("dominoes", 10, against=[886008608]))
    for bad in [[], [float("nan")], ["five"], {9: 1}, {(1, 2): 1}]:
        with pytest.raises(ValueError):
            transmat.verify("dominoes", 4, heights, against=bad)
    for bad_type in ["b.txt", {1, 5}, [None], None]:
        with pytest.raises(TypeError):
            transmat.verify("dominoes", 4, heights, against=bad_type)
