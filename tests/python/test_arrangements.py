"""Lists, samples and probabilities."""

import copy
import doctest
import json
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree

import pytest
import transmat
from transmat import _arrangements


def test_the_docstrings_and_the_manual_run():
    manual = Path(__file__).parents[2] / "docs" / "arrangements.md"
    for results in doctest.testmod(_arrangements), doctest.testfile(str(manual), module_relative=False):
        assert results.attempted > 0 and results.failed == 0


def test_a_list_has_as_many_as_are_counted_and_is_lazy():
    listed = list(transmat.arrangements("knights", 4, k="max-4", holes=[(1, 1)], boundary="cylinder"))
    assert (
        len(set(listed)) == len(listed) == transmat.count("knights", 4, k="max-4", holes=[(1, 1)], boundary="cylinder")
    )
    assert sum(1 for _ in transmat.arrangements("dominoes", 6)) == 6728
    assert len(list(islice(transmat.arrangements("kings", 100), 3))) == 3
    assert [str(tiling) for tiling in transmat.arrangements("L3", board=[[1, 0], [1, 1]])] == ["a #\na a"]


def test_a_seed_draws_what_the_command_does():
    words = "sample dominoes 6 --weight 1,3/2 --count 3 --seed 5 --format json"
    lines = subprocess.run([sys.executable, "-m", "transmat", *words.split()], capture_output=True, check=True).stdout
    samples = transmat.sample("dominoes", 6, weight=[1, Fraction(3, 2)], count=3, seed=5)
    assert [json.loads(line)["pieces"] for line in lines.splitlines()] == json.loads(
        json.dumps([s.pieces for s in samples])
    )
    assert transmat.sample("dominoes", 6, weight=[2, 3], seed=5) == samples[0] != samples[1]
    assert transmat.sample("kings", 12) != transmat.sample("kings", 12)


def test_probabilities_are_exact():
    chances = transmat.probabilities("kings", 2, 1, weight=Fraction(1, 2))
    assert [(chance.cells, chance.count, chance.probability) for chance in chances] == [
        ([(1, 1)], Fraction(1, 2), Fraction(1, 4)),
        ([(2, 1)], Fraction(1, 2), Fraction(1, 4)),
    ]
    assert chances.total == 2
    assert sum(chance.probability for chance in transmat.probabilities("dominoes", 20)) == 200


def test_both_draw_themselves_unless_they_are_too_large():
    for result in transmat.sample("tile:101+L3", 5, k=4), transmat.probabilities("trominoes", 3):
        assert ElementTree.fromstring(result._repr_svg_()).tag == "{http://www.w3.org/2000/svg}svg"
    huge = next(transmat.arrangements("kings", 1000, 1001))
    assert huge._repr_svg_() is None
    with pytest.raises(transmat.LimitError, match="at most 1000000 cells"):
        huge.to_svg()


def test_bad_input_raises_at_the_call():
    for function in transmat.arrangements, transmat.sample, transmat.probabilities:
        for options in {"mod": 7}, {"weight": -1}, {"k": "each"}:
            with pytest.raises(ValueError):
                function("kings", 3, **options)
        with pytest.raises(TypeError, match="method"):
            function("kings", 3, method="sweep")
        with pytest.raises(transmat.LimitError):
            function("kings", 60, k=100)
    for options in {"seed": -1}, {"seed": 2**64}, {"count": -1}, {"k": 5}:
        with pytest.raises(ValueError):
            transmat.sample("kings", 3, **options)
    with pytest.raises(transmat.LimitError):
        transmat.sample("kings", 3, count=10**30)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        (("dominoes+L3", 5, 2), {"boundary": "torus", "holes": [(2, 1)], "weight": ["1/3", 2]}),
        (("kings", 14, 3), {"k": "max"}),
        (("dominoes",), {"board": "...\n.#.\n..."}),
        (("kings", 0, 0), {}),
    ],
)
def test_arrangements_and_probabilities_can_be_copied_and_pickled(duplicate, arguments, options):
    sample, chances = transmat.sample(*arguments, **options), transmat.probabilities(*arguments, **options)
    assert duplicate(sample) == sample and list(duplicate(chances)) == list(chances)
    for value in sample, chances:
        assert (str(duplicate(value)), duplicate(value).to_svg()) == (str(value), value.to_svg())


def test_a_process_pool_returns_samples():
    with ProcessPoolExecutor(1) as pool:
        found = pool.submit(transmat.sample, "kings", 6, count=3, seed=1).result()
    assert found == transmat.sample("kings", 6, count=3, seed=1)
