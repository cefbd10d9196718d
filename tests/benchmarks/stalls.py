"""How long the window fails to answer. Run by itself, it times a cold start.

python stalls.py FOLDER
"""

import sys
from pathlib import Path
from time import perf_counter

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest

from lithoscope.gui.app import start

sys.path.append(str(Path(__file__).parents[1]))
from driver import DIALOGS, Driver, private_application

__all__ = ["DIALOGS", "Stalls", "private_application"]


class Stalls(Driver):
    """Notes the longest time for which the window's thread does not answer."""

    def __init__(self, window):
        super().__init__(window)
        self.forget_stalls()
        self._beat = QTimer(window, interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._beat.timeout.connect(self._note_beat)
        self._beat.start()

    def forget_stalls(self):
        self.stall, self._last = 0.0, perf_counter()

    def _note_beat(self):
        now = perf_counter()
        self.stall, self._last = max(self.stall, now - self._last), now

    def settle(self, seconds=0):
        calm, loop = 0, QEventLoop()
        while calm < 3:
            QTimer.singleShot(5, loop.quit)
            loop.exec()
            calm = calm + 1 if self.workspace.jobs.idle else 0


if __name__ == "__main__":
    with private_application():
        app = Stalls(start())
        QTest.qWaitForWindowExposed(app.window)
        app.forget_stalls()
        began = perf_counter()
        app.drop(sys.argv[1])
        print(perf_counter() - began, app.stall)
        app.close()
