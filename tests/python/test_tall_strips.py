"""Holes that repeat, and sums over ranges."""

from fractions import Fraction

import pytest
import transmat

RING = "....\n.##.\n...."


def test_a_coordinate_of_a_hole_may_be_a_range() -> None:
    listed = transmat.count("kings", 4, 9, holes=[(2, 2), (2, 5), (2, 8)])
    for rows in (range(2, 10, 3), range(2, 10**30, 3), slice(2, None, 3)):
        assert transmat.count("kings", 4, 9, holes=[(2, rows)]) == listed
    assert transmat.count("kings", 4, 10**18, holes=[(2, range(2, 10**18, 3))], mod=10**9 + 7) == 161200841
    for bad in (range(5, 5), range(9, 1, -1), range(-1, 4), range(10, 20), slice(1, None, 0)):
        with pytest.raises(ValueError, match="empty|outside"):
            transmat.count("kings", 4, 9, holes=[(2, bad)])


def test_a_height_repeats_a_drawing() -> None:
    holes = [(range(2, 4), slice(2, None, 3))]
    assert transmat.count("dominoes", board=RING, height=3 * 10**17, mod=10**9 + 7) == 789630198
    assert transmat.table("kings", board=RING, height=range(9)) == transmat.table("kings", 4, range(9), holes=holes)
    assert transmat.table("kings", board=RING)[0].value == transmat.count("kings", board=RING)
    assert transmat.recurrence("dominoes", board=RING) == transmat.recurrence("dominoes", 4, holes=holes)


def test_a_total_is_the_sum_of_the_table() -> None:
    rows = transmat.table("kings", board=RING, height=range(1, 90, 2), weight=Fraction(1, 2))
    assert transmat.total("kings", board=RING, height=range(1, 90, 2), weight="1/2") == sum(row.value for row in rows)
    assert transmat.total("kings", 3, k=range(3)) == 26
    assert transmat.total("kings", 1, range(10**30), k=1) == 10**30 * (10**30 - 1) // 2
    with pytest.raises(ValueError, match="not x"):
        transmat.total("kings", 2, range(9), weight="x")
