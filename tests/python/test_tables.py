"""The tables under docs/ agree with each other, and with numbers found in other ways."""

from fractions import Fraction
from pathlib import Path

import pytest
import transmat

TABLES = Path(__file__).parents[2] / "docs" / "tables"


def rows(name):
    lines = (TABLES / name).read_text().splitlines()
    return [line.split(" ", 2) for line in lines if not line.startswith("#")]


EACH = {}
for n, _, count in rows("kings-each-k.txt"):
    EACH.setdefault(int(n), []).append(int(count))
TOTALS = {int(n): int(count) for n, count in rows("kings.txt")}


@pytest.mark.parametrize("n", range(27, 31))
def test_each_row_sums_to_its_total(n):
    assert len(EACH[n]) == ((n + 1) // 2) ** 2 + 1
    assert sum(EACH[n]) == TOTALS[n]


@pytest.mark.parametrize("n", [27, 29])
def test_the_fullest_odd_boards_are_as_a193580_says(n):
    assert EACH[n][-2:] == [((n + 1) // 2) ** 3, 1]


def test_totals_begin_as_a_separate_program_found():
    for n, start in (30, "50129016626540780591"), (33, "17288277148241069576"), (35, "75128028168399825117"):
        assert str(TOTALS[n]).startswith(start)


@pytest.mark.parametrize(("name", "error"), [("kings", 2e-6), ("kings-cylinder", 1e-8), ("kings-torus", 1e-3)])
def test_totals_grow_by_the_published_constant(name, error):
    # A count is near c * b^n * a^(n*n), where a is A247413. The ratio below leaves a^8.
    counts = {int(n): int(count) for n, count in rows(f"{name}.txt")}
    ratios = [counts[n - 2] * counts[n + 2] / counts[n] ** 2 for n in counts if {n - 2, n + 2} <= counts.keys()]
    assert ratios and ratios == pytest.approx([1.342643951124**8] * len(ratios), abs=error)


def test_the_formulas_give_the_swept_counts_on_boards_that_did_not_go_into_them():
    formulas = {int(k): expression for k, _, expression in rows("kings-formulas.txt")}
    assert list(formulas) == list(range(11, 26))
    assert formulas[11] == transmat.formula("kings", 11).expression
    formulas |= {k: transmat.formula("kings", k).expression for k in range(1, 11)}
    for n, counts in EACH.items():
        assert {k: eval(formula, {"n": Fraction(n)}) for k, formula in formulas.items()} == {
            k: counts[k] for k in formulas
        }
