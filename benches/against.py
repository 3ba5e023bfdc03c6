#!/usr/bin/env python3
"""Compares the answers and the times of this checkout with those of an earlier commit.

usage: benches/against.py COMMIT-OR-BINARY [PATTERN]

It runs every benchmark query that matches the regular expression. It exits with 1 if any answers differ.
"""

from __future__ import annotations

import re
import subprocess
import sys
from pathlib import Path

from measure import BINARY, PRIME, ROOT, duration, timed
from queries import COMMANDS, GRID
from ratios import CASES, FLINT_CASES

# The two binaries take turns, so that a drifting machine treats them alike.
MOST_TURNS = 25
SECONDS_FOR_A_QUERY = 2.0
NOTABLE_RATIO = 1.05


def build(commit: str) -> str:
    """The release binary of a commit, which is kept under target/."""
    name = subprocess.check_output(["git", "rev-parse", "--short", commit], cwd=ROOT, text=True).strip()
    source = ROOT / "target/against" / name
    if not source.exists():
        source.mkdir(parents=True)
        archive = subprocess.check_output(["git", "archive", name], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=source, check=True)
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=source, check=True)
    return str(source / "target/release/transmat")


def queries() -> list[str]:
    counts = [query for query, _ in CASES + FLINT_CASES] + [query.replace("P", str(PRIME)) for query in GRID]
    # The suite and the spectrum print times and rounding errors, which differ from run to run.
    repeatable = [words for words in COMMANDS if not words.startswith(("verify", "spectrum"))]
    return list(dict.fromkeys([f"count {query}" for query in counts] + repeatable))


def compare(earlier: str, words: str) -> bool:
    """Prints the least time of each binary, and says whether their answers agree."""
    before: list[float] = []
    now: list[float] = []
    while not now or (len(now) < MOST_TURNS and sum(before + now) < SECONDS_FOR_A_QUERY):
        old, new = (timed([binary, *words.split()], budget=0) for binary in (earlier, BINARY))
        if old.output != new.output:
            print(f"DIFFERENT ANSWERS: {words}", flush=True)
            return False
        before.append(old.seconds)
        now.append(new.seconds)
    ratio = min(now) / min(before)
    mark = "slower" if ratio > NOTABLE_RATIO else ""
    print(f"{duration(min(before)):>8} {duration(min(now)):>8} {ratio:6.2f} {mark:6} {words}", flush=True)
    return True


def main(earlier: str, pattern: str = "") -> int:
    binary = earlier if Path(earlier).is_file() else build(earlier)
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    print(f"{'before':>8} {'now':>8} {'ratio':>6}")
    agreements = [compare(binary, words) for words in queries() if re.search(pattern, words)]
    return 0 if all(agreements) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if 2 <= len(sys.argv) <= 3 else __doc__)
