"""Weights, tables, and the sparse matrix."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy
import pytest
import scipy.sparse.linalg
import transmat


def test_sums_are_ints_or_fractions():
    assert type(transmat.count("kings", 2, weight=Fraction(-1, 2))) is int
    assert transmat.count("kings", 2, weight="0.1") == Fraction(7, 5)
    assert transmat.count("dominoes", 2, 3, weight=numpy.array([2, 3])) == 44
    assert transmat.count("dominoes", 2, 3, weight="x,1") == [0, 2, 0, 1]
    assert transmat.verify("kings", 2, weight=Fraction(-1, 3)).count == Fraction(-1, 3)
    assert transmat.recurrence("kings", 1, weight=Fraction(1, 2)).coefficients == [1, Fraction(1, 2)]
    assert transmat.check_recurrence("kings", 1, [1, Fraction(1, 2)], weight="1/2")


def test_an_executor_takes_weights():
    with ThreadPoolExecutor(2) as pool:
        for weight in Fraction(-7, 3), "x":
            assert transmat.count("kings", 9, weight=weight, executor=pool) == transmat.count("kings", 9, weight=weight)


@pytest.mark.parametrize(("error", "weight"), [(TypeError, 0.1), (ValueError, "nan"), (ValueError, [1, 2])])
def test_bad_weights_raise(error, weight):
    with pytest.raises(error):
        transmat.count("kings", 3, weight=weight)


def test_a_table_has_the_counts_of_its_boards():
    rows = transmat.table("kings", range(2, 7, 2), range(9), k=range(1, 6, 2), weight=-2, mod=1001)
    assert [row[:3] for row in rows] == [(w, h, k) for w in (2, 4, 6) for h in range(9) for k in (1, 3, 5)]
    for width, height, k, _, value in rows:
        assert value == transmat.count("kings", width, height, k=k, weight=-2, mod=1001, method="profile-dp")
    assert [(row.power, row.value) for row in transmat.table("kings", 2, weight="x")] == [(0, 1), (1, 4)]


def test_a_table_is_priced_for_what_it_holds():
    with pytest.raises(transmat.LimitError, match="holding the whole table"):
        transmat.table("dominoes", 2, range(10**5), max_memory="200M")
    with pytest.raises(ValueError, match="empty"):
        transmat.table("kings", range(0))


def test_the_matrix_turns_into_arrays():
    matrix = transmat.matrix("dominoes", 4)
    assert numpy.linalg.matrix_power(numpy.array(matrix), 11)[0, 0] == 51205
    assert matrix.to_scipy().toarray().tolist() == matrix.rows
    assert pickle.loads(pickle.dumps(transmat.matrix("dominoes", 4))) == matrix
    assert transmat.matrix("dominoes", 4, threads=1) == matrix != transmat.matrix("dominoes", 4, weight=2)
    for weight in Fraction(1, 3), 2**70:
        assert numpy.array(transmat.matrix("kings", 1, weight=weight)).tolist() == [[1, weight], [1, 0]]
    assert numpy.array(transmat.matrix("kings", 1, weight="x")).tolist() == [["1", "x"], ["1", "0"]]


def test_a_wide_matrix_stays_sparse():
    matrix = transmat.matrix("kings", 20, max_memory="300M")
    [largest], _ = scipy.sparse.linalg.eigsh(matrix.to_scipy(float), k=1, which="LA")
    assert largest == pytest.approx(float(transmat.growth("kings", 20).growth))
    for densify in numpy.array, lambda matrix: matrix.rows:
        with pytest.raises(transmat.LimitError, match="with its zeros"):
            densify(matrix)


def test_a_sum_is_not_reduced_a_second_time(monkeypatch):
    expected = Fraction(-41, 81)
    with monkeypatch.context() as patch:
        patch.delattr("math.gcd")
        found = transmat.count("kings", 3, weight="-1/3")
    assert type(found) is Fraction and found == expected and hash(found) == hash(expected)
