"""The functions of the module."""

import doctest
import importlib.metadata
import os
import signal
import subprocess
import sys
import threading
from decimal import Decimal
from pathlib import Path

import numpy
import pytest
import transmat


def test_the_docstrings_and_the_manual_run():
    manual = Path(__file__).parents[2] / "docs" / "python.md"
    for results in doctest.testmod(transmat), doctest.testfile(str(manual), module_relative=False):
        assert results.attempted > 0 and results.failed == 0


def test_every_option_reaches_the_count():
    assert transmat.count("dominoes", 3, 3, holes=[(2, 2)]) == 2
    assert transmat.count("dominoes", 3, holes={(1, 2)}, boundary="torus") == 8
    assert transmat.count(model="Kings", width=5, height=5, k="max", boundary="torus", method="power", threads=1) == 10
    assert transmat.count("dominoes", 2, k="any", max_memory="1G", max_time="10m") == 7
    assert transmat.count("kings", 3, k="each", mod=8, max_memory=10**9, max_time=None) == [1, 1, 0, 0, 1]
    assert transmat.explain("kings", 4, method="power").method == "power"


def test_any_integer_type_is_taken():
    class Eight:
        def __index__(self):
            return 8

    count = transmat.count("kings", numpy.int8(8), Eight(), k=numpy.uint64(8), mod=numpy.uint64(2**64 - 1))
    assert type(count) is int and count == 119138166
    assert transmat.count("dominoes", 3, holes=numpy.array([[2, 2]])) == 2


@pytest.mark.parametrize("height", [0, 91, 92, 93, 1000, 30_000])
def test_integers_cross_whole(height):
    fibonacci, following = 1, 1
    for _ in range(height):
        fibonacci, following = following, fibonacci + following
    assert transmat.count("dominoes", 2, height) == fibonacci
    assert transmat.count("dominoes", 2, height, mod=2**200 - 1) == fibonacci % (2**200 - 1)


@pytest.mark.parametrize(
    ("error", "arguments", "options"),
    [
        (ValueError, ("queens", 8), {}),
        (ValueError, ("kings", -3), {}),
        (ValueError, ("kings", 3), {"mod": 0}),
        (ValueError, ("kings", 3), {"k": "some"}),
        (ValueError, ("kings", 3), {"holes": [(4, 1)]}),
        (ValueError, ("kings", 3), {"holes": [(1, 1, 1)]}),
        (ValueError, ("kings", 3), {"method": "determinant"}),
        (ValueError, ("kings", 3), {"threads": 0}),
        (ValueError, ("kings", 3), {"max_time": -1}),
        (TypeError, ("kings", 1e18), {}),
        (TypeError, ("kings", "8"), {}),
        (TypeError, (None, 8), {}),
        (TypeError, ("kings", 3), {"holes": (2, 2)}),
        (TypeError, ("kings", 3), {"modulus": 7}),
        (transmat.LimitError, ("kings", 100), {}),
        (transmat.LimitError, ("dominoes", 2, 10**5000), {}),
        (transmat.LimitError, ("kings", 34), {"max_time": 0.1}),
        (transmat.LimitError, ("kings", 34), {"max_memory": "20M"}),
    ],
)
def test_bad_input_and_limits_raise(error, arguments, options):
    with pytest.raises(error):
        transmat.count(*arguments, **options)


def test_analysis():
    recurrence = transmat.recurrence("kings", 3, k=3)
    assert (recurrence.order, recurrence.coefficients, recurrence.valid_from) == (4, [4, -6, 4, -1], 6)
    assert transmat.check_recurrence("dominoes", 4, [1, 5, 1, -2]) == transmat.Verdict(holds=False, index=4)
    formula = transmat.formula("dominoes", 3, rectangle=True)
    assert eval(formula.expression, {"w": 7, "h": 9}) == transmat.count("dominoes", 7, 9, k=3)
    assert transmat.growth("dominoes", 4, digits=20).growth == Decimal("2.8405361940949525330")
    assert numpy.linalg.matrix_power(transmat.matrix("dominoes", 4).rows, 11)[0, 0] == 51205


def test_the_results_have_their_fields():
    plan = transmat.explain("dominoes", 1000)
    assert isinstance(plan, transmat.Plan) and plan.method == "determinant" and plan.seconds > 0 and plan.bytes > 0
    checked = transmat.verify("kings", 4, k=4)
    assert isinstance(checked, transmat.Verification) and checked and checked.agrees
    assert checked.count == 79 and "profile-dp" in checked.methods
    found = transmat.recurrence("dominoes", 4, step=1, boundary="open")
    assert isinstance(found, transmat.Recurrence) and found.initial == [1, 1, 5, 11]
    assert (found.numerator, found.denominator) == ([1, 0, -1], [1, -1, -5, -1, 1])
    assert found.generating_function == "(1 - x**2)/(1 - x - 5*x**2 - x**3 + x**4)"
    assert transmat.check_recurrence("kings", 3, [4, -6, 4, -1], k=3) == transmat.Verdict(holds=True, index=6)
    assert transmat.formula("kings", 2) == transmat.Formula("(n**4 - 9*n**2 + 12*n - 4)/2", 1)
    assert transmat.growth("kings", 2, digits=4) == transmat.Growth(Decimal("2.000"), Decimal("0.3465"))
    assert transmat.matrix("kings", 2).masks == [0, 1, 2]
    assert issubclass(transmat.DisagreementError, Exception)


def test_a_work_folder_is_resumed(tmp_path):
    count = transmat.count("kings", 16, work_dir=tmp_path)
    assert count == transmat.count("kings", 16, work_dir=tmp_path, max_time=0) == transmat.count("kings", 16)


def test_another_thread_runs_and_can_interrupt_a_count():
    # A shell's background job starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        # It would take minutes.
        transmat.count("kings", 20, 10**7, mod=101, method="sweep", max_time=None)
    assert transmat.count("kings", 3) == 35


def test_the_wheel_installs_the_command():
    command = [Path(sys.executable).with_name("transmat"), "count"]
    assert subprocess.check_output([*command, "dominoes", "4x11"], text=True) == "51205\n"
    assert subprocess.run([*command, "kings", "100"], check=False, capture_output=True).returncode == 3


def test_the_wheels_command_starts_itself_again_for_a_benchmark(tmp_path):
    (tmp_path / "transmat.py").write_text("raise SystemExit('the current folder is on the path')")
    command = [Path(sys.executable).with_name("transmat"), "bench", "kings", "3", "--runs", "1", "--format", "csv"]
    assert subprocess.check_output(command, cwd=tmp_path, text=True).count(",35,ok,") == 4


def test_clear_cache_forgets_a_recurrence():
    def choices():
        return [transmat.explain("kings", 12, 2**power, mod=101).method for power in range(4, 20)]

    transmat.clear_cache()
    fresh = choices()
    count = transmat.count("kings", 12, 10**18, mod=101, method="recurrence")
    # A recurrence that is known already is the best method for shorter boards too.
    assert choices() != fresh
    transmat.clear_cache()
    assert choices() == fresh
    assert transmat.count("kings", 12, 10**18, mod=101) == count


@pytest.mark.parametrize(
    ("board", "free"),
    [
        ("...\n#.#", None),
        ("2 3\r\n. . .\r\nX . X\r\n", None),
        (["...\n", "#.#\n"], None),
        ("PPP\nHP", "P"),
        (b"...\n#.#", None),
        ([b"...\n", b"#.#\n"], None),
        ([bytearray(b"111"), bytearray(b"010")], "1"),
        ([[".", ".", "."], ["#", ".", "#"]], None),
        (numpy.array([list("..."), list(" . ")]), "."),
        (numpy.array([list("..."), list("#.#")], dtype="S1"), None),
        ([["1", "1", "1"], ["-1", "1", ""]], "1"),
        ([bytes([1, 1, 1]), bytes([0, 1, 0])], None),
        (numpy.array([[1.0, 1, 1], [0, 1, 0]]), None),
        ([[1, 1, 1], [0, 1, 0]], None),
        (numpy.array([[True, True, True], [False, True, False]]), None),
    ],
)
def test_a_board_is_a_drawing_or_an_array(board, free):
    # A cylinder tells columns from rows.
    for options in {}, {"boundary": "cylinder", "k": "each"}:
        expected = transmat.count("kings", 3, 2, holes=[(1, 2), (3, 2)], **options)
        assert transmat.count("kings", board=board, free=free, **options) == expected
    assert transmat.verify("kings", board=board, free=free, holes=[(2, 2)]).count == 5


@pytest.mark.parametrize(
    ("error", "cause", "options"),
    [
        (ValueError, "line 2.*free=", {"board": "...\n.P."}),
        (ValueError, "row 2", {"board": [[1, 1], [1]]}),
        (ValueError, "empty", {"board": []}),
        (ValueError, "not both", {"board": "..", "width": 2}),
        (ValueError, "needs a board", {"free": ".", "width": 2}),
        (ValueError, "array", {"board": [[1]], "free": "1"}),
        (ValueError, "needs a board", {"separator": "none", "width": 2}),
        (ValueError, "array", {"board": [[1]], "separator": "none"}),
        (ValueError, "one character", {"board": "..", "separator": "comma"}),
        (ValueError, "no cell.*free=", {"board": "##"}),
        (ValueError, "-1 in row 2, column 1", {"board": numpy.array([[1, 1], [-1, 1]])}),
        (ValueError, "2 in row 1, column 2", {"board": [[1, 2], [1, 1]]}),
        (ValueError, "nan in row 1", {"board": numpy.array([[1, numpy.nan]])}),
        (ValueError, "None in row 1", {"board": numpy.ma.array([[1, 1]], mask=[[0, 1]])}),
        (TypeError, "as set", {"board": {(0, 1), (1, 1)}}),
        (TypeError, "true or false", {"board": [[1, "#"]]}),
        (TypeError, "true or false", {"board": numpy.ones((2, 2, 1))}),
        (TypeError, "a width or a board", {}),
    ],
)
def test_a_bad_board_names_the_cause(error, cause, options):
    with pytest.raises(error, match=cause):
        transmat.count("kings", **options)


@pytest.mark.parametrize("board", [".   .\n.   .", [list(". ."), list(". .")]])
def test_a_board_with_two_readings_needs_a_separator(board):
    with pytest.raises(ValueError, match='two readings.*separator="none"'):
        transmat.count("kings", board=board, free=".")
    assert transmat.count("kings", board=board, free=".", separator="space") == 5
    assert transmat.count("kings", board=board, free=".", separator="none") == 9
    assert len(list(transmat.arrangements("kings", board=board, free=".", separator="space"))) == 5


def test_bytes_are_not_read_as_numbers():
    for call in (
        lambda: transmat.count("dominoes", 2, weight=b"12"),
        lambda: transmat.count("dominoes", 2, weight={1: 2, 3: 4}),
        lambda: transmat.spectrum("dominoes", 2, weight=bytearray(b"12")),
        lambda: transmat.count("dominoes", 60, holes=[b"12"]),
        lambda: transmat.check_recurrence("dominoes", 2, b"11"),
    ):
        with pytest.raises(TypeError, match="cannot be given as"):
            call()


def test_a_wrong_keyword_names_the_public_function():
    for name in "count", "explain", "verify", "table", "recurrence", "formula", "growth", "matrix":
        with pytest.raises(TypeError, match=rf"^{name}\(\) got an unexpected keyword argument 'thread'.*'threads'"):
            getattr(transmat, name)("kings", 3, thread=1)


def test_the_wheel_ships_the_licences():
    names = {file.name for file in importlib.metadata.files("transmat-counter")}
    assert {"LICENSE-THIRD-PARTY", "LICENSE-MIT", "LICENSE-APACHE"} <= names


def test_the_default_time_limit_is_an_hour_that_the_caller_did_not_give():
    assert transmat._query.arguments("count", "kings", 3, 3, None, {})[1][-1] is ...
    with pytest.raises(transmat.LimitError, match="time limit of 60 min"):
        transmat.count("dominoes", 100_000, 100_000)
