"""Ticking the methods to train, each with its settings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QGroupBox, QStackedWidget, QVBoxLayout

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.learning.recipe import Recipe, Value
from lithoscope.engine.methods.registry import DEFAULT_METHOD
from lithoscope.gui.widgets.forms import CheckList, column, label
from lithoscope.gui.widgets.settings_form import SettingsForm

Settings = Mapping[str, Mapping[str, Value]]
"""By ticked method, the settings that differ from its defaults."""


class MethodPicker(CheckList):
    def __init__(self, estimators: Mapping[str, type[Any]], last: Settings | None) -> None:
        """`estimators` are the classes, by the names of their methods."""
        super().__init__("Tick the methods to run. Click one to see its settings.")
        last = last or {DEFAULT_METHOD: {}}
        self.offer({name: f"{kind.title} ({name})" for name, kind in estimators.items()}, last)
        self.setFixedHeight(self.sizeHintForRow(0) * len(estimators) + 6)
        self.forms = {name: SettingsForm(kind) for name, kind in estimators.items()}
        self._pages = QStackedWidget()
        for name, form in self.forms.items():
            form.fill(last.get(name, {}))
            self._pages.addWidget(form)
        self.currentRowChanged.connect(self._pages.setCurrentIndex)
        self.itemChanged.connect(self.setCurrentItem)
        self.setCurrentRow(list(estimators).index(next(iter(self.ticked), DEFAULT_METHOD)))

    @property
    def settings(self) -> Settings:
        return {name: self.forms[name].changed for name in self.ticked}

    def make_recipes(self, shared: Recipe) -> Sequence[Recipe]:
        if not self.ticked:
            raise LithoscopeError("Tick at least one method.")
        return [replace(shared, method=name, settings=settings) for name, settings in self.settings.items()]

    def lay_out(self) -> QVBoxLayout:
        """The list under its heading, and below it the settings of the method that was clicked."""
        group = QGroupBox()
        group.setLayout(column(self._pages))
        return column(label("Methods", bold=True), self, group)
