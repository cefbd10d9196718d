"""dlisio is compiled code, which a damaged file can crash or hang. So it runs in a process of its own."""

import atexit
import faulthandler
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from lithoscope.engine.base.progress import checkpoint

T = TypeVar("T")

_POLL_SECONDS = 0.05
_one_at_a_time = threading.Lock()


class Crashed(Exception):
    """The process died, or took more time or memory than it was allowed."""


class _Task(NamedTuple):
    work: Callable[[], Any]
    most_bytes: int

    def run(self) -> tuple[Any, Exception | None]:
        """In the other process: the result, or else the error to raise."""
        faulthandler.disable()  # a crash is reported as a refusal of the file, with no traceback
        _limit_memory(self.most_bytes)
        try:
            return self.work(), None
        except MemoryError:
            return None, Crashed()
        except Exception as error:
            return None, error


def run_apart(work: Callable[[], T], seconds: float, most_bytes: int) -> T:
    """The result of a picklable function, worked out in another process.

    Only Linux holds the process to `most_bytes` of further memory.
    """
    from lithoscope.engine.base import parallel

    task = _Task(work, most_bytes)
    if parallel.may_fork:
        result, error = _run_in_fork(task, seconds)
    elif _is_bundled() and multiprocessing.current_process().daemon:  # a worker, which may start no other
        return work()
    else:
        with _one_at_a_time:
            result, error = _run_in_helper(task, seconds)
    if error:
        raise error
    return result


def _is_bundled() -> bool:
    return getattr(sys, "frozen", False)


class _PythonHelper:
    """A fresh interpreter. Unlike one of multiprocessing's, it does not run the user's script again."""

    def __init__(self) -> None:
        paths = os.pathsep.join(str(Path(each).absolute()) for each in sys.path)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import _serve_streams; _serve_streams()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": paths, "OPENBLAS_NUM_THREADS": "1"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

    def ask(self, task: _Task) -> Any:
        assert self._process.stdin
        assert self._process.stdout
        pickle.dump(task, self._process.stdin)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)

    def stop(self) -> None:
        with suppress(OSError), self._process:  # which closes its pipes, and waits for it
            self._process.kill()


class _BundledHelper:
    """A bundled application has no interpreter to start, so multiprocessing starts the application again."""

    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._connection, theirs = context.Pipe()
        self._process = context.Process(target=_serve_connection, args=[theirs], daemon=True)
        self._process.start()
        theirs.close()

    def ask(self, task: _Task) -> Any:
        self._connection.send(task)
        return self._connection.recv()

    def stop(self) -> None:
        self._process.kill()
        self._process.join()


@cache
def _helper() -> _PythonHelper | _BundledHelper:
    """It is kept for the next file."""
    helper = _BundledHelper() if _is_bundled() else _PythonHelper()
    atexit.register(helper.stop)
    return helper


def _run_in_helper(task: _Task, seconds: float) -> Any:
    helper = _helper()
    with ThreadPoolExecutor(1) as listener:
        answer = listener.submit(helper.ask, task)
        try:
            _wait_until(lambda: bool(wait([answer], _POLL_SECONDS).done), seconds)
            return answer.result()
        except (EOFError, OSError, pickle.UnpicklingError):
            raise Crashed from None
        finally:
            if not answer.done() or answer.exception():
                _helper.cache_clear()
                atexit.unregister(helper.stop)
                helper.stop()


def _serve_streams() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that nothing which a library prints is taken for an answer
    tasks = os.fdopen(0, "rb")
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the main process
    with suppress(EOFError):
        while True:
            pickle.dump(pickle.load(tasks).run(), answers, pickle.HIGHEST_PROTOCOL)
            answers.flush()


def _serve_connection(connection: Any) -> None:
    with suppress(EOFError, OSError):
        while True:
            connection.send(connection.recv().run())


def _run_in_fork(task: _Task, seconds: float) -> Any:
    receiver, sender = multiprocessing.Pipe(duplex=False)
    if not (child := os.fork()):
        try:
            sender.send(task.run())
        finally:
            os._exit(0)
    sender.close()
    try:
        _wait_until(lambda: receiver.poll(_POLL_SECONDS), seconds)
        return receiver.recv()
    except (EOFError, OSError):
        raise Crashed from None
    finally:
        receiver.close()
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)


def _limit_memory(most_bytes: int) -> None:
    if sys.platform == "linux":
        import resource

        with suppress(OSError, ValueError):  # the system may hide the figure, or have a lower limit already
            in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
            _, hard_limit = resource.getrlimit(resource.RLIMIT_AS)
            resource.setrlimit(resource.RLIMIT_AS, (in_use + most_bytes, hard_limit))


def _wait_until(is_done: Callable[[], bool], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not is_done():
        checkpoint()
        if time.monotonic() > deadline:
            raise Crashed
