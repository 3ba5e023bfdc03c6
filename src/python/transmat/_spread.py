"""Sends the parts of a long count to an executor."""

from __future__ import annotations

import sys
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from ._core import LimitError, Query, usable_memory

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


class Schedule(NamedTuple):
    """The parts of a count, the options of each, and how many may run at once."""

    split: str
    parts: int
    options: Options
    at_once: int


def local_workers(executor: Executor) -> int | None:
    """The size of a pool whose workers share this machine's memory. The standard pools have no public name for it."""
    is_local = isinstance(executor, (ProcessPoolExecutor, ThreadPoolExecutor))
    return getattr(executor, "_max_workers", None) if is_local else None


def schedule(problem: ProblemFields, options: Options, executor: Executor) -> Schedule:
    method, threads, max_memory, max_time = options
    # An executor has a worker for each core, so a part takes one thread unless the caller says otherwise.
    threads = 1 if threads is None else threads
    each = (method, threads, max_memory, max_time)
    split, parts = Query(problem, each).split()
    workers = local_workers(executor)
    if workers is None or max_memory is not None:
        return Schedule(split, parts, each, parts)

    # The parts that run at once divide the memory. Fewer run at once if they would not fit otherwise.
    memory = usable_memory()
    for at_once in range(min(workers, parts), 1, -1):
        shared = (method, threads, memory // at_once, max_time)
        with suppress(LimitError):
            return Schedule(*Query(problem, shared).split(), shared, at_once)
    return Schedule(split, parts, (method, threads, memory, max_time), 1)


def count(problem: ProblemFields, options: Options, executor: Executor) -> Numbers:
    split, parts, each, at_once = schedule(problem, options, executor)
    futures: list[Future[Part]] = []
    unfinished: set[Future[Part]] = set()
    # Only the main thread receives Ctrl-C, so it keeps the queries that other threads run, and stops them.
    on_threads: list[Query] = []
    try:
        for index in range(parts):
            if len(unfinished) == at_once:
                unfinished = _after_one_ends(unfinished)
            if isinstance(executor, ThreadPoolExecutor):
                on_threads.append(Query(problem, each))
                futures.append(executor.submit(on_threads[-1].run_part, split, index))
            else:
                futures.append(executor.submit(run_part, problem, each, split, index))
            unfinished.add(futures[-1])
        while unfinished:
            unfinished = _after_one_ends(unfinished)
    finally:
        for future in futures:
            future.cancel()
        for query in on_threads:
            query.cancel()
    return Query(problem, options).combine(split, [future.result() for future in futures])


def _after_one_ends(futures: set[Future[Part]]) -> set[Future[Part]]:
    """Waits for a part to end, and gives the unfinished ones. A part that has failed raises its error."""
    finished, unfinished = wait(futures, return_when=FIRST_COMPLETED)
    for future in finished:
        future.result()
    return unfinished
