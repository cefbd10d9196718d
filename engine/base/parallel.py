"""One function over many wells, on all cores once the job is large enough to repay starting workers."""

import gc
import math
import multiprocessing
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from typing import Any, TypeVar

import joblib
from threadpoolctl import threadpool_limits

from lithoscope.engine.base.progress import steps

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# Seconds of work that must remain. A process that is not forked has to import its libraries first.
_WORTH_FORKING, _WORTH_STARTING = 0.25, 2.5
_TRIAL = 0.1  # the share of that which is done here, to judge the rest by
_ROUND = 1.0  # seconds between reports of progress
_TASK = 0.2  # seconds of work that a fork is given at a time

may_fork = False
_adopted: Callable[[Any], Any]


def allow_forking() -> None:
    """For a program with no threads and no window. Its workers then start at once, with nothing to import."""
    global may_fork
    gc.freeze()  # or each worker's sweeps would touch, and so copy, all that is loaded
    may_fork = sys.platform == "linux" and threading.active_count() == 1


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
    worth = _WORTH_FORKING if may_fork else _WORTH_STARTING
    spent, each, done = 0.0, _ROUND, 0
    while done < len(items) and not chosen:
        if workers > 1 and spent > worth * _TRIAL and each * (len(items) - done) > worth:
            break
        start = time.perf_counter()
        outcome = function(items[done])
        spent, done = spent + time.perf_counter() - start, done + 1
        each = spent / done
        yield outcome
    if done == len(items):
        return
    if may_fork and not chosen:
        yield from _outcomes_from_forks(function, items[done:], workers, each)
        return
    backend = None if chosen else _backend()
    with threadpool_limits(1), joblib.Parallel(workers, backend, batch_size=1, max_nbytes=None) as pool:
        while done < len(items):
            start, share = time.perf_counter(), items[done:][: workers * math.ceil(_ROUND / each)]
            for outcomes in pool(joblib.delayed(_each)(function, chunk) for chunk in _chunks(share, workers)):
                yield from outcomes
            done += len(share)
            each = min(each, (time.perf_counter() - start) * workers / len(share))


def _outcomes_from_forks(
    function: Callable[[Item], Outcome], items: Sequence[Item], workers: int, seconds_each: float
) -> Iterator[Outcome]:
    """Forks inherit the function, so small tasks cost little, and no worker waits for the end of a round."""
    forks = multiprocessing.get_context("fork")
    with threadpool_limits(1), forks.Pool(workers, _adopt_function, [function]) as pool:
        yield from pool.imap(_call_adopted, items, math.ceil(_TASK / seconds_each))


def _adopt_function(function: Callable[[Any], Any]) -> None:
    global _adopted
    _adopted = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the main process, which ends the workers


def _call_adopted(item: Any) -> Any:
    return _adopted(item)


def _chunks(items: Sequence[Item], workers: int) -> Iterator[Sequence[Item]]:
    """Large ones first and small ones last, so that few are sent and the workers finish together."""
    while items:
        size = math.ceil(len(items) / (2 * workers))
        yield items[:size]
        items = items[size:]


def _backend() -> Any:
    # joblib's usual back end starts workers with `python -m`, which a bundled application cannot do, and
    # its workers die where there is no standard error, as under pythonw on Windows.
    needs_spawning = getattr(sys, "frozen", False) or sys.stderr is None or sys.stdout is None
    return multiprocessing.get_context("spawn") if needs_spawning else "loky"


def _each(function: Callable[[Item], Outcome], chunk: Sequence[Item]) -> list[Outcome]:
    return [function(item) for item in chunk]
