"""Editing the table of parameters."""

from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QTableView, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.formats.parameters import (
    BadCell,
    has_headings,
    read_parameter_file,
    read_parameter_text,
    save_parameters,
    split_heading,
)
from lithoscope.engine.formats.tables.table import Unusable
from lithoscope.engine.logs.inputs.formulas import check_parameters, note_stale_fits, note_unread_parameters
from lithoscope.engine.project.project import Project
from lithoscope.engine.wells.parameters import ORDER, ParameterCell, ParameterTable
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets import file_dialogs
from lithoscope.gui.widgets.dialog import Dialog, Question
from lithoscope.gui.widgets.forms import (
    button,
    count_text,
    form_of,
    label,
    make_compact,
    row,
    selected_rows,
    selected_spans,
)
from lithoscope.gui.widgets.parameter_grid import FIRST_VALUE, KeyEditor, ParameterGrid, cells_in
from lithoscope.gui.widgets.table_view import copy_rows

_RULES = (
    "Formulas and cut-offs read each parameter by its name. A blank key means all, and a blank cell inherits "
    f"the grey value. For each parameter the most specific row wins, in this order: {ORDER}."
)
_KEY_WIDTHS = 90, 190
_VALUE_WIDTHS = 64, 240
_MEASURED_ROWS = 200
_Key = QKeySequence.StandardKey


class ParametersDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Parameters")
        self._workspace = workspace
        self.grid = ParameterGrid(workspace.project)
        self._applied = self.grid.headings, self.grid.rows
        self.table = QTableView(wordWrap=False)
        self.table.setModel(self.grid)
        self.add_row = button("Add row", self._add_row, "Add a row below the cursor")
        self.delete_rows = button("Delete rows", self._delete_rows, "Delete the rows of the selected cells")
        self.add_parameter = button("Add parameter…", lambda: self._ask_name(self.grid.columnCount()))
        self.rename = button("Rename…", self._rename, "Change the name or the unit of this parameter")
        self.delete_parameter = button("Delete parameter", self._delete_parameters)
        self.finder = QLineEdit(placeholderText="Find a well, zone or facies", clearButtonEnabled=True)
        self.copy = button("Copy table", self._copy_table, "Copy it with its headings, for a spreadsheet")
        self.paste = button("Paste", self._paste, "A table with its headings, or cells at the cursor")
        self.load = button("Load…", self._load, "Take parameters from a CSV or Excel file")
        self.save = button("Save…", lambda: self.attempt(self._save), "Save the table as CSV or xlsx")
        self.apply_now = button(
            "Apply", lambda: self.attempt(self.apply), "Use the table, and keep this open"
        )
        self.unmatched, self.notes = label("", muted=True), label("", muted=True)
        self._set_up_table()
        self._lay_out()
        self.finder.textEdited.connect(lambda: self._find(0))
        self.finder.returnPressed.connect(lambda: self._find(self.table.currentIndex().row() + 1))
        self.grid.edited.connect(self._show_edit)
        self.grid.modelReset.connect(self._fit_columns)
        self.table.selectionModel().selectionChanged.connect(self._enable_buttons)
        self._show_edit()
        self._fit_columns()
        self._go_to(0, 0)
        self.resize(1240, 600)

    @property
    def is_edited(self) -> bool:
        """Since it was last applied."""
        return (self.grid.headings, self.grid.rows) != self._applied

    def apply(self) -> None:
        notes: list[str] = []
        table, workspace = self._read(notes), self._workspace
        if not self.is_edited:
            return
        # Tried without the wells, which is quick, so that a refusal is shown here.
        project = workspace.project
        bare = Project(settings=project.settings, selection=project.selection, summation=project.summation)
        settings = bare.with_parameters(table, alone=True).settings
        notes += note_unread_parameters(
            settings, [*project.summation.options.input_names, *project.selection.input_names]
        )
        notes += note_stale_fits(settings.formulas, settings)
        if empty := [name for name in self.grid.names if name.casefold() not in table.columns]:
            notes.append(f"{list_first_few(empty)} will not be kept without a value.")
        if bare_rows := sum(any(cells) and not any(cells[FIRST_VALUE:]) for cells in self.grid.rows):
            notes.append(f"{count_text(bare_rows, 'row')} will not be kept without a value.")
        workspace.change(
            "Edit the parameters",
            lambda project: project.with_parameters(table, alone=True),
            lambda: workspace.say(f"The project has {count_text(len(table.columns), 'parameter')}.", notes),
        )
        self._applied = self.grid.headings, self.grid.rows
        self._enable_buttons()
        self._tell(notes)

    def reject(self) -> None:
        self._finish_typing()
        if self.is_edited:
            answers = {"Discard the changes": partial(self.done, self.DialogCode.Rejected)}
            Question(self, "Parameters", "Some changes have not been applied.", answers, False).open()
        else:
            super().reject()

    def complain(self, text: str) -> None:
        super().complain(text)
        if text and (layout := self.layout()):  # the message takes room from the table
            layout.activate()
            self.table.scrollTo(self.table.currentIndex())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter moves down, as in a spreadsheet, and never closes the dialog."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self.table.hasFocus():
            self._move_down()

    def _move_down(self) -> None:
        self._go_to(self.table.currentIndex().row() + 1, self.table.currentIndex().column())

    def _leave_value(self, _: QWidget, hint: KeyEditor.EndEditHint) -> None:
        if hint == KeyEditor.EndEditHint.SubmitModelCache:  # by Enter
            self._move_down()

    def _set_up_table(self) -> None:
        table, editor = self.table, KeyEditor(self.table)
        make_compact(table, 8)
        table.verticalHeader().show()  # messages name rows by their numbers
        table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        table.setEditTriggers(table.editTriggers() | QTableView.EditTrigger.SelectedClicked)
        table.horizontalHeader().sectionDoubleClicked.connect(lambda: self._rename())
        for column in range(FIRST_VALUE):
            table.setItemDelegateForColumn(column, editor)
        table.itemDelegate().closeEditor.connect(self._leave_value)
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for text, keys, action in (
            ("Undo", _Key.Undo, self.grid.undo),
            ("Redo", _Key.Redo, self.grid.redo),
            ("Copy", _Key.Copy, self._copy_cells),
            ("Paste", _Key.Paste, self._paste),
            ("Clear", _Key.Delete, self._clear_cells),
        ):
            table.addAction(text, keys, action).setShortcutContext(Qt.ShortcutContext.WidgetShortcut)

    def _lay_out(self) -> None:
        self.ok.setDefault(False)
        self.buttons.addButton(self.apply_now, QDialogButtonBox.ButtonRole.ApplyRole)
        editing = self.add_row, self.delete_rows, self.add_parameter, self.rename, self.delete_parameter
        self.finder.setMinimumWidth(self.fontMetrics().horizontalAdvance(self.finder.placeholderText()) + 40)
        self.body.add(
            label(_RULES, muted=True),
            row(*editing, None, self.finder),
            self.table,
            row(self.copy, self.paste, self.load, self.save, None),
            self.unmatched,
            self.notes,
            main=self.table,
        )

    def _show_edit(self) -> None:
        text = ""
        if keys := self.grid.unmatched_keys():
            text = f"The marked keys match nothing in this project: {list_first_few(keys)}."
        elif not self.grid.names:
            text = "Add a parameter, or paste a table with its headings."
        self.unmatched.setText(text)
        self.unmatched.setVisible(bool(text))
        self.complain("")
        self._tell([])
        self._enable_buttons()

    def _tell(self, notes: list[str]) -> None:
        self.notes.setText(" ".join(notes[:5]))
        self.notes.setVisible(bool(notes))

    def _enable_buttons(self) -> None:
        columns = self._selected_parameters()
        self.rename.setEnabled(len(columns) == 1)
        self.delete_parameter.setEnabled(bool(columns))
        self.delete_rows.setEnabled(
            any(span.top() < len(self.grid.rows) for span in selected_spans(self.table))
        )
        self.save.setEnabled(bool(self.grid.rows and self.grid.names))

    def _fit_columns(self) -> None:
        """Qt's own measuring calls into Python a dozen times for each cell."""
        for column, heading in enumerate(self.grid.headings):
            texts = {heading, *(cells[column] for cells in self.grid.rows[:_MEASURED_ROWS])}
            if column < FIRST_VALUE:
                texts.update(self.grid.known.offered(column, "")[:_MEASURED_ROWS])
            least, most = _KEY_WIDTHS if column < FIRST_VALUE else _VALUE_WIDTHS
            width = max(map(self.fontMetrics().horizontalAdvance, texts)) + 26
            self.table.setColumnWidth(column, min(max(width, least), most))

    def _go_to(self, at: int, column: int) -> None:
        index = self.grid.index(
            min(at, len(self.grid.rows)), min(max(column, 0), self.grid.columnCount() - 1)
        )
        self.table.selectionModel().setCurrentIndex(
            index, self.table.selectionModel().SelectionFlag.ClearAndSelect
        )
        self.table.scrollTo(index)
        if not self.finder.hasFocus():
            self.table.setFocus()

    def _finish_typing(self) -> None:
        """On macOS a button takes no focus, so the cell that is being typed in would be left out."""
        if editor := self.table.indexWidget(self.table.currentIndex()):
            self.table.commitData(editor)
            self.table.closeEditor(editor, KeyEditor.EndEditHint.NoHint)

    def _find(self, start: int) -> None:
        text, rows = self.finder.text().strip().casefold(), self.grid.rows
        for at in chain(range(start, len(rows)), range(min(start, len(rows)))) if text else ():
            for column in range(FIRST_VALUE):
                if text in rows[at][column].casefold():
                    self._go_to(at, column)
                    return

    def _read(self, notes: list[str]) -> ParameterTable:
        """The cursor goes to any mistake."""
        self._finish_typing()
        try:
            return self.grid.read(notes)
        except Unusable as error:
            if isinstance(error, BadCell):
                self._go_to(error.row - 1, self.grid.headings.index(error.heading))
            raise LithoscopeError(f"The table cannot be used: {error}.") from None

    # Rows and parameters

    def _selected_blocks(self) -> list[tuple[range, range]]:
        return [
            (range(span.top(), span.bottom() + 1), range(span.left(), span.right() + 1))
            for span in selected_spans(self.table)
        ]

    def _selected_parameters(self) -> set[int]:
        return {at for _, columns in self._selected_blocks() for at in columns if at >= FIRST_VALUE}

    def _add_row(self) -> None:
        self._finish_typing()
        at = min(self.table.currentIndex().row() + 1, len(self.grid.rows))
        self.grid.add_row(at)
        self._go_to(at, 0)

    def _delete_rows(self) -> None:
        self._finish_typing()
        rows, column = set(selected_rows(self.table)), self.table.currentIndex().column()
        self.grid.delete_rows(rows)
        self._go_to(min(rows), column)

    def _delete_parameters(self) -> None:
        self._finish_typing()
        columns, at = self._selected_parameters(), self.table.currentIndex().row()
        self.grid.delete_columns(columns)
        self._go_to(at, min(columns))

    def _clear_cells(self) -> None:
        self.grid.clear_cells(self._selected_blocks())

    def _rename(self) -> None:
        if len(columns := self._selected_parameters()) == 1:
            self._ask_name(columns.pop())

    def _ask_name(self, column: int) -> None:
        def give_name(name: str, unit: str) -> None:
            check_parameters(ParameterTable((ParameterCell(name, 1),)), self._workspace.project.formulas)
            at = self.table.currentIndex().row()
            self.grid.name_column(column, name, unit)
            self._go_to(at, column)

        self._finish_typing()
        _NameDialog(self, "".join(self.grid.headings[column : column + 1]), give_name).open()

    # The clipboard and files

    def _copy_table(self) -> None:
        self._finish_typing()
        copy_rows([self.grid.headings, *self.grid.rows])
        self._tell([f"Copied the headings and {count_text(len(self.grid.rows), 'row')}."])

    def _copy_cells(self) -> None:
        blocks = self._selected_blocks()
        rows = sorted({at for positions, _ in blocks for at in positions if at < len(self.grid.rows)})
        columns = sorted({at for _, positions in blocks for at in positions})
        copy_rows([self.grid.rows[at][column] for column in columns] for at in rows)

    def _paste(self) -> None:
        self._finish_typing()
        text = QGuiApplication.clipboard().text()
        if not (block := cells_in(text)):
            self.complain("The clipboard holds no cells. Copy some first.")
        elif has_headings(text):
            self._read_then_take(partial(read_parameter_text, text, self._workspace.wells))
        else:
            self.attempt(partial(self._paste_cells, block))

    def _paste_cells(self, block: list[list[str]]) -> None:
        """One cell fills the selection, as in a spreadsheet."""
        rows, columns = (self._selected_blocks() or [(range(1), range(1))])[0]
        if len(block) == len(block[0]) == 1:
            count = max(min(rows.stop, len(self.grid.rows)) - rows.start, 1)
            block = [block[0] * len(columns)] * count
        self.grid.put_block(rows.start, columns.start, block)
        self._fit_columns()

    def _load(self) -> None:
        self._finish_typing()
        if path := file_dialogs.file(self, "Load parameters", file_dialogs.TABLES):
            self._read_then_take(partial(read_parameter_file, path, self._workspace.wells))

    def _read_then_take(self, read: Callable[[], tuple[ParameterTable, list[str]]]) -> None:
        def take(table: ParameterTable, notes: list[str], replaces: bool) -> None:
            if self.attempt(partial(self.grid.take, table, replaces)):
                names = list_first_few([each.name for each in table.columns.values()])
                self._tell([f"Took {count_text(len(table.cells), 'value')} of {names}.", *notes])
                self._fit_columns()
                self._go_to(0, 0)

        def ask(found: tuple[ParameterTable, list[str]]) -> None:
            table, notes = found
            if not (left := self.grid.count_left_by(table)):
                take(table, notes, replaces=True)
                return
            names = list_first_few([name for name in self.grid.names if name.casefold() in table.columns])
            text = (
                f"The table here has {count_text(left, 'value')} of {names} that the new one does not give."
            )
            answers = {
                "Keep them": partial(take, table, notes, replaces=False),
                "Remove them": partial(take, table, notes, replaces=True),
            }
            Question(self, "Parameters", text, answers).open()

        self.work_then_show(self._workspace.jobs, read, ask)

    def _save(self) -> None:
        table, sources = self._read([]), self._workspace.project.sources

        def write(path: Path) -> None:
            save_parameters(table, path, sources)

        file_dialogs.save_as(
            self, self._workspace, "parameters", "parameters", file_dialogs.SPREADSHEETS, write
        )


class _NameDialog(Dialog):
    def __init__(self, parent: QWidget, heading: str, give_name: Callable[[str, str], None]) -> None:
        super().__init__(parent, "Rename the parameter" if heading else "Add a parameter")
        name, unit = split_heading(heading)
        self._give_name = give_name
        self.name = QLineEdit(name, placeholderText="RW")
        self.unit = QLineEdit(unit, placeholderText="Optional, such as ft, % or kg/m3")
        self.name.setMinimumWidth(280)
        help = "Another unit does not convert the values." if heading else "Formulas read it by this name."
        self.body.add(form_of({"Name": self.name, "Unit": self.unit}), label(help, muted=True))

    def apply(self) -> None:
        name, unit = " ".join(self.name.text().split()), self.unit.text().strip()
        if not unit:
            name, unit = split_heading(name)
        if not name or {"[", "]"} & set(name + unit):
            raise LithoscopeError("Give the parameter a name, such as RW, without square brackets.")
        self._give_name(name, unit)
