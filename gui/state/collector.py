"""Garbage collection on the window's thread, since Python's own could destroy Qt objects on a worker."""

import gc
from collections.abc import Callable
from itertools import count

from PySide6.QtCore import QObject, QTimer

_INTERVAL = 100  # milliseconds; often, so that each sweep is short however fast a worker makes objects
_MIDDLE, _FULL = 5, 600  # ticks between deeper sweeps


def collect_garbage_here(owner: QObject, idle: Callable[[], bool]) -> None:
    """Unlike pyqtgraph's collector, it keeps full sweeps, slow in a large project, for when no job runs."""
    ticks = count(1)

    def sweep() -> None:
        tick = next(ticks)
        gc.collect(2 if tick % _FULL == 0 and idle() else 1 if tick % _MIDDLE == 0 else 0)

    gc.disable()
    timer = QTimer(owner)
    timer.timeout.connect(sweep)
    timer.start(_INTERVAL)
