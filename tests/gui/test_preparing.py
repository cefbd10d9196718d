import numpy as np
from las_samples import made

from lithoscope.engine import Project
from lithoscope.engine.logs.inputs.values import input_values


def test_runs_are_merged_spliced_edited_grouped_split_and_undone(app, tmp_path):
    upper = made(tmp_path, {"GR.API": [41, 42, 43, 44.5], "SIGM.CU": [1.5, 2, 3, 4]}, name="A")
    lower = made(tmp_path, {"GR.API": [53, 54, 55, 56.5]}, [101, 101.5, 102, 102.5], name="B")
    workspace, start = app.workspace, Project().with_wells([upper, lower])
    workspace.begin(start, None)
    workspace.select([upper.key, lower.key])
    app.command("Merge the selected wells")
    app.confirm()
    app.command("Splice runs").depths.setText("101.5")
    app.confirm()
    dialog = app.command("Edit a log")
    dialog.kind.choose("gain")
    dialog.amounts["offset"].setValue(1)
    app.click(dialog.add)
    assert dialog.steps.item(0).text().startswith("GR: gain 1, offset 1")
    assert input_values(workspace.well, "GR").tolist() == [42, 43, 44, 55, 56, 57.5]
    app.click(dialog.remove)
    dialog.reject()
    dialog = app.command("Group curves")
    dialog.name.setCurrentText("SIGMA")
    dialog.curves.tick(["SIGM"])
    app.confirm()
    np.testing.assert_array_equal(input_values(workspace.well, "SIGMA")[:4], [1.5, 2, 3, 4])
    app.command("Rename the well").name.setText("C")
    app.confirm()
    app.command("Split the well")
    assert [(well.name, well.row_count) for well in workspace.wells] == [("C", 4), ("C (1.las)", 4)]
    workspace.history.setIndex(0)
    assert workspace.project is start


def test_normalise_lists_gains_before_changing_anything(app, field):
    app.workspace.begin(Project().with_wells(field), None)
    dialog = app.command("Normalise a log")
    table = dialog.table.table.set_index("Well")
    assert len(table) == len(field) and not app.workspace.unsaved
    assert table["Gain"].iloc[0] == 1 and table["Gain"].nunique() > 1
    dialog.reject()


def test_a_merge_that_was_taken_back_does_not_reach_the_model(classified, run, scheme):
    editor = classified.command("Edit scheme")
    for row in editor._editors[:2]:
        row.chosen.setChecked(True)
    classified.click(editor.merge)
    classified.pick(editor.others, scheme)
    editor._editors[-1].name.setText("Reef")
    classified.confirm()
    model = classified.workspace.run.model
    assert model.scheme.facies[-1].name == "Reef" and model.class_codes == run.model.class_codes
