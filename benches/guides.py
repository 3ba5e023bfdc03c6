"""Work that no peer does: times, and ratios to transmat's own simpler work."""

import random
import sys
import timeit
from collections.abc import Iterator

import numpy
import showing
import transmat
from distributed import Client, LocalCluster
from measure import PRIME, Run, duration, ours, require_agreement, timed

COMMANDS = [
    f"count kings 24x1e18 --mod {PRIME}",
    "count kings 1e18 -k 30",
    "count kings 16x1e18 --mod 1e6",
    "count kings 12x1e18 -k 50",
    "count kings 1e18 -k 20",
    "count dominoes 4096",
    "count dominoes 16x1..2000 --format bfile",
    "count dominoes 19 --hole 10,10",
    "count dominoes 101 --hole 51,51",
    "count dominoes 200 --boundary torus",
    "count kings 28 --boundary cylinder",
    "count kings 20 --boundary torus",
    "count dominoes 24 -k any",
    "count kings 8x1e18 --hole 5,3 --mod 1e9+7",
    "count dominoes 16x1e18 --hole 1,1 --hole 1,1e18 --mod 1e9+7",
    "count dominoes 200x1e18 --hole 1,1 --hole 1,1e18 --mod 1e9+7",
    "count dominoes 401 --hole 201,201",
    "count dominoes 64 --boundary torus --hole 1,1 --hole 4,1",
    f"count kings 20x1e18 --hole 3,4 --hole 9,1e9 --hole 15,5e17 --mod {PRIME}",
    f"count kings 16x1e18 -k max --mod {PRIME}",
    "count kings 40 -k max",
    "count kings 26 -k 168",
    f"count kings 6x1e18 -k max-1 --mod {PRIME}",
    "count trominoes 9x12",
    "count knights 6x1e18 --mod 1e9+7",
    "count tetrominoes 4x1e18 --mod 1e6",
    f"count pentominoes 5x1e18 --mod {PRIME}",
    "formula knights -k 6",
    "recurrence kings 14",
    "recurrence dominoes 20",
    "formula kings -k 20",
    "growth kings 30",
    "spectrum kings 28 --boundary cylinder --weight 97",
    "verify",
]


def row(work: str, measured: str) -> str:
    return f"| {work} | {measured} |"


def time_row(work: str, seconds: float) -> str:
    return row(work, duration(seconds))


def ratio_row(work: str, ratio: float) -> str:
    return row(work, f"{ratio:.2f}×")


def count(query: str) -> Run:
    return ours(f"count {query} --format json --time")


def streams() -> Iterator[str]:
    span, seeded = range(-99, 100, 2), random.Random(1)
    diamond = "\n".join("".join(".#"[abs(x) + abs(y) > 100] for x in span) for y in span)
    yield time_row("the Aztec diamond of order 50", ours("count dominoes --board -", diamond).seconds)

    boards = "".join(f"{w} {h}\n" for w in range(1, 12) for h in range(1, 12))
    extra = ours("judge poj2411", boards).seconds - ours("--version").seconds
    yield time_row("`judge poj2411` on 121 boards, less `--version`", extra)
    boards = "50\n" + "".join(f"15 15 {seeded.randint(1, 64)}\n" for _ in range(50))
    yield time_row("`judge boj11163` on 50 boards of 15×15", ours("judge boj11163", boards).seconds)

    lines = [f"dominoes {seeded.randint(1, 35)}x{seeded.randint(1, 10**18)} --mod {PRIME}\n" for _ in range(200_000)]
    short, long = (ours("batch --format json --time", "".join(part)) for part in (lines[:20_000], lines))
    yield time_row("`batch` on 20,000 tilings up to 35×10^18, modulo a prime", short.seconds)
    yield ratio_row("ten times the lines: time", long.seconds / short.seconds)
    yield ratio_row("ten times the lines: memory", long.json("peak_bytes") / short.json("peak_bytes"))


def scaling() -> Iterator[str]:
    short, long = count("dominoes 2x1e7"), count("dominoes 2x1e8")
    yield ratio_row("`dominoes 2x1e8` to `2x1e7`: time", long.seconds / short.seconds)
    yield ratio_row("`dominoes 2x1e8` to `2x1e7`: memory", long.json("peak_bytes") / short.json("peak_bytes"))
    yield ratio_row("`kings 28 -k max` to `kings 28`", count("kings 28 -k max").seconds / count("kings 28").seconds)
    holed = count("kings 26 --hole 3,4").seconds
    yield ratio_row("`kings 26 --hole 3,4` to `kings 26`", holed / count("kings 26").seconds)
    for plain, weight in ("kings 26", "3"), ("dominoes 1000", "2,3"):
        weighted = f"{plain} --weight {weight}"
        yield ratio_row(f"`{weighted}` to `{plain}`", count(weighted).seconds / count(plain).seconds)
    yield ratio_row("`kings 32`, 1 thread to 2", count("kings 32 --threads 1").seconds / count("kings 32").seconds)
    for query in "kings 30", "kings 35 --max-memory 400M", "knights 18", "kings 40 -k max":
        peak = count(query).json("peak_bytes") / 1e6
        yield row(f"`{query}`: peak memory", f"{peak:.0f} MB")

    # A sweep stops at the middle, so 40 more rows of the board are 20 more rows of work.
    tall, square = (count(f"kings 36x{height} --mod {PRIME}").seconds for height in (76, 36))
    source, target = (numpy.ones(39_088_169, numpy.uint32) for _ in range(2))
    copy = min(timeit.repeat(lambda: numpy.copyto(target, source), number=1, repeat=9))
    yield ratio_row(
        "one row of kings at width 36, modulo a prime, to a copy of its 156 MB", (tall - square) / 20 / copy
    )


def on_dask(client: Client) -> Run:
    start = timeit.default_timer()
    answer = transmat.count("kings", 32, executor=client.get_executor())
    return Run(timeit.default_timer() - start, str(answer))


def python() -> Iterator[str]:
    call = min(timeit.repeat(lambda: transmat.count("kings", 3, 3), number=1000, repeat=5)) / 1000
    yield time_row('Python: the whole of `count("kings", 3, 3)`', call)
    script = timed([sys.executable, "-c", "import transmat; transmat.count('dominoes', 2, 10**7)"]).seconds
    yield ratio_row("Python: a script for `dominoes 2x1e7` to the command", script / count("dominoes 2x1e7").seconds)
    table = min(timeit.repeat(lambda: transmat.table("kings", 12, range(1, 2001)), number=1, repeat=5))
    yield ratio_row(
        "Python: a `table` of `kings 12x1..2000` to the command", table / ours("count kings 12x1..2000").seconds
    )

    local, seconds = ours("count kings 32", budget=0), []
    for workers in 1, 2:
        cluster = LocalCluster(n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
        with cluster, Client(cluster) as client:
            runs = sorted((on_dask(client) for _ in range(5)), key=lambda run: run.seconds)
        require_agreement("kings 32 on Dask", local, runs[2])
        seconds.append(runs[2].seconds)
    yield ratio_row("Python: `kings 32` on Dask, 1 worker to 2", seconds[0] / seconds[1])


def table() -> Iterator[str]:
    yield "| work | measured |"
    yield "|---|--:|"
    for words in COMMANDS:
        yield time_row(f"`{words}`", ours(words).seconds)
    yield from streams()
    yield from scaling()
    yield from (time_row(*measured) for measured in showing.times())
    yield from (ratio_row(*measured) for measured in showing.ratios())
    yield from python()
