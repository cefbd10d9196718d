"""Taking core from a curve, and adding its photographs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.progress import steps
from lithoscope.engine.formats.images import IMAGE_SUFFIXES
from lithoscope.engine.project.project import Project
from lithoscope.engine.wells.core import Photo
from lithoscope.engine.wells.core_curves import with_core_curve
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.workflows.core import read_core_photos, with_photos
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets import file_dialogs
from lithoscope.gui.widgets.forms import Choice, Dialog, count_text, label

_PHOTO_FILES = f"Photographs, or a table of them (*{' *'.join(IMAGE_SUFFIXES)} *.csv *.txt *.xlsx *.xls)"


class CoreCurveDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Core from a curve", "Use as core")
        self._workspace = workspace
        counts = Counter(name for well in workspace.wells for name in well.headings)
        likely = sorted(
            counts,
            key=lambda name: ("CONF" in name.upper(), not any(w in name.upper() for w in ("FAC", "LITH"))),
        )
        self.curve = Choice({name: f"{name}  ({count_text(counts[name], 'well')})" for name in likely})
        self.body.addWidget(
            label(
                "The curve that holds facies codes or names. It becomes the core of every well that has it."
            )
        )
        self.body.addWidget(self.curve)

    def apply(self) -> None:
        curve = self.curve.value

        def take_core(project: Project) -> Project:
            wells = [well for well in project.wells.values() if curve in well.headings]
            cored = [with_core_curve(well, curve) for well in steps(wells)]
            # This refuses a measurement, which has too many values to be facies.
            Scheme.from_labels(label for well in cored for label in well.core.descriptions.labels)
            return project.with_wells(cored)

        self._workspace.change("Core from a curve", take_core)


def import_photos(window: QWidget, workspace: Workspace) -> None:
    if paths := file_dialogs.files(window, "Import core photographs", _PHOTO_FILES):
        add_photo_files(workspace, paths)


def add_photo_files(workspace: Workspace, paths: Sequence[Path]) -> None:
    """Photographs that name no well go to the selected one."""
    selected = workspace.well

    def add_photos(photos: Mapping[str, list[Photo]]) -> None:
        wells = [with_photos(well, photos[well.key]) for well in workspace.wells if well.key in photos]
        project = workspace.project.with_wells(wells)
        tables = [str(path.resolve()) for path in paths if path.suffix.lower() not in IMAGE_SUFFIXES]
        workspace.edit("Import core photographs", replace(project, tables=(*project.tables, *tables)))
        count = count_text(sum(map(len, photos.values())), "photograph")
        workspace.say(f"Added {count} to {list_first_few([well.name for well in wells])}.")
        if wells and workspace.well not in wells:
            workspace.select([wells[0].key])

    workspace.jobs.run(
        "Reading photographs", lambda: read_core_photos(workspace.wells, paths, selected), add_photos
    )


def remove_photos(window: QWidget, workspace: Workspace) -> None:
    wells = [well for well in workspace.selection if well.core.photos]
    if not wells:
        raise LithoscopeError("Select a well that has core photographs, to remove them.")
    workspace.edit_wells(
        "Remove core photographs", [replace(w, core=replace(w.core, photos=())) for w in wells]
    )
