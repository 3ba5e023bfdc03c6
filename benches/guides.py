"""Work that no peer does: times, and ratios to transmat's own simpler work."""

import random
import sys
import timeit
from collections.abc import Iterator

import numpy
import transmat
from distributed import Client, LocalCluster
from measure import PRIME, Run, duration, ours, require_agreement, timed, verdict

# A command, and the seconds that we aim for.
TIMES = [
    (f"count kings 24x1e18 --mod {PRIME}", 120),
    ("count kings 1e18 -k 30", 120),
    ("count kings 16x1e18 --mod 1e6", 5),
    ("count kings 12x1e18 -k 50", 1),
    ("count kings 1e18 -k 20", 1),
    ("count dominoes 4096", 10),
    ("count dominoes 16x1..2000 --format bfile", 1),
    ("count dominoes 19 --hole 10,10", 0.1),
    ("count dominoes 101 --hole 51,51", 10),
    ("count dominoes 200 --boundary torus", 1),
    ("count kings 28 --boundary cylinder", 5),
    ("count kings 20 --boundary torus", 10),
    ("count dominoes 24 -k any", 10),
    ("count kings 8x1e18 --hole 5,3 --mod 1e9+7", 0.1),
    ("count dominoes 16x1e18 --hole 1,1 --hole 1,1e18 --mod 1e9+7", 0.02),
    ("count dominoes 200x1e18 --hole 1,1 --hole 1,1e18 --mod 1e9+7", 2),
    ("count dominoes 401 --hole 201,201", 10),
    ("count dominoes 64 --boundary torus --hole 1,1 --hole 4,1", 5),
    (f"count kings 20x1e18 --hole 3,4 --hole 9,1e9 --hole 15,5e17 --mod {PRIME}", 5),
    (f"count kings 16x1e18 -k max --mod {PRIME}", 1),
    ("count kings 40 -k max", 10),
    ("count kings 26 -k 168", 1),
    (f"count kings 6x1e18 -k max-1 --mod {PRIME}", 0.1),
    ("count trominoes 9x12", 0.05),
    ("count knights 6x1e18 --mod 1e9+7", 1),
    ("count tetrominoes 4x1e18 --mod 1e6", 1),
    (f"count pentominoes 5x1e18 --mod {PRIME}", 5),
    ("formula knights -k 6", 1),
    ("recurrence kings 14", 10),
    ("recurrence dominoes 20", 10),
    ("formula kings -k 20", 1),
    ("growth kings 30", 10),
    ("verify", 5),
]


def row(work: str, measured: str, aim: str, is_met: bool) -> str:
    return f"| {work} | {measured} | {aim}{verdict(is_met)} |"


def within(work: str, seconds: float, aim: float) -> str:
    return row(work, duration(seconds), duration(aim), seconds <= aim)


def at_most(work: str, ratio: float, aim: float) -> str:
    return row(work, f"{ratio:.2f}×", f"at most {aim}×", ratio <= aim)


def at_least(work: str, ratio: float, aim: float) -> str:
    return row(work, f"{ratio:.2f}×", f"at least {aim}×", ratio >= aim)


def count(query: str) -> Run:
    return ours(f"count {query} --format json --time")


def streams() -> Iterator[str]:
    span, seeded = range(-99, 100, 2), random.Random(1)
    diamond = "\n".join("".join(".#"[abs(x) + abs(y) > 100] for x in span) for y in span)
    yield within("the Aztec diamond of order 50", ours("count dominoes --board -", diamond).seconds, 10)

    boards = "".join(f"{w} {h}\n" for w in range(1, 12) for h in range(1, 12))
    extra = ours("judge poj2411", boards).seconds - ours("--version").seconds
    yield within("`judge poj2411` on 121 boards, less `--version`", extra, 0.02)
    boards = "50\n" + "".join(f"15 15 {seeded.randint(1, 64)}\n" for _ in range(50))
    yield within("`judge boj11163` on 50 boards of 15×15", ours("judge boj11163", boards).seconds, 0.5)

    lines = [f"dominoes {seeded.randint(1, 35)}x{seeded.randint(1, 10**18)} --mod {PRIME}\n" for _ in range(200_000)]
    short, long = (ours("batch --format json --time", "".join(part)) for part in (lines[:20_000], lines))
    yield within("`batch` on 20,000 tilings up to 35×10^18, modulo a prime", short.seconds, 6)
    yield at_most("ten times the lines: time", long.seconds / short.seconds, 11)
    yield at_most("ten times the lines: memory", long.json("peak_bytes") / short.json("peak_bytes"), 1.1)


def scaling() -> Iterator[str]:
    short, long = count("dominoes 2x1e7"), count("dominoes 2x1e8")
    yield at_most("`dominoes 2x1e8` to `2x1e7`: time", long.seconds / short.seconds, 22)
    yield at_most("`dominoes 2x1e8` to `2x1e7`: memory", long.json("peak_bytes") / short.json("peak_bytes"), 12)
    yield at_most("`kings 28 -k max` to `kings 28`", count("kings 28 -k max").seconds / count("kings 28").seconds, 10)
    holed = count("kings 26 --hole 3,4").seconds
    yield at_most("`kings 26 --hole 3,4` to `kings 26`", holed / count("kings 26").seconds, 4)
    yield at_least("`kings 32`, 1 thread to 2", count("kings 32 --threads 1").seconds / count("kings 32").seconds, 1.7)
    for query, aim in ("kings 30", 250), ("kings 35 --max-memory 400M", 400), ("knights 18", 500):
        peak = count(query).json("peak_bytes") / 1e6
        yield row(f"`{query}`: peak memory", f"{peak:.0f} MB", f"{aim} MB", peak < aim)

    # A sweep stops at the middle, so 40 more rows of the board are 20 more rows of work.
    tall, square = (count(f"kings 36x{height} --mod {PRIME}").seconds for height in (76, 36))
    source, target = (numpy.ones(39_088_169, numpy.uint32) for _ in range(2))
    copy = min(timeit.repeat(lambda: numpy.copyto(target, source), number=1, repeat=9))
    yield at_most(
        "one row of kings at width 36, modulo a prime, to a copy of its 156 MB", (tall - square) / 20 / copy, 4
    )


def on_dask(client: Client) -> Run:
    start = timeit.default_timer()
    answer = transmat.count("kings", 32, executor=client.get_executor())
    return Run(timeit.default_timer() - start, str(answer))


def python() -> Iterator[str]:
    call = min(timeit.repeat(lambda: transmat.count("kings", 3, 3), number=1000, repeat=5)) / 1000
    yield within('Python: the whole of `count("kings", 3, 3)`', call, 50e-6)
    script = timed([sys.executable, "-c", "import transmat; transmat.count('dominoes', 2, 10**7)"]).seconds
    yield at_most("Python: a script for `dominoes 2x1e7` to the command", script / count("dominoes 2x1e7").seconds, 1)

    local, seconds = ours("count kings 32", budget=0), []
    for workers in 1, 2:
        cluster = LocalCluster(n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
        with cluster, Client(cluster) as client:
            runs = sorted((on_dask(client) for _ in range(5)), key=lambda run: run.seconds)
        require_agreement("kings 32 on Dask", local, runs[2])
        seconds.append(runs[2].seconds)
    yield at_least("Python: `kings 32` on Dask, 1 worker to 2", seconds[0] / seconds[1], 1.5)


def table() -> Iterator[str]:
    yield "| work | measured | aim |"
    yield "|---|--:|--:|"
    for words, aim in TIMES:
        yield within(f"`{words}`", ours(words).seconds, aim)
    yield from streams()
    yield from scaling()
    yield from python()
