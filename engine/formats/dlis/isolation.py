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
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from lithoscope.engine.base.progress import checkpoint

T = TypeVar("T")
_Task = tuple[Callable[[], Any], int]
"""The work, and the memory that it may take."""

_POLL_SECONDS = 0.05
_one_at_a_time = threading.Lock()


class Crashed(Exception):
    """The process died, or took more time or memory than it was allowed."""


def run_apart(work: Callable[[], T], seconds: float, most_bytes: int) -> T:
    """The result of a picklable function, worked out in another process.

    Only Linux holds the process to `most_bytes` of further memory.
    """
    from lithoscope.engine.base import parallel

    with _one_at_a_time, ThreadPoolExecutor(1) as listener:
        helper = _MultiprocessingHelper("fork") if parallel.may_fork else _lasting_helper(os.getpid())
        answer = listener.submit(helper.ask, (work, most_bytes))
        try:
            _wait_for(answer, seconds)
            result, error = answer.result()
        except (EOFError, OSError, pickle.UnpicklingError):
            raise Crashed from None
        finally:
            if parallel.may_fork or not answer.done() or answer.exception():
                helper.stop()
                _lasting_helper.cache_clear()
    if error:
        raise error
    return result


class _MultiprocessingHelper:
    """A fork, which starts at once; or a bundled application started again, as it has no interpreter."""

    def __init__(self, start_method: str) -> None:
        context: Any = multiprocessing.get_context(start_method)
        self._connection, theirs = context.Pipe()
        self._process = context.Process(target=_serve_pipe, args=[theirs, self._connection], daemon=True)
        self._process.start()
        theirs.close()

    def ask(self, task: _Task) -> Any:
        self._connection.send(task)
        return self._connection.recv()

    def stop(self) -> None:
        self._process.kill()
        self._process.join()


class _PythonHelper:
    """A fresh interpreter. Unlike one of multiprocessing's, it does not run the user's script again."""

    def __init__(self) -> None:
        paths = os.pathsep.join(str(Path(each).absolute()) for each in sys.path)
        self._process: Any = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import _serve_streams; _serve_streams()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": paths, "OPENBLAS_NUM_THREADS": "1"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        atexit.register(self.stop)

    def ask(self, task: _Task) -> Any:
        _send(self._process.stdin, task)
        return pickle.load(self._process.stdout)

    def stop(self) -> None:
        with suppress(OSError), self._process:  # which closes its pipes, and waits for it
            self._process.kill()


@cache
def _lasting_helper(asker: int) -> _MultiprocessingHelper | _PythonHelper:
    """It is kept for the next file. A script's forks each need their own, or they would mix up answers."""
    return _MultiprocessingHelper("spawn") if _is_bundled() else _PythonHelper()


def _is_bundled() -> bool:
    return getattr(sys, "frozen", False)


def _serve(receive: Callable[[], _Task], send: Callable[[object], None]) -> None:
    """In the other process: answer each task with its result and its error, until the asker has gone."""
    faulthandler.disable()  # a crash is reported as a refusal of the file, with no traceback
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the main process
    with suppress(EOFError, OSError):
        while True:
            work, most_bytes = receive()
            _limit_memory(most_bytes)
            try:
                send((work(), None))
            except Exception as error:
                send((None, Crashed() if isinstance(error, MemoryError) else error))


def _serve_pipe(connection: Any, askers_end: Any) -> None:
    askers_end.close()
    _serve(connection.recv, connection.send)


def _serve_streams() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that nothing which a library prints is taken for an answer
    _serve(partial(pickle.load, os.fdopen(0, "rb")), partial(_send, answers))


def _send(stream: BinaryIO, message: object) -> None:
    stream.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    stream.flush()


def _limit_memory(most_bytes: int) -> None:
    if sys.platform == "linux":
        import resource

        with suppress(OSError, ValueError):  # the system may hide the figure, or have a lower limit already
            in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
            _, hard_limit = resource.getrlimit(resource.RLIMIT_AS)
            resource.setrlimit(resource.RLIMIT_AS, (in_use + most_bytes, hard_limit))


def _wait_for(answer: Future[Any], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not wait([answer], _POLL_SECONDS).done:
        checkpoint()
        if time.monotonic() > deadline:
            raise Crashed
