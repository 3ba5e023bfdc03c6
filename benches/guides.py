"""Work that no peer does: its time and its peak memory."""

import random
from collections.abc import Iterator

from measure import PRIME, duration, ours

# The kinds of query whose reach a user would look up. P stands for the prime.
COUNTS = [
    "dominoes 2x1e9",
    "dominoes 4096",
    "dominoes 401 --hole 201,201",
    "dominoes 10x1e18 --hole 2..3,2..:4 --mod P",
    "dominoes 24 -k any",
    "kings 32",
    "kings 35",
    "kings 24 -k each",
    "kings 40 -k max",
    "kings 1e18 -k 20",
    "kings 20 --boundary torus",
    "kings 24x1e18 --mod P",
    "kings 16x1e18 --mod 1e6",
    "kings 8x1e18 -k 10000 --mod P",
    "kings 20x1e18 --hole 3,4 --hole 9,1e9 --hole 15,5e17 --mod P",
    "kings 16x1..1e18 --sum --mod P",
    "kings 24x1e18 --leading 20",
    "knights 18",
    "pentominoes 5x1e18 --mod P",
]
OTHER_COMMANDS = [
    "recurrence dominoes 20",
    "recurrence kings 8 --graded",
    "formula kings -k 20",
    "growth kings 30",
    "sample kings 26 --seed 1",
    "list dominoes 8 --limit 1e6",
    "probabilities dominoes 64",
    "verify",
]
BATCH_LINES = 20_000


def count_row(query: str) -> str:
    run = ours(f"count {query.replace('P', str(PRIME))} --format json --time", budget=1)
    return f"| `count {query}` | {duration(run.seconds)} | {run.json('peak_bytes') / 1e6:.0f} MB |"


def batch_row() -> str:
    seeded = random.Random(1)
    boards = (f"{seeded.randint(1, 35)}x{seeded.randint(1, 10**18)}" for _ in range(BATCH_LINES))
    run = ours("batch", "".join(f"dominoes {board} --mod {PRIME}\n" for board in boards), budget=1)
    return f"| `batch` on {BATCH_LINES:,} boards of dominoes up to 35×10^18, modulo P | {duration(run.seconds)} | |"


def table() -> Iterator[str]:
    yield "| `transmat` | time | peak memory |"
    yield "|---|--:|--:|"
    yield from map(count_row, COUNTS)
    for words in OTHER_COMMANDS:
        yield f"| `{words}` | {duration(ours(words, budget=1).seconds)} | |"
    yield batch_row()
