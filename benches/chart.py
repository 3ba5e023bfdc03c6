"""Time against the size of the board, for transmat and each peer."""

import json
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullFormatter
from measure import BINARY, ROOT, peer_command

# A line ends before its first board that takes longer than this.
LIMIT = "5s"

SMALL = ["4..24:4"]
LARGE = [*SMALL, "2^n -n 5..12"]
COLOURS = {
    "transmat": "#d55e00",
    "profile DP in C++": "#0072b2",
    "Ganak": "#cc79a7",
    "FLINT": "#009e73",
    "PARI/GP": "#e69f00",
    "Graphillion": "#56b4e9",
}


class Panel(NamedTuple):
    model: str
    title: str
    is_logarithmic: bool
    # For each peer, its job and its ranges of boards.
    peers: dict[str, tuple[str, list[str]]]


PANELS = [
    Panel(
        "kings",
        "Kings on an n×n board, any number",
        False,
        {"profile DP in C++": ("profile-dp kings", ["4..38:2"]), "Ganak": ("ganak-kings", ["4..38:2"])},
    ),
    Panel(
        "dominoes",
        "Domino tilings of an n×n board",
        True,
        {
            # At 32 the profile DP would run out of memory before its time is up.
            "profile DP in C++": ("profile-dp dominoes", SMALL),
            "FLINT": ("flint dominoes", LARGE),
            "PARI/GP": ("pari-dominoes", LARGE),
        },
    ),
    Panel(
        "kings",
        "Kings on a tall 8×n board, any number",
        True,
        {
            "profile DP in C++": ("profile-dp kings", ["8x10^n -n 1..5"]),
            "FLINT": ("flint kings-tall", ["8x10^n -n 1..6"]),
        },
    ),
    Panel(
        "knights",
        "Knights on an n×n board, any number",
        False,
        {"profile DP in C++": ("pieces-dp knights", ["4..19"]), "Graphillion": ("graphillion-knights", ["4..19"])},
    ),
]


def measure(panel: Panel) -> dict[str, dict[int, float]]:
    """The seconds of transmat and of each peer, by the height of the board. It fails if any answers differ."""
    lines: dict[str, dict[int, float]] = defaultdict(dict)
    for name, (job, ranges) in panel.peers.items():
        for boards in ranges:
            words = f"bench {panel.model} {boards} --method auto --max-time {LIMIT} --format json --run"
            output = subprocess.check_output([BINARY, *words.split(), *peer_command(job), "{w}", "{h}"])
            for row in map(json.loads, output.splitlines()):
                if row["status"] == "ok":
                    lines[name if row["method"] == "run" else "transmat"][int(row["height"])] = row["seconds"]
    return lines


def draw_panel(axes: Axes, panel: Panel) -> None:
    lines = measure(panel)
    for name, times in lines.items():
        width = 1.5 if name in panel.peers else 3
        axes.plot(*zip(*sorted(times.items())), "o-", label=name, color=COLOURS[name], lw=width, ms=4)
    axes.set(title=panel.title, xlabel="n", ylabel="milliseconds, whole process", yscale="log")
    if panel.is_logarithmic:
        axes.set_xscale("log")
        axes.xaxis.set_minor_formatter(NullFormatter())
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_formatter(lambda seconds, _: f"{1000 * seconds:,.0f}")
    axes.grid(alpha=0.3)
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.15), ncols=len(lines), frameon=False, columnspacing=1)


def draw() -> Iterator[str]:
    figure = Figure(figsize=(11, 8), layout="constrained")
    for axes, panel in zip(figure.subplots(2, 2, sharey=True).flat, PANELS):
        draw_panel(axes, panel)
    figure.savefig(ROOT / "docs/chart.png", dpi=100)
    yield "![Time against the size of the board, for transmat and each peer](chart.png)"
