import filecmp
import re
import shutil
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from pypdf import PdfReader
from PySide6.QtWidgets import QPushButton

from lithoscope.engine import Recipe, Run, Selection, load_project, train
from lithoscope.gui.actions.projects import recent
from lithoscope.gui.widgets.messages import data_folder


def depth_labels(page, well):
    """Depths written on the page, and their heights on it in metres of paper."""
    found = []

    def visit(text, page_matrix, text_matrix, *_):
        if re.fullmatch(r"\d{4}", text.strip()) and well.depth[0] <= int(text) <= well.depth[-1]:
            found.append((int(text), (text_matrix[5] * page_matrix[3] + page_matrix[5]) * 0.0254 / 72))

    page.extract_text(visitor_text=visit)
    return np.array(found)


@pytest.mark.parametrize(("scale", "tracks"), [(200, 1), (240, 1), (500, 3)])
def test_the_scale_on_the_page_is_true(classified, field, scheme, tmp_path, scale, tracks):
    template = classified.pane("Logs").template
    classified.pick(template, "Triple combo")
    wide = classified.workspace.project.layout["template"]
    classified.workspace.edit_layout(
        "", template={**wide, "tracks": wide["tracks"] * tracks}
    )  # 3 overflow A4
    classified.command("Log plots as PDF").scale.choose(scale)
    with classified.choosing(tmp_path / "plot"):
        classified.confirm()
    page = PdfReader(tmp_path / "plot.pdf").pages[0]
    depths, heights = depth_labels(page, field[9]).T
    assert len(depths) > 2 and -0.3048 / np.polyfit(depths, heights, 1)[0] == pytest.approx(scale, rel=0.002)
    text = page.extract_text()
    assert not page.images and all(
        words in " ".join(text.split()) for words in (field[9].name, f"1:{scale}", scheme[6].name)
    )


def test_the_report_holds_the_run_and_keeps_text_as_text(classified, run, field, tmp_path):
    classified.workspace.edit("", classified.workspace.project.with_runs([run.with_name("<i>A & B</i>")]))
    with classified.choosing(tmp_path / "report.pdf"):
        classified.command("Report").sections.tick(["summary", "facies", "model"])
        classified.confirm()
    pages = PdfReader(tmp_path / "report.pdf").pages
    text = " ".join(" ".join(page.extract_text() for page in pages).split())
    assert all(
        words in text for words in ("<i>A & B</i>", field[0].name, f"{run.metrics().correct:.2f}", "held out")
    )
    assert sum(len(page.images) for page in pages) == 3


def test_thickness_and_intervals_go_to_spreadsheets(classified, field, tmp_path):
    classified.workspace.edit_wells("", [replace(field[9], name="=cmd()")])
    pane = classified.pane("Pay")
    with classified.choosing(tmp_path / "net.xlsx", tmp_path / "beds.xlsx"):
        classified.click(next(each for each in pane.findChildren(QPushButton) if each.text() == "Save…"))
        classified.command("Facies logs").form.choose("beds")
        classified.pick(classified.dialog.wells, tuple(classified.workspace.selection))
        classified.confirm()
    net, beds = (
        list(openpyxl.load_workbook(tmp_path / name).active.rows) for name in ("net.xlsx", "beds.xlsx")
    )
    assert len(net) == 11 and (net[1][0].value, net[1][0].data_type) == ("=cmd()", "s")
    assert net[1][4].value == sum(row[2].value - row[1].value for row in beds[1:]) == field[9].row_count / 2


def test_a_folder_is_asked_for_its_tops_if_the_model_keeps_to_zones(
    app, field, scheme, field_files, tmp_path
):
    recipe = Recipe("bayes", inputs=("GR", "PHI"), selection=Selection(zones=(field[0].tops[1].name,)))
    run = Run(train(field, recipe, scheme))
    app.workspace.add_runs("", [run], run)
    with app.choosing(field_files / "las", field_files / "tops.csv", tmp_path):
        app.command("Classify a folder, LAS to LAS")
    assert len(list(tmp_path.glob("*.las"))) == len(field)


def test_a_folder_goes_from_las_to_las(classified, field_files, tmp_path):
    with classified.choosing(field_files / "las", field_files / "tops.csv", tmp_path / "out"):
        classified.command("Classify a folder, LAS to LAS")
    assert len(list((tmp_path / "out").glob("*.las"))) == 10 and "Classified 10 wells" in classified.status


def test_a_project_and_its_layout_open_in_another_window(classified, new_window, field, tmp_path):
    classified.pick(classified.pane("Logs").template, "Triple combo")
    classified.pane("Map")
    with classified.choosing(tmp_path / "work", tmp_path / "model"):
        classified.command("Save project")
        classified.command("Save the model")
    assert not classified.window.isWindowModified() and recent() == [str(tmp_path / "work.lithoscope")]
    other = new_window()
    other.drop(tmp_path / "work.lithoscope")
    assert other.window.pages.holders["Map"].isVisible()
    assert other.workspace.well.name == field[9].name and ("bayes", "predicted") in other.columns()
    assert other.pane("Logs").template.value == "Triple combo"
    other.drop(tmp_path / "model.lithomodel")
    assert other.workspace.run.name == "bayes 2" and other.pane("Scores").tables


def test_closing_asks_about_unsaved_changes(classified, tmp_path):
    classified.command("Remove the selected wells")
    (tmp_path / "blocked").write_text("a file, not a folder")
    with classified.answering("Cancel"):
        classified.window.close()
    with classified.answering("Save"), classified.choosing("", tmp_path / "blocked" / "p", tmp_path / "p"):
        for _ in range(2):  # the user cancels the file dialog; then the save fails
            classified.window.close()
            classified.settle()
        assert classified.window.isVisible() and "Cannot write" in classified.dialog.text()
        classified.dialog.accept()
        classified.window.close()
        classified.settle()
    assert not classified.window.isVisible() and len(load_project(tmp_path / "p.lithoscope").wells) == 9


def test_unsaved_work_is_recovered_after_a_crash(classified, new_window):
    classified.command("Remove the selected wells")
    assert classified.window.recovery.timer.isActive()
    classified.window.recovery.timer.start(0)
    classified.settle()
    other = new_window()
    with other.answering("Open"):
        other.window.recovery.offer()
        other.settle()
        assert not other.workspace.wells  # its owner is still running
        (copy,) = data_folder().glob("*.lithoscope")
        copy.rename(copy.with_name("unsaved-by-a-dead-process.lithoscope"))
        other.window.recovery.offer()
        other.settle()
    assert len(other.workspace.wells) == 9 and other.workspace.unsaved
    other.close()
    assert not list(data_folder().glob("*.lithoscope"))


def test_an_imported_table_is_never_overwritten(classified, field_files, tmp_path):
    core = shutil.copy(field_files / "core.csv", tmp_path)
    classified.import_table("Core", core)
    dialog = classified.command("Facies logs")
    dialog.form.choose("beds")
    with classified.choosing(core):
        classified.click(dialog.ok)
    assert "never overwritten" in classified.dialog.text()
    classified.dialog.accept()
    assert filecmp.cmp(core, field_files / "core.csv", shallow=False)
