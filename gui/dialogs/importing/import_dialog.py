"""A table as it was understood, to check and correct before it is imported."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFormLayout, QPlainTextEdit, QWidget

from lithoscope.engine.base.tables import (
    make_table,
)
from lithoscope.engine.formats.tables import TablePreview, preview_table
from lithoscope.engine.wells.well import Well
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import Choice, Dialog, check, column, count_text, label, row
from lithoscope.gui.widgets.table_view import Role, TableView
from lithoscope.gui.widgets.theme import ink, translucent


class ImportDialog(Dialog):
    def __init__(
        self, parent: QWidget, workspace: Workspace, path: Path, kind: str, preview: TablePreview
    ) -> None:
        super().__init__(parent, f"Import {kind} from {path.name}", "Import")
        self._workspace, self._path, self._kind = workspace, path, kind
        options = dict(enumerate(preview.headings))
        self.fields = {field: Choice(options, "The column that holds it", "None") for field in preview.fields}
        self.unit = Choice(
            {"": "As stated, or each well's", "ft": "Feet", "m": "Metres"}, "The unit of the table's depths"
        )
        self.well = Choice({well.key: well.name for well in workspace.wells}, none="The wells that they name")
        form = QFormLayout()
        for field, choice in self.fields.items():
            choice.choose(preview.columns.get(field))
            form.addRow("UWI" if field == "uwi" else field.capitalize(), choice)
        if kind in ("tops", "core"):
            form.addRow("Depth unit", self.unit)
        if kind != "zones":
            form.addRow("Rows belong to", self.well)
        for choice in *self.fields.values(), self.unit, self.well:
            choice.activated.connect(self._read_again)
        self.only_unmatched = check("Only rows that match no well", "")
        self.only_unmatched.toggled.connect(lambda: self._show(self._preview))
        self.table, self.count, self.notes = (
            TableView(),
            label(""),
            QPlainTextEdit(readOnly=True),
        )
        self.notes.setMaximumHeight(90)
        self.count.setWordWrap(False)
        self.body.addLayout(
            parts := row(form, column(row(self.count, None, self.only_unmatched), self.table))
        )
        parts.setStretch(1, 1)
        self.body.addWidget(self.notes)
        self._show(preview)
        self.resize(820, 500)

    def apply(self) -> None:
        workspace, preview, kind = self._workspace, self._preview, self._kind
        source = str(self._path.resolve())

        def done(wells: list[Well]) -> None:
            project = replace(workspace.project, tables=(*workspace.project.tables, source)).with_wells(wells)
            workspace.edit(
                f"Import {kind}",
                project.with_environments(preview.environments) if kind == "zones" else project,
            )
            workspace.say(f"Imported {kind} for {count_text(len(wells), 'well')}.")

        workspace.jobs.run(f"Importing {kind}", preview.apply, done)

    def _read_again(self) -> None:
        wells, unit = self._workspace.project.wells, self.unit.value
        columns, well = (
            {field: choice.value for field, choice in self.fields.items()},
            wells.get(self.well.value),
        )
        self.ok.setEnabled(False)
        read = partial(preview_table, self._path, self._kind, list(wells.values()), columns, unit, well)
        self.later(self._workspace.jobs, read, self._show)

    def _show(self, preview: TablePreview) -> None:
        self._preview, unmatched = preview, set(preview.unmatched)
        numbers = sorted(unmatched) if self.only_unmatched.isChecked() else range(len(preview.rows))
        used = {index: field for field, index in preview.columns.items() if index is not None}

        def style(row: int, column: int, role: int) -> Any:
            if role == Role.ForegroundRole and numbers[row] in unmatched:
                return QColor(ink().warning)
            return translucent(ink().accent, 30) if role == Role.BackgroundRole and column in used else None

        headings = [
            f"{heading}\n{f'→ {used[i]}' if i in used else ''}" for i, heading in enumerate(preview.headings)
        ]
        self.table.show_table(make_table("", headings, [preview.rows[number] for number in numbers]), style)
        self.count.setText(f"{count_text(len(preview.rows), 'row')}; {len(unmatched):,} match no open well.")
        self.only_unmatched.setEnabled(bool(unmatched) or self.only_unmatched.isChecked())
        self.notes.setPlainText("\n".join(preview.notes))
        self.notes.setVisible(bool(preview.notes))
        self.complain(preview.problem)
        self.ok.setEnabled(not preview.problem)
