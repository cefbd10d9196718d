"""Cored and uncored wells on a map, as the report's Figure 2, or coloured by net or by a facies' share."""

import numpy as np
import pyqtgraph as pg

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.base.names import name_key
from lithoscope.engine.summaries.thickness import WHOLE_WELL, field_thicknesses
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import zone_names
from lithoscope.gui.plotting.figure import Figure, LassoBox, Points
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.views.charts.source import SourcePane, facies_options
from lithoscope.gui.widgets.forms import count_text, label, row
from lithoscope.gui.widgets.theme import HIGHLIGHT, plot_font

_MOST_NAMES = 40
_REACH = 12  # pixels


class WellMap(SourcePane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.measure, self.zone = (
            self.choice({}, "What colours the wells"),
            self.choice({}, "The zone to sum over"),
        )
        self.figure, self.caption = Figure(), label("", muted=True)
        self.body.addLayout(row(self.measure, None))
        self.body.addLayout(row(self.facies, self.zone, None))
        self.body.addWidget(self.figure, 1)
        self.body.addWidget(self.caption)
        self.wells: list[Well] = []
        workspace.selected.connect(self._ring_selection)

    def refresh(self) -> str | None:
        located = [well for well in self.workspace.wells if well.location]
        if not located:
            return (
                "No well has a location. They are read from LAS headers, or from File > Import > Locations."
            )
        geographic = 2 * sum(bool(w.location and w.location.geographic) for w in located) >= len(located)
        wells = [well for well in located if well.location and well.location.geographic == geographic]
        source, options = self.source("predicted"), {"core": "Cored and uncored"}
        if facies_options(self.workspace):
            options |= {"net": "Net thickness"} if any(facies.key for facies in source.scheme.facies) else {}
            options |= {str(i): f"% {facies.name}" for i, facies in enumerate(source.scheme.facies)}
        self.measure.offer(options)
        self.zone.offer([WHOLE_WELL, *zone_names(source.wells)])
        measure, zone = self.measure.value, self.zone.value
        for widget in self.facies, self.zone:
            widget.setVisible(measure != "core")

        def measured() -> Floats:
            found = {}
            for item in field_thicknesses(
                [] if measure == "core" else source.wells, source.scheme, source.codes_of
            ):
                if name_key(item.zone) == name_key(zone) and item.by_facies.any():
                    net = item.net(source.scheme) * item.well.metres / wells[0].metres
                    found[item.well.key] = (
                        net if measure == "net" else 100 * item.by_facies[int(measure)] / item.by_facies.sum()
                    )
            return np.array([found.get(well.key, np.nan) for well in wells])

        self.workspace.jobs.quietly(self, measured, lambda values: self._draw(wells, values, geographic))
        return None

    def _draw(self, wells: list[Well], values: Floats, geographic: bool) -> None:
        self.wells, self.places = wells, np.array([well.location[:2] for well in wells if well.location])
        self.figure.begin()
        self.box, colours = LassoBox(), self.figure.colours
        self.box.lassoed.connect(lambda lasso: self._select(lasso.holds(self.places), False))
        self.box.clicked.connect(self._clicked)
        chart = self.figure.chart(*(("Longitude", "Latitude") if geographic else ("X", "Y")), box=self.box)
        chart.setAspectLocked(True, np.cos(np.radians(self.places[:, 1].mean())) if geographic else 1)
        chart.showGrid(True, True, 0.15)
        for side in "bottom", "left":
            chart.getAxis(side).tickStrings = lambda ticks, *_: [f"{tick:.9g}" for tick in ticks]
        chart.getAxis("bottom").setTickDensity(0.9)
        cored, known = np.array([bool(well.core.descriptions) for well in wells]), ~np.isnan(values)
        brushes = np.where(cored, colours.warning, colours.accent).astype(object)
        if self.measure.value != "core":
            brushes[:] = colours.paper
        if known.any():
            low, high, scale = values[known].min(), values[known].max(), pg.colormap.get("viridis")
            shades = [pg.mkBrush(shade) for shade in scale.map(np.linspace(0, 1, 32), "qcolor")]
            brushes[known] = [
                shades[round(31 * (value - low) / (high - low or 1))] for value in values[known]
            ]
            title = f"Net ({wells[0].depth_unit})" if self.measure.value == "net" else "%"
            bar = pg.ColorBarItem(
                (low, max(high, low + 1e-6)), width=12, colorMap=scale, interactive=False, colorMapMenu=False
            )
            bar.axis.setTextPen(colours.text)
            bar.axis.setLabel(title, color=colours.text)
            self.figure.addItem(bar)
        size = 11 if len(wells) <= _MOST_NAMES else 6
        shared = {brush: pg.mkBrush(brush) for brush in brushes if isinstance(brush, str)}
        for chosen, symbol, width in (~cored, "o", size), (cored, "t1", 16):
            fills = [shared[brush] if isinstance(brush, str) else brush for brush in brushes[chosen]]
            chart.addItem(
                Points(pos=self.places[chosen], symbol=symbol, size=width, brush=fills, pen=colours.muted)
            )
        for well, place, value in (
            zip(wells, self.places, values, strict=True) if len(wells) <= _MOST_NAMES else ()
        ):
            text = pg.TextItem(
                well.name + ("" if np.isnan(value) else f": {value:.0f}"), colours.text, anchor=(0.5, -0.25)
            )
            text.setFont(plot_font(10))
            text.setPos(*place)
            chart.addItem(text, ignoreBounds=True)
        self._rings = Points(size=size + 11, brush=None, pen=pg.mkPen(HIGHLIGHT, width=2))
        chart.addItem(self._rings, ignoreBounds=True)
        self.box.autoRange(padding=0.18)
        off = len(self.workspace.wells) - len(wells)
        unplaced = (
            f" Not shown: {count_text(off, 'well')} with no location, or another kind of coordinates."
            if off
            else ""
        )
        self.caption.setText(
            f"Triangles are cored wells. Click a well or draw around several to select.{unplaced}"
        )
        self._ring_selection()

    def _selected(self) -> Mask:
        keys = {well.key for well in self.workspace.selection}
        return np.array([well.key in keys for well in self.wells])

    def _ring_selection(self) -> None:
        if self.wells:
            self._rings.setData(pos=self.places[self._selected()])

    def _clicked(self, x: float, y: float, adding: bool) -> None:
        pixels = np.hypot(*((self.places - (x, y)) / self.box.viewPixelSize()).T)
        self._select((np.arange(len(pixels)) == pixels.argmin()) & (pixels <= _REACH), adding)

    def _select(self, chosen: Mask, adding: bool) -> None:
        if chosen.any():
            chosen = chosen ^ self._selected() if adding else chosen
            self.workspace.select([well.key for well, taken in zip(self.wells, chosen, strict=True) if taken])
