"""transmat beside its peers."""

from collections.abc import Iterator

from measure import PRIME, duration, ours, peer, require_agreement

TALL = 10**18

# The query, and the peer's job.
CASES = [
    ("kings 26", "profile-dp kings 26 26"),
    ("kings 20 -k each", "profile-dp kings-by-k 20 20"),
    ("dominoes 20 --method sweep", "profile-dp dominoes 20 20"),
    ("dominoes 1000", "flint-dominoes 1000 1000"),
    ("dominoes 16x1e6", "flint-dominoes-tall 16 1000000"),
    ("dominoes 2x1e8", "flint-dominoes-tall 2 100000000"),
    (f"dominoes 10000x1e18 --mod {PRIME}", f"flint-dominoes-mod 10000 {TALL} {PRIME}"),
    ("kings 8x1e6", "flint-kings-tall 8 1000000"),
    (f"kings 18x1e18 --mod {PRIME}", f"flint-kings-recurrence 18 {TALL} {PRIME}"),
    ("kings 12x1e18 --mod 1e6", f"flint-kings-power 12 {TALL} 1000000"),
    ("kings 12 -k 20", "graphillion-kings 12 12 20"),
    ("wazirs 26", "pieces-dp wazirs 26 26"),
    ("hard-hexagons 26", "pieces-dp hexagons 26 26"),
    ("1x1+2x2+3x3 20", "pieces-dp I1,O4,O9 20 20"),
    ("L3 18x30", "pieces-dp L3 18 30"),
    ("knights 15", "pieces-dp knights 15 15"),
    ("tetrominoes 10x12", "pieces-dp tetrominoes 10 12"),
    ("pentominoes 9x10", "pieces-dp pentominoes 9 10"),
    ("knights 9", "graphillion-knights 9 9"),
    ("trominoes 6", "ganak-trominoes 6 6"),
]


def table() -> Iterator[str]:
    yield "| `transmat count` | time | peer | its time | ratio | ratio on one thread |"
    yield "|---|--:|---|--:|--:|--:|"
    for query, job in CASES:
        theirs, both, one = peer(job), ours(f"count {query}"), ours(f"count {query} --threads 1")
        require_agreement(query, both, theirs)
        require_agreement(query, one, theirs)
        ratio, alone = theirs.seconds / both.seconds, theirs.seconds / one.seconds
        times = f"{duration(both.seconds)} | {job.split()[0]} | {duration(theirs.seconds)}"
        yield f"| `{query}` | {times} | {times_faster(ratio)} | {times_faster(alone)} |"


def times_faster(ratio: float) -> str:
    return f"{ratio:.{1 if ratio < 10 else 0}f}×"
