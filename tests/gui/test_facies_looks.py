from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pyqtgraph as pg
import pytest
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from lithoscope.engine.wells.looks import PATTERNS
from lithoscope.engine.wells.scheme import Facies, Scheme
from lithoscope.gui.plotting import patterns
from lithoscope.gui.plotting.figure import SYMBOLS, Figure, Points
from lithoscope.gui.plotting.legend import Legend, entries_of, legend_height
from lithoscope.gui.plotting.patterns import fill_facies
from lithoscope.gui.plotting.tracks.facies_columns import EDITED, UNFAMILIAR, _paint_strip
from lithoscope.gui.views.charts.scatter import Cloud

pytestmark = pytest.mark.usefixtures("application")
THIRTY = Scheme.from_labels(f"Bioturbated lower shoreface, unit {number}" for number in range(30))


def in_grey(paint, ground="#ffffff"):
    image = QImage(24, 24, QImage.Format.Format_RGB32)
    image.fill(QColor(ground))
    with QPainter(image) as painter:
        paint(painter)
    grey = image.convertToFormat(QImage.Format.Format_Grayscale8)
    return np.array(grey.constBits(), int).reshape(24, 24)


@pytest.mark.parametrize("rock", ["#000000", "#222222", "#ffffff"])
@pytest.mark.parametrize("is_paper", [False, True])
def test_every_row_of_the_paint_strip_has_black_and_white(rock, is_paper, monkeypatch):
    monkeypatch.setattr(patterns, "on_paper", lambda _: is_paper)
    view, box = SimpleNamespace(marks=lambda box, _: [box]), QRectF(0, 0, 24, 24)
    painted, unfamiliar = (
        in_grey(lambda painter, look=look: _paint_strip(painter, box, view, [0], 4, look), rock)[:, 4:10]
        for look in (EDITED, UNFAMILIAR)
    )
    assert (painted.min(axis=1) < 40).all() and (painted.max(axis=1) > 215).all()
    assert np.ptp(unfamiliar) == 0


def test_no_two_patterns_are_drawn_alike():
    def draw(name):
        return in_grey(
            lambda painter: fill_facies(painter, [QRectF(0, 0, 24, 24)], Facies(0, "", "#ffffff", name))
        )

    drawn = {name: draw(name) for name in PATTERNS if name != "solid"}
    for one, two in combinations(drawn, 2):
        assert (abs(drawn[one] - drawn[two]) > 30).mean() > 0.04, (one, two)  # two dots a tile
    assert (draw("of a later version") == drawn["none"]).all()


def test_thirty_symbols_differ_in_shape():
    def draw(symbol):
        def paint(painter):
            painter.translate(12, 12)
            drawSymbol(painter, symbol, 16, pg.mkPen(None), pg.mkBrush("k"))

        return in_grey(paint) < 128

    shapes = list(map(draw, SYMBOLS))
    assert len(shapes) > 30
    assert min((one ^ two).sum() / (one | two).sum() for one, two in combinations(shapes, 2)) > 0.15


def test_a_cloud_of_dots_shows_each_facies_symbol_on_its_own_samples():
    labels = np.append(np.arange(9_000) % 29, 29)
    cloud, figure = Cloud.of(np.column_stack([labels, np.arange(len(labels))]) * 1.0, labels), Figure()
    _, symbols = cloud.draw(figure.chart(), THIRTY.facies, QColor("black"))
    assert isinstance(symbols, Points) and set(symbols.data["x"]) == set(range(30))
    assert all(spot["symbol"] == SYMBOLS[int(spot["x"])] for spot in symbols.data)


def test_a_narrow_legend_shortens_names_and_loses_no_entry():
    legend, entries = Legend(), entries_of([THIRTY])
    legend.resize(420, 0)
    legend.show_entries(entries)
    assert len({text for text, _ in legend._shown}) == 30
    assert legend_height(legend._shown, 420) == legend.height() < 200 < legend.heightForWidth(420)
