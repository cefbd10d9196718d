"""The electrofacies workbench: find them, choose how many, then merge, split, name and recolour."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from pandas import DataFrame
from PySide6.QtCore import QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QColorDialog,
    QHBoxLayout,
    QHeaderView,
    QSlider,
    QTableWidget,
    QTableWidgetItem,
    QTabWidget,
    QWidget,
)

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.tables import rows_of
from lithoscope.engine.evaluation.run import Run
from lithoscope.engine.learning.clusters.editing import (
    merge_electrofacies,
    restyle_electrofacies,
    split_electrofacies,
)
from lithoscope.engine.learning.clusters.finding import FieldSample, default_cluster_inputs, doubts_about
from lithoscope.engine.learning.facies.model import ClusterModel, Model
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.logs.inputs.values import available_inputs, input_name_of
from lithoscope.engine.methods.registry import CLUSTER_METHODS, clusterer_class
from lithoscope.engine.project.project import Project
from lithoscope.engine.summaries.clusters import ClusterSummary
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.predicting import add_electrofacies, change_electrofacies, wells_found_in
from lithoscope.gui.plotting.figure import Figure, LassoBox, plain_bars
from lithoscope.gui.plotting.patterns import facies_icon
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import (
    CheckList,
    Choice,
    Flow,
    add_tooltip,
    button,
    column,
    count_text,
    fill,
    form_of,
    label,
    make_compact,
    number,
    row,
    show_text,
    tip,
)
from lithoscope.gui.widgets.pane import Pane
from lithoscope.gui.widgets.selection_editor import SelectionButton
from lithoscope.gui.widgets.settings_form import SettingsForm
from lithoscope.gui.widgets.table_view import CellDecorator, TableView, copy_tables, paint_table
from lithoscope.gui.widgets.theme import ink
from lithoscope.gui.widgets.well_search import spread_sample

_FIRST_COUNT = 8
_MOST_ON_SLIDER = 20
_NARROWEST = 400  # pixels
_WIDE_ENOUGH_FOR_BOTH = 760
_START = "Press Find to group the logs into electrofacies. No core is needed."
_FIRST_LOG = 5
_LEAST_LOG_WIDTH = 76


class Workbench(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, [workspace.selected])
        self.controls = Controls(workspace)
        self.find_button = button(
            "Find", self._find, "Find new electrofacies with these choices, as a new run"
        )
        self.count = QSlider(Qt.Orientation.Horizontal)
        self.count.setRange(2, _MOST_ON_SLIDER)
        self.count.setPageStep(1)
        self.count.setValue(_FIRST_COUNT)
        self.count.setTracking(False)
        add_tooltip(self.count, "Moving it finds the electrofacies again. Undo brings back names and merges.")
        self.count_text, self.suggestions = label("", bold=True, wraps=False), QHBoxLayout()
        self.table, self.evidence = ClusterTable(self._rename), Figure()
        self.core, self.naming = TableView(), TableView()
        self.merge = button(
            "Merge", self._merge, "Make one of the chosen electrofacies; Ctrl chooses several"
        )
        self.split = button("Split", self._split, "Part the chosen electrofacies in two")
        self.recolour = button("Colour…", self._recolour)
        self.name = button("Name from core", self._name_from_core, "After the core facies commonest in each")
        self.copy = button("Copy", self._copy, "Copy the tables, for a spreadsheet")
        self.notes, self.tabs = label(_START), QTabWidget(documentMode=True)
        self.choices = button("Choices", self._share_width, "The wells, inputs and method to find them from")
        self.choices.setCheckable(True)
        self._left, self._right = QWidget(), QWidget()
        self._lay_out()

        self._sample: tuple[object, FieldSample] | None = None
        self._shown: object = None
        self._compared: object = None
        self.count.valueChanged.connect(self._recount)
        self.count.sliderMoved.connect(self._show_count)
        self.table.itemSelectionChanged.connect(self._light_up)

    @property
    def run(self) -> Run | None:
        return self.workspace.find_run(lambda model: isinstance(model, ClusterModel))

    def refresh(self) -> str | None:
        if not self.workspace.wells:
            return "Open wells to find electrofacies in them."
        self.controls.offer_inputs()
        run, project, jobs = self.run, self.workspace.project, self.workspace.jobs
        self.tabs.setEnabled(run is not None)
        self._enable_buttons()
        self._share_width()
        if run is None:
            self._clear()
            return None
        with QSignalBlocker(self.count):
            self.count.setValue(len(run.model.scheme.codes))
        self._show_count(len(run.model.scheme.codes))
        if self._shown != (shown := (run, project.wells, project.core_scheme, ink())):
            self._shown = shown
            jobs.quietly(self, lambda: _summarise(project, run), self._show_summary)
        return None

    def _lay_out(self) -> None:
        self._left.setLayout(left := column(self.controls, self.find_button))
        for title, page in ("Electrofacies", self.table), ("How many", self.evidence):
            self.tabs.addTab(page, title)
        self.tabs.addTab(self.core, "Against core")
        self.tabs.addTab(self.naming, "Score of naming")
        counting = row(self.count_text, self.count, self.suggestions)
        actions = Flow(self.merge, self.split, self.recolour, self.name, self.copy)
        self._right.setLayout(right := column(counting, self.tabs, self.notes, actions, stretch=[0, 1]))
        for side in left, right:
            side.setContentsMargins(2, 0, 2, 0)
        self.body.addLayout(row(self.choices, None))
        self.body.addLayout(row(self._left, self._right, stretch=[0, 1]), 1)
        self.setMinimumWidth(_NARROWEST)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_width()

    def _share_width(self) -> None:
        """Beside the logs there is room for the choices or for the result, but not for both."""
        is_wide, has_run = self.width() >= _WIDE_ENOUGH_FOR_BOTH, self.run is not None
        is_choosing = self.choices.isChecked() or not has_run
        self.choices.setVisible(has_run and not is_wide)
        self._left.setVisible(is_wide or is_choosing)
        self._right.setVisible(is_wide or not is_choosing)

    def _clear(self) -> None:
        self._shown = self._compared = self.table.summary = None
        self.table.setRowCount(0)
        self.evidence.begin()
        self._offer_counts([])
        self._show_notes([])
        self._show_count(self.count.value())

    def _show_count(self, count: int) -> None:
        self.count_text.setText(f"{count} electrofacies")

    def _show_notes(self, doubts: list[str]) -> None:
        hint = (
            "Click a row to light up its samples, and double-click a name to change it."
            if self.run
            else _START
        )
        more = f" There are {len(doubts) - 2} more like these." if doubts[2:] else ""
        show_text(self.notes, " ".join(doubts[:2]) + more if doubts else hint, is_warning=bool(doubts))

    def _show_summary(self, summary: ClusterSummary) -> None:
        self.table.show_summary(summary)
        for page, make in (self.core, summary.core_table), (self.naming, summary.naming_score):
            self.tabs.setTabVisible(self.tabs.indexOf(page), summary.has_core)
            if summary.has_core:
                page.show_table(make())
        self._show_notes(doubts_about(summary.model))
        self._enable_buttons()
        project, model = self.workspace.project, summary.model
        if self._compared != (
            compared := (replace(model.recipe, groups=0), model.training_wells.items, ink())
        ):
            self._compared = compared
            self._offer_counts([])
            self.workspace.jobs.spare(
                lambda: self._compare_counts(project, model),
                lambda table: self._show_evidence(compared, table),
            )

    def _compare_counts(self, project: Project, model: Model) -> DataFrame | None:
        try:
            return self._field_sample(project, model).compare_counts()
        except LithoscopeError:  # the wells no longer have its inputs, which Find or the slider will say
            return None

    def _show_evidence(self, compared: object, table: DataFrame | None) -> None:
        if table is None or compared != self._compared:
            return
        counts, evidence = table.iloc[:, 0].to_numpy(), np.nan_to_num(table.iloc[:, 1].to_numpy(float))
        suggested = (table["Suggested"] == "yes").to_numpy()
        self._offer_counts(counts[suggested].tolist())
        self.evidence.begin()
        box, colours = LassoBox(), self.evidence.colours
        box.clicked.connect(lambda x, *_: self.count.setValue(round(x)))
        title = "Higher is better. The best in each range is suggested. Click a bar to use it."
        chart = self.evidence.chart("Number of electrofacies", str(table.columns[1]), title, box)
        chart.setMouseEnabled(False, False)
        chart.getAxis("bottom").setTicks([[(count, str(count)) for count in counts]])
        brushes = [colours.accent if chosen else colours.frame for chosen in suggested]
        chart.addItem(plain_bars(x=counts, height=evidence, width=0.7, brushes=brushes))

    def _offer_counts(self, counts: list[int]) -> None:
        while (item := self.suggestions.takeAt(0)) is not None:
            if widget := item.widget():
                widget.deleteLater()
        if counts:
            self.suggestions.addWidget(label("Suggested", muted=True))
        for count in counts:
            choose = button(str(count), partial(self.count.setValue, count), "How many gives the evidence")
            choose.setFixedWidth(36)
            self.suggestions.addWidget(choose)

    def _enable_buttons(self) -> None:
        summary = self.table.summary if self.run else None
        chosen = len(self.table.chosen_codes) if summary else 0
        self.merge.setEnabled(1 < chosen < self.table.rowCount())
        self.split.setEnabled(chosen == 1)
        self.recolour.setEnabled(chosen == 1)
        self.name.setEnabled(bool(summary and summary.has_core))
        self.copy.setEnabled(summary is not None)

    def _light_up(self) -> None:
        self._enable_buttons()
        if run := self.run:
            project, codes = self.workspace.project, self.table.chosen_codes

            def find_rows() -> dict[str, np.ndarray]:
                logs = {key: project.facies_log(run.key, key) for key in project.results.get(run.key, {})}
                return {key: np.flatnonzero(np.isin(log.codes, codes)) for key, log in logs.items() if log}

            self.workspace.jobs.quietly(self.table, find_rows, self.workspace.highlight_samples)

    def _field_sample(self, project: Project, model: Model) -> FieldSample:
        """Kept from one call to the next, so that the slider answers quickly."""
        wells = wells_found_in(project, model)
        key, kept = (replace(model.recipe, groups=0), wells), self._sample
        if kept is None or kept[0] != key:
            kept = self._sample = key, FieldSample.draw(wells, model.recipe)
        return kept[1]

    def _find(self) -> None:
        workspace, count = self.workspace, self.count.value()
        try:
            recipe, keys = self.controls.recipe(), [well.key for well in self.controls.wells]
        except LithoscopeError as error:
            workspace.jobs.failed.emit(error)
            return
        notes: list[str] = []

        def find(project: Project) -> Project:
            wells = [project.wells[key] for key in keys if key in project.wells]
            model = FieldSample.draw(wells, recipe).find_model(count)
            notes[:] = doubts_about(model, wells)
            return add_electrofacies(project, Run(model), wells)

        def show() -> None:
            self.choices.setChecked(False)
            workspace.use_run(list(workspace.project.facies_runs)[-1])
            workspace.say(f"Found {count} electrofacies, and classified the wells.", notes)

        workspace.change("Find electrofacies", find, show)

    def _change(self, text: str, change: Callable[[Project, Model], Model]) -> None:
        if run := self.run:

            def apply(project: Project) -> Project:
                if run.key not in project.facies_runs:
                    return project
                return change_electrofacies(
                    project, run.key, change(project, project.facies_runs[run.key].model)
                )

            self.workspace.use_run(run.key)
            self.workspace.change(text, apply)
            self._shown = None  # so that a change that is refused leaves nothing of itself on screen
            self.outdate()

    def _recount(self, count: int) -> None:
        self._show_count(count)
        self._change(
            f"{count} electrofacies", lambda p, model: self._field_sample(p, model).find_model(count)
        )

    def _merge(self) -> None:
        codes = self.table.chosen_codes
        self._change("Merge electrofacies", lambda _, model: merge_electrofacies(model, codes))

    def _split(self) -> None:
        code = self.table.chosen_codes[0]
        self._change(
            "Split electrofacies", lambda p, model: split_electrofacies(model, wells_found_in(p, model), code)
        )

    def _rename(self, code: int, name: str) -> None:
        self._change("Name electrofacies", lambda _, model: restyle_electrofacies(model, code, name))

    def _recolour(self) -> None:
        code, run = self.table.chosen_codes[0], self.run
        if run and (colour := QColorDialog.getColor(QColor(run.model.scheme[code].colour), self)).isValid():
            self._change(
                "Colour electrofacies", lambda _, m: restyle_electrofacies(m, code, colour=colour.name())
            )

    def _name_from_core(self) -> None:
        self._change(
            "Name from core",
            lambda project, model: ClusterSummary.of(
                model, project.wells.values(), project.core_scheme
            ).name_from_core(),
        )

    def _copy(self) -> None:
        if summary := self.table.summary:
            against_core = [summary.core_table(), summary.naming_score()] if summary.has_core else []
            copy_tables([summary.table(), *against_core])


def _summarise(project: Project, run: Run) -> ClusterSummary:
    classified = [project.wells[key] for key in project.results.get(run.key, {})]
    wells = classified or wells_found_in(project, run.model)
    return ClusterSummary.of(
        run.model, wells, project.core_scheme, lambda well: project.final_codes(run.key, well.key)
    )


class Controls(QWidget):
    """The choices from which electrofacies are found: wells, inputs, method and seed."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._settings: dict[str, dict] = {}
        self._is_automatic = True
        self.scope = Choice({"all": "All wells", "selected": "Selected wells"})
        self.method = Choice(
            {name: clusterer_class(name).title.partition(",")[0] for name in CLUSTER_METHODS}
        )
        self.inputs = CheckList()
        self.seed = number(0, 0, 2**31 - 1, 0, "The same choices and seed always give the same result.")
        form = form_of({"Wells": self.scope, "Samples": SelectionButton(workspace), "Method": self.method})
        form.addRow("Seed", row(self.seed, button("Settings…", self._edit_settings)))
        fill(self, column(form, label("Inputs", bold=True), self.inputs, stretch=[0, 0, 1]))
        self.scope.activated.connect(self.offer_inputs)
        self.inputs.itemChanged.connect(self._keep_users_choice)
        self.method.currentIndexChanged.connect(self._explain_method)
        self._explain_method()

    @property
    def wells(self) -> list[Well]:
        return self._workspace.wells if self.scope.value == "all" else self._workspace.selection

    def recipe(self) -> Recipe:
        if not self.inputs.ticked:
            raise LithoscopeError("Tick at least one input.")
        return Recipe(
            self.method.value,
            self._settings.get(self.method.value, {}),
            tuple(self.inputs.ticked),
            seed=int(self.seed.value()),
            selection=self._workspace.project.selection,
        )

    def offer_inputs(self) -> None:
        wells = spread_sample(self.wells)
        labels = {input_name_of(well.core.curve) for well in wells if well.core.curve}
        texts = {
            name: name if count == len(wells) else f"{name}  ({count} of {count_text(len(wells), 'well')})"
            for name, count in available_inputs(wells).items()
            if name not in labels
        }
        self.inputs.offer(texts, default_cluster_inputs(wells) if self._is_automatic else self.inputs.ticked)

    def _keep_users_choice(self) -> None:
        self._is_automatic = False

    def _explain_method(self) -> None:
        self.method.setToolTip(tip(clusterer_class(self.method.value).summary))

    def _edit_settings(self) -> None:
        _SettingsDialog(self, self.method.value, self._settings).open()


class _SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, method: str, settings: dict[str, dict]) -> None:
        kind = clusterer_class(method)
        super().__init__(parent, kind.title)
        self._method, self._settings = method, settings
        self.form = SettingsForm(kind)
        self.form.fill(settings.get(method, {}))
        self.body.addWidget(self.form)
        self.setMinimumWidth(360)

    def apply(self) -> None:
        self._settings[self._method] = dict(self.form.changed)


class ClusterTable(QTableWidget):
    """Each electrofacies' distribution of each log. `rename` is given a code and the name that was typed."""

    def __init__(self, rename: Callable[[int, str], None]) -> None:
        super().__init__()
        self.summary: ClusterSummary | None = None
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setEditTriggers(QTableWidget.EditTrigger.DoubleClicked | QTableWidget.EditTrigger.EditKeyPressed)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.setWordWrap(False)
        make_compact(self, 10)
        self.setItemDelegate(CellDecorator(self, self.paint_distribution))
        self.itemChanged.connect(lambda item: rename(self._codes[item.row()], item.text()))
        self._codes: tuple[int, ...] = ()

    @property
    def chosen_codes(self) -> list[int]:
        return [self._codes[index.row()] for index in self.selectionModel().selectedRows()]

    def show_summary(self, summary: ClusterSummary) -> None:
        table, scheme, chosen = summary.table(), summary.model.scheme, self.chosen_codes
        ranges = [
            f"{name}\n{_format_briefly(low)}\nto {_format_briefly(high)}"
            for name, (low, high) in zip(summary.logs, summary.limits, strict=True)
        ]
        with QSignalBlocker(self):
            self.clearContents()
            self.summary, self._codes = summary, scheme.codes
            self.setRowCount(len(table))
            self.setColumnCount(len(table.columns))
            self.setHorizontalHeaderLabels(
                [*(h.replace(" (", "\n(") for h in table.columns[:_FIRST_LOG]), *ranges]
            )
            for at, cells in enumerate(rows_of(table)):
                for place, cell in enumerate(cells):
                    self.setItem(at, place, _make_item(place, cell))
                if first := self.item(at, 0):
                    first.setIcon(facies_icon(scheme.facies[at]))
            if len(chosen) == 1 and chosen[0] in scheme.codes:
                self.selectRow(scheme.codes.index(chosen[0]))
        self._size_columns()

    def paint_figure(self, painter: QPainter, box: QRectF) -> None:
        rows, columns = list(range(self.rowCount())), list(range(self.columnCount()))
        title = "Electrofacies, with the distribution of each log"
        paint_table(painter, box, self.model(), rows, columns, title, self.paint_distribution)

    def paint_distribution(self, painter: QPainter, cell: QRectF, row: int, column: int) -> None:
        if (summary := self.summary) is None or column < _FIRST_LOG:
            return
        heights = summary.histograms[row, column - _FIRST_LOG]
        box = cell.adjusted(4, 3, -4, -2)
        width = box.width() / len(heights)
        colour = QColor(summary.model.scheme.facies[row].colour)
        for position, height in enumerate((heights * box.height()).tolist()):
            painter.fillRect(
                QRectF(box.left() + position * width, box.bottom() - height, width + 0.5, height), colour
            )
        painter.fillRect(QRectF(box.left(), box.bottom(), box.width(), 1), QColor(ink().frame))

    def _size_columns(self) -> None:
        header = self.horizontalHeader()
        modes = QHeaderView.ResizeMode
        for place in range(self.columnCount()):
            header.setSectionResizeMode(
                place, modes.Stretch if place >= _FIRST_LOG else modes.ResizeToContents
            )
        header.setMinimumSectionSize(_LEAST_LOG_WIDTH if self.columnCount() > _FIRST_LOG + 7 else 48)


def _format_briefly(number: float) -> str:
    return f"{number:.0f}" if abs(number) >= 100 else f"{number:.2g}"


def _make_item(column: int, cell: str | float) -> QTableWidgetItem:
    item = QTableWidgetItem()
    if isinstance(cell, str):
        item.setText(cell)
        item.setToolTip("Double-click to rename")
        return item
    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
    if column >= _FIRST_LOG:
        item.setToolTip(tip("No values" if math.isnan(cell) else f"Median {cell:.4g}"))
    else:
        item.setText(f"{cell:,.0f}" if column else str(cell))
        item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    return item
