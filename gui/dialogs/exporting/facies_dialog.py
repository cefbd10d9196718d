"""Exporting a run's facies, as LAS files or as one table of intervals."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QMessageBox, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.evaluation.run import Run
from lithoscope.engine.formats.export.options import CURVE_GROUPS, NAME_FIELDS, SHORT_NAME, ExportOptions
from lithoscope.engine.project.project import Project
from lithoscope.engine.project.results import Result
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.exporting import (
    NOT_EXPORTED,
    export_beds,
    export_wells,
    exports_at_risk,
    stale_wells,
)
from lithoscope.engine.workflows.predicting import classify_wells
from lithoscope.engine.workflows.realisations import MOST_REALISATIONS
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets import file_dialogs
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import (
    CheckList,
    Choice,
    add_tooltip,
    check,
    column,
    count_text,
    fill,
    form_of,
    label,
    number,
    row,
    show_text,
)
from lithoscope.gui.widgets.selection_editor import SelectionEditor
from lithoscope.gui.widgets.well_search import well_scopes

_FORMS = {"las": "A LAS file for each well", "beds": "Intervals, as one CSV or xlsx table"}
_Answer = QMessageBox.StandardButton
_FIRST_CHOICES = {"curves": [*ExportOptions().curves, "final"]}
"""The log plot shows the final facies, so an export from the window has it too."""
_LARGEST_SEED = 999_999_999


class ExportDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        run, project, results = workspace.run, workspace.project, workspace.results
        classified = [project.wells[key] for key, result in results.items() if result.log]
        if not (run and classified):
            raise LithoscopeError(
                "There is nothing to export from this run yet. Select wells and press Classify."
            )
        super().__init__(parent, f"Export facies from {run.name}", "Export…")
        self._window, self._workspace, self._run = parent, workspace, run
        last = project.layout.get("export", {})
        selected = [well for well in workspace.selection if well.key in results and results[well.key].log]
        self.wells = Choice(well_scopes(selected, classified, "classified well"))
        if len(selected) == 1:  # one well is always selected, so that is no sign that it alone is wanted
            self.wells.choose(tuple(classified))
        self.form = Choice(_FORMS, chosen=last.get("form"))
        self.las = LasChoices(
            classified, last.get("las", _FIRST_CHOICES), run.model.predictor.net_trials is not None
        )
        self.limits = SelectionEditor(workspace, lambda: self.wells.value)
        self.limits.hide_cut_off(self.las.label_width)
        self.wells.currentIndexChanged.connect(self.limits.recount)
        lumping = project.lumping(run.model.scheme)
        self.lumped = check(f"Lumped into {len(lumping.lumped.facies)} facies", str(lumping))
        self._opening_choices = {"form": self.form.value, "las": self.las.keywords()}
        self.warning, form = label(""), form_of({"Wells": self.wells, "As": self.form})
        form.labelForField(self.wells).setMinimumWidth(self.las.label_width)
        form.addRow("", self.lumped)
        form.setRowVisible(self.lumped, bool(lumping))
        self.body.add(form, self.limits, self.las, self.warning)
        for signal in self.form.currentIndexChanged, self.wells.currentIndexChanged, self.las.changed:
            signal.connect(self._show_example)
        self.wells.currentIndexChanged.connect(self._find_stale)
        self._show_example()
        self._find_stale()
        self.setMinimumWidth(560)

    def apply(self) -> bool:
        workspace, keywords, limit = self._workspace, self.las.keywords(), self.limits.selection
        # These are not remembered, as a later export would be cut short or lumped unnoticed.
        part: dict[str, Any] = {
            "lump": self.lumped.isChecked(),
            "only_zones": limit.zones,
            "only_depths": limit.depths,
        }
        if self.form.value == "beds":
            place = file_dialogs.new_file(self, "Export intervals", "facies", file_dialogs.SPREADSHEETS)
        else:
            ExportOptions(**keywords)  # which refuses what is wrong, before a folder is asked for
            place = file_dialogs.folder(self, "The folder for the LAS files")
        if not place:
            return False
        export = _Export(workspace, self._run, self.wells.value, place)
        if self.form.value == "beds":
            keywords = self._opening_choices["las"]
            export.start(partial(export_beds, **part))
        else:
            export.start_las(self._window, keywords | part)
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
        text = f"The inputs of {names} have changed since classifying." if stale else ""
        show_text(self.warning, text, is_warning=True)
        self.ok.setText("Classify again and export…" if stale else "Export…")
        self.ok.setEnabled(True)


class _Export(NamedTuple):
    """It outlives the dialog."""

    workspace: Workspace
    run: Run
    wells: Sequence[Well]
    place: Path

    def start_las(self, window: QWidget, keywords: dict[str, Any]) -> None:
        """Ask first, if the folder holds earlier exports."""
        workspace, run, wells, folder = self

        def ask(at_risk: list[str]) -> None:
            answer = _ask_to_replace(window, at_risk) if at_risk else _Answer.No
            if answer in (_Answer.Yes, _Answer.No):
                self.start(partial(export_wells, overwrite=answer == _Answer.Yes, **keywords))

        workspace.jobs.run(
            "Exporting", lambda: exports_at_risk(workspace.project, run.key, wells, folder, **keywords), ask
        )

    def start(self, write: Callable[[Project, str, Sequence[Well], Path], list[str]]) -> None:
        """Classify again whatever is stale when the job's turn comes, and then write."""
        workspace, run, wells, place = self

        def work() -> tuple[dict[str, Result], list[str], int]:
            project = workspace.project
            present = [project.wells[well.key] for well in wells if well.key in project.wells]
            fresh = classify_wells(run.model, stale_wells(project, run.key, present))
            notes = write(project.with_results(run.key, fresh), run.key, present, place)
            return fresh, notes, len(present) - sum(NOT_EXPORTED in note for note in notes)

        def done(found: tuple[dict[str, Result], list[str], int]) -> None:
            fresh, notes, written = found
            if fresh:
                workspace.edit("Classify", workspace.project.with_results(run.key, fresh))
            workspace.say(f"Exported {count_text(written, 'well')} to {place}.", notes)

        workspace.jobs.run("Exporting", work, done)


def _ask_to_replace(window: QWidget, at_risk: list[str]) -> _Answer:
    text = (
        f"Replace {count_text(len(at_risk), 'earlier export')} in this folder?\n\n"
        f"{list_first_few(at_risk)}\n\nIf you answer No, they stay, and the new files get other names."
    )
    buttons = _Answer.Yes | _Answer.No | _Answer.Cancel
    return QMessageBox.question(window, "Replace earlier exports?", text, buttons, _Answer.No)


class LasChoices(QWidget):
    changed = Signal()

    def __init__(self, wells: Sequence[Well], last: Mapping[str, Any], can_realise: bool) -> None:
        """`last` is what `keywords` gave the time before."""
        super().__init__()
        options = ExportOptions(**last)
        self.file_name = add_tooltip(QLineEdit(options.file_name), f"{', '.join(NAME_FIELDS)} are filled in.")
        self.example = label("", muted=True)
        self.mnemonic = QLineEdit(options.mnemonic)
        self.short_names = check(
            f"Distinct when cut to {SHORT_NAME} characters",
            "For programs that keep only the start of a mnemonic. Curves that would clash are renamed.",
            options.short_names,
        )
        self.realisations = number(
            options.realisations if can_realise else 0,
            0,
            MOST_REALISATIONS,
            0,
            "Equally likely facies logs, for a geomodel. They need a model that was trained on core.",
        )
        self.realisations.setEnabled(can_realise)
        self.seed = number(options.seed, 0, _LARGEST_SEED, 0, "The same seed gives the same realisations.")
        self.groups, self.curves = CheckList(), CheckList("A well that lacks a curve is written without it.")
        self.groups.offer(CURVE_GROUPS, options.curves)
        self.curves.offer(_curve_names(wells), options.curves)
        self.groups.setMinimumWidth(self.groups.sizeHintForColumn(0) + 24)
        for each in self.groups, self.curves:
            each.setFixedHeight(self.groups.sizeHintForRow(0) * len(CURVE_GROUPS) + 8)

        form = form_of({"File name": self.file_name, "": self.example})
        form.addRow("Facies mnemonic", mnemonic_row := row(self.mnemonic, self.short_names))
        form.addRow("Realisations", row(self.realisations, "from seed", self.seed, None))
        self.label_width = form.labelForField(mnemonic_row).sizeHint().width()
        lists = row(column("Beside the facies", self.groups), column("Single curves", self.curves))
        fill(self, column(form, lists))
        for signal in (
            self.file_name.textChanged,
            self.mnemonic.textChanged,
            self.short_names.toggled,
            self.realisations.valueChanged,
        ):
            signal.connect(self._follow_choices)
        self._follow_choices()

    def keywords(self) -> dict[str, Any]:
        """For `ExportOptions`, as JSON."""
        return {
            "curves": [*self.groups.ticked, *self.curves.ticked],
            "mnemonic": self.mnemonic.text().strip(),
            "short_names": self.short_names.isChecked(),
            "file_name": self.file_name.text().strip(),
            "realisations": int(self.realisations.value()),
            "seed": int(self.seed.value()),
        }

    def _follow_choices(self) -> None:
        self.mnemonic.setPlaceholderText(ExportOptions(short_names=self.short_names.isChecked()).facies_name)
        self.seed.setEnabled(self.realisations.value() > 0)
        self.changed.emit()


def _curve_names(wells: Sequence[Well]) -> list[str]:
    """A curve that is called as a group is, such as CORE, is asked for by its input name."""
    names = {name for well in wells for name in [*well.headings, *(each.name for each in well.formulas)]}
    ordered = sorted(names, key=str.casefold)
    return [f"curve:{name}" if name.casefold() in CURVE_GROUPS else name for name in ordered]
