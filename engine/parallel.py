"""One function over many wells, on all cores once the job is large enough to repay starting workers."""

import multiprocessing
import sys
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from typing import Any, TypeVar

import joblib
from threadpoolctl import threadpool_limits

from lithoscope.engine.progress import steps

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_TRIAL = 0.04  # seconds of work done here, to judge the rest by
_WORTH_FORKING, _WORTH_STARTING = (
    0.25,
    4.0,
)  # seconds left; a new process takes over one to import its libraries
_CHUNK = 0.3  # seconds of work for each worker between chances to cancel

may_fork = False
"""Set by a program that has no threads and no window, whose workers can then start at once."""


def in_parallel(
    function: Callable[[Item], Outcome], items: Sequence[Item], text: str, jobs: int | None = None
) -> Iterator[Outcome]:
    """The outcomes, in order and as they come. `jobs` limits the cores; None uses them all.

    Inside `joblib.parallel_config(backend="dask")` the work goes to that cluster, however small it is.
    """
    with closing(_outcomes(function, items, joblib.effective_n_jobs(jobs or -1))) as outcomes:
        for _ in steps(items, text):
            yield next(outcomes)


def _outcomes(
    function: Callable[[Item], Outcome], items: Sequence[Item], workers: int
) -> Generator[Outcome, None, None]:
    chosen = not isinstance(joblib.parallel.get_active_backend()[0], joblib.parallel.LokyBackend)
    spent, each, done = 0.0, _CHUNK, 0
    while done < len(items) and not chosen:
        worth = _WORTH_FORKING if may_fork else _WORTH_STARTING
        if workers > 1 and spent > _TRIAL and each * (len(items) - done) > worth:
            break
        start = time.perf_counter()
        outcome = function(items[done])
        if done:  # the first pays for imports and caches
            spent += time.perf_counter() - start
            each = spent / done
        done += 1
        yield outcome
    if done == len(items):
        return
    backend = None if chosen else _backend()
    with threadpool_limits(1), joblib.Parallel(workers, backend, batch_size=1, max_nbytes=None) as pool:
        while done < len(items):
            size = max(1, min(round(_CHUNK / each), -((done - len(items)) // workers)))
            start, chunks = time.perf_counter(), [items[done + n * size :][:size] for n in range(workers)]
            for outcomes in pool(joblib.delayed(_each)(function, chunk) for chunk in chunks):
                done += len(outcomes)
                yield from outcomes
            each = min(each, (time.perf_counter() - start) / size)


def _backend() -> Any:
    if may_fork:
        return multiprocessing.get_context("fork")
    # joblib's usual back end starts workers with `python -m`, which a bundled application cannot do.
    return multiprocessing.get_context("spawn") if getattr(sys, "frozen", False) else "loky"


def _each(function: Callable[[Item], Outcome], chunk: Sequence[Item]) -> list[Outcome]:
    return [function(item) for item in chunk]
