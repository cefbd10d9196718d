"""Any view as a figure of a chosen size, and log plots as PDF at a true scale."""

from pathlib import Path

from PySide6.QtCore import QSettings, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QPixmap
from PySide6.QtWidgets import QLabel, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.formats.atomic import atomic_write
from lithoscope.gui.plotting.figure_files import FORMATS, PAPERS, PIXELS_PER_CM, figure_bytes, figure_image
from lithoscope.gui.plotting.tracks.pdf import SCALES, write_log_plots
from lithoscope.gui.plotting.tracks.plot_pane import contents_of
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets import file_dialogs
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import Choice, button, check, column, form_of, label, number, row
from lithoscope.gui.widgets.messages import show_error
from lithoscope.gui.widgets.pane import Pane
from lithoscope.gui.widgets.theme import DARK, LIGHT, force_ink, ink
from lithoscope.gui.widgets.well_search import well_scopes

_SIZES_CM = {
    "Slide, 16:9": (30.0, 16.0),
    "Half a slide": (15.0, 16.0),
    "Across a page": (17.0, 12.0),
    "A whole page": (17.0, 24.0),
}
_OWN_SIZE = "To suit the view"
_CUSTOM = "Custom"
_SMALLEST_CM = 5
_LARGEST_CM = 500
_PREVIEW = QSize(620, 430)


def export_figure(window: QWidget, workspace: Workspace, pane: Pane, title: str) -> None:
    if pane.has_figure():
        FigureDialog(window, workspace, pane, title).open()
    else:
        show_error(window, LithoscopeError(f"{title} shows no plot or table of results to export."))


class FigureDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace, pane: Pane, title: str) -> None:
        super().__init__(parent, f"{title} as a figure", "Save…")
        self._workspace, self._pane, self._title = workspace, pane, title
        own = pane.figure_size()
        self._sizes = {_OWN_SIZE: (own.width() / PIXELS_PER_CM, own.height() / PIXELS_PER_CM), **_SIZES_CM}
        self.preset = Choice([*self._sizes, _CUSTOM])
        self.format = Choice(FORMATS, chosen=QSettings().value("figure format"))
        self.wide, self.high = (number(20, _SMALLEST_CM, _LARGEST_CM, 1, suffix=" cm") for _ in range(2))
        self.dpi = Choice({dpi: f"{dpi} dpi" for dpi in (96, 192, 300, 600)}, "For PNG and the clipboard")
        self.dpi.choose(192)
        self.white = check("On white paper", "Whatever the window's theme.", True)
        self.copy = button("Copy to the clipboard", lambda: self.attempt(self._copy))
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedSize(_PREVIEW)
        form = form_of({"Size": self.preset, "Width": self.wide, "Height": self.high, "Format": self.format})
        form.addRow("Resolution", self.dpi)
        form.addRow("", self.white)
        form.setRowVisible(self.white, ink() is DARK)
        self.body.addLayout(row(column(form, self.copy, None), self.preview))

        self._redraw = QTimer(self, singleShot=True, interval=20)
        self._redraw.timeout.connect(self._show_preview)
        self.preset.currentIndexChanged.connect(self._use_preset)
        for side in self.wide, self.high:
            side.valueChanged.connect(self._note_size)
        self.white.toggled.connect(self._use_paper)
        self.finished.connect(lambda: self._use_paper(False))
        self._use_preset()
        self._use_paper(True)

    @property
    def pixels(self) -> QSize:
        return QSize(round(self.wide.value() * PIXELS_PER_CM), round(self.high.value() * PIXELS_PER_CM))

    def apply(self) -> bool:
        suffix, workspace = self.format.value, self._workspace
        data = figure_bytes(self._pane.paint_figure, self.pixels, suffix, self.dpi.value, self._title)
        if path := file_dialogs.new_file(
            self, "Save the figure", self._title, f"{FORMATS[suffix]} (*{suffix})"
        ):
            with atomic_write(
                path, workspace.project.sources, kind="PDF" if path.suffix.lower() == ".pdf" else ""
            ) as file:
                file.write(data)
            QSettings().setValue("figure format", suffix)
            workspace.say(f"Saved {path}.")
        return path is not None

    def _copy(self) -> None:
        QGuiApplication.clipboard().setImage(
            figure_image(self._pane.paint_figure, self.pixels, self.dpi.value)
        )
        self._workspace.say(f"{self._title} is on the clipboard.")
        self.accept()

    def _use_preset(self) -> None:
        if size := self._sizes.get(self.preset.value):
            for side, value in zip((self.wide, self.high), size, strict=True):
                with QSignalBlocker(side):
                    side.setValue(value)
        self._redraw.start()

    def _note_size(self) -> None:
        self.preset.choose(_CUSTOM)
        self._redraw.start()

    def _use_paper(self, white: bool) -> None:
        """The view draws itself again in the other ink, and nothing is saved until it has."""
        before = ink()
        force_ink(LIGHT if white else None)
        if ink() is not before:
            self._pane.outdate()
            self.ok.setEnabled(False)
            self.copy.setEnabled(False)
            self._redraw.start()

    def _show_preview(self) -> None:
        if self._workspace.jobs.is_drawing:
            self._redraw.start()
            return
        size = self.pixels
        shrink = size.scaled(_PREVIEW, Qt.AspectRatioMode.KeepAspectRatio).width() / size.width()
        image = figure_image(self._pane.paint_figure, size, 96 * min(2 * shrink, 2))
        image = image.scaled(
            _PREVIEW, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        )
        self.preview.setPixmap(QPixmap.fromImage(image))
        self.ok.setEnabled(True)
        self.copy.setEnabled(True)


class PlotDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Log plots as PDF", "Save…")
        self._workspace, well = workspace, workspace.well or workspace.wells[0]
        self.wells = Choice(well_scopes(workspace.selection, workspace.wells, "well"))
        self.scale = Choice(
            {scale: f"1:{scale}" for scale in SCALES},
            "True when printed at actual size. 1:240 is 5 inches to 100 ft.",
        )
        self.scale.choose(240 if well.depth_unit == "ft" else 500)
        self.paper = Choice(PAPERS.keys())
        self.lit = check(
            "Only the selected depths", "From the first to the last sample that is lit up in each well."
        )
        self.lit.setEnabled(bool(workspace.highlight))
        form = form_of({"Wells": self.wells, "Scale": self.scale, "Paper": self.paper, "": self.lit})
        self.body.add(form, label("The tracks are those of the log view.", muted=True))
        self.setMinimumWidth(340)

    def apply(self) -> bool:
        workspace, wells, contents = self._workspace, self.wells.value, contents_of(self._workspace)
        scale, paper = self.scale.value, self.paper.value
        rows = workspace.highlight if self.lit.isChecked() else {}

        def write(path: Path) -> None:
            write_log_plots(path, wells, contents, scale, paper, rows)

        name = wells[0].name if len(wells) == 1 else "log plots"
        return file_dialogs.save_as(self, workspace, "log plots", name, file_dialogs.PDF, write)
