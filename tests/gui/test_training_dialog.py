from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt

from lithoscope.engine import Project, Selection


def with_curve(well, name, values):
    return well.with_samples(replace(well.samples, columns={**well.samples.columns, name: values}))


def item_of(inputs, name):
    return next(item for item in map(inputs.item, range(inputs.count())) if item.text().split()[0] == name)


def test_any_input_trains_on_the_scale_and_samples_chosen(app, field):
    random = np.random.default_rng(0)
    wells = [with_curve(well, "GAS", 10 ** random.uniform(0, 4, well.row_count)) for well in field[:4]]
    app.workspace.begin(Project().with_wells(wells).with_formula("VSH = GR / 150"), None)
    dialog = app.command("Train")
    for name in "VSH", "Zone", "GAS":
        item_of(dialog.inputs, name).setCheckState(Qt.CheckState.Checked)
    app.settle()
    assert dialog.picker.scale.currentText() == "log (suggested)"
    assert item_of(dialog.inputs, "Zone").text() == "Zone  (categories)"
    app.pick(dialog.picker.scale, "linear")
    dialog.samples.show_selection(Selection(where="GR < 100"))
    app.pick(dialog.decision, "neighbours")
    assert " of " in dialog.samples.count.text()
    dialog.methods.tick(["fuzzy"])
    dialog.split.choose("none")
    app.confirm()
    model = app.workspace.run.model
    assert {"VSH", "Zone", "GAS"} <= set(
        model.preparation.inputs
    ) and "GAS" not in model.preparation.logarithms
    assert (model.recipe.selection.where, model.recipe.decision) == ("GR < 100", "neighbours")


def test_train_reopens_as_it_was_left_even_in_another_window(classified, new_window, field, tmp_path):
    (tmp_path / "costs.csv").write_text(
        "\n".join(
            [",1,2,3,4,5,6,7,8"]
            + [",".join(map(str, [a, *(abs(a - b) for b in range(1, 9))])) for a in range(1, 9)]
        )
    )
    dialog, trained = classified.command("Train"), [well.key for well in field[1:5]]
    dialog.wells.tick(trained)
    item_of(dialog.inputs, "N-D").setCheckState(Qt.CheckState.Unchecked)
    with classified.choosing(tmp_path / "costs.csv"):
        classified.pick(dialog.decision, "costs")
    dialog.methods.tick(["bayes", "fuzzy"])
    dialog.split.choose("none")
    dialog.seed.setValue(7)
    dialog.samples.show_selection(Selection(where="GR < 200"))
    recipe = dialog.recipe()
    classified.confirm()
    with classified.choosing(tmp_path / "p"):
        classified.command("Save project")
    other = new_window()
    other.drop(tmp_path / "p.lithoscope")
    for app in classified, other:
        dialog = app.command("Train")
        assert set(dialog.wells.ticked) == set(trained) and set(dialog.methods.ticked) == {"bayes", "fuzzy"}
        assert dialog.recipe() == recipe and recipe.costs and dialog.split.value == "none"
        dialog.reject()
    dialog = classified.command("Comparison study")
    assert set(dialog.wells.ticked) == set(trained)
    dialog.reject()


def test_a_cancelled_choice_of_costs_leaves_the_likeliest_facies(classified):
    dialog = classified.command("Train")
    dialog.decision.choose("costs")
    with classified.choosing(""):
        dialog.decision.activated.emit(dialog.decision.currentIndex())
    assert dialog.recipe().decision == "likeliest"
    dialog.reject()


def test_with_many_wells_the_list_follows_the_latest_target(app, field, qtbot, monkeypatch):
    monkeypatch.setattr("lithoscope.gui.dialogs.training.recipe_dialog._MANY_WELLS", 9)
    app.workspace.begin(Project().with_wells(field), None)
    dialog = app.command("Predict a curve")
    qtbot.waitUntil(lambda: len(dialog.wells.ticked) == 10)
    dialog.target.choose("GR")
    dialog.target.choose("PE")
    qtbot.wait(100)
    assert dialog.wells.ticked == [well.key for well in field if "PE" in well.roles] != []
    assert dialog.inputs.ticked
    dialog.reject()
