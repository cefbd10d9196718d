"""One function over many wells, on all cores once the job is large enough to repay starting workers."""

import gc
import math
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing
from functools import cache
from itertools import takewhile
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import steps

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_WORTH_STARTING = 2.5  # seconds of work that must remain, since a new process has to import its libraries
_TRIAL = 0.1  # the share of that which is done here, to judge the rest by
_TASK = 0.2  # seconds of work that a worker is given at a time
_FEWEST_TO_FORK = 4  # items
_MOST_IN_A_TASK = 16  # items, where none was timed

may_fork = False
_adopted: Callable[[Any], Any]


def allow_forking() -> None:
    """For a program with no threads and no window. Its workers then start at once, with nothing to import."""
    global may_fork
    gc.freeze()  # or each worker's sweeps would touch, and so copy, all that is loaded
    may_fork = sys.platform == "linux" and threading.active_count() == 1


def is_bundled() -> bool:
    """Whether this is the packaged application, which has no interpreter to start."""
    return getattr(sys, "frozen", False)


@cache
def _keep_freed_memory() -> None:
    """Linux's allocator hands freed memory back, and faults it in again for the next well.

    It stops doing so for blocks smaller than the largest that it has seen freed, up to 32 MB. That saves 9 %.
    """
    np.empty(30 << 20, np.uint8)


def in_parallel(
    function: Callable[[Item], Outcome], items: Sequence[Item], text: str, jobs: int | None = None
) -> Iterator[Outcome]:
    """The outcomes, in order and as they come. `jobs` limits the cores; None uses them all.

    Inside `joblib.parallel_config(backend="dask")` the work goes to that cluster, however small it is.
    """
    _keep_freed_memory()
    try:
        with closing(_outcomes(function, items, jobs)) as outcomes:
            for _ in steps(items, text):
                yield next(outcomes)
    except BrokenExecutor as error:
        raise LithoscopeError(
            "A worker process was ended, most likely for lack of memory. "
            "Close other programs, or use fewer cores with --jobs."
        ) from error


def _outcomes(
    function: Callable[[Item], Outcome], items: Sequence[Item], jobs: int | None
) -> Generator[Outcome, None, None]:
    if sys.platform == "linux" and may_fork and len(items) >= _FEWEST_TO_FORK:
        workers = jobs or len(os.sched_getaffinity(0))
        if workers > 1:
            yield from _through_own_pool("fork", function, _split_into_tasks(items, workers), workers)
            return
    import joblib  # forks do without it, and so start sooner

    workers = joblib.effective_n_jobs(jobs or -1)
    if not isinstance(joblib.parallel.get_active_backend()[0], joblib.parallel.LokyBackend):
        yield from _through_joblib(function, _split_into_tasks(items, workers), workers)
        return
    spent = 0.0
    for done, item in enumerate(items):
        if workers > 1 and spent > _WORTH_STARTING * _TRIAL:
            seconds_each = spent / done
            if seconds_each * (len(items) - done) > _WORTH_STARTING:
                tasks = _split_into_tasks(items[done:], workers, math.ceil(_TASK / seconds_each))
                yield from _through_new_processes(function, tasks, workers)
                return
        start = time.perf_counter()
        outcome = function(item)
        spent += time.perf_counter() - start
        yield outcome


def _split_into_tasks(
    items: Sequence[Item], workers: int, most: int = _MOST_IN_A_TASK
) -> list[Sequence[Item]]:
    """Large ones first and small ones last, so that few are sent and the workers finish together."""
    tasks, start = [], 0
    while start < len(items):
        size = min(math.ceil((len(items) - start) / (4 * workers)), most)
        tasks.append(items[start : start + size])
        start += size
    return tasks


def _through_new_processes(
    function: Callable[[Item], Outcome], tasks: list[Sequence[Item]], workers: int
) -> Iterator[Outcome]:
    # joblib's workers are the first choice, as they do not run the user's script again. But it starts them
    # with `python -m`, which a bundled application cannot do, and they die where there is no standard
    # error, as under pythonw on Windows.
    if is_bundled() or sys.stderr is None or sys.stdout is None:
        return _through_own_pool("spawn", function, tasks, workers)
    return _through_joblib(function, tasks, workers)


def _through_joblib(
    function: Callable[[Item], Outcome], tasks: list[Sequence[Item]], workers: int
) -> Iterator[Outcome]:
    import joblib

    pool = joblib.Parallel(workers, return_as="generator", batch_size=1, max_nbytes=None)
    stopped = threading.Event()
    wanted = takewhile(lambda _: not stopped.is_set(), tasks)
    results = pool(joblib.delayed(_call_on_each)(function, task) for task in wanted)
    try:
        for outcomes in results:
            yield from outcomes
    finally:
        # The few tasks under way are left to finish, as joblib can fail while it kills their workers.
        stopped.set()
        for _ in results:
            pass


def _through_own_pool(
    start_method: str, function: Callable[[Item], Outcome], tasks: list[Sequence[Item]], workers: int
) -> Iterator[Outcome]:
    """Each worker is given the function once, so small tasks cost little."""
    from concurrent.futures import ProcessPoolExecutor

    context = multiprocessing.get_context(start_method)
    count = min(workers, len(tasks), 61)  # the most that Windows can wait on
    pool = ProcessPoolExecutor(count, context, _adopt_function, (function,))
    try:
        # `pool.map` would print a traceback in Python 3.11, when Ctrl+C both cancels and ends the workers.
        waiting = deque(pool.submit(_call_adopted, task) for task in tasks)
        while waiting:
            yield from waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _adopt_function(function: Callable[[Any], Any]) -> None:
    global _adopted
    _adopted = function
    threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C ends a worker at once, and silently
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """Or the workers of a program that was killed would wait for ever for their next task."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _call_adopted(task: Sequence[Any]) -> list[Any]:
    return _call_on_each(_adopted, task)


def _call_on_each(function: Callable[[Item], Outcome], task: Sequence[Item]) -> list[Outcome]:
    _keep_freed_memory()
    return [function(item) for item in task]
