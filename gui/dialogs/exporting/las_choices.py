"""The fields in which the user says what a LAS export holds, and what it is called."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from lithoscope.engine.formats.export.options import CURVE_GROUPS, NAME_FIELDS, SHORT_NAME, ExportOptions
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.realisations import MOST_REALISATIONS
from lithoscope.gui.widgets.forms import CheckList, add_tooltip, check, column, label, number, row

_LARGEST_SEED = 999_999_999


class LasChoices(QWidget):
    changed = Signal()

    def __init__(self, wells: Sequence[Well], last: Mapping[str, Any], can_realise: bool) -> None:
        """`last` is what `keywords` gave the time before."""
        super().__init__()
        options = ExportOptions(**last)
        self.file_name = add_tooltip(QLineEdit(options.file_name), f"{', '.join(NAME_FIELDS)} are filled in.")
        self.example = label("", muted=True)
        self.mnemonic = QLineEdit(options.mnemonic)
        self.short_names = check(
            f"Distinct when cut to {SHORT_NAME} characters",
            "For programs that keep only the start of a mnemonic. Curves that would clash are renamed.",
            options.short_names,
        )
        self.realisations = number(
            options.realisations if can_realise else 0,
            0,
            MOST_REALISATIONS,
            0,
            "Equally likely facies logs, for a geomodel. They need a model that was trained on core.",
        )
        self.realisations.setEnabled(can_realise)
        self.seed = number(options.seed, 0, _LARGEST_SEED, 0, "The same seed gives the same realisations.")
        self.groups, self.curves = CheckList(), CheckList("A well that lacks a curve is written without it.")
        self.groups.offer(CURVE_GROUPS, options.curves)
        self.curves.offer({name: name for name in _curve_names(wells)}, options.curves)
        self.groups.setMinimumWidth(self.groups.sizeHintForColumn(0) + 24)
        for each in self.groups, self.curves:
            each.setFixedHeight(self.groups.sizeHintForRow(0) * len(CURVE_GROUPS) + 8)

        form = QFormLayout()
        form.addRow("File name", self.file_name)
        form.addRow("", self.example)
        form.addRow("Facies mnemonic", mnemonic_row := row(self.mnemonic, self.short_names))
        form.addRow("Realisations", row(self.realisations, "from seed", self.seed, None))
        self.label_width = form.labelForField(mnemonic_row).sizeHint().width()
        lists = row(column("Beside the facies", self.groups), column("Single curves", self.curves))
        self.setLayout(layout := column(form, lists))
        layout.setContentsMargins(0, 0, 0, 0)
        for signal in (
            self.file_name.textChanged,
            self.mnemonic.textChanged,
            self.short_names.toggled,
            self.realisations.valueChanged,
        ):
            signal.connect(self._follow_choices)
        self._follow_choices()

    def keywords(self) -> dict[str, Any]:
        """For `ExportOptions`, as JSON."""
        return {
            "curves": [*self.groups.ticked, *self.curves.ticked],
            "mnemonic": self.mnemonic.text().strip(),
            "short_names": self.short_names.isChecked(),
            "file_name": self.file_name.text().strip(),
            "realisations": int(self.realisations.value()),
            "seed": int(self.seed.value()),
        }

    def _follow_choices(self) -> None:
        self.mnemonic.setPlaceholderText(ExportOptions(short_names=self.short_names.isChecked()).facies_name)
        self.seed.setEnabled(self.realisations.value() > 0)
        self.changed.emit()


def _curve_names(wells: Sequence[Well]) -> list[str]:
    """A curve that is called as a group is, such as CORE, is asked for by its input name."""
    names = {name for well in wells for name in [*well.headings, *(each.name for each in well.formulas)]}
    ordered = sorted(names, key=str.casefold)
    return [f"curve:{name}" if name.casefold() in CURVE_GROUPS else name for name in ordered]
