"""Work off the window's thread: one job at a time with progress and cancel, and quiet work for views."""

import gc
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import Cancelled, watching

T = TypeVar("T")
_YOUNG_SWEEP_MS = 100
_FULL_SWEEP_MS = 60_000
_MOST_NEW_OBJECTS = 30_000
_SLOW_SWEEP_SECONDS = 0.015


def let_window_answer() -> None:
    """The work of a job that is done wholly on the window's thread, so that events are handled before it."""
    time.sleep(0.004)


@dataclass(eq=False)
class Job:
    title: str
    work: Callable[[], Any]
    done: Callable[[Any], object]
    is_edit: bool = False
    """Whether it makes or saves an edit that the user takes as done."""
    refused: Callable[[str], object] | None = None
    fraction: float = 0.0
    text: str = ""
    cancelled: threading.Event = field(default_factory=threading.Event)

    def run(self) -> Any:
        with watching(self._watch):
            self._watch(0.0, "")
            return self.work()

    def finish(self, future: Future[Any]) -> None:
        if self.refused and isinstance(error := future.exception(), LithoscopeError):
            self.refused(str(error))
        else:
            self.done(future.result())

    def _watch(self, fraction: float, text: str) -> None:
        if self.cancelled.is_set():
            raise Cancelled
        self.fraction, self.text = fraction, text


class Jobs(QObject):
    """`work` runs on a worker and touches no widget. `done` gets its result here, unless it was cancelled."""

    changed = Signal()
    failed = Signal(object)
    _finished = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._worker, self._quiet_worker = ThreadPoolExecutor(1, "job"), ThreadPoolExecutor(1, "view")
        self._spare_worker = ThreadPoolExecutor(1, "spare")
        Collector(self)
        self._queue: deque[Job] = deque()
        self._quiet: dict[object, Job] = {}
        self._stopped = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def current(self) -> Job | None:
        """The job that the user is waiting for."""
        return next((job for job in self._queue if job.title and not job.cancelled.is_set()), None)

    @property
    def idle(self) -> bool:
        return not self._queue and not self._quiet

    @property
    def has_edits(self) -> bool:
        return any(job.is_edit and not job.cancelled.is_set() for job in self._queue)

    @property
    def is_drawing(self) -> bool:
        """Whether a view is still waiting for what it needs."""
        return any(isinstance(owner, QObject) for owner in self._quiet)

    def run(
        self,
        title: str,
        work: Callable[[], T],
        done: Callable[[T], object] = lambda _: None,
        is_edit: bool = False,
    ) -> None:
        """Queue a job. It starts after `done` of the one before, so it sees that one's changes."""
        self._queue.append(Job(title, work, done, is_edit))
        if len(self._queue) == 1:
            self._start(self._worker, self._queue[0])
        self.changed.emit()

    def run_next(self, title: str, work: Callable[[], T], done: Callable[[T], object]) -> None:
        """From a job's `done`: go on with its work, ahead of the jobs that were queued behind it."""
        self._queue.insert(1, Job(title, work, done, self._queue[0].is_edit))

    def quietly(
        self,
        owner: object,
        work: Callable[[], T],
        done: Callable[[T], object],
        refused: Callable[[str], object] | None = None,
    ) -> None:
        """Work that a view needs in order to draw. An owner's newer work drops its older.

        `refused` is given the message of an error that the user can mend, which is otherwise shown in a box.
        """
        self.drop(owner)
        self._quiet[owner] = Job("", work, done, refused=refused)
        self._start(self._quiet_worker, self._quiet[owner])

    def in_turns(self, owner: object, drawing: Iterator[None]) -> None:
        """Slow drawing on the window's thread, which answers the user wherever `drawing` yields."""
        for _ in drawing:
            self.quietly(owner, let_window_answer, lambda _: self.in_turns(owner, drawing))
            return

    def drop(self, owner: object) -> bool:
        """Cancel the owner's quiet work, and say whether it had any."""
        if older := self._quiet.get(owner):
            older.cancelled.set()
        return older is not None

    def spare(self, work: Callable[[], T], done: Callable[[T], object]) -> None:
        """Slow work that nothing should wait behind."""
        job = self._quiet[object()] = Job("", work, done)
        self._start(self._spare_worker, job)

    def cancel(self, keep_edits: bool = False) -> None:
        for job in self._queue:
            if job.title and not (keep_edits and job.is_edit):
                job.cancelled.set()
        self.changed.emit()

    def stop(self) -> None:
        """Cancel everything, and wait for the workers to notice."""
        for job in *self._queue, *self._quiet.values():
            job.cancelled.set()
        self._queue.clear()
        self._stopped = True
        for worker in self._worker, self._quiet_worker, self._spare_worker:
            worker.shutdown()

    def _start(self, worker: ThreadPoolExecutor, job: Job) -> None:
        if self._stopped:
            return
        worker.submit(job.run).add_done_callback(lambda future: self._finished.emit(job, future))

    def _deliver(self, job: Job, future: Future[Any]) -> None:
        try:
            if not job.cancelled.is_set():
                job.finish(future)
        except Exception as error:
            self.failed.emit(error)
        finally:
            self._quiet = {owner: other for owner, other in self._quiet.items() if other is not job}
            if self._queue and self._queue[0] is job:
                self._queue.popleft()
                if self._queue:
                    self._start(self._worker, self._queue[0])
                self.changed.emit()


class Collector(QObject):
    """Garbage collection on the window's thread, since Python's own could destroy Qt objects on a worker.

    Unlike pyqtgraph's collector, it keeps every sweep short, however large the project is.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._new_objects = 0
        gc.disable()
        for interval, sweep in (_YOUNG_SWEEP_MS, self.sweep_young), (_FULL_SWEEP_MS, self.sweep_all):
            timer = QTimer(self)
            timer.timeout.connect(sweep)
            timer.start(interval)

    def sweep_young(self) -> None:
        self._new_objects += gc.get_count()[0]
        if self._new_objects > _MOST_NEW_OBJECTS:
            self.sweep_all()
        else:
            gc.collect(1)

    def sweep_all(self) -> None:
        self._new_objects = 0
        # It is timed, as counting with `gc.get_objects` breaks a tuple that a worker is still building.
        start = time.perf_counter()
        gc.collect()
        if time.perf_counter() - start > _SLOW_SWEEP_SECONDS:
            gc.freeze()  # so many survivors are wells and results, which hold no cycles and need no sweep
