"""Time against the side of a square board, for transmat and each peer."""

from collections.abc import Iterator
from subprocess import TimeoutExpired

from matplotlib.figure import Figure
from measure import ROOT, Run, ours, peer, require_agreement

# A line ends at its first board that takes longer than this.
LONG = 2.5

PANELS = [
    (
        "kings",
        "Kings on an n×n board, any number",
        range(4, 40, 2),
        "linear",
        {"profile DP in C++": "profile-dp kings", "Ganak": "ganak-kings"},
    ),
    (
        "dominoes",
        "Domino tilings of an n×n board",
        # The profile DP's line must end by 24. At 32 it would run out of memory before its time is up.
        [4, 8, 12, 16, 20, 24, 32, 64, 128, 256, 512, 1024, 2048, 4096],
        "log",
        {"profile DP in C++": "profile-dp dominoes", "FLINT": "flint-dominoes", "PARI/GP": "pari-dominoes"},
    ),
    (
        "knights",
        "Knights on an n×n board, any number",
        range(4, 20),
        "linear",
        {"profile DP in C++": "pieces-dp knights", "Graphillion": "graphillion-knights"},
    ),
]
COLOURS = {"transmat": "#d55e00", "profile DP in C++": "#0072b2", "Ganak": "#cc79a7", "FLINT": "#009e73"}


def draw() -> Iterator[str]:
    figure = Figure(figsize=(14, 4.3), layout="constrained")
    for axes, (model, title, sides, scale, jobs) in zip(figure.subplots(1, len(PANELS), sharey=True), PANELS):
        lines: dict[str, dict[int, Run]] = {name: {} for name in ["transmat", *jobs]}
        for name, runs in lines.items():
            for n in sides:
                try:
                    if name in jobs:
                        runs[n] = peer(f"{jobs[name]} {n} {n}", timeout=6 * LONG, budget=0.3)
                        require_agreement(f"{model} {n}", lines["transmat"][n], runs[n])
                    else:
                        runs[n] = ours(f"count {model} {n}", budget=0.3)
                except TimeoutExpired:
                    break
                if runs[n].seconds > LONG:
                    break
            times, width = [run.seconds for run in runs.values()], 1.5 if name in jobs else 3
            axes.plot(list(runs), times, "o-", label=name, color=COLOURS.get(name, "grey"), lw=width, ms=4)
        axes.set(title=title, xlabel="n", xscale=scale, yscale="log")
        axes.grid(alpha=0.3)
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.15), ncols=len(lines), frameon=False, columnspacing=1)
    figure.axes[0].set_ylabel("seconds, whole process")
    figure.axes[0].yaxis.set_major_formatter("{x:g}")
    figure.axes[1].xaxis.set_major_formatter("{x:g}")
    figure.axes[2].xaxis.set_major_formatter("{x:g}")
    figure.savefig(ROOT / "docs/chart.png", dpi=110)
    yield "![Time against the side of the board, for transmat and each peer](chart.png)"
