from dataclasses import replace

import lasio
import pytest
from pypdf import PdfReader

from lithoscope.engine import Project
from lithoscope.engine.logs.roles.values import with_role
from lithoscope.engine.storage.project_file import load_project, save_project
from lithoscope.engine.workflows.hand_over.report_tables import well_table
from lithoscope.gui.app import main
from lithoscope.gui.plotting.figure import Figure


def test_the_choices_are_written_and_remembered(classified, field, tmp_path):
    dialog = classified.command("Facies logs")
    assert dialog.wells.currentText() == "All 10 classified wells"
    classified.pick(dialog.wells, tuple(classified.workspace.selection))
    dialog.las.file_name.setText("facies")
    assert "needs {file}" in dialog.las.example.text()
    dialog.las.file_name.setText("{well}_{model}")
    name = f"{field[9].name}_bayes.las"
    assert dialog.las.example.text().endswith(name)
    dialog.las.mnemonic.setText("LITH")
    dialog.las.groups.tick(["zones"])
    dialog.las.curves.tick(["GR"])
    dialog.las.realisations.setValue(2)
    chosen = dialog.las.keywords()
    with classified.choosing(tmp_path / "out"):
        classified.confirm()
    assert lasio.read(tmp_path / "out" / name).keys() == [
        "DEPT",
        "GR",
        "LITH",
        "ZONE",
        "REAL_001",
        "REAL_002",
    ]
    save_project(classified.workspace.project, tmp_path / "p")
    classified.workspace.begin(load_project(tmp_path / "p"), None)
    assert classified.command("Facies logs").las.keywords() == chosen
    classified.dialog.reject()


@pytest.mark.parametrize(
    ("answer", "files", "replaced"), [("Yes", 1, True), ("No", 2, False), ("Cancel", 1, False)]
)
def test_it_asks_before_replacing_an_export(classified, tmp_path, answer, files, replaced):
    out = tmp_path / "out"
    with classified.choosing(out, out), classified.answering(answer) as question:
        classified.command("Facies logs")
        classified.pick(classified.dialog.wells, tuple(classified.workspace.selection))
        classified.confirm()
        (first,) = out.iterdir()
        assert not question.called
        dialog = classified.command("Facies logs")
        dialog.las.mnemonic.setText("LITH")
        classified.pick(dialog.wells, tuple(classified.workspace.selection))
        classified.confirm()
    assert (len(list(out.iterdir())), "LITH_CONF" in first.read_text()) == (files, replaced)


def test_the_report_from_the_window_and_the_command_line(classified, field, tmp_path):
    workspace = classified.workspace
    workspace.begin(workspace.project.without_wells([well.key for well in field[:8]]), None)
    with classified.choosing(tmp_path / "window.pdf"):
        classified.command("Report")
        classified.confirm()
    later = replace(workspace.run, key="later").with_name("Not in use")
    save_project(workspace.project.with_runs([later]).with_layout(run=workspace.run.key), tmp_path / "p")
    assert main(["--report", str(tmp_path / "command.pdf"), str(tmp_path / "p")]) == 0
    for name in "window.pdf", "command.pdf":
        pages = [" ".join(page.extract_text().split()) for page in PdfReader(tmp_path / name).pages]
        assert all(
            part in " ".join(pages) for part in ("recipe of bayes", "held-out scores", "What is summed")
        )
        plots = [page for page in pages if "Scale 1:" in page]
        assert field[8].name in plots[0] and field[9].name in plots[-1]


def test_the_report_lists_no_log_that_was_taken_out_of_its_role(field):
    assert "PE" in field[0].roles
    logs = well_table([with_role(field[0], "PE", None)])["Logs"][0].split(", ")
    assert "GR" in logs and "PE" not in logs


def test_a_report_leaves_no_chart_to_be_destroyed_at_exit(application, field, run, tmp_path):
    """With no event loop, PySide destroys what is left in any order, which crashes."""

    def count_charts():
        return sum(isinstance(each, Figure) for each in application.allWidgets())

    save_project(Project().with_wells(field[:2]).with_runs([run]), tmp_path / "p")
    before = count_charts()
    assert main(["--report", str(tmp_path / "report.pdf"), str(tmp_path / "p")]) == 0
    assert count_charts() <= before
