"""Fits side by side on threads. NumPy and LightGBM let go of the interpreter while they work."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeVar

import joblib
from threadpoolctl import ThreadpoolController

from lithoscope.engine.base.progress import Cancelled, checkpoint, steps, watching

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# More would mostly queue for the interpreter, and each holds a fold's data.
_THREADS = min(joblib.cpu_count(), 4)

fit_slots = threading.BoundedSemaphore(_THREADS)
"""Held during each fit, so that calls within calls never run more fits than there are cores."""


_controller = cache(ThreadpoolController)


def one_thread() -> AbstractContextManager[Any]:
    """Keep sums in one order, so that a seed gives the same fit on any number of cores."""
    return _controller().limit(limits=1)


def in_threads(function: Callable[[Item], Outcome], items: Sequence[Item], text: str = "") -> list[Outcome]:
    """The outcomes, in order. Progress and cancelling pass through the caller's thread."""
    fractions, stop = [0.0] * len(items), threading.Event()

    def run(number: int) -> Outcome:
        def watch(fraction: float, _: str) -> None:
            if stop.is_set():
                raise Cancelled
            fractions[number] = max(fractions[number], 0.9 * fraction)

        with watching(watch):
            checkpoint()
            outcome = function(items[number])
        fractions[number] = 1.0
        return outcome

    # The limit on BLAS is the whole process's, so it must outlast every thread's own.
    with one_thread(), ThreadPoolExecutor(_THREADS, "fit") as pool:
        futures = [pool.submit(run, number) for number in range(len(items))]
        try:
            for _ in steps([futures], text):
                while (progress := wait(futures, 0.02, FIRST_EXCEPTION)).not_done:
                    for future in progress.done:
                        future.result()
                    checkpoint(sum(fractions) / len(items))
                checkpoint(1.0)
            return [future.result() for future in futures]
        finally:
            stop.set()
