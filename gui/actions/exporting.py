"""Handing over: facies logs, log plots and reports."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFormLayout, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.project.results import Result
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.classifying import classify_wells
from lithoscope.engine.workflows.exporting import export_beds, export_wells, stale_wells
from lithoscope.gui.plotting.paper import PAPERS
from lithoscope.gui.plotting.tracks.pdf import SCALES, write_log_plots
from lithoscope.gui.plotting.tracks.plot_pane import contents_of
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.views.results.report import Drawer, chart_drawers, chart_image, write_report
from lithoscope.gui.widgets import file_dialogs
from lithoscope.gui.widgets.forms import Choice, Dialog, check, count_text, label

_FORMS = {
    "las": "LAS, with all the original curves",
    "facies": "LAS, facies only",
    "beds": "Intervals, as CSV or xlsx",
}


def _scopes(selected: Sequence[Well], every: Sequence[Well], noun: str) -> dict[tuple[Well, ...], str]:
    """Choices of wells: the selected ones if there are any, and all."""
    named = selected[0].name if len(selected) == 1 else count_text(len(selected), "selected well")
    scopes = {tuple(selected): named} if selected else {}
    return (
        scopes
        if len(selected) == len(every)
        else scopes | {tuple(every): f"All {count_text(len(every), noun)}"}
    )


class ExportDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        run, project = workspace.run, workspace.project
        results = project.results.get(run.key, {}) if run else {}
        classified = [project.wells[key] for key, result in results.items() if result.log]
        if not (run and classified):
            raise LithoscopeError(
                "There is nothing to export from this run yet. Select wells and press Classify."
            )
        super().__init__(parent, f"Export facies from {run.name}", "Export…")
        self._workspace, self._run = workspace, run
        selected = [well for well in workspace.selection if well.key in results and results[well.key].log]
        self.wells, self.form = Choice(_scopes(selected, classified, "classified well")), Choice(_FORMS)
        self.probabilities = check("A probability curve for each facies", "Besides FACIES and FACIES_CONF.")
        self.warning, form = label(""), QFormLayout()
        self.warning.setStyleSheet(self.problem.styleSheet())
        form.addRow("Wells", self.wells)
        form.addRow("As", self.form)
        form.addRow("", self.probabilities)
        self.body.addLayout(form)
        self.body.addWidget(self.warning)
        self.form.currentIndexChanged.connect(
            lambda: self.probabilities.setEnabled(self.form.value != "beds")
        )
        self.wells.currentIndexChanged.connect(self._find_stale)
        self._stale: list[Well] = []
        self._find_stale()
        self.setMinimumWidth(420)

    def apply(self) -> bool:
        workspace, run, wells, stale = self._workspace, self._run, self.wells.value, self._stale
        form, probabilities = self.form.value, self.probabilities.isChecked()
        if form == "beds":
            place = file_dialogs.new_file(self, "Export intervals", "facies", file_dialogs.SPREADSHEETS)
        else:
            place = file_dialogs.folder(self, "The folder for the LAS files")
        if not place:
            return False

        def export() -> tuple[dict[str, Result], list[str]]:
            fresh = classify_wells(run.model, stale)
            project = workspace.project.with_results(run.key, fresh)
            if form == "beds":
                return fresh, export_beds(project, run.key, wells, place)
            return fresh, export_wells(
                project, run.key, wells, place, probabilities=probabilities, facies_only=form == "facies"
            )

        def done(found: tuple[dict[str, Result], list[str]]) -> None:
            if found[0]:
                workspace.edit("Classify", workspace.project.with_results(run.key, found[0]))
            written = len(wells) - sum(not result.log for result in found[0].values())
            workspace.say(f"Exported {count_text(written, 'well')} to {place}.", found[1])

        workspace.jobs.run("Exporting", export, done)
        return True

    def _find_stale(self) -> None:
        project, wells = self._workspace.project, self.wells.value
        self.ok.setEnabled(False)
        self.later(self._workspace.jobs, lambda: stale_wells(project, self._run.key, wells), self._show_stale)

    def _show_stale(self, stale: list[Well]) -> None:
        self._stale, names = stale, ", ".join(well.name for well in stale[:5]) + ("…" if stale[5:] else "")
        self.warning.setText(f"The inputs of {names} have changed since classifying." if stale else "")
        self.ok.setText("Classify again and export…" if stale else "Export…")
        self.ok.setEnabled(True)


class PlotDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Log plots as PDF", "Save…")
        self._workspace, well = workspace, workspace.well or workspace.wells[0]
        self.wells = Choice(_scopes(workspace.selection, workspace.wells, "well"))
        self.scale = Choice(
            {scale: f"1:{scale}" for scale in SCALES},
            "True when printed at actual size. 1:240 is 5 inches to 100 ft.",
        )
        self.scale.choose(240 if well.depth_unit == "ft" else 500)
        self.paper = Choice(PAPERS.keys())
        self.lit = check(
            "Only the selected depths", "From the first to the last sample that is lit up in each well."
        )
        self.lit.setEnabled(bool(workspace.highlight))
        form = QFormLayout()
        for text, widget in (
            ("Wells", self.wells),
            ("Scale", self.scale),
            ("Paper", self.paper),
            ("", self.lit),
        ):
            form.addRow(text, widget)
        self.body.addLayout(form)
        self.body.addWidget(label("The tracks are those of the log view.", muted=True))
        self.setMinimumWidth(340)

    def apply(self) -> bool:
        workspace, wells, contents = self._workspace, self.wells.value, contents_of(self._workspace)
        scale, paper, rows = (
            self.scale.value,
            self.paper.value,
            workspace.highlight if self.lit.isChecked() else {},
        )
        if not (
            path := file_dialogs.new_file(
                self, "Save log plots", "log plots" if wells[1:] else wells[0].name, "PDF (*.pdf)"
            )
        ):
            return False
        workspace.jobs.run(
            "Plotting",
            lambda: write_log_plots(path, wells, contents, scale, paper, rows),
            lambda _: workspace.say(f"Saved {path}."),
        )
        return True


def save_report(window: QWidget, workspace: Workspace) -> None:
    run, sources = workspace.run, workspace.project.sources
    if run and (
        path := file_dialogs.new_file(window, "Save the report", f"{run.name} report", "PDF (*.pdf)")
    ):
        charts: dict[str, QImage] = {}

        def draw_chart(caption: str, draw: Drawer, _: None) -> None:
            charts[caption] = chart_image(draw)

        for chart in chart_drawers(run).items():  # widgets draw on the window's thread, so one chart a turn
            workspace.jobs.run("Writing the report", lambda: None, partial(draw_chart, *chart))
        workspace.jobs.run(
            "Writing the report",
            lambda: write_report(path, run, charts, sources),
            lambda _: workspace.say(f"Saved {path}."),
        )
