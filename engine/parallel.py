"""One function over many wells, on all cores once the job is large enough to repay starting workers."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from lithoscope.engine.progress import checkpoint, steps

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_TRIAL = 0.15  # seconds of work done here, to judge the rest by
_WORTH_WORKERS = 4.0  # seconds left; a worker takes over a second to import what it needs
_CHUNK = 0.2  # seconds of work sent at a time, which bounds the wait for a cancel


def in_parallel(
    function: Callable[[Item], Outcome], items: Sequence[Item], text: str, jobs: int | None = None
) -> Iterator[Outcome]:
    """The outcomes, in order and as they come. `jobs` limits the cores; None uses them all.

    Inside `joblib.parallel_config(backend="dask")` the work goes to that cluster, however small it is.
    """
    outcomes = _outcomes(function, items, jobs)
    try:
        for _ in steps(items, text):
            yield next(outcomes)
    finally:
        outcomes.close()  # type: ignore[attr-defined]


def _outcomes(
    function: Callable[[Item], Outcome], items: Sequence[Item], jobs: int | None
) -> Iterator[Outcome]:
    import joblib

    chosen = not isinstance(joblib.parallel.get_active_backend()[0], joblib.parallel.LokyBackend)
    workers = joblib.effective_n_jobs(jobs or -1)
    spent, each, done = 0.0, _CHUNK, 0
    while done < len(items) and not chosen:
        if workers > 1 and spent > _TRIAL and each * (len(items) - done) > _WORTH_WORKERS:
            break
        start = time.perf_counter()
        outcome = function(items[done])
        if done:  # the first pays for imports and caches
            spent += time.perf_counter() - start
            each = spent / done
        done += 1
        yield outcome
    if done < len(items):
        size = max(1, round(_CHUNK / each))
        chunks = (items[start : start + size] for start in range(done, len(items), size))
        tasks = (joblib.delayed(_each)(function, chunk) for chunk in chunks)
        for outcomes in joblib.Parallel(workers, return_as="generator", batch_size=1, max_nbytes=None)(tasks):
            checkpoint()
            yield from outcomes


def _each(function: Callable[[Item], Outcome], chunk: Sequence[Item]) -> list[Outcome]:
    return [function(item) for item in chunk]
