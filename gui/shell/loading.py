"""Loading the heavy libraries behind the window's back."""

import gc
import os
import pkgutil
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any

import pyqtgraph  # noqa: F401 (now, and not as a stall when the first well is drawn)
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from lithoscope.engine.methods.registry import METHODS
from lithoscope.gui.shell.commands import COMMANDS, PANES
from lithoscope.gui.state.workspace import Workspace

_WINDOW_MODULES = dict.fromkeys(
    f"lithoscope.gui.{target.partition(':')[0]}"
    for target in (*(target for target, _ in PANES.values()), *(command.target for command in COMMANDS))
    if target
)
# In pieces, so that the user's first job waits for one piece at most.
_MODULES = (
    "lithoscope.gui.views.logs.log_view",
    "lithoscope.engine.formats.well_files",
    "lithoscope.engine.formats.export.files",
    "pandas",
    "scipy.linalg",
    "scipy.optimize",
    "scipy.stats",
    "sklearn.base",
    *(f"lithoscope.engine.methods.{path.partition(':')[0]}" for path in METHODS.values()),
    "lithoscope.engine.api",
    *_WINDOW_MODULES,
)
_waiting: list[Callable[[], object]] = [
    *(partial(import_module, name) for name in _MODULES),
    lambda: import_module("lithoscope.engine.formats.schemes").built_in_schemes(),
]

# scikit-learn sets these as it loads. Set here, they are not added on a worker while Qt reads the environment
# on the window's thread, which can crash the process.
os.environ.setdefault("KMP_DUPLICATE_LIB_OK", "True")
os.environ.setdefault("KMP_INIT_AT_FORK", "FALSE")


def resolve_target(target: str) -> Any:
    return pkgutil.resolve_name(f"lithoscope.gui.{target}")


def warm_up(workspace: Workspace) -> None:
    """On the job thread, as two threads importing one package can each see it half made."""
    if _waiting:
        workspace.jobs.run("", partial(_load_pieces, 1), lambda _: warm_up(workspace))


def when_loaded(workspace: Workspace, action: Callable[[], object]) -> None:
    if _waiting:
        workspace.jobs.run("Starting", partial(_load_pieces, len(_waiting)), lambda _: action())
    else:
        action()


def _load_pieces(count: int) -> None:
    for load in _waiting[:count]:
        load()
        gc.freeze()  # libraries are never garbage, and sweeping them would stall the window
        with suppress(ValueError):  # another window's worker was quicker
            _waiting.remove(load)


class Deferred(QWidget):
    """Holds a pane's place, and makes it when it is first shown."""

    def __init__(self, workspace: Workspace, target: str, light: bool) -> None:
        super().__init__()
        self._workspace, self._target, self._light = workspace, target, light
        self.pane: Any = None
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)

    def showEvent(self, event: QShowEvent) -> None:
        if self._light:
            self._make()
        elif self.pane is None:
            when_loaded(self._workspace, self._make)

    def _make(self) -> None:
        if self.pane is None:
            self.pane = resolve_target(self._target)(self._workspace)
            self._layout.addWidget(self.pane)
