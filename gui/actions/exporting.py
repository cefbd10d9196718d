"""Handing over reports."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from lithoscope.engine.evaluation.run import Run
from lithoscope.gui.state.jobs import let_window_answer
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.views.results.field_report import write_field_report
from lithoscope.gui.views.results.report import Drawer, chart_drawers, chart_image, write_report
from lithoscope.gui.widgets import file_dialogs

Charts = dict[str, QImage]


def save_report(window: QWidget, workspace: Workspace) -> None:
    def write(path: Path, run: Run, charts: Charts) -> None:
        write_report(path, run, charts, workspace.project.sources)

    _save_with_charts(window, workspace, "report", write)


def save_field_report(window: QWidget, workspace: Workspace) -> None:
    def write(path: Path, run: Run, charts: Charts) -> None:
        write_field_report(path, workspace.project, run, charts)

    _save_with_charts(window, workspace, "field report", write)


def _save_with_charts(
    window: QWidget, workspace: Workspace, noun: str, write: Callable[[Path, Run, Charts], None]
) -> None:
    if not (run := workspace.run):
        return
    if not (path := file_dialogs.new_file(window, "Save the report", f"{run.name} {noun}", file_dialogs.PDF)):
        return
    charts: Charts = {}

    def draw_chart(caption: str, draw: Drawer, _: None) -> None:
        charts[caption] = chart_image(draw)

    for chart in chart_drawers(run).items():  # widgets draw on the window's thread, so one chart a turn
        workspace.jobs.run("Writing the report", let_window_answer, partial(draw_chart, *chart))
    workspace.jobs.run(
        "Writing the report", partial(write, path, run, charts), lambda _: workspace.say(f"Saved {path}.")
    )
