"""Merging and renaming wells, and setting the level of their tops and their reference elevations."""

import re
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableView, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.logs.merging.wells import combine_wells, rename_well
from lithoscope.engine.logs.vertical import depth_references, with_elevation
from lithoscope.engine.project.project import Project
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import level_names, with_level, zone_names
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import Choice, count_text, form_of, label, row
from lithoscope.gui.widgets.table_model import Index, Role, WellTable
from lithoscope.gui.widgets.well_search import sort_wells

_HEADINGS = "Well", "Elevation", "Unit", "Survey", "Depths available"
_ELEVATION_COLUMN = 1


class MergeDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Merge wells", "Merge")
        self._workspace, self._keys = workspace, [well.key for well in workspace.selection]
        if len(self._keys) < 2:
            self.body.addWidget(label("Select two or more wells in the list first, with Ctrl held down."))
            self.ok.setEnabled(False)
            return
        spans = {
            w.key: f"{w.name} ({w.depth[0]:g} to {w.depth[-1]:g} {w.depth_unit})" for w in workspace.selection
        }
        self.into = Choice(spans)
        about = (
            f"The logs of {count_text(len(spans), 'well')} become runs of one borehole. "
            "It has the name of this one, and the tops, core and paint of all. "
            "Where they conflict, this one wins."
        )
        self.body.add(label(about, muted=True), form_of({"Merge into": self.into}))

    def apply(self) -> None:
        keys = list(dict.fromkeys([self.into.value, *self._keys]))

        def merge(project: Project) -> Project:
            wells = [project.wells[key] for key in keys if key in project.wells]
            if len(wells) < 2:
                return project
            return project.without_wells([well.key for well in wells[1:]]).with_wells([combine_wells(*wells)])

        workspace = self._workspace
        workspace.change("Merge wells", merge, lambda: workspace.select(keys[:1]))


class RenameDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Rename the well", "Rename")
        self._workspace, self._well = workspace, workspace.well or workspace.wells[0]
        self.name = QLineEdit(self._well.name)
        self.name.setMinimumWidth(280)
        self.name.selectAll()
        self.body.add(form_of({"Name": self.name}))

    def apply(self) -> None:
        name = rename_well(self._well, self.name.text()).name
        self._workspace.change_wells(
            "Rename the well", [self._well.key], lambda well: rename_well(well, name)
        )


class LevelDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        self._wells = [well for well in workspace.wells if well.levels]
        if not self._wells:
            raise LithoscopeError(
                "The tops are all of one level. Import a table that has groups, formations or members."
            )
        super().__init__(parent, "Level of the tops", "Apply")
        self._workspace = workspace
        self.level = Choice(level_names(self._wells), "Finest gives each depth the finest unit that it has")
        self.level.choose(self._wells[0].level)
        self.zones = label("")
        self.level.currentIndexChanged.connect(self._describe)
        about = label("Models that use zones must be trained again.", muted=True)
        self.body.add(row("Use as zones", self.level, None), self.zones, about)
        self._describe()
        self.resize(480, 180)

    def apply(self) -> None:
        level = self.level.value
        keys = self._workspace.project.wells
        self._workspace.change_wells(f"Use the level {level}", keys, lambda well: with_level(well, level))

    def _describe(self) -> None:
        wells = [with_level(well, self.level.value) for well in self._wells]
        names, without = zone_names(wells), [well.name for well in wells if not well.tops]
        lacking = f" There are none in {list_first_few(without)}." if without else ""
        self.zones.setText(f"{count_text(len(names), 'zone')}: {list_first_few(names)}.{lacking}")


class ElevationTable(WellTable):
    """Each well's elevation can be typed over."""

    headings = _HEADINGS

    def __init__(self, wells: list[Well]) -> None:
        super().__init__()
        self.wells = wells
        self.typed: dict[Well, str] = {}

    def flags(self, index: Index) -> Qt.ItemFlag:
        if index.column() == _ELEVATION_COLUMN:
            return super().flags(index) | Qt.ItemFlag.ItemIsEditable
        return Qt.ItemFlag.ItemIsEnabled

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.EditRole):
            return None
        well = self.wells[index.row()]
        elevation = self.typed.get(well, _elevation_text(well))
        survey = f"{len(well.survey.md):,} stations" if well.survey else "None"
        return (well.name, elevation, well.depth_unit, survey, ", ".join(depth_references(well)))[
            index.column()
        ]

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self.typed[self.wells[index.row()]] = value.strip()
        self.dataChanged.emit(index, index)
        return True


class ElevationsDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Reference elevations", "Apply")
        self._workspace = workspace
        self.elevations, self.table = ElevationTable(sort_wells(workspace.wells)), QTableView()
        self.table.setModel(self.elevations)
        self.table.verticalHeader().hide()
        self.table.setColumnWidth(
            len(_HEADINGS) - 1, self.fontMetrics().horizontalAdvance(_HEADINGS[-1]) + 30
        )
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        explanation = "Type the height above sea level of the kelly bushing or rotary table. TVDSS needs it."
        self.body.add(label(explanation, muted=True), self.table)
        self.resize(640, 420)

    def apply(self) -> None:
        self.table.setCurrentIndex(QModelIndex())  # takes in a cell that is still being typed
        typed = {
            well.key: with_elevation(well, _parse_elevation(well, text)).elevation
            for well, text in self.elevations.typed.items()
            if text != _elevation_text(well)
        }
        if typed:
            self._workspace.change_wells(
                "Set elevations", typed, lambda well: replace(well, elevation=typed[well.key])
            )


def _elevation_text(well: Well) -> str:
    return "" if well.elevation is None else f"{well.elevation:.10g}"


def _parse_elevation(well: Well, text: str) -> float | None:
    if text and not re.fullmatch(r"-?\d+(\.\d*|,\d{1,2})?", text):
        raise LithoscopeError(f'The elevation of {well.name} is "{text}". Write a number, such as 1025.5.')
    return float(text.replace(",", ".")) if text else None
