"""Light and dark looks, and icons."""

from functools import cache
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from lithoscope.resources import FOLDER

THEMES = ("System", "Light", "Dark")
HIGHLIGHT = "#ff2d95"
"""The colour of selected samples, in every view."""
LEVEL_COLOURS = "#e6c84f", "#2f9e57", "#b5301a"
"""Of net, net reservoir and net pay. Each is darker than the last."""


class Ink(NamedTuple):
    """The colours of a plot."""

    paper: str
    panel: str
    text: str
    muted: str
    grid: str
    frame: str
    accent: str
    warning: str

    def curve(self, colour: str) -> QColor:
        """A colour chosen for white paper, lightened if need be to show on this one."""
        found = QColor(colour)
        if self is not DARK:
            return found
        return QColor.fromHslF(max(found.hslHueF(), 0), found.hslSaturationF(), max(found.lightnessF(), 0.64))


LIGHT = Ink("#ffffff", "#f1f3f5", "#1c232b", "#66707b", "#e2e6ea", "#8c96a1", "#2569b3", "#c2410c")
DARK = Ink("#171b20", "#242a31", "#e4e8ec", "#98a2ad", "#2c333b", "#5b6672", "#5c9fe6", "#fb923c")


_forced: Ink | None = None


def force_ink(colours: Ink | None) -> None:
    """Draw in these colours whatever the theme, as for a figure on white paper; None ends that."""
    global _forced
    _forced = colours


def ink() -> Ink:
    if _forced:
        return _forced
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def apply_theme(name: str) -> None:
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    colours = DARK if name == "Dark" or (name == "System" and system_is_dark) else LIGHT
    palette, role = QPalette(QColor(colours.panel), QColor(colours.panel)), QPalette.ColorRole
    for roles, colour in (
        ((role.Base, role.ToolTipBase, role.HighlightedText), colours.paper),
        ((role.AlternateBase,), colours.panel),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), colours.text),
        ((role.PlaceholderText,), colours.muted),
        ((role.Highlight, role.Link, role.Accent), colours.accent),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in role.Text, role.WindowText, role.ButtonText:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.frame))
    QApplication.setPalette(palette)


def translucent(colour: str | QColor, alpha: int) -> QColor:
    found = QColor(colour)
    found.setAlpha(alpha)
    return found


@cache
def plot_font(pixels: int = 11, bold: bool = False) -> QFont:
    """Sized in pixels and unhinted, so that a plot is laid out the same on screen and on paper."""
    font = QFont(QGuiApplication.font())
    font.setPixelSize(pixels)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return font


def icon(name: str) -> QIcon:
    return QIcon(str(FOLDER / "icons" / f"{name}.svg"))
