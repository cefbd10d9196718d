"""Asking for files and folders, starting where the user last was."""

import re
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

TABLES = "Tables (*.csv *.txt *.tsv *.xlsx *.las);;All files (*)"
SPREADSHEETS = "CSV (*.csv);;Excel (*.xlsx)"


def files(parent: QWidget, title: str, kinds: str) -> list[Path]:
    found = QFileDialog.getOpenFileNames(parent, title, _last_folder(), kinds)[0]
    return [_remembered(Path(name)) for name in found]


def file(parent: QWidget, title: str, kinds: str) -> Path | None:
    name = QFileDialog.getOpenFileName(parent, title, _last_folder(), kinds)[0]
    return _remembered(Path(name)) if name else None


def folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, _last_folder())
    return _remembered(Path(name)) if name else None


def new_file(parent: QWidget, title: str, suggestion: str, kinds: str) -> Path | None:
    """A path with one of the suffixes in `kinds`; the user has agreed to replace any file there."""
    suffixes = re.findall(r"\*(\.\w+)", kinds)
    start = Path(_last_folder()) / (re.sub(r'[<>:"/\\|?*]', "_", suggestion) + suffixes[0])
    name, kind = QFileDialog.getSaveFileName(parent, title, str(start), kinds)
    if not name:
        return None
    path = Path(name)
    if path.suffix.lower() not in suffixes:
        path = Path(name + (re.findall(r"\*(\.\w+)", kind) or suffixes)[0])
        question = "A file with that name and ending exists. Replace it?"
        if path.exists() and QMessageBox.question(parent, title, question) != QMessageBox.StandardButton.Yes:
            return None
    return _remembered(path)


def _last_folder() -> str:
    return str(QSettings().value("folder", ""))


def _remembered(path: Path) -> Path:
    QSettings().setValue("folder", str(path.parent))
    return path
