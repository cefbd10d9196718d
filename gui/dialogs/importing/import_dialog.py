"""A table as it was understood, to check and correct before it is imported."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFormLayout, QPlainTextEdit, QWidget

from lithoscope.engine.base.tables import make_table
from lithoscope.engine.formats.depth_marks import REFERENCES
from lithoscope.engine.formats.tables.headings import field_label
from lithoscope.engine.formats.tables.preview import TablePreview, preview_table
from lithoscope.engine.formats.tables.table import TableChoices
from lithoscope.engine.project.project import Project
from lithoscope.engine.wells.rocks import is_free_text
from lithoscope.engine.wells.well import Well
from lithoscope.gui.dialogs.importing.grouping_dialog import MOST_WORDINGS, GroupingDialog
from lithoscope.gui.dialogs.importing.twin_codes import offer_to_merge_twins
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import Choice, check, column, count_text, fit_letters, label, row
from lithoscope.gui.widgets.table_model import Role
from lithoscope.gui.widgets.table_view import TableView
from lithoscope.gui.widgets.theme import ink, translucent

_UNITS = {"": "As stated, or each well's", "ft": "Feet", "m": "Metres", "cm": "Centimetres"}
_CROSSINGS = {"": "Choose…", "first": "The first crossing", "last": "The last crossing"}
_ENCODINGS = {
    "": "Detected",
    "utf-8": "UTF-8",
    "cp1252": "Western (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp866": "Cyrillic (DOS 866)",
    "gb18030": "Chinese (GBK)",
}
_MOST_ROWS = 2000


def read_preview(
    path: Path, kind: str, wells: list[Well], choices: TableChoices | None = None, well: Well | None = None
) -> TablePreview:
    """For a worker, which also lists the rows, as a long table's would stall the window."""
    preview = preview_table(path, kind, wells, choices or TableChoices(), well)
    _ = preview.rows
    return preview


class ImportDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace, path: Path, preview: TablePreview) -> None:
        kind = preview.kind
        super().__init__(parent, f"Import {kind.name} from {path.name}", "Import")
        self._window, self._workspace, self._path, self._kind = parent, workspace, path, kind
        headings = dict(enumerate(preview.headings))
        self.fields = {field: Choice(headings, "The column that holds it", "None") for field in kind.fields}
        self.unit = Choice(_UNITS, "The unit of the table's depths")
        self.reference = Choice({"": "As stated, or measured", **REFERENCES}, "How the depths are measured")
        self.crossing = Choice(_CROSSINGS, "Which is meant, where the hole meets a vertical depth twice")
        self.encoding = Choice(_ENCODINGS, "Choose another if names look garbled")
        self.level = Choice(help="The level of tops, or the set of rows, to use")
        self.existing = Choice(
            help=f"Add keeps a well's own {kind.name}, except where the table overlaps. Replace keeps none"
        )
        self.well = Choice({well.key: well.name for well in workspace.wells}, none="The wells that they name")
        self._form = self._lay_out_choices(preview)
        self.only_unmatched = check("Only rows that match no well", "")
        self.only_unmatched.toggled.connect(lambda: self._show(self._preview))
        self.table, self.count, self.notes = (
            TableView(),
            label("", wraps=False),
            QPlainTextEdit(readOnly=True),
        )
        self.notes.setMaximumHeight(80)
        listing = column(row(self.count, None, self.only_unmatched), self.table, self.notes)
        self.body.add(row(self._form, listing, stretch=[0, 1]))
        if not kind.is_by_well:
            self.only_unmatched.hide()
        self._show(preview)
        self.resize(980, 540)

    def apply(self) -> None:
        workspace, path, kind = self._workspace, self._path, self._kind
        choices, well_key = self._choices(), self.well.value
        window, old_labels = self._window, workspace.project.core_labels
        count, doubts = 0, list[str]()

        def import_into(project: Project) -> Project:
            nonlocal count, doubts
            preview = preview_table(
                path, kind.name, list(project.wells.values()), choices, project.wells.get(well_key)
            )
            wells = preview.apply()
            count, doubts = len(wells), list(preview.doubts)
            tables = tuple(dict.fromkeys([*project.tables, str(path.resolve())]))
            project = replace(project, tables=tables).with_wells(wells)
            return kind.apply_to_project(preview.table, project)

        def report() -> None:
            workspace.say(f"Imported {kind.name} for {count_text(count, 'well')}.", doubts)
            if kind.brings_core_labels and _needs_grouping(workspace.project):
                GroupingDialog(window, workspace).open()
            elif kind.brings_core_labels:
                offer_to_merge_twins(window, workspace, old_labels)

        workspace.change(f"Import {kind.name}", import_into, report)

    def _lay_out_choices(self, preview: TablePreview) -> QFormLayout:
        form = QFormLayout()
        for field, choice in self.fields.items():
            choice.choose(preview.columns.get(field))
            form.addRow(
                f"{field_label(field)} column" if field in ("level", "set") else field_label(field), choice
            )
        others = (
            ("Depth unit", self.unit, "unit" in self._kind.depth_choices),
            ("Depths are", self.reference, "reference" in self._kind.depth_choices),
            ("If met twice", self.crossing, False),
            ("Use", self.level, False),
            (f"Existing {self._kind.name}", self.existing, False),
            ("Rows belong to", self.well, self._kind.is_by_well),
            ("Text encoding", self.encoding, not self._path.suffix.lower().startswith(".xls")),
        )
        for choice in *self.fields.values(), *(choice for _, choice, _ in others):
            fit_letters(choice, 20)
            choice.activated.connect(self._read_again)
        for text, choice, is_shown in others:
            form.addRow(text, choice)
            form.setRowVisible(choice, is_shown)
        return form

    def _choices(self) -> TableChoices:
        return TableChoices(
            columns={field: choice.value for field, choice in self.fields.items()},
            unit=self.unit.value,
            reference=self.reference.value,
            crossing=self.crossing.value,
            level=self.level.value or "",
            encoding=self.encoding.value,
            existing=self.existing.value or "",
        )

    def _read_again(self) -> None:
        wells = self._workspace.project.wells
        chosen = wells.get(self.well.value)
        self.ok.setEnabled(False)
        read = partial(
            read_preview, self._path, self._kind.name, list(wells.values()), self._choices(), chosen
        )
        self.work_then_show(self._workspace.jobs, read, self._show)

    def _show(self, preview: TablePreview) -> None:
        self._preview, unmatched = preview, set(preview.unmatched)
        wanted = sorted(unmatched) if self.only_unmatched.isChecked() else range(len(preview.rows))
        numbers = wanted[:_MOST_ROWS]
        used = {at: field_label(field) for field, at in preview.columns.items() if at is not None}
        for name, (at, unit) in self._kind.measurements(preview.table).items():
            used[at] = f"{name} ({unit})" if unit else name

        def style(row: int, column: int, role: int) -> Any:
            if role == Role.ForegroundRole and numbers[row] in unmatched:
                return QColor(ink().warning)
            return translucent(ink().accent, 30) if role == Role.BackgroundRole and column in used else None

        headings = [
            f"{heading}\n{f'→ {used[at]}' if at in used else ''}"
            for at, heading in enumerate(preview.headings)
        ]
        self.table.show_table(make_table("", headings, [preview.rows[number] for number in numbers]), style)
        count = count_text(len(preview.rows), "row")
        count += f"; {len(unmatched):,} match no open well." if self._kind.is_by_well else "."
        self.count.setText(f"{count} {_MOST_ROWS:,} are shown." if len(wanted) > _MOST_ROWS else count)
        self.only_unmatched.setEnabled(bool(unmatched) or self.only_unmatched.isChecked())
        self.notes.setPlainText("\n".join(preview.notes))
        self.notes.setVisible(bool(preview.notes))
        self._offer_answers(preview)
        self.complain(re.sub(r" \(--[^)]*\)", "", preview.problem))  # the command line's options
        self.ok.setEnabled(not preview.problem)

    def _offer_answers(self, preview: TablePreview) -> None:
        """Show the choices that only some tables need."""
        table = preview.table
        if table.levels:
            undecided = {} if table.level else {"": "Choose…"}
            self.level.offer(undecided | {level: level for level in table.levels})
            self.level.choose(table.level)
        elif not preview.problem or self.level.value:
            self.level.offer([])
        self._form.setRowVisible(self.level, bool(table.levels))
        self._form.setRowVisible(self.crossing, "--crossing" in preview.problem or bool(self.crossing.value))
        # Until the user chooses, Add stands for no choice, so that a later overlap is still asked about.
        if not self.existing.value:
            unchosen = {"": "Choose…", "add": "Add"} if table.overlaps_existing else {"": "Add"}
            self.existing.offer({**unchosen, "replace": "Replace"})
        self._form.setRowVisible(self.existing, bool(table.holders or self.existing.value))


def _needs_grouping(project: Project) -> bool:
    labels = project.core_labels
    has_scheme = project.scheme is not None and not project.scheme.unknown(labels)
    return not has_scheme and len(labels) <= MOST_WORDINGS and is_free_text(labels)
