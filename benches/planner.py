"""The planner's estimates and choices, beside what really happens."""

import json
import subprocess
from collections.abc import Iterator

from measure import PRIME, Run, duration, ours, require_agreement

GRID = [
    "kings 29",
    "kings 32 --mod 1e6",
    "kings 32 --max-memory 100M",
    "kings 16x2000",
    "kings 12x20000",
    "kings 6x2e6",
    "kings 20x1e18 --mod P",
    "kings 15x1e18 --mod 1e6",
    "kings 12x1e100 --mod 1e40",
    "kings 22 -k each",
    "kings 8x400 -k each",
    "kings 26 -k 20 --hole 3,4",
    "kings 30 -k max",
    "kings 12x1e18 -k max --mod P",
    "kings 1e18 -k 22",
    "kings 4x1e9 -k 1000 --mod 2^64",
    "kings 28 --boundary cylinder",
    "kings 18 --boundary torus",
    "kings 12x1e18 --boundary torus --mod P",
    "kings 28 --hole 3,4",
    "kings 14x1e18 --hole 3,4 --mod P",
    "kings 6x3e5 --hole 3,1e5",
    "dominoes 1500",
    "dominoes 2x2e7",
    "dominoes 16x5e5",
    "dominoes 100x20000",
    "dominoes 8000x1e18 --mod P",
    "dominoes 1000x1e18 --mod 1e6",
    "dominoes 300x1e18 --mod 1e40",
    "dominoes 1000 --boundary torus",
    "dominoes 81 --hole 41,41",
    "dominoes 10x1e18 --hole 1,1 --hole 1,1e18 --mod P",
    "dominoes 13 --hole 1,1 --boundary cylinder -k each",
    "dominoes 22 -k any",
    "dominoes 10x1e18 -k any --mod 1e6",
    "dominoes 1e18 -k 16",
    "wazirs 29",
    "hard-hexagons 28",
    "ferses 22 --hole 3,4",
    "knights 17",
    "knights 12 -k each",
    "knights 13 --boundary cylinder",
    "knights 10 --boundary torus",
    "knights 8x1e18 --mod P",
    "1x1+2x2+3x3 23",
    "L3 21",
    "trominoes 15",
    "trominoes 6x1e18 --mod 1e6",
    "tetrominoes 12",
    "pentominoes 9x10",
    "pentominoes 5x1e18 --mod P",
    "kings 28 --weight 3",
    "wazirs 22 --weight -7/3",
    "dominoes 1000 --weight 2,3",
    "dominoes 40 --weight x,1",
]


def check(query: str) -> str:
    words = f"count {query.replace('P', str(PRIME))} --format json"
    plan = json.loads(ours(f"{words} --explain", budget=0).output)
    chosen = ours(f"{words} --time", budget=1)
    fastest = chosen.seconds
    for other in plan["others"]:
        # Anything estimated at 100 times as long is not worth starting.
        if other["seconds"] is not None and other["seconds"] < 100 * plan["seconds"]:
            try:
                forced = ours(f"{words} --method {other['method']}", timeout=chosen.seconds, budget=0)
            except (subprocess.TimeoutExpired, subprocess.CalledProcessError):
                continue
            require_agreement(query, counts(chosen), counts(forced))
            fastest = min(fastest, forced.seconds)
    time, memory = plan["seconds"] / chosen.seconds, plan["peak_bytes"] / chosen.json("peak_bytes")
    loss = chosen.seconds / fastest
    figures = [f"{ratio:.2f}" for ratio in (time, memory, loss)]
    return f"| `{query}` | {plan['method']} | {duration(chosen.seconds)} | {' | '.join(figures)} |"


def counts(run: Run) -> Run:
    return Run(run.seconds, "\n".join(json.loads(line)["count"] for line in run.output.splitlines()))


def table() -> Iterator[str]:
    yield "| `transmat count` | method | time | estimated ÷ real time | estimated ÷ real memory | ÷ best method |"
    yield "|---|---|--:|--:|--:|--:|"
    yield from map(check, GRID)
