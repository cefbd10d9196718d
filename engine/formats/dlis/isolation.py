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
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from lithoscope.engine.base import parallel
from lithoscope.engine.base.progress import checkpoint

T = TypeVar("T")

_POLL_SECONDS = 0.05
_one_at_a_time = threading.Lock()


class Crashed(Exception):
    """The process died, or took more time or memory than it was allowed."""


def run_apart(work: Callable[[], T], seconds: float, most_bytes: int) -> T:
    """The result of a picklable function, worked out in another process.

    Only Linux holds the process to `most_bytes` of further memory.
    """
    with _one_at_a_time, ThreadPoolExecutor(1) as listener:
        helper = _start_copy("fork") if parallel.may_fork else _lasting_helper(os.getpid())
        answer = listener.submit(helper.ask, work, most_bytes)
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


class _Helper(NamedTuple):
    """The other process, however it was started."""

    connection: Any
    stop: Callable[[], None]

    def ask(self, work: Callable[[], object], most_bytes: int) -> Any:
        self.connection.send((work, most_bytes))
        return self.connection.recv()


class _StreamConnection(NamedTuple):
    """Standard input and output as a connection. On Windows, multiprocessing's own cannot use them."""

    incoming: Any
    outgoing: Any

    def send(self, message: object) -> None:
        self.outgoing.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
        self.outgoing.flush()

    def recv(self) -> Any:
        return pickle.load(self.incoming)


@cache
def _lasting_helper(asker: int) -> _Helper:
    """It is kept for the next file. A script's forks each need their own, or they would mix up answers."""
    return _start_copy("spawn") if parallel.is_bundled() else _start_python()


def _start_copy(start_method: str) -> _Helper:
    """A fork, which starts at once; or a bundled application started again."""
    context: Any = multiprocessing.get_context(start_method)
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=[theirs, ours], daemon=True)
    process.start()
    theirs.close()

    def stop() -> None:
        process.kill()
        process.join()

    return _Helper(ours, stop)


def _start_python() -> _Helper:
    """A fresh interpreter. Unlike one of multiprocessing's, it does not run the user's script again."""
    paths = os.pathsep.join(str(Path(each).absolute()) for each in sys.path)
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import _serve_streams; _serve_streams()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "PYTHONPATH": paths, "OPENBLAS_NUM_THREADS": "1"},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )

    @atexit.register
    def stop() -> None:
        with suppress(OSError), process:  # which closes its pipes, and waits for it
            process.kill()

    return _Helper(_StreamConnection(process.stdout, process.stdin), stop)


def _serve(connection: Any, askers_end: Any = None) -> None:
    """In the other process: answer each task with its result and its error, until the asker has gone."""
    if askers_end:  # while this copy of it is open, the asker would never seem to have gone
        askers_end.close()
    faulthandler.disable()  # a crash is reported as a refusal of the file, with no traceback
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the main process
    with suppress(EOFError, OSError):
        while True:
            work, most_bytes = connection.recv()
            _limit_memory(most_bytes)
            try:
                connection.send((work(), None))
            except Exception as error:
                connection.send((None, Crashed() if isinstance(error, MemoryError) else error))


def _serve_streams() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that nothing which a library prints is taken for an answer
    _serve(_StreamConnection(os.fdopen(0, "rb"), answers))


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
