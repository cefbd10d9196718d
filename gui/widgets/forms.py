"""Small widgets for dialogs and panes, in which users' text stays text."""

import html
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QItemSelectionRange, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import (
    QAbstractItemView,
    QCheckBox,
    QColorDialog,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QListWidget,
    QPushButton,
    QScrollArea,
    QTableView,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from lithoscope.gui.widgets.theme import ink

W = TypeVar("W", bound=QWidget)
Box = TypeVar("Box", QHBoxLayout, QVBoxLayout)
Item = QWidget | QLayout | str | None
"""In a row or column, text becomes a label, and None takes up the slack."""
Options = Mapping[Any, str] | Iterable[str]
"""Texts by the values that they stand for, or texts that stand for themselves."""
KEY = Qt.ItemDataRole.UserRole
_TICKED = Qt.CheckState.Checked
_UNTICKED = Qt.CheckState.Unchecked
_GAP_ACROSS = 10
_GAP_DOWN = 4
_CHANGES = QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.LayoutRequest


def add_tooltip(widget: W, help: str) -> W:
    widget.setToolTip(tip(help))
    return widget


def tip(text: str) -> str:
    """A tooltip that wraps, and that no markup in the text can alter."""
    return f"<p>{html.escape(text).replace(chr(10), '<br>')}</p>" if text else ""


def selected_spans(view: QAbstractItemView) -> list[QItemSelectionRange]:
    """What is selected, without an index for every cell."""
    selection = view.selectionModel().selection()
    return [selection.at(number) for number in range(selection.count())]


def selected_rows(view: QAbstractItemView) -> list[int]:
    return [row for span in selected_spans(view) for row in range(span.top(), span.bottom() + 1)]


def selected_in_one_column(view: QAbstractItemView) -> tuple[int | None, list[int]]:
    """The column of the selected cells, and their rows; None unless they are all in one column."""
    spans = selected_spans(view)
    if len({column for span in spans for column in (span.left(), span.right())}) != 1:
        return None, []
    return spans[0].left(), selected_rows(view)


def make_compact(table: QTableView, padding: int = 6) -> None:
    """Rows that are `padding` taller than their text, with no numbers beside them."""
    table.verticalHeader().hide()
    table.verticalHeader().setMinimumSectionSize(16)
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + padding)
    table.horizontalHeader().setHighlightSections(False)


def count_text(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def label(text: str, muted: bool = False, bold: bool = False, wraps: bool = True) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wraps)
    if muted:
        made.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    if bold:
        font = made.font()
        font.setBold(True)
        made.setFont(font)
    return made


def show_text(shown: QLabel, text: str, is_warning: bool) -> None:
    shown.setText(text)
    shown.setStyleSheet(f"QLabel {{color: {ink().warning}}}" if is_warning else "")


def button(text: str, clicked: Callable[[], object], help: str = "") -> QPushButton:
    made = add_tooltip(QPushButton(text, autoDefault=False), help)
    made.clicked.connect(lambda: clicked())
    return made


def check(text: str, help: str, checked: bool = False) -> QCheckBox:
    made = add_tooltip(QCheckBox(text), help)
    made.setChecked(checked)
    return made


class _TrimmedNumber(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        text, point = super().textFromValue(value), self.locale().decimalPoint()
        return text.rstrip("0").removesuffix(point) if point in text else text


def number(
    value: float, low: float, high: float, decimals: int, help: str = "", suffix: str = ""
) -> QDoubleSpinBox:
    made = add_tooltip(_TrimmedNumber(decimals=decimals, minimum=low, maximum=high, suffix=suffix), help)
    made.setValue(value)
    made.setKeyboardTracking(False)
    return made


def row(*items: Item, stretch: Sequence[int] = ()) -> QHBoxLayout:
    """`stretch` is each item's share of the spare room, from the first on."""
    return _add_items(QHBoxLayout(), items, stretch)


def column(*items: Item, stretch: Sequence[int] = ()) -> QVBoxLayout:
    return _add_items(QVBoxLayout(), items, stretch)


def _add_items(layout: Box, items: Iterable[Item], stretch: Sequence[int]) -> Box:
    for item in items:
        if item is None:
            layout.addStretch()
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(QLabel(item) if isinstance(item, str) else item)
    for place, share in enumerate(stretch):
        layout.setStretch(place, share)
    return layout


class Body(QVBoxLayout):
    """The column that a dialog or a pane fills."""

    def add(self, *items: Item, main: QWidget | QLayout | None = None) -> None:
        """From the top down. `main` is the one among them that takes the spare height."""
        _add_items(self, items, ())
        if main is not None:
            self.setStretchFactor(main, 1)


def form_of(fields: Mapping[str, QWidget | QLayout]) -> QFormLayout:
    """A row for each field, by its label."""
    form = QFormLayout()
    for text, field in fields.items():
        form.addRow(text, field)
    return form


def fill(widget: W, layout: QLayout) -> W:
    """Make the widget only this layout, with no margins."""
    widget.setLayout(layout)
    layout.setContentsMargins(0, 0, 0, 0)
    return widget


def scroll_area() -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    return area


def _by_value(options: Options) -> dict[Any, str]:
    return dict(options) if isinstance(options, Mapping) else {text: text for text in options}


def fit_letters(box: QComboBox, letters: int) -> None:
    """Be as wide as so many letters, however long the options are."""
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(letters)


class Choice(QComboBox):
    """A drop-down list of texts, each standing for a value."""

    def __init__(self, options: Options = (), help: str = "", none: str = "", chosen: Any = None) -> None:
        """`none` is the text of a first option that stands for None."""
        super().__init__()
        self._none: dict[Any, str] = {None: none} if none else {}
        self.setToolTip(tip(help))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._options: dict[Any, str] = {}
        self.offer(options, chosen)

    @property
    def value(self) -> Any:
        return list(self._options)[self.currentIndex()] if self._options else None

    def offer(self, options: Options, preferred: Any = None) -> None:
        """Replace the options without a signal, keeping the present choice if it is still among them."""
        options = self._none | _by_value(options)
        if list(options.items()) != list(self._options.items()):
            kept = self.value if self._options and self.value in options else preferred
            with QSignalBlocker(self):
                self.clear()
                self._options = options
                self.addItems(list(options.values()))
                self.choose(kept)

    def choose(self, value: Any) -> None:
        if value in self._options:
            self.setCurrentIndex(list(self._options).index(value))


class CheckList(QListWidget):
    """Texts with tick boxes, each standing for a key."""

    def __init__(self, help: str = "") -> None:
        super().__init__()
        self.setToolTip(tip(help))
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def offer(self, options: Options, ticked: Collection[str], tips: Mapping[str, str] | None = None) -> None:
        options = _by_value(options)
        with QSignalBlocker(self):
            self.clear()
            self.addItems(list(options.values()))
            ticked, tips = set(ticked), tips or {}
            # Or the view is told of each item in turn, which is slow with thousands of wells.
            with QSignalBlocker(self.model()):
                for position, key in enumerate(options):
                    item = self.item(position)
                    item.setData(KEY, key)
                    item.setCheckState(_TICKED if key in ticked else _UNTICKED)
                    if key in tips:
                        item.setToolTip(tip(tips[key]))

    @property
    def ticked(self) -> list[str]:
        items = map(self.item, range(self.count()))
        return [item.data(KEY) for item in items if item.checkState() is _TICKED]

    def tick(self, keys: Collection[str]) -> None:
        """Tick these and no others, without a signal."""
        keys = set(keys)
        with QSignalBlocker(self):
            for item in map(self.item, range(self.count())):
                item.setCheckState(_TICKED if item.data(KEY) in keys else _UNTICKED)


class EditorTable(QTableWidget):
    """A table whose cells are controls, or texts that cannot be changed."""

    def __init__(self, headings: Sequence[str]) -> None:
        super().__init__(0, len(headings))
        self.setHorizontalHeaderLabels(list(headings))
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)

    def show_rows(self, rows: Sequence[Sequence[QWidget | str]]) -> None:
        self.setRowCount(0)
        self.setRowCount(len(rows))
        for at, cells in enumerate(rows):
            for place, cell in enumerate(cells):
                if isinstance(cell, str):
                    self.setItem(at, place, QTableWidgetItem(cell))
                else:
                    self.setCellWidget(at, place, cell)


class ColourButton(QPushButton):
    def __init__(self, colour: str) -> None:
        super().__init__(autoDefault=False)
        self.setToolTip("Choose a colour")
        self.set_colour(colour)
        self.clicked.connect(lambda: self.set_colour(QColorDialog.getColor(QColor(self.colour), self)))

    def set_colour(self, colour: str | QColor) -> None:
        if QColor(colour).isValid():
            self.colour = QColor(colour).name()
            self.setStyleSheet(
                f"QPushButton {{background: {self.colour}; border: 1px solid gray; margin: 3px}}"
            )


class Flow(QWidget):
    """A row of controls that wraps, so that a view fits a whole page or a strip beside the logs.

    It is no QLayout, as Qt asks a layout for its height thousands of times whenever a page turns.
    """

    def __init__(self, *items: QWidget | QLayout) -> None:
        """A layout among the items stays together on one line."""
        self._controls = [_hold_together(item) if isinstance(item, QLayout) else item for item in items]
        super().__init__()
        for control in self._controls:
            control.setParent(self)

    def event(self, event: QEvent) -> bool:
        if event.type() in _CHANGES:
            self._place_controls()
        return super().event(event)

    def _place_controls(self) -> None:
        sizes = {
            control: control.sizeHint().boundedTo(control.maximumSize())
            for control in self._controls
            if control.isVisibleTo(self)
        }
        height = max(map(QSize.height, sizes.values()), default=0)
        x = y = 0
        for control, size in sizes.items():
            width = min(size.width(), self.width())
            if x and x + width > self.width():
                x, y = 0, y + height + _GAP_DOWN
            control.setGeometry(x, y + (height - size.height()) // 2, width, size.height())
            x += width + _GAP_ACROSS
        self.setMinimumWidth(max(map(QSize.width, sizes.values()), default=0))
        self.setFixedHeight(y + height)


def _hold_together(layout: QLayout) -> QWidget:
    layout.setSpacing(4)
    return fill(QWidget(), layout)
