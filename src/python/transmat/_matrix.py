"""The transfer matrix, held without its zeros."""

from __future__ import annotations

from array import array
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from ._core import Query, admit_dense

if TYPE_CHECKING:
    from ._core import Options, ProblemFields, SparseRows

# NumPy's codes for its kinds of type.
FLOATING_KINDS = "fc"
NUMERIC_KINDS = "biu" + FLOATING_KINDS


class _Sparse(NamedTuple):
    """Row i has the entries from starts[i] up to starts[i + 1]."""

    starts: list[int]
    columns: array[int]
    values: list[Any]
    zero: int | str
    options: Options

    @classmethod
    def of(cls, rows: SparseRows, zero: int | str, options: Options) -> _Sparse:
        starts, columns, values = rows
        return cls(starts, array("I", columns), values, zero, options)

    def entries(self) -> Iterator[tuple[int, int, Any]]:
        """The row, the column and the value of each entry that is not zero."""
        for row, (start, end) in enumerate(zip(self.starts, self.starts[1:])):
            for column, value in zip(self.columns[start:end], self.values[start:end]):
                yield row, column, value


class Matrix:
    """rows[i][j] counts the ways in which masks[j] can follow masks[i].

    Column 1 is bit 0. For a piece that reaches over several rows, each further row takes the next bits.
    The zeros take no memory until `rows` is first read. `numpy.array(matrix)` works too.
    It prints as the command's labelled grid.
    """

    def __init__(self, masks: list[int], sparse: _Sparse, problem: ProblemFields | None, graded: bool) -> None:
        self.masks = masks
        self._sparse = sparse
        # A coefficient of a graded matrix belongs to no problem.
        self._problem = problem
        self._graded = graded

    @classmethod
    def _of(cls, problem: ProblemFields, options: Options, graded: bool) -> Matrix:
        masks, rows, has_polynomials = Query(problem, options).matrix(graded)
        return cls(masks, _Sparse.of(rows, "0" if has_polynomials else 0, options), problem, graded)

    def __str__(self) -> str:
        if self._problem is None:
            return "\n".join(" ".join(map(str, row)) for row in self.rows)
        return Query(self._problem, self._sparse.options).matrix_grid(self._graded)

    def __repr__(self) -> str:
        return f"Matrix(masks={self.masks})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Matrix):
            return NotImplemented
        # The limits that a matrix was made under are no part of its value.
        return self.masks == other.masks and self._sparse == other._sparse._replace(options=self._sparse.options)

    @cached_property
    def rows(self) -> list[list[Any]]:
        """Every entry, with the zeros."""
        sparse = self._sparse
        admit_dense(len(self.masks), sparse.options)
        rows = [[sparse.zero] * len(self.masks) for _ in self.masks]
        for row, column, value in sparse.entries():
            rows[row][column] = value
        return rows

    def _values_as(self, dtype: Any, *, may_round: bool) -> Any:
        """The entries that are not zero, as an array. Only a floating type is ever allowed to round them."""
        import numpy

        dtype = numpy.dtype(dtype)
        values = self._sparse.values
        if dtype.kind == "O":
            return numpy.array(values, dtype=dtype)
        if any(isinstance(value, str) for value in [self._sparse.zero, *values]):
            raise ValueError(
                f"the entries of this matrix are polynomials, which {dtype} cannot hold; use coefficients()"
            )
        if dtype.kind not in NUMERIC_KINDS:
            raise ValueError(f"{dtype} is not a numeric type; name one, or object")

        too_large = f"an entry of this matrix does not fit {dtype}; to_numpy() gives exact entries"
        try:
            with numpy.errstate(over="raise"):
                converted = numpy.array(values, dtype=dtype)
        except (OverflowError, FloatingPointError):
            raise ValueError(too_large) from None
        if not numpy.isfinite(converted).all():
            raise ValueError(too_large)
        is_floating = dtype.kind in FLOATING_KINDS
        # Python compares a float with an int or a Fraction exactly.
        if not (is_floating and may_round) and converted.tolist() != values:
            advice = ", and dtype=float rounds them" if is_floating else ""
            raise ValueError(f"{dtype} cannot hold every entry exactly; to_numpy() gives exact entries{advice}")
        return converted

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.masks), len(self.masks)

    def to_numpy(self, dtype: Any = object) -> Any:
        """A dense NumPy array. Its entries are Python's own numbers, so its powers are exact.

        A floating type that you name rounds the entries. An integer type that cannot hold one is a `ValueError`.
        """
        import numpy

        sparse = self._sparse
        admit_dense(len(self.masks), sparse.options)
        values = self._values_as(object if dtype is None else dtype, may_round=True)
        dense = numpy.full(self.shape, sparse.zero, dtype=values.dtype)
        rows = numpy.repeat(numpy.arange(len(self.masks)), numpy.diff(sparse.starts))
        dense[rows, numpy.asarray(sparse.columns)] = values
        return dense

    def coefficients(self) -> list[Matrix]:
        """The matrices M0, M1, ... of a graded matrix M0 + x*M1 + .... Any other matrix is its own M0."""
        if self._problem is None or not isinstance(self._sparse.zero, str):
            return [self]
        options = self._sparse.options
        by_power = Query(self._problem, options).matrix_coefficients()
        return [Matrix(list(self.masks), _Sparse.of(rows, 0, options), None, False) for rows in by_power]

    def to_sympy(self) -> Any:
        """A SymPy matrix. If this one is graded, its entries are polynomials in `sympy.Symbol("x")`."""
        import sympy

        admit_dense(len(self.masks), self._sparse.options)
        entries: dict[tuple[int, int], Any] = {}
        for power, matrix in enumerate(self.coefficients()):
            monomial = sympy.Symbol("x") ** power
            for row, column, value in matrix._sparse.entries():
                term = sympy.Rational(value.numerator, value.denominator) * monomial
                entries[row, column] = entries.get((row, column), 0) + term
        return sympy.Matrix(sympy.SparseMatrix(*self.shape, entries))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        if copy is False:
            raise ValueError("a sparse matrix cannot be an array without a copy")
        return self.to_numpy(dtype)

    def to_scipy(self, dtype: Any = None) -> Any:
        """A SciPy `csr_array` of floats, for SciPy's solvers. For exact powers, use `to_numpy`.

        An entry that a float cannot hold exactly is a `ValueError`, unless you ask for rounding with `dtype=float`.
        An integer type that cannot hold an entry is a `ValueError` too.
        """
        import numpy
        import scipy.sparse

        sparse = self._sparse
        values = self._values_as(float if dtype is None else dtype, may_round=dtype is not None)
        return scipy.sparse.csr_array((values, numpy.asarray(sparse.columns), sparse.starts), shape=self.shape)
