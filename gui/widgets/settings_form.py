"""A form built from the settings that a method declares."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFormLayout, QLineEdit, QWidget

from lithoscope.engine.learning.recipe import Value
from lithoscope.engine.methods.contract import Setting
from lithoscope.gui.widgets.forms import Choice, add_tooltip, check, label, number, tip

Editor = QCheckBox | QDoubleSpinBox | QLineEdit | Choice


class SettingsForm(QWidget):
    def __init__(self, kind: type[Any]) -> None:
        """`kind` is the class of an estimator."""
        super().__init__()
        self._defaults = kind().get_params()
        self.editors = {
            setting.name: _make_editor(setting, self._defaults[setting.name]) for setting in kind.settings
        }
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setVerticalSpacing(3)
        form.addRow(label(kind.summary, muted=True))
        if kind.presets:
            presets = Choice(["Defaults", *kind.presets], "Fills in the settings below")
            presets.activated.connect(lambda: self.fill(kind.presets.get(presets.value, {})))
            form.addRow("Preset", presets)
        for setting in kind.settings:
            form.addRow(setting.label, self.editors[setting.name])
            form.labelForField(self.editors[setting.name]).setToolTip(tip(setting.help))
        self.fill({})

    @property
    def changed(self) -> dict[str, Value]:
        """The settings that differ from the defaults."""
        values = {
            name: type(self._defaults[name])(_read_editor(editor)) for name, editor in self.editors.items()
        }
        return {name: value for name, value in values.items() if value != self._defaults[name]}

    def fill(self, settings: Mapping[str, Value]) -> None:
        for name, editor in self.editors.items():
            value = settings.get(name, self._defaults[name])
            if isinstance(editor, QCheckBox):
                editor.setChecked(bool(value))
            elif isinstance(editor, QDoubleSpinBox):
                editor.setValue(float(value))
            elif isinstance(editor, Choice):
                editor.choose(value)
            else:
                editor.setText(str(value))


def _make_editor(setting: Setting, default: Value) -> Editor:
    if isinstance(default, bool):
        return check("", setting.help)
    if setting.choices:
        return Choice(setting.choices, setting.help)
    if isinstance(default, str):
        return add_tooltip(QLineEdit(), setting.help)
    editor = number(default, setting.low, setting.high, 0 if isinstance(default, int) else 4, setting.help)
    editor.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
    return editor


def _read_editor(editor: Editor) -> Value:
    if isinstance(editor, QCheckBox):
        return editor.isChecked()
    if isinstance(editor, QDoubleSpinBox):
        return editor.value()
    return editor.value if isinstance(editor, Choice) else editor.text().strip()
