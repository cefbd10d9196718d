"""Handing a project over as one folder, or saving its report alone."""

from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QLayout, QLineEdit, QTabWidget, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few, split_list
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.project.hand_over_options import (
    CURVES,
    MOST_LAYERS,
    SECTIONS,
    USUAL_TITLE,
    HandOverOptions,
)
from lithoscope.engine.project.project import Project
from lithoscope.engine.wells.predictions import source_name_for
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.geomodel import wells_to_hand_over
from lithoscope.engine.workflows.hand_over.checks import (
    Finding,
    check_hand_over,
    count_findings,
    finding_table,
)
from lithoscope.engine.workflows.hand_over.writing import PrintReport, save_report, write_hand_over
from lithoscope.engine.workflows.predicting import classify_missing
from lithoscope.gui.dialogs.exporting.lump_dialog import LumpDialog
from lithoscope.gui.plotting.tracks.pdf import SCALES
from lithoscope.gui.report.printing import Drawer, chart_drawers, chart_image, print_report
from lithoscope.gui.state.jobs import let_window_answer
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets import file_dialogs
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import (
    CheckList,
    Choice,
    EditorTable,
    add_tooltip,
    button,
    column,
    count_text,
    form_of,
    label,
    make_compact,
    number,
    row,
    show_text,
)
from lithoscope.gui.widgets.selection_editor import SelectionEditor
from lithoscope.gui.widgets.table_view import TableView

_MOST_LISTED = 200


class ReportDialog(Dialog):
    title, verb = "Report", "Save…"

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        if not workspace.wells:
            raise LithoscopeError("There are no wells to report on. Open some first.")
        super().__init__(parent, self.title, self.verb)
        self._workspace, saved = workspace, workspace.project.hand_over_options
        self.summary, self.findings, self.tabs = label("Checking…"), TableView(), QTabWidget()
        self.report_title = QLineEdit(saved.title, placeholderText=USUAL_TITLE)
        self.author = QLineEdit(saved.author)
        self.date = QLineEdit(
            saved.date, placeholderText=f"The day of writing, as {date.today().isoformat()}"
        )
        self.sections = CheckList()
        self.sections.offer(SECTIONS, saved.sections)
        scales = {0: "A page or two for a usual well"} | {
            each: f"1:{each}" for each in (*SCALES, saved.scale) if each
        }
        self.scale = Choice(scales, "The same for every well", chosen=saved.scale)
        self.layers = number(saved.layers, 1, MOST_LAYERS, 0, "In each zone's vertical proportion curve")
        self.wells = Choice(self._well_scopes(), chosen=saved.selection.wells)
        self.limits = SelectionEditor(workspace, self._chosen_wells)
        self.limits.show_selection(saved.limit)
        self.lumps = label("")
        lump = button("Lump facies…", lambda: LumpDialog(self, workspace).open())

        form = form_of({"Title": self.report_title, "Author": self.author, "Date": self.date})
        form.addRow("CPI scale", row(self.scale, "Layers in a zone", self.layers, None))
        form.addRow("Sections", self.sections)
        self._add_tab("Report", form)
        choices = form_of({"Wells": self.wells, "Facies": row(self.lumps, lump, stretch=[1])})
        width = self.fontMetrics().horizontalAdvance("Depths ")
        choices.labelForField(self.wells).setMinimumWidth(width)
        self.limits.hide_cut_off(width)
        self._add_tab("What to include", column(choices, self.limits, None))
        self.body.add(self.tabs, self.summary, self.findings, main=self.findings)
        self.wells.currentIndexChanged.connect(self.limits.recount)
        for signal in self.wells.currentIndexChanged, self.limits.changed, workspace.changed:
            signal.connect(self._check)
        self._check()
        self.tabs.setMinimumHeight(355)  # that of the tallest, so that the list below stays put
        self.resize(760, 640)

    def choices(self) -> dict[str, Any]:
        """For `with_hand_over_options`."""
        return {
            "title": self.report_title.text().strip(),
            "author": self.author.text().strip(),
            "date": self.date.text().strip(),
            "leave_out": [name for name in SECTIONS if name not in self.sections.ticked],
            "scale": self.scale.value,
            "layers": int(self.layers.value()),
            "selection": self._read_selection(),
        }

    def apply(self) -> bool:
        workspace = self._workspace
        chosen = workspace.project.with_hand_over_options(**self.choices())
        if not (place := self._choose_place(chosen.hand_over_options)):
            return False
        if chosen.hand_over_options != workspace.project.hand_over_options:
            workspace.edit("Choose what to hand over", chosen)
        workspace.change("Classify", lambda project: classify_missing(project, wells_to_hand_over(project)))
        charts: dict[str, QImage] = {}

        def draw_chart(caption: str, draw: Drawer, _: None) -> None:
            charts[caption] = chart_image(draw)

        # Widgets draw on the window's thread, so one chart a turn.
        for chart in chart_drawers(chosen).items():
            workspace.jobs.run(self.title, let_window_answer, partial(draw_chart, *chart))
        write, printer = self._write, partial(print_report, charts=charts)
        workspace.jobs.run(
            self.title, lambda: write(workspace.project, place, printer), lambda said: workspace.say(*said)
        )
        return True

    def _choose_place(self, options: HandOverOptions) -> Path | None:
        return file_dialogs.new_file(self, "Save the report", options.title or "Report", file_dialogs.PDF)

    @staticmethod
    def _write(project: Project, path: Path, printer: PrintReport) -> tuple[str, list[str]]:
        """On a worker. It gives what to tell the user, and the details."""
        return f"Saved {path}.", list(map(str, save_report(project, path, printer)))

    def _add_tab(self, title: str, layout: QLayout) -> None:
        sheet = QWidget()
        sheet.setLayout(layout)
        self.tabs.addTab(sheet, title)

    def _well_scopes(self) -> dict[tuple[str, ...], str]:
        """By the names of their wells. No names stand for all."""
        workspace, saved = self._workspace, self._workspace.project.hand_over_options.selection.wells
        scopes: dict[tuple[str, ...], str] = {(): f"All {count_text(len(workspace.wells), 'well')}"}
        for names in saved, tuple(well.name for well in workspace.selection):
            if names and len(names) < len(workspace.wells):
                scopes[names] = list_first_few(names, 3)
        return scopes

    def _chosen_wells(self) -> list[Well]:
        return list(filter(Selection(wells=self.wells.value).includes, self._workspace.wells))

    def _check(self) -> None:
        project = self._workspace.project
        lumping = project.lumping(project.scheme_in_use) if project.scheme_in_use else None
        names = [facies.name for facies in lumping.lumped.facies] if lumping else []
        self.lumps.setText(f"Lumped into {len(names)}: {list_first_few(names)}" if names else "Not lumped")
        try:
            selection = self._read_selection()
        except LithoscopeError:  # the editor says what is wrong
            return
        self.ok.setEnabled(False)  # nothing is written before the list has been seen
        self.work_then_show(
            self._workspace.jobs,
            lambda: check_hand_over(project.with_hand_over_options(selection=selection)),
            self._show_findings,
        )

    def _read_selection(self) -> Selection:
        return replace(self.limits.selection, wells=self.wells.value)

    def _show_findings(self, findings: list[Finding]) -> None:
        more = (
            f" The first {_MOST_LISTED} are listed, and the report has all."
            if findings[_MOST_LISTED:]
            else ""
        )
        text = f"Before you sign: {count_findings(findings)}{more}" if findings else count_findings(findings)
        show_text(self.summary, text, is_warning=bool(findings))
        self.findings.show_table(finding_table(findings[:_MOST_LISTED]))
        self.findings.wrap_last_column()
        self.findings.setVisible(bool(findings))
        self.complain("")
        self.ok.setEnabled(True)


class HandOverDialog(ReportDialog):
    title, verb = "Hand over", "Hand over…"

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, workspace)
        saved = workspace.project.hand_over_options
        table = EditorTable(["Curve", "Name in the files", "What it is"])
        self.names = {name: QLineEdit(saved.names.get(name, ""), placeholderText=name) for name in CURVES}
        self.names["FACIES"].textChanged.connect(self._follow_facies_name)
        self._follow_facies_name()
        make_compact(table, 8)
        table.show_rows([[name, editor, CURVES[name]] for name, editor in self.names.items()])
        table.setColumnWidth(1, 130)
        table.horizontalHeader().setStretchLastSection(True)
        table.resizeRowsToContents()
        self.curves = QLineEdit(", ".join(saved.curves), placeholderText="None, or GR, RHOB")
        add_tooltip(self.curves, "Logs, curves or formulas. A well that lacks one is written without it.")
        self._add_tab("Curves", column(table, form_of({"Further curves": self.curves})))

    def choices(self) -> dict[str, Any]:
        curves = split_list(self.curves.text())
        saved = self._workspace.project.hand_over_options.names
        names = {name: new for name, new in saved.items() if name in curves}
        names |= {name: text for name, editor in self.names.items() if (text := editor.text().strip())}
        return super().choices() | {"names": names, "curves": curves}

    def _choose_place(self, options: HandOverOptions) -> Path | None:
        return file_dialogs.folder(self, "The folder to hand over")

    @staticmethod
    def _write(project: Project, path: Path, printer: PrintReport) -> tuple[str, list[str]]:
        handed = write_hand_over(project, path, printer)
        text = f"Handed over {count_text(len(handed.wells), 'well')} in {path}."
        return text, [*handed.notes, *map(str, handed.findings)]

    def _follow_facies_name(self) -> None:
        self.names["FACIES_SRC"].setPlaceholderText(
            source_name_for(self.names["FACIES"].text().strip() or "FACIES")
        )
