import numpy as np
from PySide6.QtCore import Qt

from lithoscope.engine import load_project, save_project
from lithoscope.engine.learning.clusters.maps import map_nodes

CTRL = Qt.KeyboardModifier.ControlModifier


def shown_log(app):
    app.pane("Logs")
    return app.columns()[app.workspace.run.name, "predicted"].log


def test_electrofacies_are_found_counted_merged_split_named_and_undone(app, field, scheme, tmp_path):
    app.workspace.edit("", app.workspace.project.with_wells(field[5:]).with_scheme(scheme))
    app.command("Find electrofacies")
    bench = app.pane("Electrofacies")
    app.pick(bench.controls.method, "kmeans")
    app.click(bench.find_button)
    assert bench.table.rowCount() == 8 and bench.suggestions.count() == 5
    bench.count.setValue(5)
    app.settle()
    assert bench.table.rowCount() == 5 and set(shown_log(app).codes) == {1, 2, 3, 4, 5}

    app.pane("Electrofacies")
    app.click_cell(bench.table, 3, 2)
    lit = sum(map(len, app.workspace.highlight.values()))
    assert f"{lit:,}" == bench.table.item(3, 2).text()
    app.click_cell(bench.table, 4, 2, CTRL)
    app.click(bench.merge)
    bench.table.item(3, 1).setText("Shale")
    app.settle()
    assert set(shown_log(app).codes) == {1, 2, 3, 4} and shown_log(app).scheme[4].name == "Shale"

    app.pane("Electrofacies")
    app.click_cell(bench.table, 0, 2)
    app.click(bench.split)
    assert (
        app.workspace.run.model.scheme.codes == (1, 5, 2, 3, 4)
        and app.workspace.run.name == "5 electrofacies"
    )
    app.click(bench.name)
    assert all(
        scheme.unknown([f.name.partition(" (E")[0]]) == [] for f in app.workspace.run.model.scheme.facies
    )
    assert bench.naming.table["Well"].tolist()[-1] == "All wells"
    save_project(app.workspace.project, tmp_path / "p")
    (again,) = load_project(tmp_path / "p").runs.values()
    np.testing.assert_array_equal(again.model.classify(field[5]).codes, shown_log(app).codes)

    for _ in range(4):
        app.workspace.history.undo()
    assert [facies.name for facies in shown_log(app).scheme.facies] == [
        f"Electrofacies {n}" for n in range(1, 6)
    ]


def test_a_node_of_the_map_selects_its_samples(app, field):
    app.workspace.edit_wells("", field[8:])
    bench = app.pane("Electrofacies")
    app.pick(bench.controls.method, "som")
    bench.controls._settings["som"] = {"rows": 6, "columns": 6, "presentations": 50}
    app.click(bench.find_button)
    som, nodes = app.pane("Self-organising map"), map_nodes(app.workspace.run.model, field[8])
    node = np.bincount(nodes).argmax()
    app.click(som.figure.viewport(), app.at_data(som.figure, som.boxes[1], node % 6 + 0.5, node // 6 + 0.5))
    assert app.workspace.highlight[field[8].key].tolist() == np.flatnonzero(nodes == node).tolist()
