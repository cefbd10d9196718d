"""Exporting a run's facies, as LAS files or as one table of intervals."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFormLayout, QMessageBox, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.evaluation.run import Run
from lithoscope.engine.formats.export.options import ExportOptions
from lithoscope.engine.project.project import Project
from lithoscope.engine.project.results import Result
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.exporting import export_beds, export_wells, exports_at_risk, stale_wells
from lithoscope.engine.workflows.predicting import classify_wells
from lithoscope.gui.dialogs.exporting.las_choices import LasChoices
from lithoscope.gui.dialogs.exporting.scopes import well_scopes
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets import file_dialogs
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import Choice, count_text, label

_FORMS = {"las": "A LAS file for each well", "beds": "Intervals, as one CSV or xlsx table"}
_Answer = QMessageBox.StandardButton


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
        self._window, self._workspace, self._run = parent, workspace, run
        last = project.layout.get("export", {})
        selected = [well for well in workspace.selection if well.key in results and results[well.key].log]
        self.wells, self.form = Choice(well_scopes(selected, classified, "classified well")), Choice(_FORMS)
        if len(selected) == 1:  # one well is always selected, so that is no sign that it alone is wanted
            self.wells.choose(tuple(classified))
        self.form.choose(last.get("form"))
        self.las = LasChoices(classified, last.get("las", {}), run.model.predictor.net_trials is not None)
        self._opening_choices = {"form": self.form.value, "las": self.las.keywords()}
        self.warning, form = label(""), QFormLayout()
        self.warning.setStyleSheet(self.problem.styleSheet())
        form.addRow("Wells", self.wells)
        form.addRow("As", self.form)
        form.labelForField(self.wells).setMinimumWidth(self.las.label_width)
        self.body.addLayout(form)
        self.body.addWidget(self.las)
        self.body.addWidget(self.warning)
        for signal in self.form.currentIndexChanged, self.wells.currentIndexChanged, self.las.changed:
            signal.connect(self._show_example)
        self.wells.currentIndexChanged.connect(self._find_stale)
        self._show_example()
        self._find_stale()
        self.setMinimumWidth(560)

    def apply(self) -> bool:
        workspace, run, wells, keywords = self._workspace, self._run, self.wells.value, self.las.keywords()
        if self.form.value == "beds":
            place = file_dialogs.new_file(self, "Export intervals", "facies", file_dialogs.SPREADSHEETS)
        else:
            ExportOptions(**keywords)  # which refuses what is wrong, before a folder is asked for
            place = file_dialogs.folder(self, "The folder for the LAS files")
        if not place:
            return False
        if self.form.value == "beds":
            keywords = self._opening_choices["las"]
            _export(workspace, run, wells, place, export_beds)
        else:
            workspace.jobs.run(
                "Exporting",
                lambda: exports_at_risk(workspace.project, run.key, wells, place, **keywords),
                partial(_ask_and_export, self._window, workspace, run, wells, place, keywords),
            )
        if (choices := {"form": self.form.value, "las": keywords}) != self._opening_choices:
            workspace.edit_layout("Choose what to export", export=choices)
        return True

    def _show_example(self) -> None:
        self.las.setEnabled(self.form.value == "las")
        well = self.wells.value[0]
        try:
            name = ExportOptions(**self.las.keywords()).name_for(well, self._run.name)
        except LithoscopeError as error:
            self.las.example.setText(str(error))
        else:
            self.las.example.setText(f"{well.name} is written as {name}")

    def _find_stale(self) -> None:
        project, wells = self._workspace.project, self.wells.value
        self.ok.setEnabled(False)
        self.work_then_show(
            self._workspace.jobs, lambda: stale_wells(project, self._run.key, wells), self._show_stale
        )

    def _show_stale(self, stale: list[Well]) -> None:
        names = list_first_few([well.name for well in stale])
        self.warning.setText(f"The inputs of {names} have changed since classifying." if stale else "")
        self.ok.setText("Classify again and export…" if stale else "Export…")
        self.ok.setEnabled(True)


def _ask_and_export(
    window: QWidget,
    workspace: Workspace,
    run: Run,
    wells: Sequence[Well],
    folder: Path,
    keywords: dict[str, Any],
    at_risk: list[str],
) -> None:
    answer = _Answer.No
    if at_risk:
        answer = QMessageBox.question(
            window,
            "Replace earlier exports?",
            f"Replace {count_text(len(at_risk), 'earlier export')} in this folder?\n\n"
            f"{list_first_few(at_risk)}\n\nIf you answer No, they stay, and the new files get other names.",
            _Answer.Yes | _Answer.No | _Answer.Cancel,
            _Answer.No,
        )
    if answer in (_Answer.Yes, _Answer.No):
        _export(
            workspace, run, wells, folder, partial(export_wells, overwrite=answer == _Answer.Yes, **keywords)
        )


def _export(
    workspace: Workspace,
    run: Run,
    wells: Sequence[Well],
    place: Path,
    write: Callable[[Project, str, Sequence[Well], Path], list[str]],
) -> None:
    """Classify again whatever is stale when the job's turn comes, and then write."""

    def work() -> tuple[dict[str, Result], list[str], int]:
        project = workspace.project
        present = [project.wells[well.key] for well in wells if well.key in project.wells]
        fresh = classify_wells(run.model, stale_wells(project, run.key, present))
        notes = write(project.with_results(run.key, fresh), run.key, present, place)
        return fresh, notes, len(present) - sum(not result.log for result in fresh.values())

    def done(found: tuple[dict[str, Result], list[str], int]) -> None:
        fresh, notes, written = found
        if fresh:
            workspace.edit("Classify", workspace.project.with_results(run.key, fresh))
        workspace.say(f"Exported {count_text(written, 'well')} to {place}.", notes)

    workspace.jobs.run("Exporting", work, done)
