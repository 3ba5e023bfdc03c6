"""Fits the rates in src/runtime/work.rs to this machine, and prints them as lines for that file.

Each query's plan counts operations of a few kinds, so its estimate is linear in the rates. The fit brings the logarithms
of the estimates near those of the real times. A weak pull toward today's rates holds those that few queries depend on.
"""

import json
import re
import subprocess
from collections.abc import Iterator

import numpy
from measure import PRIME, ROOT, ours
from queries import GRID
from scipy.optimize import least_squares

# This build only plans, so it need not be optimised. The times are those of the release build, which must exist.
COUNTING_BUILD = [
    *("cargo", "run", "--quiet", "--features", "operation-counts"),
    *("--config", "profile.dev.package.transmat.opt-level=0", "--"),
]
# A refusal should come too early rather than too late, so the estimates aim at this many times the real time.
MARGIN = 1.3
# Changing one rate by a factor is as bad as this share of one estimate's missing by that factor.
PULL = 0.5
# Shorter times are mostly the start of the process.
SHORTEST_SECONDS = 0.02


def current_rates() -> dict[str, float]:
    source = (ROOT / "src/runtime/work.rs").read_text()
    return {name: float(rate) for name, rate in re.findall(r"^    ([A-Z_]+) = ([0-9.e-]+);$", source, re.MULTILINE)}


def measurements(kinds: list[str]) -> Iterator[tuple[list[float], float]]:
    """For each query, its operations of each kind and its real time."""
    for query in GRID:
        words = f"count {query.replace('P', str(PRIME))}"
        plan = subprocess.check_output([*COUNTING_BUILD, *words.split(), "--explain", "--format", "json"], cwd=ROOT)
        operations = json.loads(plan)["operations"]
        seconds = ours(words, budget=1).seconds
        if seconds >= SHORTEST_SECONDS:
            yield [operations[kind] for kind in kinds], seconds


def fit() -> Iterator[str]:
    rates = current_rates()
    measured = list(measurements(list(rates)))
    operations_by_kind = numpy.array([operations for operations, _ in measured])
    seconds_by_kind = operations_by_kind * numpy.array(list(rates.values()))
    wanted = MARGIN * numpy.array([seconds for _, seconds in measured])

    def misses(log_changes: numpy.ndarray) -> numpy.ndarray:
        estimates = seconds_by_kind @ numpy.exp(log_changes)
        return numpy.asarray(numpy.log(estimates / wanted))

    unchanged = numpy.zeros(len(rates))
    best = least_squares(lambda changes: numpy.concatenate([misses(changes), PULL * changes]), unchanged).x
    for (name, rate), change in zip(rates.items(), numpy.exp(best)):
        yield f"    {name} = {rate * change:.1e}; // {change:.2f} times the current rate"
    before, after = (numpy.exp(numpy.abs(misses(changes)).mean()) for changes in (unchanged, best))
    yield f"The estimates miss by a factor of {before:.2f} on average, and with these rates by {after:.2f}."


if __name__ == "__main__":
    print(*fit(), sep="\n")
