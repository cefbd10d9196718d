"""Garbage collection on the window's thread, since Python's own could destroy Qt objects on a worker."""

import gc
import time

from PySide6.QtCore import QObject, QTimer

_YOUNG_SWEEP_MS = 100
_FULL_SWEEP_MS = 60_000
_MOST_NEW_OBJECTS = 30_000
_SLOW_SWEEP_SECONDS = 0.015


class Collector(QObject):
    """Unlike pyqtgraph's collector, it keeps every sweep short, however large the project is."""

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
