"""The transfer matrix, held without its zeros."""

from __future__ import annotations

from array import array
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from ._core import Query, admit_dense

if TYPE_CHECKING:
    from ._core import Options, ProblemFields

NO_LIMITS: Options = ("auto", None, None, ...)


class _Sparse(NamedTuple):
    """Row i has the entries from starts[i] up to starts[i + 1]."""

    starts: list[int]
    columns: array[int]
    values: list[Any]
    zero: int | str
    options: Options


@dataclass(frozen=True)
class Matrix:
    """rows[i][j] counts the ways in which masks[j] can follow masks[i].

    Column 1 is bit 0. For a piece that reaches over several rows, each further row takes the next bits.
    The zeros take no memory until `rows` is first read. `numpy.array(matrix)` works too.
    """

    masks: list[int]
    rows: list[list[Any]] = field(repr=False)

    @classmethod
    def _of(cls, problem: ProblemFields, options: Options, graded: bool) -> Matrix:
        masks, starts, columns, values, zero = Query(problem, options).matrix(graded)
        matrix = cls.__new__(cls)
        vars(matrix).update(masks=masks, _sparse=_Sparse(starts, array("I", columns), values, zero, options))
        return matrix

    def __getattr__(self, name: str) -> Any:
        # A matrix starts with one of its two forms, and makes the other when that is asked for.
        if name == "rows" and "_sparse" in vars(self):
            return vars(self).setdefault(name, self._dense_rows())
        if name == "_sparse" and "rows" in vars(self):
            return vars(self).setdefault(name, self._sparse_rows())
        raise AttributeError(f"'Matrix' object has no attribute {name!r}")

    def _dense_rows(self) -> list[list[Any]]:
        sparse = self._sparse
        admit_dense(len(self.masks), sparse.options)
        rows = [[sparse.zero] * len(self.masks) for _ in self.masks]
        for row, start, end in zip(rows, sparse.starts, sparse.starts[1:]):
            for column, value in zip(sparse.columns[start:end], sparse.values[start:end]):
                row[column] = value
        return rows

    def _sparse_rows(self) -> _Sparse:
        sparse = _Sparse([0], array("I"), [], 0, NO_LIMITS)
        for row in self.rows:
            sparse.columns.extend(column for column, value in enumerate(row) if value)
            sparse.values.extend(filter(None, row))
            sparse.starts.append(len(sparse.values))
        return sparse

    def _fits_words(self) -> bool:
        sparse = self._sparse
        return sparse.zero == 0 and all(isinstance(value, int) and abs(value) < 2**63 for value in sparse.values)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.masks), len(self.masks)

    def to_numpy(self, dtype: Any = None) -> Any:
        """A dense NumPy array. Unless you name a type it is exact: int64 where that fits, and otherwise objects."""
        import numpy

        sparse = self._sparse
        admit_dense(len(self.masks), sparse.options)
        if dtype is None:
            dtype = numpy.int64 if self._fits_words() else object
        dense = numpy.full(self.shape, sparse.zero, dtype=dtype)
        rows = numpy.repeat(numpy.arange(len(self.masks)), numpy.diff(sparse.starts))
        dense[rows, numpy.asarray(sparse.columns)] = numpy.array(sparse.values, dtype=dtype)
        return dense

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        if copy is False:
            raise ValueError("a sparse matrix cannot be an array without a copy")
        return self.to_numpy(dtype)

    def to_scipy(self, dtype: Any = None) -> Any:
        """A SciPy `csr_array`. Unless you name a type it is int64 where that fits, and otherwise rounded to float64."""
        import numpy
        import scipy.sparse

        sparse = self._sparse
        if sparse.zero != 0:
            raise ValueError("SciPy holds numbers, and the entries of this matrix are polynomials")
        if dtype is None:
            dtype = numpy.int64 if self._fits_words() else numpy.float64
        values = numpy.array(sparse.values, dtype=dtype)
        return scipy.sparse.csr_array((values, numpy.asarray(sparse.columns), sparse.starts), shape=self.shape)
