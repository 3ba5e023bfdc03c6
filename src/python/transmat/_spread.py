"""Sends the parts of a long count to an executor."""

from __future__ import annotations

import sys
from concurrent.futures import Executor, as_completed
from typing import TYPE_CHECKING

from ._core import Query

if TYPE_CHECKING:
    from ._core import Numbers, Options, Part, ProblemFields


# Dask pauses a worker at this share of its memory limit, and kills it soon after.
DASK_PAUSES_AT = 0.8


def dask_share() -> int | None:
    """The bytes that one task may take, if this is a Dask worker with a limit."""
    distributed = sys.modules.get("distributed")
    if distributed is None:
        return None
    try:
        worker = distributed.get_worker()
    except ValueError:
        return None
    limit = worker.memory_manager.memory_limit
    if not limit:
        return None
    free = DASK_PAUSES_AT * limit - worker.monitor.get_process_memory()
    return max(int(free / worker.state.nthreads), 0)


def run_part(problem: ProblemFields, options: Options, split: str, index: int) -> Part:
    method, threads, max_memory, max_time = options
    options = (method, threads, dask_share() if max_memory is None else max_memory, max_time)
    return Query(problem, options).run_part(split, index)


def count(problem: ProblemFields, options: Options, executor: Executor) -> Numbers:
    method, threads, max_memory, max_time = options
    # An executor has a worker for each core, so a part takes one thread unless the caller says otherwise.
    each = (method, 1 if threads is None else threads, max_memory, max_time)
    split, parts = Query(problem, each).split()
    futures = [executor.submit(run_part, problem, each, split, index) for index in range(parts)]
    try:
        for future in as_completed(futures):
            future.result()
    finally:
        for future in futures:
            future.cancel()
    return Query(problem, options).combine(split, [future.result() for future in futures])
