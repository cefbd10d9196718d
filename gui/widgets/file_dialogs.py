"""Asking for files and folders, starting where the user last was."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from lithoscope.engine.base.names import name_key
from lithoscope.engine.formats.tables.registry import TABLE_PATTERNS
from lithoscope.engine.learning.preparation import Preparation
from lithoscope.gui.state.workspace import Workspace

TABLES = f"Tables ({TABLE_PATTERNS} *.las);;All files (*)"
SPREADSHEETS = "CSV (*.csv);;Excel (*.xlsx)"
MODEL_SUFFIX = ".lithomodel"
MODELS = f"Lithoscope models (*{MODEL_SUFFIX})"
PDF = "PDF (*.pdf)"


def files(parent: QWidget, title: str, kinds: str) -> list[Path]:
    found = QFileDialog.getOpenFileNames(parent, title, _last_folder(title), kinds)[0]
    if found:
        _remember_folder(title, Path(found[0]).parent)
    return [Path(name) for name in found]


def file(parent: QWidget, title: str, kinds: str) -> Path | None:
    name = QFileDialog.getOpenFileName(parent, title, _last_folder(title), kinds)[0]
    if name:
        _remember_folder(title, Path(name).parent)
    return Path(name) if name else None


def batch_places(
    parent: QWidget, title: str, preparation: Preparation
) -> tuple[Path, Path | None, Path] | None:
    """A folder of wells, their tops if the model knows zones, and the results' folder; None if cancelled."""
    if not (source := folder(parent, title)):
        return None
    needs_tops = preparation.zones or preparation.selection.zones
    tops = file(parent, "Their tops (cancel if they are in the LAS files)", TABLES) if needs_tops else None
    results = folder(parent, "The folder for the results")
    return (source, tops, results) if results else None


def folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, _last_folder(title))
    if name:
        _remember_folder(title, Path(name))
    return Path(name) if name else None


def new_file(parent: QWidget, title: str, suggestion: str, kinds: str) -> Path | None:
    """A path with one of the suffixes in `kinds`; the user has agreed to replace any file there."""
    suffixes = re.findall(r"\*(\.\w+)", kinds)
    start = Path(_last_folder(title)) / (re.sub(r'[<>:"/\\|?*]', "_", suggestion) + suffixes[0])
    name, kind = QFileDialog.getSaveFileName(parent, title, str(start), kinds)
    if not name:
        return None
    path = Path(name)
    if path.suffix.lower() not in suffixes:
        path = Path(name + (re.findall(r"\*(\.\w+)", kind) or suffixes)[0])
        question = "A file with that name and ending exists. Replace it?"
        if path.exists() and QMessageBox.question(parent, title, question) != QMessageBox.StandardButton.Yes:
            return None
    _remember_folder(title, path.parent)
    return path


def save_as(
    parent: QWidget,
    workspace: Workspace,
    noun: str,
    suggestion: str,
    kinds: str,
    write: Callable[[Path], object],
) -> bool:
    """Ask where to save the thing, and write it there as a job. It is False if the user cancels."""
    path = new_file(parent, f"Save the {noun}", suggestion, kinds)
    if path:
        workspace.jobs.run(
            f"Saving the {noun}", lambda: write(path), lambda _: workspace.say(f"Saved {path}.")
        )
    return path is not None


def _last_folder(title: str) -> str:
    """Where the dialog of this title last was or, the first time, where any last was."""
    return str(QSettings().value(f"folders/{name_key(title)}", QSettings().value("folder", "")))


def _remember_folder(title: str, folder: Path) -> None:
    for key in f"folders/{name_key(title)}", "folder":
        QSettings().setValue(key, str(folder))
