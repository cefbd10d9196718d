"""Choosing the curves, scales, colours, fills and order of the tracks."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QHeaderView, QLineEdit, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.inputs.standard import INPUTS
from lithoscope.engine.logs.inputs.values import available_inputs, input_name_of
from lithoscope.engine.wells.final_facies import FINAL_FACIES
from lithoscope.engine.wells.well import Well
from lithoscope.gui.plotting.tracks.automatic import suggest_trace
from lithoscope.gui.plotting.tracks.plot_pane import contents_of
from lithoscope.gui.plotting.tracks.template import (
    AUTOMATIC,
    FILLS,
    FLAGS,
    PLUGS,
    Template,
    Trace,
    built_in,
    save_template,
)
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import Choice, ColourButton, EditorTable, button, check, fit_letters, row

_HEADINGS = "Curve", "New track", "Left", "Right", "Log scale", "Colour", "Dashed", "Wrap", "Fill"


class TrackEditor(Dialog):
    """One row per curve, from left to right. A curve either starts a track or shares the one before."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Edit tracks", "Apply")
        self._workspace, self._well = workspace, workspace.well or workspace.wells[0]
        self._template = contents_of(workspace).template_for([self._well])
        self._editors: list[_Row] = []
        self.table = EditorTable(_HEADINGS)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.source = Choice(_sources_of(self._well))
        fit_letters(self.source, 40)
        self.add = button("Add", lambda: self.attempt(self._add))
        self.name = QLineEdit(placeholderText="Name it, to keep it for other wells and projects")
        moves = {"Move up": -1, "Move down": 1, "Remove": 0}
        buttons = [
            button(text, partial(self.attempt, partial(self._move, down))) for text, down in moves.items()
        ]
        self.body.add(self.table, row(self.source, self.add, None, *buttons))
        self.body.add(row("Save as template", self.name))
        self._show(
            [(trace, number == 0) for track in self._template.tracks for number, trace in enumerate(track)]
        )
        self.resize(860, 440)

    def apply(self) -> None:
        grouped: list[list[Trace]] = []
        for trace, starts_track in self._rows():
            if starts_track or not grouped:
                grouped.append([])
            grouped[-1].append(trace)
        tracks = tuple(map(tuple, grouped))
        name = self.name.text().strip()
        if name in (AUTOMATIC, *built_in()):
            raise LithoscopeError(f"{name} is a built-in template. Choose another name.")
        if not name and tracks == self._template.tracks:
            return
        template = Template(name or "Custom", tracks)
        if name:
            save_template(template)
        self._workspace.edit_layout("Edit tracks", template=template.to_json())

    def _rows(self) -> list[tuple[Trace, bool]]:
        return [(editor.trace(), editor.starts.isChecked()) for editor in self._editors]

    def _show(self, rows: list[tuple[Trace, bool]]) -> None:
        self._editors = [_Row(*each) for each in rows]
        self.table.show_rows([[editor.original.name, *editor.widgets] for editor in self._editors])

    def _add(self) -> None:
        self._show([*self._rows(), (suggest_trace(self._well, self.source.value), True)])
        self.table.selectRow(self.table.rowCount() - 1)

    def _move(self, down: int) -> None:
        """Move the current row up or down, or with 0 remove it."""
        rows, at = self._rows(), self.table.currentRow()
        if at >= 0 and 0 <= at + down < len(rows):
            taken = rows.pop(at)
            if down:
                rows.insert(at + down, taken)
            elif taken[1] and at < len(rows):
                rows[at] = rows[at][0], True
            self._show(rows)
            self.table.selectRow(at + down)


def _sources_of(well: Well) -> dict[str, str]:
    """All that can be drawn, with what the well has first."""
    standard = {name: f"{name}: {each.description}" for name, each in INPUTS.items()}
    sources = {name: standard[name] for name in available_inputs([well]) if name in standard}
    sources |= {each.name: f"{each.name} = {each.expression}" for each in well.formulas}
    for name, heading in well.headings.items():
        sources[input_name_of(name)] = f"{name}: curve {heading.description}".rstrip()
    for name in well.core.plugs.measurements if well.core.plugs else ():
        sources[PLUGS + name] = f"{name}: core plugs"
    sources[FINAL_FACIES] = f"{FINAL_FACIES}: paint, then core, then the prediction"
    sources[FLAGS] = "Flags of net, reservoir and pay"
    return sources | {
        name: f"{text} (not in this well)" for name, text in standard.items() if name not in sources
    }


class _Row:
    def __init__(self, trace: Trace, starts: bool) -> None:
        self.original = trace
        self.starts = check("", "Start a new track, or else share the one above", starts)
        self.left, self.right = (QLineEdit(f"{end:.10g}") for end in (trace.left, trace.right))
        for end in self.left, self.right:
            end.setMaximumWidth(80)
        self.logarithmic = check("", "A logarithmic scale, as for resistivity", trace.logarithmic)
        self.colour = ColourButton(trace.colour)
        self.dashed = check("", "A dashed line", trace.dashed)
        self.wrap = check("", "Draw what runs off the right edge again from the left", trace.wrap)
        self.fill = Choice(FILLS, chosen=trace.fill)
        self.widgets = (
            self.starts,
            self.left,
            self.right,
            self.logarithmic,
            self.colour,
            self.dashed,
            self.wrap,
            self.fill,
        )
        for widget in self.widgets[1:]:
            widget.setEnabled(trace.source not in (FINAL_FACIES, FLAGS))

    def trace(self) -> Trace:
        name, logarithmic = self.original.name, self.logarithmic.isChecked()
        try:
            left, right = (float(end.text().replace(",", ".")) for end in (self.left, self.right))
        except ValueError:
            left = right = np.nan
        if not np.isfinite(left - right) or left == right or (logarithmic and min(left, right) <= 0):
            raise LithoscopeError(
                f"The ends of {name} must be two different numbers, above zero on a log scale."
            )
        return replace(
            self.original,
            left=left,
            right=right,
            colour=self.colour.colour,
            logarithmic=logarithmic,
            dashed=self.dashed.isChecked(),
            wrap=self.wrap.isChecked(),
            fill=self.fill.value,
        )
