import shutil

import pytest
from PySide6.QtWidgets import QCheckBox

from lithoscope.engine import Project, save_project


def write_las(path, gamma=50.0, unit="M"):
    rows = "".join(f"{1000 + row / 2} {gamma + row % 7}\n" for row in range(40))
    path.write_text(
        f"~V\nVERS. 2.0 :\nWRAP. NO :\n~W\nWELL. {path.stem} :\n~C\nDEPT.{unit} :\nGR.API :\n~A\n{rows}"
    )
    return path


@pytest.mark.parametrize(("answer", "first_value"), [("Reload", 80), ("Keep the old logs", 50)])
def test_a_corrected_file_is_offered_for_reloading(app, tmp_path, answer, first_value):
    app.drop(write_las(tmp_path / "Alder.las"))
    (tmp_path / "tops.csv").write_text("Well,Zone,Top (m)\nAlder,A,1005\n")
    app.import_table("Tops", tmp_path / "tops.csv")
    app.drop(tmp_path / "Alder.las")
    assert app.dialog is None
    app.drop(write_las(tmp_path / "Alder.las", gamma=80.0))
    app.click(app.dialog.answers[answer])
    (well,) = app.workspace.wells
    assert list(well.headings) == ["GR"] and well.values("GR")[0] == first_value and well.tops


def test_a_readers_question_is_asked_and_the_file_read_again(app, tmp_path):
    def answer(word):
        app.click(next(each for text, each in app.dialog.answers.items() if word in text.casefold()))

    app.drop(*(write_las(tmp_path / f"{name}.las", unit="") for name in ("Alder", "Birch", "Cedar")))
    answer("feet")
    app.dialog.findChild(QCheckBox).setChecked(True)
    answer("metres")
    assert {w.name: w.depth_unit for w in app.workspace.wells} == {"Alder": "ft", "Birch": "m", "Cedar": "m"}
    app.drop(write_las(tmp_path / "Damson.las", unit=""), write_las(tmp_path / "Elm.las"))
    app.dialog.reject()
    app.settle()
    assert len(app.workspace.wells) == 4 and "1 file could not be read" in app.status


def test_files_dropped_with_a_project_join_it_and_strangers_are_named(app, field, field_files, tmp_path):
    save_project(Project().with_wells(field), tmp_path / "p.lithoscope")
    app.drop(shutil.copy(field_files / "tops.csv", tmp_path / "picks.dat"), tmp_path / "p.lithoscope")
    assert "tops" in app.dialog.windowTitle() and len(app.workspace.wells) == len(field)
    app.dialog.reject()
    (tmp_path / "shopping.csv").write_text("apples,pears\nred,green\n")
    app.drop(tmp_path / "shopping.csv")
    assert "shopping.csv was not recognised" in app.dialog.text()
    app.dialog.accept()
