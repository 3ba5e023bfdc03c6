"""The tables under docs/ agree with each other, and with numbers found in other ways."""

import math
from fractions import Fraction
from pathlib import Path

import numpy
import pytest
import transmat

TABLES = Path(__file__).parents[2] / "docs" / "tables"


def rows(name):
    lines = (TABLES / f"{name}.txt").read_text().splitlines()
    return [line.split(" ", 2) for line in lines if not line.startswith("#")]


def totals(name):
    return {int(n): int(count) for n, count in rows(name)}


def each_k(name):
    by_side = {}
    for n, _, count in rows(f"{name}-each-k"):
        by_side.setdefault(int(n), []).append(int(count))
    return by_side


def formulas(model):
    return {int(k): (int(least), expression) for k, least, expression in rows(f"{model}-formulas")}


def value(expression, n):
    return eval(expression, {"n": Fraction(n)})


def test_the_published_rows_agree():
    lines = (TABLES.parents[1] / "tests" / "fixtures" / "published-rows.tsv").read_text().splitlines()[1:]
    assert len(lines) >= 50
    for name, board, count, _ in (line.split("\t") for line in lines):
        assert [board, count] in rows(name)


@pytest.mark.parametrize(
    ("model", "boards", "most"),
    [("kings", 6, lambda n: ((n + 1) // 2) ** 2), ("knights", 4, lambda n: (n * n + 1) // 2)],
)
def test_each_row_sums_to_its_total(model, boards, most):
    assert len(each_k(model)) == boards
    for n, counts in each_k(model).items():
        assert (len(counts) - 1, sum(counts)) == (most(n), totals(model)[n])


@pytest.mark.parametrize("n", [27, 29, 31])
def test_the_fullest_odd_boards_are_as_a193580_says(n):
    assert each_k("kings")[n][-2:] == [((n + 1) // 2) ** 3, 1]


def test_totals_begin_as_a_separate_program_found():
    for n, start in (30, "50129016626540780591"), (33, "17288277148241069576"), (35, "75128028168399825117"):
        assert str(totals("kings")[n]).startswith(start)


@pytest.mark.parametrize(("name", "error"), [("kings", 2e-6), ("kings-cylinder", 1e-8), ("kings-torus", 1e-3)])
def test_totals_grow_by_the_published_constant(name, error):
    # A count is near c * b^n * a^(n*n), where a is A247413. The ratio below leaves a^8.
    counts = totals(name)
    ratios = [counts[n - 2] * counts[n + 2] / counts[n] ** 2 for n in counts if {n - 2, n + 2} <= counts.keys()]
    assert ratios and ratios == pytest.approx([1.342643951124**8] * len(ratios), abs=error)


@pytest.mark.parametrize(
    ("name", "sides", "error"),
    [
        ("wazirs", (28, 30, 32), 1e-6),
        ("hard-hexagons", (25, 28, 31), 1e-6),
        ("ferses", (22, 24, 26), 1e-3),
        ("hard-3x3-squares", (24, 27, 30), 1e-2),
        ("squares-1-2-3", (20, 21, 22), 1e-4),
    ],
)
def test_larger_boards_follow_the_trend_of_three_smaller_ones(name, sides, error):
    # The logarithm of a count tends to a quadratic in n.
    logarithms = {n: math.log(count) for n, count in totals(name).items()}
    trend = numpy.polynomial.Polynomial.fit(sides, [logarithms[n] for n in sides], 2)
    larger = {n: logarithm for n, logarithm in logarithms.items() if n > max(sides)}
    assert larger and larger == pytest.approx({n: trend(n) for n in larger}, abs=error)


@pytest.mark.parametrize(("model", "ks"), [("kings", range(11, 26)), ("knights", range(7, 10))])
def test_the_formulas_give_the_swept_counts(model, ks):
    assert list(formulas(model)) == list(ks)
    for k, (least, expression) in formulas(model).items():
        swept = {n: counts[k] for n, counts in each_k(model).items() if n >= least}
        assert swept and swept == {n: value(expression, n) for n in swept}


def test_the_formulas_for_wazirs_give_the_counts_of_a_new_sweep():
    assert list(formulas("wazirs")) == list(range(10, 21))
    for row in transmat.table("wazirs", 22, k=range(10, 21), method="sweep"):
        assert value(formulas("wazirs")[row.pieces][1], 22) == row.value
