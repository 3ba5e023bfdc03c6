"""Lists, samples and probabilities: times, and ratios to a count and to Graphillion."""

from collections.abc import Iterator

from measure import ours, peer

MANY_SAMPLES = "sample kings 12 -k 20 --count 10000 --seed 1"
COMMANDS = [
    "sample dominoes 41 --hole 21,21 --seed 1",
    "sample kings 26 --seed 1",
    "sample pentominoes 8x10 --seed 1",
    MANY_SAMPLES,
    "list dominoes 8 --limit 1e6",
    "list dominoes 8 --limit 1e6 --format json",
    "probabilities dominoes 64",
]


def times() -> Iterator[tuple[str, float]]:
    span = range(-199, 200, 2)
    diamond = "\n".join("".join(".#"[abs(x) + abs(y) > 200] for x in span) for y in span)
    drawn = ours("sample dominoes --board - --seed 1 --format svg", diamond)
    yield "a sample of the Aztec diamond of order 100, as SVG", drawn.seconds
    for words in COMMANDS:
        yield f"`{words}`", ours(words).seconds


def ratios() -> Iterator[tuple[str, float]]:
    graphillion = peer("graphillion-samples 12 12 20 10000").seconds
    yield "10,000 samples of `kings 12 -k 20`, Graphillion to ours", graphillion / ours(MANY_SAMPLES).seconds
    yield (
        "`probabilities kings 24` to its count",
        ours("probabilities kings 24").seconds / ours("count kings 24").seconds,
    )
