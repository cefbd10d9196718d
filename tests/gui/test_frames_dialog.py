"""Opening DLIS and LIS, and a LAS that leaves its depth unit unsaid, in the window."""

from las_samples import las_text
from PySide6.QtWidgets import QPushButton


def press(app, text):
    app.click(next(each for each in app.dialog.findChildren(QPushButton) if each.text() == text))


def test_only_the_ticked_channels_are_opened(app, data):
    app.drop(data / "dlis" / "DILLSON-1_WELL_LOGS_FILE-013.LIS")
    assert app.dialog.tree.topLevelItemCount() == 2
    press(app, "None")
    press(app, "Open")
    assert app.dialog.problem.text() == "Tick at least one channel."
    press(app, "Recognised logs")
    app.confirm()
    well = app.well("DILLSON #1")
    assert len(well.log_sets) == 2
    assert {"GR", "ILD", "MSFL"} <= set(well.headings)
    assert "TENS" not in well.headings


def test_the_window_asks_for_the_depth_unit(app, tmp_path):
    (tmp_path / "a.las").write_text(las_text(["GR.GAPI"], "100 50\n100.5 60\n", unit=""))
    app.drop(tmp_path / "a.las")
    press(app, "Metres")
    app.settle()
    assert app.well("TEASEL 1").depth_unit == "m"
