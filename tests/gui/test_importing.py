"""The dialogs that import tables, and those that change what was imported."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox

from lithoscope.engine import Project, load_project, save_project


@pytest.fixture
def table(app, tmp_path):
    """Opens one well, logged from 900 to 1100 m, and gives a function that writes tables."""

    def write(name, content):
        (tmp_path / name).write_text(content)
        return tmp_path / name

    app.drop(write("A-1.csv", "Depth (m),GR\n" + "".join(f"{depth},50\n" for depth in range(900, 1100))))
    return write


def test_survey_vertical_tops_levels_and_elevation(app, table, tmp_path):
    app.drop(table("survey.csv", "MD,Inc,Azi\n0,60,0\n1100,60,0\n"))
    app.confirm()
    app.drop(table("tops.csv", "Zone,TVD\nGreat Gp,460\nHazel Fm,460\nIvy Fm,500\n"))
    app.pick(app.dialog.level, "Group")
    app.confirm()
    assert app.workspace.well.tops == (("Great Gp", 920),)
    app.pick(app.command("Level of the tops").level, "Formation")
    app.confirm()
    assert app.workspace.well.tops == (("Hazel Fm", 920), ("Ivy Fm", 1000))
    dialog = app.command("Edit reference elevations")
    dialog.table.setCurrentIndex(cell := dialog.elevations.index(0, 1))
    dialog.table.edit(cell)
    QTest.keyClicks(dialog.table.indexWidget(cell), "25,5")
    app.confirm()
    save_project(app.workspace.project, tmp_path / "p")
    (saved,) = load_project(tmp_path / "p").wells.values()
    assert (saved.elevation, saved.levels) == (25.5, app.workspace.well.levels)
    assert saved.survey.digest == app.workspace.well.survey.digest
    with app.choosing(tmp_path / "petrel.txt"):
        app.command("Tops for other programs")
    assert '-474.5 1000.0 Horizon "Ivy Fm" "A-1"' in (tmp_path / "petrel.txt").read_text()
    app.workspace.history.undo()
    app.workspace.history.undo()
    assert app.workspace.well.level == "Group"


def test_descriptions_are_grouped_and_the_scheme_editor_is_safe(app, table):
    wordings = "Grey silty fine sand", "Red sand with clay", "Dark and fissile shale", "Shale with thin coal"
    rows = "".join(f"{900 + 10 * at},{910 + 10 * at},{text}\n" for at, text in enumerate(wordings))
    core = table("core.csv", "Top,Base,Description\n" + rows)
    app.import_table("Core", core)
    assert "Sandstone 20, Shale 20" in app.dialog.summary.text()
    app.confirm()
    assert [facies.name for facies in app.workspace.project.core_scheme.facies] == ["Sandstone", "Shale"]
    editor = app.command("Edit scheme")
    assert editor.table.cellWidget(0, 1).text().strip() == "20"
    pattern = editor.table.findChild(QComboBox)
    before, at = pattern.currentIndex(), QPointF(5, 5)
    rest = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(pattern, QWheelEvent(at, at, QPoint(), QPoint(0, -120), *rest))
    assert pattern.currentIndex() == before
    with app.choosing(core):
        app.click(editor.save)
    assert editor.problem.isVisible() and core.read_text().endswith(rows)
    editor.reject()


def test_further_core_is_added_and_an_overlap_is_asked_about(app, table):
    def core():
        return [tuple(bed) for bed in app.workspace.well.core.descriptions]

    headings = "Top,Base,Facies\n"
    app.drop(table("1.csv", headings + "900,910,Sand\n"), table("2.csv", headings + "950,960,Shale\n"))
    assert not app.dialog.existing.isVisible()
    app.confirm()
    assert app.dialog.existing.isVisible() and app.dialog.existing.currentText() == "Add"
    app.confirm()
    both = core()
    assert both == [(900, 910, "Sand"), (950, 960, "Shale")]
    coal = (905, 910, "Coal")
    for choice, expected in ("add", [(900, 905, "Sand"), coal, both[1]]), ("replace", [coal]):
        app.drop(table("3.csv", headings + "905,910,Coal\n"))
        assert not app.dialog.ok.isEnabled() and "Sand from 905 to 910 m" in app.dialog.problem.text()
        app.pick(app.dialog.existing, choice)
        app.confirm()
        assert core() == expected
        app.workspace.history.undo()
        assert core() == both


def test_a_survey_dropped_with_its_elevation_is_tied_in(app, table):
    app.drop(
        table("a.csv", "MD,Inc,Azi,TVDSS\n900,60,0,800\n1100,60,0,900\n"), table("b.csv", "Well,KB\nA-1,31\n")
    )
    app.confirm()
    app.confirm()
    assert (app.workspace.well.elevation, app.workspace.well.survey.tvd[0]) == (31, 831)


def test_like_codes_are_kept_apart_with_an_offer_to_merge(app, field, tmp_path):
    well = replace(field[9], name="A-1")
    app.workspace.begin(Project().with_wells([well]), None)
    rows = [
        f"A-1,{well.depth[9 * n]},{well.depth[9 * n + 9]},{each}" for n, each in enumerate(["Sm", "SM", "Fl"])
    ]
    (tmp_path / "core.csv").write_text("\n".join(["Well,Top (ft),Base (ft),Facies", *rows]))
    app.drop(tmp_path / "core.csv")
    app.confirm()
    assert (
        "both SM and Sm" in app.dialog.question.text() and len(app.workspace.project.core_scheme.facies) == 3
    )
    app.click(app.dialog.answers["Merge"])
    assert [facies.name for facies in app.workspace.project.core_scheme.facies] == ["Fl", "Sm"]
    app.workspace.history.undo()
    assert len(app.workspace.project.core_scheme.facies) == 3
