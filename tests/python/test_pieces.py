"""Pieces other than dominoes and kings, through every function."""

from concurrent.futures import ProcessPoolExecutor
from decimal import Decimal

import numpy
import pytest
import sympy
import transmat

ATTACKERS = ["kings", "wazirs", "knights", "hard-hexagons", "attacks:2,1+0,2"]
TILES = ["dominoes+L3", "fixed:10/11+fixed:1/1", "tile:101+O4", "X5"]


def direct(*arguments, **options):
    return transmat.count(*arguments, method="profile-dp", **options)


@pytest.mark.parametrize("model", ATTACKERS + TILES)
def test_the_matrix_and_the_recurrence_give_the_counts(model):
    counts = [direct(model, 3, height) for height in range(10)]
    rows = numpy.array(transmat.matrix(model, 3).rows)
    first_rows = [numpy.linalg.matrix_power(rows, height)[0] for height in range(10)]
    assert [row[0] if model in TILES else row.sum() for row in first_rows] == counts

    found = transmat.recurrence(model, 2)
    terms = found.initial.copy()
    for _ in range(5):
        terms.append(sum(factor * terms[-back] for back, factor in enumerate(found.coefficients, start=1)))
    assert terms == [direct(model, 2, height) for height in range(len(terms))]


@pytest.mark.parametrize("model", ["knights", "hard-hexagons", "fixed:10/11"])
def test_a_formula_gives_the_counts(model):
    found = transmat.formula(model, 2, rectangle=True)
    width, height = found.valid_from + 1, found.valid_from + 3
    assert sympy.sympify(found.expression).subs({"w": width, "h": height}) == direct(model, width, height, k=2)


def test_the_other_functions_take_any_piece(tmp_path):
    assert transmat.count("wazirs", board=[[1, 1, 1], [0, 1, 0]]) == 9
    assert transmat.count("X5", 5, k="each", mod=5) == [1, 4, 0]
    assert transmat.count("trominoes", 6, 6, work_dir=tmp_path, method="sweep") == direct("trominoes", 6, 6)
    assert transmat.verify("knights", 4, boundary="torus", k="max")
    assert "hard-hexagons 20x20" in str(transmat.explain("hard-hexagons", 20))
    assert transmat.growth("L3", 2, digits=6).growth == Decimal("1.25992")
    with pytest.raises(ValueError, match="the nearest is knights"):
        transmat.count("knigths", 8)
    with pytest.raises(transmat.LimitError):
        transmat.matrix("attacks:1,0", 100)


@pytest.mark.parametrize(("model", "k"), [("knights", None), ("hard-hexagons", "each"), ("L3", "max")])
def test_an_executor_takes_any_piece(model, k):
    with ProcessPoolExecutor(2) as pool:
        assert transmat.count(model, 5, 7, k=k, method="sweep", executor=pool) == direct(model, 5, 7, k=k)
