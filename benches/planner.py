"""The planner's estimates and choices, beside what really happens."""

import json
import subprocess
from collections.abc import Iterator

from measure import PRIME, Run, duration, ours, require_agreement
from queries import GRID


def check(query: str) -> str:
    words = f"count {query.replace('P', str(PRIME))} --format json"
    plan = json.loads(ours(f"{words} --explain", budget=0).output)
    chosen = ours(words, budget=0.5)
    peak_bytes = ours(f"{words} --time", budget=0).json("peak_bytes")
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
    time, memory = plan["seconds"] / chosen.seconds, plan["peak_bytes"] / peak_bytes
    loss = chosen.seconds / fastest
    figures = [f"{ratio:.2f}" for ratio in (time, memory, loss)]
    return f"| `{query}` | {plan['method']} | {duration(chosen.seconds)} | {' | '.join(figures)} |"


def counts(run: Run) -> Run:
    return Run(run.seconds, "\n".join(json.loads(line)["count"] for line in run.output.splitlines()))


def table() -> Iterator[str]:
    yield "| `transmat count` | method | time | estimated ÷ real time | estimated ÷ real memory | ÷ best method |"
    yield "|---|---|--:|--:|--:|--:|"
    yield from map(check, GRID)
