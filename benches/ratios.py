"""transmat beside its peers."""

from collections.abc import Iterator

from measure import PRIME, duration, ours, peer, require_agreement, verdict

TALL = 10**18

# The query, the peer's job, and the least ratio that we aim for.
CASES = [
    ("kings 26", "profile-dp kings 26 26", 450),
    ("kings 20 -k each", "profile-dp kings-by-k 20 20", 300),
    ("dominoes 20 --method sweep", "profile-dp dominoes 20 20", 150),
    ("dominoes 1000", "flint-dominoes 1000 1000", 30),
    ("dominoes 16x1e6", "flint-dominoes-tall 16 1000000", 3),
    ("dominoes 2x1e8", "flint-dominoes-tall 2 100000000", 1.2),
    (f"dominoes 10000x1e18 --mod {PRIME}", f"flint-dominoes-mod 10000 {TALL} {PRIME}", 2),
    ("kings 8x1e6", "flint-kings-tall 8 1000000", 2),
    (f"kings 18x1e18 --mod {PRIME}", f"flint-kings-recurrence 18 {TALL} {PRIME}", 20),
    ("kings 12x1e18 --mod 1e6", f"flint-kings-power 12 {TALL} 1000000", 20),
    ("kings 12 -k 20", "graphillion-kings 12 12 20", 200),
    ("wazirs 26", "pieces-dp wazirs 26 26", 300),
    ("hard-hexagons 26", "pieces-dp hexagons 26 26", 200),
    ("1x1+2x2+3x3 20", "pieces-dp I1,O4,O9 20 20", 200),
    ("L3 18x30", "pieces-dp L3 18 30", 150),
    ("knights 15", "pieces-dp knights 15 15", 100),
    ("tetrominoes 10x12", "pieces-dp tetrominoes 10 12", 40),
    ("pentominoes 9x10", "pieces-dp pentominoes 9 10", 30),
    ("knights 9", "graphillion-knights 9 9", 1),
    ("trominoes 6", "ganak-trominoes 6 6", 1),
]


def table() -> Iterator[str]:
    yield "| `transmat count` | time | peer | its time | ratio | aim | ratio on one thread |"
    yield "|---|--:|---|--:|--:|--:|--:|"
    for query, job, aim in CASES:
        theirs, both, one = peer(job), ours(f"count {query}"), ours(f"count {query} --threads 1")
        require_agreement(query, both, theirs)
        require_agreement(query, one, theirs)
        ratio, alone = theirs.seconds / both.seconds, theirs.seconds / one.seconds
        times = f"{duration(both.seconds)} | {job.split()[0]} | {duration(theirs.seconds)}"
        yield f"| `{query}` | {times} | {times_faster(ratio)} | {aim}×{verdict(ratio >= aim)} | {times_faster(alone)} |"


def times_faster(ratio: float) -> str:
    return f"{ratio:.{1 if ratio < 10 else 0}f}×"
