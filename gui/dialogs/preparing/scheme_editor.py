"""Names, colours, patterns, neighbours and key facies; and merging facies."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QHeaderView, QLabel, QLineEdit, QTableWidget, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.formats.schemes import BUILT_IN, built_in_schemes, load_scheme, write_scheme
from lithoscope.engine.learning.facies.model import ClusterModel
from lithoscope.engine.wells.cored_well import samples_by_label
from lithoscope.engine.wells.looks import PATTERNS
from lithoscope.engine.wells.scheme import Facies, Scheme, facies_with_looks
from lithoscope.gui.plotting.patterns import facies_icon
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets import file_dialogs
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import (
    Choice,
    ColourButton,
    EditorTable,
    add_tooltip,
    button,
    check,
    label,
    row,
    tip,
)

_HEADINGS = "Name", "Samples", "Colour", "Pattern", "Neighbours", "Key", "Core labels", "Merge"


class _SteadyChoice(Choice):
    """The wheel scrolls the table past it, and never changes it."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class SchemeEditor(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        run = workspace.run
        self._is_electrofacies = bool(run and isinstance(run.model, ClusterModel))
        scheme = (
            run.model.scheme
            if run and (self._is_electrofacies or not workspace.project.core_scheme)
            else workspace.project.core_scheme
        )
        if scheme is None:
            if workspace.project.core_labels:
                raise LithoscopeError(
                    "The core has too many wordings to be facies. Group the descriptions first."
                )
            raise LithoscopeError("There are no facies to edit yet. Import core, or find electrofacies.")
        super().__init__(parent, "Edit scheme", "Apply")
        self._workspace, self._old = workspace, scheme
        self._new_codes = {code: code for code in scheme.codes}
        self.name, self.table = QLineEdit(), EditorTable(_HEADINGS)
        self.table.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().setMinimumWidth(40)
        known = (*workspace.project.schemes, *built_in_schemes())
        self.others = _SteadyChoice({each: each.name for each in known}, none="Replace with…")
        self.others.activated.connect(self._replace)
        self.others.setVisible(not self._is_electrofacies)
        self.merge = button(
            "Merge the ticked facies",
            lambda: self.attempt(self._merge),
            "They become one, under the first one's code.",
        )
        add = button("Add a facies", lambda: self.attempt(self._add))
        add.setVisible(not self._is_electrofacies)
        self.save = button("Save as a table…", lambda: self.attempt(self._save))
        after = "classify again" if self._is_electrofacies else "train again"
        about = f"Names, looks, neighbours and key facies change at once. After a merge, {after}."
        top, bottom = row("Scheme", self.name, self.others), row(self.merge, add, None, self.save)
        self.body.add(top, self.table, bottom, label(about, muted=True))
        self._samples: Mapping[str, int] | None = None
        self.table.setColumnHidden(_HEADINGS.index("Samples"), self._is_electrofacies)
        self._show(scheme)
        self.work_then_show(workspace.jobs, partial(samples_by_label, workspace.wells), self._show_samples)
        self.resize(920, 520)

    def apply(self) -> None:
        scheme, workspace = self._read_scheme(), self._workspace
        labels = set() if self._is_electrofacies else workspace.project.core_labels
        if unknown := scheme.unknown(labels):
            raise LithoscopeError(f"The core has {', '.join(unknown[:6])}, which no facies here stands for.")
        if scheme != self._old:
            workspace.edit(
                "Edit scheme", workspace.project.with_scheme_edited(self._old, scheme, self._new_codes)
            )

    def _read_scheme(self) -> Scheme:
        name = self.name.text().strip() or "My scheme"
        facies = tuple(editor.facies() for editor in self._editors)
        if (name in BUILT_IN and facies != load_scheme(name).facies) or (
            name == "From the labels" and facies != self._old.facies
        ):
            name = f"{name} (edited)"
        return replace(self._shown, name=name, facies=facies)

    def _show(self, scheme: Scheme) -> None:
        self._shown = scheme
        self.name.setText(scheme.name)
        self._editors = [_Row(facies) for facies in scheme.facies]
        self.table.show_rows([editor.widgets for editor in self._editors])
        self.table.setVerticalHeaderLabels(list(map(str, scheme.codes)))
        if self._samples is not None:
            self._show_samples(self._samples)

    def _show_samples(self, by_label: Mapping[str, int]) -> None:
        self._samples, by_code = by_label, Counter[float]()
        for core_label, count in by_label.items():
            by_code[self._shown.code_of(core_label)] += count
        for code, editor in zip(self._shown.codes, self._editors, strict=True):
            editor.samples.setText(f"{by_code[code]:,} ")

    def _replace(self) -> None:
        """Merges go with the scheme that they were made in."""
        self._new_codes = {code: code for code in self._old.codes}
        self._show(self.others.value or self._old)

    def _merge(self) -> None:
        scheme = self._read_scheme()
        codes = [
            code
            for code, editor in zip(scheme.codes, self._editors, strict=True)
            if editor.chosen.isChecked()
        ]
        if len(codes) < 2:
            raise LithoscopeError("Tick two facies or more in the Merge column.")
        self._new_codes = {old: codes[0] if new in codes else new for old, new in self._new_codes.items()}
        self._show(scheme.merge_facies(codes))

    def _add(self) -> None:
        scheme = self._read_scheme()
        code = max(scheme.codes) + 1
        added = facies_with_looks([(code, f"Facies {code}")], beside=scheme.facies)
        self._show(replace(scheme, facies=(*scheme.facies, *added)))

    def _save(self) -> None:
        scheme = self._read_scheme()
        if path := file_dialogs.new_file(self, "Save the scheme", scheme.name, file_dialogs.SPREADSHEETS):
            write_scheme(scheme, path, self._workspace.project.sources)


class _Row:
    def __init__(self, facies: Facies) -> None:
        self._old = facies
        self.name = QLineEdit(facies.name)
        self.colour = ColourButton(facies.colour)
        self.pattern = _SteadyChoice(PATTERNS, chosen=facies.pattern)
        self.name.setCursorPosition(0)
        self.samples = QLabel(alignment=Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.samples.setToolTip(tip("The log samples that the core gives this facies."))
        for index, pattern in enumerate(PATTERNS):
            self.pattern.setItemIcon(index, facies_icon(replace(facies, pattern=pattern)))
        self.neighbours = QLineEdit(", ".join(map(str, facies.neighbours)))
        help = "The codes that count as within one facies of this. Either side may name the other."
        add_tooltip(self.neighbours, help)
        self.key = check("", "A key (pay) facies counts in the key metrics and in net thickness.", facies.key)
        self.merges = QLineEdit("; ".join(facies.merges), placeholderText=str(facies.code))
        self._merges_shown = self.merges.text()
        self.merges.setCursorPosition(0)
        help = "Codes or names in the core that count as this facies, separated by semicolons."
        add_tooltip(self.merges, help)
        self.chosen = check("", "Tick the facies that should become one, then press Merge.")
        self.widgets = (
            self.name,
            self.samples,
            self.colour,
            self.pattern,
            self.neighbours,
            self.key,
            self.merges,
            self.chosen,
        )

    def facies(self) -> Facies:
        old, name = self._old, self.name.text().strip()
        if not name or not re.fullmatch(r"(-?\d+|[\s,;])*+", self.neighbours.text()):
            raise LithoscopeError(
                f"Facies {old.code} needs a name, and neighbours that are codes such as 2, 3."
            )
        merges = old.merges  # a description may have semicolons of its own
        if self.merges.text() != self._merges_shown:
            merges = tuple(filter(None, map(str.strip, self.merges.text().split(";"))))
        if name != old.name:  # core and paint may use the old name
            merges = tuple(dict.fromkeys((*(merges or [str(old.code)]), old.name)))
        neighbours = tuple(map(int, re.findall(r"-?\d+", self.neighbours.text())))
        return Facies(
            old.code, name, self.colour.colour, self.pattern.value, neighbours, self.key.isChecked(), merges
        )
