from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtWidgets import QPushButton

from lithoscope.engine import Selection, load_project, save_project
from lithoscope.gui.views.charts.well_map import place_labels


@pytest.mark.parametrize(("colour", "groups"), [("well", 10), ("zone", 8), ("curve", 10), ("core", 8)])
def test_a_crossplot_is_coloured_by(classified, colour, groups):
    crossplot = classified.pane("Crossplot")
    classified.pick(crossplot.facies, colour)
    coloured = crossplot._drawn[0]
    assert len(coloured.legend) == len(np.unique(coloured.pool.labels)) == groups


def test_a_lasso_becomes_the_selection_of_every_chart(classified):
    app = classified
    app.workspace.edit("", app.workspace.project.with_formula("FLOW [mD] = 10 ^ (PHI / 5)"))
    crossplot = app.pane("Crossplot")
    app.pick(crossplot.across.input, "FLOW")
    assert crossplot.across.log.isChecked()
    app.lasso(crossplot.figure, crossplot.box, 1, 2.5, 30, 70)
    lit = sum(map(len, app.workspace.highlight.values()))
    app.click(crossplot.keep)
    assert lit > 100 and crossplot.caption.text().startswith(f"{lit:,} samples")
    assert app.pane("Statistics").table.table["Count"][0] == lit
    assert app.pane("Matrix").caption.text().startswith(f"{lit:,} samples")


def test_a_lasso_in_the_matrix_lights_up_samples(classified, field):
    matrix = classified.pane("Matrix")
    assert len(matrix.boxes) == 10
    classified.lasso(matrix.figure, matrix.boxes[0, 1], 40, 90, 5, 15)
    gamma = field[0].values("GR")[classified.workspace.highlight[field[0].key]]
    assert len(gamma) > 30 and 37 < gamma.min() < gamma.max() < 93


def test_what_is_net_is_chosen_mapped_saved_and_undone(classified, run, tmp_path):
    app, pay = classified, classified.pane("Pay")
    before = pay.table.table["Net"].sum()
    has_range = pay.table.table["Net high"] > pay.table.table["Net low"]
    assert has_range.tolist() == (pay.table.table["Cored"] == 0).tolist() == [False] * 8 + [True] * 2
    app.click(pay.choices)
    app.dialog.net.tick(["Mudstone", "Wackestone"])
    app.dialog.selection.show_selection(Selection(where="GR > 0"))
    app.confirm()
    table = pay.table.table
    np.testing.assert_allclose(table["Net"], table["Mudstone"] + table["Wackestone"])
    well_map = app.pane("Map")
    app.pick(well_map.measure, "Phi-h")
    assert len(well_map.wells) == 10
    save_project(app.workspace.project, tmp_path / "p")
    assert load_project(tmp_path / "p").pay_options(run.model.scheme).net == ("Mudstone", "Wackestone")
    app.workspace.history.undo()
    assert app.pane("Pay").table.table["Net"].sum() == before


def test_labels_of_crowded_wells_do_not_collide():
    points = [QPointF(200 + 6 * number, 150 + 3 * (number % 3)) for number in range(9)]
    boxes = place_labels(points, [QSizeF(70, 13)] * 9, QRectF(0, 0, 500, 300))
    assert all(boxes) and not any(first.intersects(second) for first, second in combinations(boxes, 2))


def test_pay_is_cut_off_lit_up_varied_and_saved_with_its_basis(classified, tmp_path):
    app, pay = classified, classified.pane("Pay")
    app.click(pay.choices)
    app.dialog.reservoir.setText("PHI > 8")
    app.dialog.pay.setText("SW < 0.5")
    app.dialog.ok.click()
    assert "no input or curve called SW" in app.dialog.problem.text()
    app.dialog.pay.setText("Rta > 5")
    app.confirm()
    app.pick(pay.measure, "pay")
    table = pay.table.table
    assert 0 < table["Net pay"].sum() < table["Net reservoir"].sum() < table["Net"].sum()

    app.click_cell(pay.table, 2, 1)
    ((key, rows),) = app.workspace.highlight.items()
    well = app.workspace.project.wells[key]
    assert (well.name, 0.5 * len(rows)) == tuple(table.iloc[2][["Well", "Net pay"]])
    assert (well.values("ILD")[rows] > 5).all()

    app.pick(pay.zone, "field")
    assert pay.table.table["Net pay"].iloc[0] == table["Net pay"].sum()
    with app.choosing(tmp_path / "pay.xlsx"):
        app.click(next(each for each in pay.findChildren(QPushButton) if each.text() == "Save…"))
    basis = dict(pd.read_excel(tmp_path / "pay.xlsx", "Cut-offs and model").to_numpy())
    assert basis["Net pay"] == "Net reservoir where Rta > 5"

    app.pick(pay.measure, "sweep")
    swept = pay.table.table.set_index("PHI > (v/v)")
    assert swept.loc[0.08, "Net pay"] == table["Net pay"].sum()
