"""A button whose menu ticks several inputs."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QMenu, QPushButton


class InputMenu(QPushButton):
    """The usual inputs are ticked until the user changes a tick."""

    def __init__(self, changed: Callable[[], None]) -> None:
        super().__init__("Inputs", autoDefault=False)
        self._changed, self._is_automatic = changed, True
        self.chosen: list[str] = []
        self._menu = QMenu(self)
        self.setMenu(self._menu)

    def offer(self, names: Sequence[str], usual: Sequence[str]) -> None:
        wanted = usual if self._is_automatic else self.chosen
        self.chosen = [name for name in names if name in wanted]
        self.setText(f"Inputs ({len(self.chosen)})")
        self._menu.clear()
        for name in names:
            action = self._menu.addAction(name.replace("&", "&&"))
            action.setCheckable(True)
            action.setChecked(name in self.chosen)
            action.triggered.connect(lambda ticked, name=name: self.tick(name, ticked))

    def tick(self, name: str, ticked: bool) -> None:
        self._is_automatic = False
        self.chosen = [*self.chosen, name] if ticked else [each for each in self.chosen if each != name]
        self._changed()
