"""Lumping facies for delivery."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.wells.labels import spelling_key
from lithoscope.gui.plotting.patterns import facies_icon
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import EditorTable, button, label, make_compact, row


class LumpDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        if not (scheme := workspace.project.scheme_in_use):
            raise LithoscopeError("There are no facies to lump yet. Import core, or train a model.")
        super().__init__(parent, "Lump facies for delivery")
        self._workspace, self._scheme = workspace, scheme
        saved = {each: name for name, facies in workspace.project.lumping(scheme).lumps for each in facies}
        self.names = {facies.name: QComboBox(editable=True) for facies in scheme.facies}
        self.table, self.count = EditorTable(["Facies", "Delivered as"]), label("")
        make_compact(self.table, 10)
        self.table.show_rows([[facies.label, self.names[facies.name]] for facies in scheme.facies])
        for at, (facies, box) in enumerate(zip(scheme.facies, self.names.values(), strict=True)):
            self.table.item(at, 0).setIcon(facies_icon(facies))  # type: ignore[union-attr]
            box.setCompleter(None)  # type: ignore[arg-type]
            box.setEditText(saved.get(facies.name, facies.name))
            box.editTextChanged.connect(self._count_lumps)
            box.lineEdit().editingFinished.connect(self._offer_names)  # type: ignore[union-attr]
        self.table.resizeColumnToContents(0)
        self.table.horizontalHeader().setStretchLastSection(True)
        about = (
            "Give the same name to facies that are to be delivered as one. Their probabilities are added. "
            "The model, its scores and pay keep every facies."
        )
        self.body.add(
            label(about), self.table, row(self.count, button("Lump none", self._lump_none), stretch=[1])
        )
        self._offer_names()
        self.resize(560, min(190 + self.table.verticalHeader().length(), 660))

    def apply(self) -> None:
        self._workspace.edit("Lump facies", self._workspace.project.with_lumping(self._read_lumps()))

    def _read_lumps(self) -> dict[str, list[str]]:
        lumps: dict[str, list[str]] = {}
        spellings: dict[str, str] = {}
        for facies, box in self.names.items():
            name = box.currentText().strip() or facies
            lumps.setdefault(spellings.setdefault(spelling_key(name), name), []).append(facies)
        return lumps

    def _offer_names(self) -> None:
        names = list(self._read_lumps())
        for box in self.names.values():
            text = box.currentText()
            if names != [box.itemText(at) for at in range(box.count())] and not box.view().isVisible():
                with QSignalBlocker(box):
                    box.clear()
                    box.addItems(names)
                    box.setEditText(text)
        self._count_lumps()

    def _count_lumps(self) -> None:
        self.count.setText(f"{len(self.names)} facies are delivered as {len(self._read_lumps())}.")

    def _lump_none(self) -> None:
        for facies, box in self.names.items():
            box.setEditText(facies)
        self._offer_names()
