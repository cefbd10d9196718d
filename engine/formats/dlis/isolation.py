"""dlisio is compiled code, which a damaged file can crash or hang. So it runs in a process of its own."""

import faulthandler
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, wait
from functools import cache
from typing import Any, TypeVar

from lithoscope.engine.base.progress import checkpoint

T = TypeVar("T")

_POLL_SECONDS = 0.05
_IDLE_SECONDS = 600  # after which the helper process ends, until it is next needed
_one_at_a_time = threading.Lock()


class Crashed(Exception):
    """The process died, or took longer than it was allowed."""


def run_apart(work: Callable[[], T], seconds: float) -> T:
    """The result of a picklable function, worked out in another process."""
    from lithoscope.engine.base import parallel

    deadline = time.monotonic() + seconds
    if parallel.may_fork:
        return _run_in_fork(work, deadline)
    if multiprocessing.current_process().daemon:  # a worker of a pool, which may start no other
        return work()
    with _one_at_a_time:
        return _run_in_helper(work, deadline)


@cache
def _helper() -> Any:
    from joblib.externals.loky import ProcessPoolExecutor

    needs_spawning = getattr(sys, "frozen", False) or sys.stderr is None or sys.stdout is None
    context = multiprocessing.get_context("spawn") if needs_spawning else None
    return ProcessPoolExecutor(1, timeout=_IDLE_SECONDS, context=context)


def _run_in_helper(work: Callable[[], T], deadline: float) -> T:
    future = None
    try:
        future = _helper().submit(_run_quietly, work)
        _wait_until(lambda: bool(wait([future], _POLL_SECONDS).done), deadline)
        return future.result()
    except BrokenExecutor:
        _helper.cache_clear()
        raise Crashed from None
    finally:
        if future and not future.done():
            _helper().shutdown(kill_workers=True)
            _helper.cache_clear()


def _run_in_fork(work: Callable[[], T], deadline: float) -> T:
    receiver, sender = multiprocessing.Pipe(duplex=False)
    if not (child := os.fork()):
        try:
            sender.send((_run_quietly(work), None))
        except Exception as error:
            sender.send((None, error))
        finally:
            os._exit(0)
    sender.close()
    try:
        _wait_until(lambda: receiver.poll(_POLL_SECONDS), deadline)
        result, failure = receiver.recv()
    except (EOFError, OSError):
        raise Crashed from None
    finally:
        receiver.close()
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
    if failure:
        raise failure
    return result


def _run_quietly(work: Callable[[], T]) -> T:
    faulthandler.disable()  # a crash is reported as a refusal of the file, with no traceback
    return work()


def _wait_until(is_done: Callable[[], bool], deadline: float) -> None:
    while not is_done():
        checkpoint()
        if time.monotonic() > deadline:
            raise Crashed
