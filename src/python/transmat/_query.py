"""From the keywords of a public function to the arguments of the native `Query`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from difflib import get_close_matches
from fractions import Fraction
from typing import TYPE_CHECKING, Any, SupportsIndex, Union

from . import _board
from ._core import Query

Number = Union[int, Fraction]
Weight = Union[SupportsIndex, Fraction, str]
Weights = Union[Weight, Iterable[Weight], None]
Holes = Iterable[Iterable[Union[SupportsIndex, range, slice]]]
Drawn = Union[str, bytes, Iterable[Iterable[object]], None]

if TYPE_CHECKING:
    from typing_extensions import TypedDict

    from ._core import Options, ProblemFields

    class Limits(TypedDict, total=False):
        threads: SupportsIndex | None
        max_memory: SupportsIndex | str | None
        max_time: float | str | None

    class Setting(Limits, total=False):
        mod: SupportsIndex | None
        boundary: str
        holes: Holes
        weight: Weights
        method: str

    class BoardSetting(Setting, total=False):
        board: Drawn
        free: str | None
        separator: str | None


# The watchdog only enforces a time limit that the caller gave, so the default must differ from every value.
LIMITS: dict[str, Any] = {"threads": None, "max_memory": None, "max_time": ...}
SETTING = {**LIMITS, "mod": None, "boundary": "open", "holes": (), "weight": None, "method": "auto"}
BOARD_SETTING = {**SETTING, "board": None, "free": None, "separator": None}


def check_keywords(function: str, given: Mapping[str, object], known: Iterable[str]) -> None:
    for keyword in given.keys() - known:
        hints = [f"; did you mean {near!r}?" for near in get_close_matches(keyword, list(known), n=1)]
        raise TypeError(f"{function}() got an unexpected keyword argument {keyword!r}{''.join(hints)}")


def listed(name: str, numbers: Iterable[Any]) -> list[Any]:
    """The numbers in order. Bytes would give their character codes, a mapping its keys, and a set any order."""
    if isinstance(numbers, (bytes, bytearray, memoryview, Mapping, AbstractSet)):
        raise TypeError(f"{name} cannot be given as {type(numbers).__name__}; give numbers, in a list or a tuple")
    return list(numbers)


def _weights(weight: Any) -> list[Weight]:
    if isinstance(weight, str):
        return list(weight.split(","))
    if weight is None:
        return []
    return listed("weight", weight) if isinstance(weight, Iterable) else [weight]


def arguments(
    function: str,
    model: str,
    width: SupportsIndex | None,
    height: SupportsIndex | None,
    k: SupportsIndex | str | None,
    keywords: Mapping[str, object],
) -> tuple[ProblemFields, Options]:
    """The arguments of `Query`. `function` is the name of the public function, for messages."""
    check_keywords(function, keywords, BOARD_SETTING)
    given: dict[str, Any] = {**BOARD_SETTING, **keywords}
    holes = [listed("a hole", hole) for hole in given["holes"]]
    repeated = None
    if given["board"] is not None:
        if width is not None:
            raise ValueError("give a size or a board, not both; only height= goes with a board, and repeats its rows")
        drawing = _board.read(given["board"], given["free"], given["separator"])
        width = drawing.width
        if height is None:
            height = drawing.height
            holes.extend(map(list, drawing.holes))
        else:
            repeated = drawing
    elif width is None:
        raise TypeError("give a width or a board")
    elif given["free"] is not None:
        raise ValueError("free names the characters of a drawing, so it needs a board")
    elif given["separator"] is not None:
        raise ValueError("separator stands between the cells of a drawing, so it needs a board")
    height = width if height is None else height
    problem = (model, width, height, k, given["mod"], given["boundary"], holes, _weights(given["weight"]), repeated)
    return problem, (given["method"], given["threads"], given["max_memory"], given["max_time"])


def strip_arguments(
    function: str,
    model: str,
    width: SupportsIndex | None,
    k: SupportsIndex | str | None,
    limits: Limits,
    **setting: object,
) -> tuple[ProblemFields, Options]:
    """The arguments of `Query` for a strip: a board of this width and no rows."""
    check_keywords(function, limits, LIMITS)
    return arguments(function, model, width, 0, k, {**limits, **setting})


def strip(
    function: str,
    model: str,
    width: SupportsIndex | None,
    k: SupportsIndex | str | None,
    limits: Limits,
    **setting: object,
) -> Query:
    return Query(*strip_arguments(function, model, width, k, limits, **setting))
