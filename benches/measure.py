"""Times whole processes, ours and the peers'."""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BINARY = str(ROOT / "target/release/transmat")
PRIME = 998244353
# The file of each compiled peer in target/peers. Any other job is one of peers.py.
COMPILED_PEERS = {"profile-dp": "profile_dp", "pieces-dp": "pieces_dp", "flint": "flint_peer"}


@dataclass(frozen=True)
class Run:
    seconds: float
    output: str

    def counts(self) -> list[str]:
        return [line.split()[-1] for line in self.output.splitlines()]

    def json(self, key: str) -> float:
        return float(json.loads(self.output.splitlines()[-1])[key])


def timed(command: list[str], text: str = "", timeout: float | None = None, budget: float = 3.0) -> Run:
    """The median of up to 15 runs: as many as start within `budget` seconds."""
    times: list[float] = []
    while not times or (len(times) < 15 and sum(times) < budget):
        with tempfile.TemporaryFile("w+") as given, tempfile.TemporaryFile("w+") as printed:
            given.write(text)
            given.seek(0)
            start = time.perf_counter()
            # A pipe's end is seen at once, while a wait with a timeout only polls.
            subprocess.run(command, stdin=given, stdout=printed, stderr=subprocess.PIPE, check=True, timeout=timeout)
            times.append(time.perf_counter() - start)
            printed.seek(0)
            output = printed.read()
    return Run(statistics.median(times), output)


def ours(words: str, text: str = "", timeout: float | None = None, budget: float = 3.0) -> Run:
    return timed([BINARY, *words.split()], text, timeout, budget)


def peer_command(words: str) -> list[str]:
    job, *arguments = words.split()
    script = [sys.executable, str(ROOT / "benches/peers/peers.py"), job]
    program = [str(ROOT / "target/peers" / COMPILED_PEERS[job])] if job in COMPILED_PEERS else script
    return [*program, *arguments]


def peer(words: str) -> Run:
    return timed(peer_command(words))


@contextmanager
def flint_on_one_thread() -> Iterator[None]:
    """Otherwise the peer `flint` takes every core."""
    os.environ["FLINT_THREADS"] = "1"
    try:
        yield
    finally:
        del os.environ["FLINT_THREADS"]


def require_agreement(what: str, first: Run, second: Run) -> None:
    if first.counts() != second.counts():
        sys.exit(f"the answers differ for {what}")


def duration(seconds: float) -> str:
    unit, name = (1e-6, "µs") if seconds < 1e-3 else (1e-3, "ms") if seconds < 1 else (1, "s")
    return f"{seconds / unit:.{1 if seconds / unit < 10 else 0}f} {name}"
