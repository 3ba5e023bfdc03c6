"""What an expert would write today with each peer. Every job prints its answer alone.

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


def even_part(n: int, z: Any, sign: int) -> Any:
    """The polynomial in z = y*y left of F_n(y) (sign 1) or U_n(y/2) (sign -1) once a factor y is gone."""
    before, now = z * 0, z * 0 + 1
    for i in range(n):
        before, now = now, (z * now if i % 2 else now) + sign * before
    return now


def ladder(h: int, z: Any, reduce: Callable[[Any], Any]) -> Any:
    """even_part(h, z, 1) in O(log h) products, each passed through `reduce`."""
    t, a, b = z + 2, z * 0, z * 0 + 1  # a = u(n), b = u(n + 1) of u(n + 1) = t u(n) - u(n - 1)
    for bit in bin(h // 2)[2:]:
        a, b = reduce(a * (2 * b - reduce(t * a))), reduce((b - a) * (b + a))
        if bit == "1":
            a, b = b, reduce(t * b - a)
    return b if h % 2 else b - a


def flint_dominoes(w: int, h: int) -> object:
    """Exact tilings as one resultant over the integers."""
    from flint import fmpz_poly

    if w * h % 2:
        return 0
    z = fmpz_poly([0, 1])
    q = even_part(w, z, -1)
    return abs(q.resultant(ladder(h, z, (lambda f: f % q) if h > 4 * w else (lambda f: f))))


def flint_dominoes_tall(w: int, h: int) -> object:
    """Exact tilings of a narrow board as the determinant of a multiplication map."""
    from flint import fmpz_mat, fmpz_poly

    if w * h % 2:
        return 0
    z = fmpz_poly([0, 1])
    q = even_part(w, z, -1)
    g, size = ladder(h, z, lambda f: f % q), q.degree()
    return abs(fmpz_mat([[(g * z**i % q)[j] for j in range(size)] for i in range(size)]).det())


def flint_dominoes_mod(w: int, h: int, p: int) -> object:
    """Tilings modulo a prime as one resultant."""
    from flint import nmod_poly

    if w * h % 2:
        return 0
    z = nmod_poly([0, 1], p)
    q = even_part(w, z, -1)
    return q.resultant(ladder(h, z, lambda f: f % q))


def pari_dominoes(w: int, h: int) -> object:
    """Exact tilings by the Chebyshev resultant, the usual PARI/GP one-liner."""
    script = f"print(sqrtint(abs(polresultant(polchebyshev({w},2,x/2),polchebyshev({h},2,I*x/2)))))"
    run = subprocess.run(["gp", "-q", "-f", "-s", "4G"], input=script, text=True, capture_output=True, check=True)
    return run.stdout.strip()


def flint_kings_power(w: int, h: int, p: int) -> object:
    """All king placements modulo a prime by a dense matrix power."""
    return (king_matrix(w, p) ** (h + 1))[0, 0]


def flint_kings_recurrence(w: int, h: int, p: int) -> object:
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


def flint_kings_tall(w: int, h: int) -> object:
    """All king placements exactly: the minimal polynomial over the integers, then x^h."""
    from flint import fmpz_mat, fmpz_poly

    rows = king_rows(w)
    matrix = fmpz_mat([[int(not t & (s | s << 1 | s >> 1)) for t in rows] for s in rows])
    vector, terms = fmpz_mat([[1]] * len(rows)), []
    for _ in range(2 * len(rows)):
        terms.append(vector[0, 0])
        vector = matrix * vector
    order = fmpz_mat([terms[i : i + len(rows)] for i in range(len(rows))]).rank()
    hankel = fmpz_mat([terms[i : i + order] for i in range(order)])
    solved = hankel.solve(fmpz_mat([[t] for t in terms[order : 2 * order]]))
    minimal, rest = fmpz_poly([-c.p for c in solved.entries()] + [1]), fmpz_poly([1])
    for bit in bin(h)[2:]:
        rest = (rest * rest).left_shift(int(bit)) % minimal
    return sum(c * t for c, t in zip(rest.coeffs(), terms))


def graphillion_kings(w: int, h: int, k: int) -> object:
    """Exactly k kings, as the independent sets of the king graph in a ZDD."""
    from graphillion import Universe, VertexSetSet

    edges = attack_edges(w, h, KING)
    Universe.set_universe(edges, traversal="as-is")
    return VertexSetSet.independent_sets(edges).graph_size(k).len()


def graphillion_samples(w: int, h: int, k: int, count: int) -> object:
    """Random sets of exactly k kings from the same ZDD. The result is the kings that were drawn in all."""
    from graphillion import Universe, VertexSetSet

    edges = attack_edges(w, h, KING)
    Universe.set_universe(edges, traversal="as-is")
    samples = VertexSetSet.independent_sets(edges).graph_size(k).rand_iter()
    return sum(len(next(samples)) for _ in range(count))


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
    flint_dominoes,
    flint_dominoes_tall,
    flint_dominoes_mod,
    pari_dominoes,
    flint_kings_power,
    flint_kings_recurrence,
    flint_kings_tall,
    graphillion_kings,
    graphillion_samples,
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
