"""Charts of runs' scores, for the Scores pane and the report."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF

from lithoscope.engine.evaluation.metrics import METRIC_WORDS
from lithoscope.engine.evaluation.run import Run
from lithoscope.engine.wells.scheme import Facies
from lithoscope.gui.plotting.figure import SYMBOLS, Figure, name_axis, patterned_boxes, plain_bars
from lithoscope.gui.plotting.legend import Entry

_COLOURS = "#4c86c6", "#e8923a", "#58a968", "#c85a5a", "#9a7bc8", "#49b3b3", "#c9b038", "#8c96a1"
_HATCHES = "none", "diagonals", "dots", "grid", "waves", "dashes", "crosses"
SHORT_METRICS = (
    "Correct",
    "Always\ncommonest",
    "Within\none",
    "Key\ncorrect",
    "Key\nwithin 1",
    "Key\nP/A",
    "SD of\nP/A",
)
"""Headings for the columns of `with_baseline`."""
Case = tuple[str, Run, str, str]
"""A name, and a run with one of its sets and variants."""


def mark_name(run: Run, against: Run) -> str:
    """It gains * if its score flatters, † if it cannot be compared with the other's, and a word if stale."""
    flatters = "*" if run.optimistic or run.fitted_shifts else ""
    differs = "†" if against is not run and run.differs_from(against) else ""
    return run.name + flatters + differs + (" (stale)" if run.is_stale else "")


def cases_of(run: Run) -> list[Case]:
    return [
        (f"{set_.title()}, {variant}", run, set_, variant)
        for set_, variants in run.scores.items()
        for variant in variants
    ]


def draw_metrics(figure: Figure, cases: Sequence[Case]) -> list[Entry]:
    """The six metrics, a bar for each case: Figures 4, 9, 12 and 14 to 16 of Dubois and others (2004)."""
    chart, looks, bars = figure.chart(), _choose_looks([name for name, *_ in cases]), []
    height = 0.8 / max(len(cases), 1)
    for place, ((_, run, set_, variant), (_, look)) in enumerate(zip(cases, looks, strict=True)):
        values = [
            (i - 0.4 + place * height, v) for i, v in enumerate(run.metrics(set_, variant)) if not np.isnan(v)
        ]
        bars.append((look, [QRectF(0, y, value, height) for y, value in values]))
    chart.addItem(patterned_boxes(bars, figure.colours.frame))
    for place, (_, run, set_, variant) in enumerate(cases):
        if not np.isnan(baseline := run.baseline(set_, variant)):
            top = -0.4 + place * height
            chart.plot([baseline] * 2, [top, top + height], pen=pg.mkPen(figure.colours.text, width=3))
    chart.addLine(x=1, pen=figure.colours.muted)
    chart.setXRange(0, max([1.0, *(box.right() for _, boxes in bars for box in boxes)]) * 1.04, padding=0)
    chart.showGrid(True, False, 0.2)
    name_axis(chart, "left", [name for name, _ in METRIC_WORDS.values()])
    return looks


def draw_reliability(figure: Figure, cases: Sequence[Case]) -> list[Entry]:
    chart, entries = figure.chart("Confidence", "Share correct"), []
    chart.plot([0, 1], [0, 1], pen=figure.colours.muted)
    chart.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.03)
    chart.showGrid(True, True, 0.15)
    for place, ((name, run, set_, variant), (_, look)) in enumerate(
        zip(cases, _choose_looks([c[0] for c in cases]), strict=True)
    ):
        if score := run.score(set_, variant):
            count, confidence, correct = score.reliability()
            enough = count >= 10
            style = {
                "symbol": SYMBOLS[place % len(SYMBOLS)],
                "symbolBrush": look.colour,
                "symbolPen": figure.colours.text,
            }
            chart.plot(
                confidence[enough],
                correct[enough],
                pen=pg.mkPen(look.colour, width=2),
                antialias=True,
                **style,
            )
            entries.append((f"{name}: error {score.calibration_error:.3f}", look))
    return entries


def draw_importance(figure: Figure, run: Run) -> None:
    names = sorted(run.importance, key=lambda name: -run.importance[name])
    chart = figure.chart("Points of percent correct lost when shuffled")
    lost = [100 * run.importance[name] for name in names]
    chart.addItem(plain_bars(x0=0, width=lost, y=range(len(names)), height=0.7, brush=figure.colours.accent))
    chart.showGrid(True, False, 0.2)
    name_axis(chart, "left", names)


def _choose_looks(names: Sequence[str]) -> list[Entry]:
    return [
        (name, Facies(place, name, _COLOURS[place % len(_COLOURS)], _HATCHES[place % len(_HATCHES)]))
        for place, name in enumerate(names)
    ]
