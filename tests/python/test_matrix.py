"""No conversion of a matrix rounds or cuts an entry unasked."""

import subprocess
import sys
from fractions import Fraction

import numpy
import pytest
import transmat


def with_entry(weight):
    """The matrix [[1, weight], [1, 0]]."""
    return transmat.matrix("kings", 1, weight=weight)


def conversions(matrix):
    return matrix.to_numpy, lambda dtype: numpy.array(matrix, dtype), lambda dtype: matrix.to_scipy(dtype).toarray()


def test_powers_are_exact_by_default():
    matrix = transmat.matrix("kings", 9, weight=3)
    expected = transmat.count("kings", 9, 20, weight=3, method="profile-dp")
    assert expected > 2**64
    for dense in matrix.to_numpy(), numpy.array(matrix), numpy.asarray(matrix):
        assert numpy.linalg.matrix_power(dense, 20)[0].sum() == expected
    assert numpy.linalg.matrix_power(with_entry("1/3").to_numpy(), 2)[0].sum() == Fraction(5, 3)


@pytest.mark.parametrize("weight", [3, 2**53, 2**70, Fraction(-3, 8)])
def test_scipy_gets_floats_that_are_exact(weight):
    sparse = with_entry(weight).to_scipy()
    assert sparse.dtype == numpy.float64
    assert sparse.toarray().tolist() == [[1, weight], [1, 0]]


@pytest.mark.parametrize("weight", [2**53 + 1, 3**50, Fraction(1, 3), Fraction(1, 2**2000)])
def test_a_float_rounds_only_where_it_is_named(weight):
    with pytest.raises(ValueError, match="dtype=float rounds"):
        with_entry(weight).to_scipy()
    for convert in conversions(with_entry(weight)):
        assert convert(float).tolist() == [[1, float(weight)], [1, 0]]


@pytest.mark.parametrize(
    ("weight", "dtype"),
    [
        (2**63, numpy.int64),
        (2**70, int),
        (128, numpy.int8),
        (-1, numpy.uint64),
        (Fraction(3, 2), int),
        (2, bool),
        (10**400, float),
        (Fraction(10**400, 3), complex),
        (10**40, numpy.float32),
    ],
)
def test_a_type_that_cannot_hold_an_entry_is_refused(weight, dtype):
    for convert in conversions(with_entry(weight)):
        with pytest.raises(ValueError, match="exact entries"):
            convert(dtype)


@pytest.mark.parametrize(("weight", "dtype"), [(2**63 - 1, numpy.int64), (2**63, numpy.uint64), (-128, numpy.int8)])
def test_an_integer_type_holds_its_whole_range(weight, dtype):
    for convert in conversions(with_entry(weight)):
        assert convert(dtype).dtype == dtype
        assert convert(dtype).tolist() == [[1, weight], [1, 0]]


@pytest.mark.parametrize("dtype", [int, float, complex])
def test_polynomials_fit_no_numeric_type(dtype):
    graded = transmat.matrix("kings", 1, graded=True)
    # The last has only constant polynomials, whose text NumPy would read as numbers.
    for matrix in graded, transmat.matrix("dominoes", 1, weight="x,1"):
        for convert in conversions(matrix):
            with pytest.raises(ValueError, match="polynomials"):
                convert(dtype)
        with pytest.raises(ValueError, match="polynomials"):
            matrix.to_scipy()


def test_a_text_type_would_cut_the_digits():
    with pytest.raises(ValueError, match="not a numeric type"):
        with_entry(12).to_numpy("U1")


@pytest.mark.parametrize(
    ("words", "options"),
    [("", {}), ("--graded", {"graded": True}), ("--weight 1/3", {"weight": "1/3"})],
)
def test_a_matrix_prints_as_the_commands_grid(words, options):
    command = [sys.executable, "-m", "transmat", "matrix", "kings", "3", *words.split()]
    assert f"{transmat.matrix('kings', 3, **options)}\n" == subprocess.check_output(command, text=True)


def test_a_grid_counts_toward_the_memory():
    large = transmat.matrix("kings", 16, max_memory="100M")
    with pytest.raises(transmat.LimitError, match="as text"):
        str(large)
