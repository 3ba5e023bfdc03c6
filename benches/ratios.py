"""transmat beside its peers."""

from collections.abc import Iterator

from measure import PRIME, duration, flint_on_one_thread, ours, peer, require_agreement

TALL = 10**18

# The query, and the peer's job.
CASES = [
    ("kings 26", "profile-dp kings 26 26"),
    ("kings 20 -k each", "profile-dp kings-by-k 20 20"),
    ("dominoes 20 --method sweep", "profile-dp dominoes 20 20"),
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
FLINT_CASES = [
    ("dominoes 1000", "flint dominoes 1000 1000"),
    ("dominoes 2x1e8", "flint fibonacci 100000000"),
    ("dominoes 4x1e7", "flint dominoes-tall 4 10000000"),
    ("dominoes 16x1e6", "flint dominoes-tall 16 1000000"),
    ("kings 4x1e7", "flint kings-tall 4 10000000"),
    ("kings 8x1e6", "flint kings-tall 8 1000000"),
    ("kings 8x2e5 --hole 3,1e5", "flint kings-hole 8 200000 3 100000"),
    (f"dominoes 10000x1e18 --mod {PRIME}", f"flint dominoes-mod 10000 {TALL} {PRIME}"),
    (f"dominoes 100000x1e18 --mod {PRIME}", f"flint dominoes-mod 100000 {TALL} {PRIME}"),
    ("dominoes 100000x1e18 --mod 1e9+7", f"flint dominoes-mod 100000 {TALL} 1000000007"),
    (f"kings 4x1e5 -k each --mod {PRIME}", f"flint kings-each 4 100000 {PRIME}"),
    ("kings 8x1e4 -k each --mod 1e9+7", "flint kings-each 8 10000 1000000007"),
    (f"kings 18x1e18 --mod {PRIME}", f"python-flint-kings-recurrence 18 {TALL} {PRIME}"),
    ("kings 12x1e18 --mod 1e6", f"python-flint-kings-power 12 {TALL} 1000000"),
]


def table(cases: list[tuple[str, str]]) -> Iterator[str]:
    yield "| `transmat count` | time | peer | its time | ratio | ratio on one thread |"
    yield "|---|--:|---|--:|--:|--:|"
    for query, job in cases:
        theirs = peer(job)
        # No other peer uses threads.
        theirs_alone = theirs
        if job.startswith("flint "):
            with flint_on_one_thread():
                theirs_alone = peer(job)
        on_all_cores = ours(f"count {query}")
        alone = ours(f"count {query} --threads 1")
        require_agreement(query, on_all_cores, theirs)
        require_agreement(query, alone, theirs_alone)
        times = f"{duration(on_all_cores.seconds)} | {peer_name(job)} | {duration(theirs.seconds)}"
        ratio = times_faster(theirs.seconds / on_all_cores.seconds)
        ratio_alone = times_faster(theirs_alone.seconds / alone.seconds)
        yield f"| `{query}` | {times} | {ratio} | {ratio_alone} |"


def peer_name(job: str) -> str:
    """The program, and for FLINT's also the job that it runs."""
    words = job.split()
    return " ".join(words[:2]) if words[0] == "flint" else words[0]


def times_faster(ratio: float) -> str:
    decimals = 2 if ratio < 1 else 1 if ratio < 10 else 0
    return f"{ratio:.{decimals}f}×"
