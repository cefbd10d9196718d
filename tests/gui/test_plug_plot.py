"""Crossplots > Plugs, by clicks."""

from dataclasses import replace

import numpy as np
import pytest

from lithoscope.engine import Project
from lithoscope.engine.logs.inputs.values import input_values
from lithoscope.engine.wells.core import Measurement, Plugs


@pytest.fixture
def pane(app, field):
    """Plugs on one line, but for a fractured one at 4 % and 1000 mD."""
    well = field[0]
    porosity = input_values(well, "PHI")[::4].clip(1)
    permeability = 10 ** (0.2 * porosity - 2)
    porosity[7], permeability[7] = 4, 1000
    measured = {"Porosity": ("%", porosity), "Kh": ("mD", permeability)}
    plugs = Plugs(
        well.depth[::4], {name: Measurement(*each, porosity < 0) for name, each in measured.items()}
    )
    app.workspace.begin(Project().with_wells([replace(well, core=replace(well.core, plugs=plugs))]), None)
    return app.pane("Plugs")


def left_out(app):
    return np.flatnonzero(~app.workspace.well.core.plugs.is_used).tolist()


def click_fracture(app, pane):
    app.click(pane.figure.viewport(), app.at_data(pane.figure, pane.box, 4, 3))


def test_a_plug_is_left_out_listed_and_brought_back(app, pane):
    click_fracture(app, pane)
    assert left_out(app) == [] and [rows.tolist() for rows in app.workspace.highlight.values()] == [[28]]
    app.pick(pane.tool, "out")
    click_fracture(app, pane)
    assert left_out(app) == [7] and "1 left out" in pane.caption.text()
    assert pane.table.table.iloc[0, 2:].tolist() == pytest.approx([-2, 0.2, 1], abs=0.01)
    assumptions = app.pane("Assumptions")
    (row,) = (at for at, each in enumerate(assumptions.assumptions) if each.text.startswith("Plugs left out"))
    app.click_cell(assumptions.table, row, 2)
    app.pick(pane.tool, "back")
    app.lasso(pane.figure, pane.box, 3, 8, 2, 3.1)
    assert left_out(app) == []
    app.workspace.history.undo()
    app.settle()
    assert left_out(app) == [7]
    app.click(pane.bring_back)
    assert left_out(app) == [] and not pane.bring_back.isEnabled()


def test_the_fits_become_a_curve_in_one_step_to_undo(app, pane):
    app.pick(pane.tool, "out")
    click_fracture(app, pane)
    app.click(pane.make_curve)
    assert app.dialog.log_porosity.value == "PHI"
    app.confirm()
    well = app.workspace.well
    expected = 10 ** (0.2 * input_values(well, "PHI")[:28:4] - 2)
    assert input_values(well, "PERM")[:28:4] == pytest.approx(expected, rel=0.03)
    app.workspace.history.undo()
    assert not app.workspace.project.formulas and "perm_slope" not in app.workspace.project.parameters.columns


def test_core_and_log_porosity_share_their_axes(app, pane):
    app.pick(pane.tool, "out")
    click_fracture(app, pane)
    app.pick(pane.kind, "porosity")
    assert pane.table.table.loc[0, "Bias"] == pytest.approx(0, abs=0.05)
    assert pane.box.viewRange()[0] == pytest.approx(pane.box.viewRange()[1])


def test_rock_types_replace_descriptions_only_after_a_question(app, pane):
    described = app.workspace.project.core_labels
    app.pick(pane.kind, "types")
    assert len(pane.table.table) == 4
    for text, is_usable in ("a few", False), ("1", True):
        pane.limits.setText(text)
        pane.limits.editingFinished.emit()
        app.settle()
        assert pane.use_types.isEnabled() == is_usable
    app.click(pane.use_types)
    assert app.workspace.project.core_labels == described
    app.click(app.dialog.answers["Replace the descriptions"])
    assert app.workspace.project.core_labels == {"FZI over 1", "FZI under 1"}
    app.workspace.history.undo()
    assert app.workspace.project.core_labels == described and app.workspace.project.scheme is None
