import lasio
import pytest
from PySide6.QtCore import QSize
from study_wells import FINAL_OF_A, study_project, well_of

from lithoscope import engine
from lithoscope.gui.plotting.figure_files import figure_bytes


@pytest.fixture
def study(app):
    app.workspace.begin(study_project(), None)
    app.settle()
    return app


def test_the_final_facies_is_the_main_column_and_says_when_it_is_stale(study):
    column = study.columns()["Facies", "final"]
    assert column.pinned and (column.final.codes == FINAL_OF_A).all()
    study.workspace.edit_wells("", [engine.edit_log(study.well("A"), "GR", "gain", offset=5)])
    study.settle()
    assert ("Facies", "stale") in study.columns()


def test_each_view_has_a_table_and_a_figure_and_follows_the_lumping(study):
    pane, tables = study.pane("Geomodel"), engine.geomodel_tables(study_project())
    study.pick(pane.view, "beds")
    study.pick(pane.zone, "Lower")
    beds = tables.beds.query("Zone == 'Lower' and Log != 'Prediction'")
    assert pane.table.table.to_numpy().tolist() == beds.to_numpy().tolist()
    for view, words in ("zones", "Upper"), ("wells", "Lower"), ("vertical", "Base"), ("Sw", "Sw: P10"):
        study.pick(pane.view, view)
        assert words in figure_bytes(pane.paint_figure, QSize(700, 500), ".svg", 96, "").decode()
    dialog = study.command("Lump facies")
    dialog.names["Silt"].setEditText("Fines")
    dialog.names["Shale"].setEditText("fines ")
    study.confirm()
    assert set(pane.table.table.Facies) == {"Fines"} and pane.lumped.isVisible()
    study.workspace.history.undo()
    study.settle()
    assert set(pane.table.table.Facies) == {"Silt", "Shale"}


def test_the_dialog_lists_what_is_open_then_hands_over_and_keeps_its_choices(study, tmp_path):
    study.workspace.edit_wells("", [engine.edit_log(study.well("B"), "GR", "gain", offset=1)])
    dialog = study.command("Hand over")
    assert ["Stale", "B"] in dialog.findings.table.iloc[:, :2].to_numpy().tolist()
    dialog.limits.depths.setText("1 to 2")
    dialog.limits.changed.emit()
    study.settle()
    assert "(2 failed, 1 stale" in dialog.summary.text()
    study.pick(dialog.limits.zone, "Upper")
    dialog.limits.depths.clear()
    dialog.sections.tick(["summary"])
    dialog.names["FACIES"].setText("LITH")
    with study.choosing(tmp_path):
        study.confirm()
    project = study.workspace.project
    assert study.status.startswith("Handed over 2 wells") and (tmp_path / "report.pdf").exists()
    assert (lasio.read(tmp_path / "las" / "A.las")["LITH"] == FINAL_OF_A[:60]).all()
    assert not project.is_stale(project.run_in_use.key, well_of(project, "B").key)
    engine.save_project(project, tmp_path / "p")
    saved = engine.load_project(tmp_path / "p").hand_over_options
    assert (saved.names, saved.selection.zones, saved.sections) == (
        {"FACIES": "LITH"},
        ("Upper",),
        ["summary"],
    )


def test_the_export_dialog_writes_the_final_log_lumped_and_limited(study, tmp_path):
    study.workspace.edit("", study.workspace.project.with_lumping({"Fines": ["Silt", "Shale"]}))
    dialog = study.command("Facies logs")
    dialog.lumped.setChecked(True)
    study.pick(dialog.limits.zone, "Lower")
    with study.choosing(tmp_path):
        study.confirm()
    assert lasio.read(tmp_path / "A.las")["FACIES_FINAL"].tolist() == [20] * 60
