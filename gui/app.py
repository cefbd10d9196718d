"""Starting the application."""

import argparse
import gc
import logging
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lithoscope.gui.shell.window import Window


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="lithoscope", description="Classify facies from well logs.")
    parser.add_argument(
        "paths", nargs="*", type=Path, metavar="PATH", help="wells, folders, tables or a project"
    )
    parser.add_argument("--demo", action="store_true", help="open the synthetic demo field")
    parser.add_argument(
        "--report", type=Path, metavar="PDF", help="write the report of a project, without a window"
    )
    options = parser.parse_args(arguments)
    if options.report:
        if len(options.paths) != 1:
            parser.error("--report takes one project: lithoscope --report report.pdf PROJECT")
        from lithoscope.engine.cli.main import main as command_line

        return command_line(["report", f"--output={options.report}", "--", str(options.paths[0])])
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        return _without_display(options.demo)

    from PySide6.QtWidgets import QApplication

    application = QApplication(sys.argv[:1])
    window = start(options.paths, options.demo)  # noqa: F841 (it lives as long as this name)
    return application.exec()


def start(paths: Sequence[Path] = (), demo: bool = False) -> "Window":
    """Set the application up, and show its window."""
    gc.disable()  # the window collects garbage itself, and sweeps would slow the imports below

    from PySide6.QtCore import QSettings, QTimer
    from PySide6.QtWidgets import QApplication

    from lithoscope.gui.actions import opening
    from lithoscope.gui.shell.loading import warm_up
    from lithoscope.gui.shell.window import Window
    from lithoscope.gui.widgets.messages import data_folder, show_error
    from lithoscope.gui.widgets.theme import THEMES, apply_theme, icon

    QApplication.setOrganizationName("Lithoscope")
    QApplication.setApplicationName("Lithoscope")
    QApplication.setDesktopFileName("lithoscope")
    QApplication.setStyle("Fusion")
    QApplication.setWindowIcon(icon("lithoscope"))
    apply_theme(str(QSettings().value("theme", THEMES[0])))
    log = logging.FileHandler(data_folder() / "lithoscope.log", encoding="utf-8", delay=True)
    logging.basicConfig(handlers=[log], format="%(asctime)s %(name)s %(message)s")
    # Each call from Qt into Python waits this long for a busy worker, and a repaint makes hundreds.
    sys.setswitchinterval(0.0002)
    window = Window()
    sys.excepthook = lambda _, error, __: show_error(window, error)
    window.show()

    def begin() -> None:
        warm_up(window.workspace)
        if not window.recovery.offer():  # recovered work is never replaced by what was asked for
            if demo:
                opening.open_demo(window, window.workspace)
            else:
                opening.open_paths(window, window.workspace, paths)

    QTimer.singleShot(0, window, begin)
    return window


def _without_display(demo: bool) -> int:
    if not demo:
        print(
            "There is no display for the window. lithoscope-cli does the same jobs without one.",
            file=sys.stderr,
        )
        return 1
    from lithoscope.engine.cli.main import main as command_line

    print("There is no display for the window, so here is the demo on the command line.", flush=True)
    return command_line(["demo", "-o", tempfile.mkdtemp(prefix="lithoscope-demo-")])
