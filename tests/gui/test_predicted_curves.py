"""Predicting a curve in the window, on synthetic wells."""

import lasio
import pytest

from lithoscope.engine import Project, load_model
from lithoscope.engine.logs.processing.editing import edit_log


@pytest.fixture
def trained(app, field):
    app.workspace.begin(Project().with_wells(field), None)
    dialog = app.command("Predict a curve")
    app.click(dialog.ok)
    assert "Choose the target" in dialog.problem.text()
    app.pick(dialog.target, "PE")
    assert "PE" not in dialog.inputs.ticked
    assert 2 < len(dialog.wells.ticked) < len(field)
    dialog.methods.tick(["linear", "by-facies"])
    app.confirm()
    return app


def test_the_dialog_reopens_as_it_was_left(trained):
    dialog = trained.command("Predict a curve")
    assert (dialog.target.value, dialog.methods.ticked) == ("PE", ["linear", "by-facies"])
    dialog.reject()


def test_train_read_the_scores_predict_export_and_undo(trained, tmp_path):
    app, pane = trained, trained.pane("Predicted curves")
    assert pane.headline.text().startswith("Whole wells held out: RMSE")
    assert len(pane.tables["All models"].table) == 2
    assert "Intercept" in list(pane.tables["Equation"].table["Term"])
    assert not pane.export.isEnabled()
    app.click_cell(pane.tables["By well"], 1, 0)

    app.click(pane.predict_all)
    assert app.status.startswith("Predicted PE in 10 wells")
    assert all("PE_PRED" in well.headings for well in app.workspace.wells)
    with app.choosing(tmp_path):
        app.click(pane.export)
    files = list(tmp_path.glob("*.las"))
    assert len(files) == 10
    assert {"PE_PRED", "PE_LOW", "PE_HIGH"} <= set(lasio.read(files[0]).keys())

    app.workspace.history.undo()
    assert not any("PE_PRED" in well.headings for well in app.workspace.wells)


def test_a_target_in_decades_shows_how_well_it_adds_up(app, field):
    app.workspace.begin(Project().with_wells(field), None)
    dialog = app.command("Predict a curve")
    app.pick(dialog.target, "ILD")
    dialog.methods.tick(["linear"])
    app.confirm()
    pane = app.pane("Predicted curves")
    assert f"(ILD_MEAN) over mean measured is {pane.run.mean_ratio():.2f}" in pane.headline.text()
    assert pane.tables["By well"].table["Mean ratio"][0] == pane.run.mean_ratio_by_well()[0][1]
    app.click(pane.predict_all)
    assert all({"ILD_MEAN", "ILD_HELD"} <= well.headings.keys() for well in app.workspace.wells)


def test_a_model_is_saved_deleted_and_opened_again(trained, tmp_path):
    app, pane, path = trained, trained.pane("Predicted curves"), tmp_path / "pe.lithomodel"
    actions, name = {action.text(): action for action in pane.menu.actions()}, pane.run.name
    with app.choosing(path):
        actions["Save the model…"].trigger()
    actions["Delete the model and its curves"].trigger()
    app.settle()
    assert load_model(path).name == name != pane.run.name
    with app.choosing(path):
        app.command("Open a model")
    assert app.pane("Predicted curves").run.name == name
    assert "no scores" in pane.headline.text()


def test_an_edit_in_a_training_well_makes_the_scores_stale(trained):
    pane = trained.pane("Predicted curves")
    assert not pane.headline.styleSheet()
    well = trained.workspace.project.wells[pane.run.well_keys[0]]
    trained.workspace.edit_wells("", [edit_log(well, "PE", "gain", offset=1)])
    trained.settle()
    assert "stale" in pane.headline.text() and pane.headline.styleSheet()
