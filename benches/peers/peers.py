"""What an expert would write today with each peer that runs from Python. Every job prints its answer alone.

usage: peers.py JOB ARG...      (peers.py with no job lists them)
"""

import subprocess
import sys
from collections.abc import Callable
from itertools import combinations
from typing import Any

sys.set_int_max_str_digits(0)


def king_rows(w: int) -> list[int]:
    return [s for s in range(1 << w) if not s & s << 1]


def king_matrix(w: int, p: int) -> Any:
    """The dense row-to-row matrix; the empty row has index 0."""
    from flint import nmod_mat

    rows = king_rows(w)
    return nmod_mat([[int(not t & (s | s << 1 | s >> 1)) for t in rows] for s in rows], p)


# (rows down, columns right)
KING = ((0, 1), (1, -1), (1, 0), (1, 1))
KNIGHT = ((1, -2), (1, 2), (2, -1), (2, 1))
TROMINOES = (
    ((0, 0), (0, 1), (0, 2)),
    ((0, 0), (1, 0), (2, 0)),
    *combinations(((0, 0), (0, 1), (1, 0), (1, 1)), 3),
)


def attack_edges(w: int, h: int, steps: tuple[tuple[int, int], ...]) -> list[tuple[int, int]]:
    return [
        (r * w + c + 1, (r + dr) * w + c + dc + 1)
        for r in range(h)
        for c in range(w)
        for dr, dc in steps
        if r + dr < h and 0 <= c + dc < w
    ]


def pari_dominoes(w: int, h: int) -> object:
    """Exact tilings by the Chebyshev resultant, the usual PARI/GP one-liner."""
    script = f"print(sqrtint(abs(polresultant(polchebyshev({w},2,x/2),polchebyshev({h},2,I*x/2)))))"
    run = subprocess.run(["gp", "-q", "-f", "-s", "4G"], input=script, text=True, capture_output=True, check=True)
    return run.stdout.strip()


def python_flint_kings_power(w: int, h: int, p: int) -> object:
    """All king placements modulo a prime by a dense matrix power."""
    return (king_matrix(w, p) ** (h + 1))[0, 0]


def python_flint_kings_recurrence(w: int, h: int, p: int) -> object:
    """All king placements modulo a prime: sparse row steps, Berlekamp-Massey, then x^h."""
    import numpy as np
    from flint import fmpz_mod_poly_ctx
    from scipy.sparse import csr_matrix, vstack

    rows = np.array(king_rows(w))
    matrix = vstack([csr_matrix(rows & (s | s << 1 | s >> 1) == 0, dtype=np.int64) for s in rows], "csr")
    mirrored = sum(s == int(f"{s:0{w}b}"[::-1], 2) for s in rows.tolist())
    vector, terms = np.ones(len(rows), dtype=np.int64), []
    for _ in range(len(rows) + mirrored):
        terms.append(int(vector[0]))
        vector = matrix @ vector % p
    ring = fmpz_mod_poly_ctx(p)
    rest = ring([0, 1]).pow_mod(h, ring.minpoly(terms))
    return sum(int(c) * t for c, t in zip(rest.coeffs(), terms)) % p


def graphillion_kings(w: int, h: int, k: int) -> object:
    """Exactly k kings, as the independent sets of the king graph in a ZDD."""
    from graphillion import Universe, VertexSetSet

    edges = attack_edges(w, h, KING)
    Universe.set_universe(edges, traversal="as-is")
    return VertexSetSet.independent_sets(edges).graph_size(k).len()


def graphillion_knights(w: int, h: int) -> object:
    """Any number of knights, in the same way. The board must have no cell that attacks nothing."""
    from graphillion import Universe, VertexSetSet

    edges = attack_edges(w, h, KNIGHT)
    Universe.set_universe(edges, traversal="as-is")
    return VertexSetSet.independent_sets(edges).len()


def ganak_trominoes(w: int, h: int) -> object:
    """Tilings as exact covers: a variable for each place of a tile, and each cell under exactly one."""
    from pyganak import Counter

    places = [[(r + dr, c + dc) for dr, dc in tile] for r in range(h) for c in range(w) for tile in TROMINOES]
    places = [cells for cells in places if all(r < h and c < w for r, c in cells)]
    covering: dict[tuple[int, int], list[int]] = {}
    for variable, cells in enumerate(places, 1):
        for cell in cells:
            covering.setdefault(cell, []).append(variable)
    clashes = {pair for variables in covering.values() for pair in combinations(variables, 2)}
    counter = Counter()
    counter.add_clauses([*covering.values(), *([-a, -b] for a, b in sorted(clashes))])
    return counter.count()


def ganak_kings(w: int, h: int) -> object:
    """All king placements by exact model counting."""
    from pyganak import Counter

    counter = Counter()
    counter.add_clauses([[-a, -b] for a, b in attack_edges(w, h, KING)])
    return counter.count()


JOBS: tuple[Callable[..., object], ...] = (
    pari_dominoes,
    python_flint_kings_power,
    python_flint_kings_recurrence,
    graphillion_kings,
    graphillion_knights,
    ganak_kings,
    ganak_trominoes,
)

if __name__ == "__main__":
    jobs = {job.__name__.replace("_", "-"): job for job in JOBS}
    if len(sys.argv) < 2 or sys.argv[1] not in jobs:
        for name, job in jobs.items():
            arguments = " ".join(job.__code__.co_varnames[: job.__code__.co_argcount]).upper()
            print(f"{name} {arguments}: {job.__doc__}", file=sys.stderr)
        sys.exit(2)
    print(jobs[sys.argv[1]](*map(int, sys.argv[2:])))
