"""Other programs read the command's output."""

import io
import subprocess
import sys

import numpy
import pytest
import scipy.io
import sympy
import transmat


def command(words):
    return subprocess.check_output([sys.executable, "-m", "transmat", *words.split()])


@pytest.mark.parametrize(("model", "width", "k"), [("dominoes", 4, None), ("kings", 4, None), ("kings", 3, 3)])
def test_sympy_expands_the_generating_function_to_the_counts(model, width, k):
    function = sympy.sympify(command(f"recurrence {model} {width} --format sympy {f'-k {k}' if k else ''}").decode())
    x = sympy.Symbol("x")
    series = sympy.series(function, x, n=10)
    assert [series.coeff(x, h) for h in range(10)] == [transmat.count(model, width, h, k=k) for h in range(10)]


def test_sympy_reads_a_formula():
    formula = sympy.sympify(command("formula kings -k 5 --format sympy").decode())
    assert formula.subs("n", 9) == transmat.count("kings", 9, k=5, method="profile-dp")


@pytest.mark.parametrize(("model", "steps"), [("dominoes", 8), ("kings", 9)])
def test_scipy_reads_the_matrix_and_its_power_is_the_count(model, steps):
    matrix = scipy.io.mmread(io.BytesIO(command(f"matrix {model} 6 --format mtx"))).toarray()
    assert numpy.linalg.matrix_power(matrix, steps)[0, 0] == transmat.count(model, 6, 8)


@pytest.mark.parametrize("weight", [2**63 - 1, -(2**63)])
def test_scipy_reads_the_largest_entries_that_are_written(weight):
    matrix = scipy.io.mmread(io.BytesIO(command(f"matrix kings 1 --weight {weight} --format mtx")))
    assert matrix.toarray().tolist() == [[1, weight], [1, 0]]
