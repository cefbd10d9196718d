"""What a geomodeller asks for: facies fractions, vertical proportions, beds and properties."""

from pandas import DataFrame
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QHideEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSplitter, QWidget

from lithoscope.engine.summaries.geomodel.distributions import PROPERTIES
from lithoscope.engine.summaries.geomodel.zoned_well import PREDICTION
from lithoscope.engine.summaries.zone_pay import WHOLE_FIELD
from lithoscope.engine.summaries.zone_slices import WHOLE_WELL
from lithoscope.engine.workflows.geomodel import ABOUT, GeomodelTables, tabulate_wells, wells_to_hand_over
from lithoscope.gui.plotting.geomodel import Chart, bed_chart, fraction_chart, property_chart, vertical_chart
from lithoscope.gui.plotting.legend import Legend, entries_of
from lithoscope.gui.plotting.tracks.column import write
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import Choice, Flow, button, check, column, fill, label, scroll_area
from lithoscope.gui.widgets.pane import Pane
from lithoscope.gui.widgets.table_model import break_heading
from lithoscope.gui.widgets.table_view import TableView, table_buttons
from lithoscope.gui.widgets.theme import ink
from lithoscope.gui.widgets.well_search import sort_wells

_VIEWS = {
    "zones": "Fractions by zone",
    "wells": "Fractions by well",
    "vertical": "Vertical proportion curve",
    "beds": "Beds",
    **{name: name.replace(" (mD)", "") for name in PROPERTIES},
}
_MOST_BARS = 240
_MARGIN = 8
_TITLE = 20


class ChartView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self.title = ""

    def show_chart(self, chart: Chart | None, title: str = "") -> None:
        self.chart, self.title = chart, title
        self.setMinimumHeight(round(chart.height) + _TITLE + 2 * _MARGIN if chart else 0)
        self.update()

    def paint_figure(self, painter: QPainter, box: QRectF) -> None:
        """In a box that is too low, it is drawn smaller."""
        if self.chart:
            write(
                painter,
                QRectF(box.left(), box.top(), box.width(), _TITLE - 4),
                self.title,
                ink().text,
                12,
                True,
            )
            box = box.adjusted(0, _TITLE, 0, 0)
            shrink = min(box.height() / self.chart.height, 1.0)
            painter.translate(box.topLeft())
            painter.scale(shrink, shrink)
            self.chart.paint(painter, QRectF(0, 0, box.width() / shrink, box.height() / shrink), ink())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(ink().paper))
            self.paint_figure(painter, QRectF(self.rect()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN))


class GeomodelPane(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.view = Choice(_VIEWS, "What the chart and the table show")
        self.zone = Choice({}, "The zone to show")
        self.scope = Choice(
            {"all": "All wells", "selected": "Selected wells"}, "All are those that are to be handed over"
        )
        self.lumped = check("Lumped", "Sum up the lumps, and not each facies", True)
        self.with_prediction = check("Add the prediction", "The prediction alone, without paint and core")
        lump = button("Lump facies…", lambda: workspace.command_wanted.emit("Lump facies"))
        self.figure, self.legend, self.table = ChartView(), Legend(), TableView(sortable=True)
        self.caption = label("", muted=True)
        self._tables: GeomodelTables | None = None
        self._wanted_zone = WHOLE_WELL
        area, parts = scroll_area(), QSplitter(Qt.Orientation.Vertical)
        area.setWidget(self.figure)
        parts.addWidget(fill(QWidget(), column(area, self.legend, stretch=[1])))
        parts.addWidget(self.table)
        parts.setSizes([380, 170])
        buttons = table_buttons(self.table, workspace, "geomodel")
        controls = Flow(self.view, self.zone, self.scope, self.with_prediction, self.lumped, lump, buttons)
        self.body.add(controls, parts, self.caption, main=parts)
        self.zone.activated.connect(self._choose_zone)
        for signal in self.view.currentIndexChanged, self.with_prediction.clicked:
            signal.connect(self._draw)
        for signal in self.scope.currentIndexChanged, self.lumped.clicked:
            signal.connect(self.outdate)
        workspace.selected.connect(self._follow_selection)

    def refresh(self) -> str | None:
        project, self._tables = self.workspace.project, None
        if not (project.wells and (scheme := project.scheme_in_use)):
            return "Import core, or classify wells, to see proportions, beds and properties by facies."
        if self.workspace.run and not self.workspace.results:
            return "Classify the wells to see proportions, beds and properties by facies."
        wells = wells_to_hand_over(project) if self.scope.value == "all" else self.workspace.selection
        is_lumped = self.lumped.isChecked()
        self.lumped.setVisible(bool(project.lumping(scheme)))
        self.workspace.jobs.quietly(
            self,
            lambda: tabulate_wells(project, sort_wells(wells), is_lumped),
            self._take,
            self._show_nothing,
        )
        return None

    def figure_size(self) -> QSize:
        height = self.figure.minimumHeight() + self.legend.heightForWidth(800)
        return QSize(800, min(max(height + 12, 400), 4000))

    def figure_parts(self) -> list[QWidget]:
        return [self.figure, *([self.legend] if self.legend.entries else [])] if self.figure.chart else []

    def hideEvent(self, event: QHideEvent) -> None:
        if self.workspace.jobs.drop(self):  # the view that is now in front would wait for it
            self.outdate()

    def _follow_selection(self) -> None:
        if self.scope.value == "selected":
            self.outdate()

    def _choose_zone(self) -> None:
        self._wanted_zone = self.zone.value
        self._draw()

    def _take(self, tables: GeomodelTables) -> None:
        self._tables = tables
        self._draw()

    def _show_nothing(self, reason: str) -> None:
        self.figure.show_chart(None)
        self.legend.show_entries([])
        self.table.hide()
        self.caption.setText(reason)

    def _draw(self) -> None:
        if (tables := self._tables) is None:
            return
        view, scheme = self.view.value, tables.scheme
        table, about = self._choose_table(tables)
        self.zone.offer({})  # or a zone that stood in for the wanted one would stay
        self.zone.offer(list(dict.fromkeys(table["Zone"])), self._wanted_zone)
        self.zone.setVisible(view != "zones" and self.zone.count() > 1)
        if view != "zones":
            table = table[table["Zone"] == self.zone.value]
        if not self.with_prediction.isChecked():
            table = table[table["Log"] != PREDICTION]
        if table.empty:
            lacking = f"No well has {_VIEWS[view]}. Set it up in Prepare > Rock properties."
            self._show_nothing(" ".join([lacking if view in PROPERTIES else "There is none.", *tables.notes]))
            return
        bars, notes = table.head(_MOST_BARS), [about, *tables.notes]
        if view == "vertical":
            layers = self.workspace.project.hand_over_options.layers
            chart = vertical_chart(table, scheme, layers, table)
        elif view in ("zones", "wells"):
            chart = fraction_chart(bars, scheme, "Zone" if view == "zones" else "Well")
        else:
            chart = (bed_chart if view == "beds" else property_chart)(bars, scheme, bars)
        if len(bars) < len(table) and view != "vertical":
            notes.append(f"The chart has the first {_MOST_BARS} rows.")
        places = [] if view in ("zones", "vertical") else [self.zone.value]
        self.figure.show_chart(chart, " · ".join([_VIEWS[view], *places, self.scope.currentText()]))
        self.legend.show_entries(entries_of([scheme]) if view in ("zones", "wells", "vertical") else [])
        self.table.show_table(table, short=[break_heading(name) for name in table.columns])
        self.table.show()
        self.caption.setText(" ".join(notes).strip())

    def _choose_table(self, tables: GeomodelTables) -> tuple[DataFrame, str]:
        """With a sentence on how to read it."""
        view, fractions = self.view.value, tables.fractions
        if view in ("zones", "wells"):
            shown = fractions[fractions["Well"] == WHOLE_FIELD] if view == "zones" else fractions
            return shown.replace({"Well": {WHOLE_FIELD: self.scope.currentText()}}), ""
        if view == "vertical":
            return tables.vertical_proportions, ABOUT["vertical_proportions"]
        if view == "beds":
            return tables.beds, ABOUT["beds"]
        return tables.properties[tables.properties["Property"] == view], ABOUT["properties"]
