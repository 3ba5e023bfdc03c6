"""Sends the parts of a long count to an executor."""

from __future__ import annotations

from concurrent.futures import Executor, as_completed
from typing import TYPE_CHECKING

from ._core import Query

if TYPE_CHECKING:
    from ._core import Options, Part, ProblemFields


def run_part(problem: ProblemFields, options: Options, index: int) -> Part:
    return Query(problem, options).run_part(index)


def count(problem: ProblemFields, options: Options, executor: Executor) -> list[int]:
    method, threads, max_memory, max_time = options
    # An executor has a worker for each core, so a part takes one thread unless the caller says otherwise.
    each = (method, 1 if threads is None else threads, max_memory, max_time)
    futures = [executor.submit(run_part, problem, each, index) for index in range(Query(problem, each).parts())]
    try:
        for future in as_completed(futures):
            future.result()
    finally:
        for future in futures:
            future.cancel()
    return Query(problem, options).combine([future.result() for future in futures])
