"""Handing over reports, tops and the legend of facies."""

from functools import partial

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.formats.export.tops import export_legend, export_tops
from lithoscope.gui.state.jobs import let_window_answer
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.views.results.reports import (
    Drawer,
    chart_drawers,
    chart_image,
    write_field_report,
    write_report,
)
from lithoscope.gui.widgets import file_dialogs


def save_report(window: QWidget, workspace: Workspace, of_field: bool = False) -> None:
    noun, write = ("field report", write_field_report) if of_field else ("report", write_report)
    if not (run := workspace.run):
        return
    if not (path := file_dialogs.new_file(window, "Save the report", f"{run.name} {noun}", file_dialogs.PDF)):
        return
    charts: dict[str, QImage] = {}

    def draw_chart(caption: str, draw: Drawer, _: None) -> None:
        charts[caption] = chart_image(draw)

    for chart in chart_drawers(run).items():  # widgets draw on the window's thread, so one chart a turn
        workspace.jobs.run("Writing the report", let_window_answer, partial(draw_chart, *chart))
    workspace.jobs.run(
        "Writing the report",
        lambda: write(path, workspace.project, run, charts),
        lambda _: workspace.say(f"Saved {path}."),
    )


def save_tops(window: QWidget, workspace: Workspace) -> None:
    if not any(well.tops for well in workspace.wells):
        raise LithoscopeError("No well has tops to export. Import or pick some first.")
    kinds = f"{file_dialogs.SPREADSHEETS};;Petrel well tops (*.txt)"
    write = partial(export_tops, workspace.wells, sources=workspace.project.sources)
    file_dialogs.save_as(window, workspace, "tops", "Exported tops", kinds, write)


def save_legend(window: QWidget, workspace: Workspace) -> None:
    scheme = workspace.project.scheme_in_use
    if scheme is None:
        raise LithoscopeError("There are no facies yet. Import core, or find electrofacies.")
    write = partial(export_legend, scheme, sources=workspace.project.sources)
    file_dialogs.save_as(window, workspace, "legend", "Legend", file_dialogs.SPREADSHEETS, write)
