"""The choice of facies to paint."""

from lithoscope.engine.wells.scheme import Scheme
from lithoscope.gui.plotting.patterns import facies_icon
from lithoscope.gui.widgets.forms import Choice


class Brush(Choice):
    """Its value is a facies' name, or "" to erase. It follows a facies by its code when names change."""

    def __init__(self) -> None:
        super().__init__(help="The facies to paint")
        self._scheme: Scheme | None = None
        self._model_id = ""

    def offer_facies(self, scheme: Scheme | None, model_id: str) -> None:
        if scheme == self._scheme and model_id == self._model_id:
            return
        old = {each.name: each.code for each in self._scheme.facies} if self._scheme else {}
        facies = scheme.facies if scheme else ()
        names = {each.code: each.name for each in facies}
        if model_id == self._model_id and self.value in old and old[self.value] in names:
            wanted = names[old[self.value]]
        else:  # another model may give the same codes to other rocks
            wanted = self.value if self.value in names.values() else next(iter(names.values()), "")
        self._scheme, self._model_id = scheme, model_id
        self.offer({name: name for name in names.values()} | ({"": "Erase"} if facies else {}))
        self.choose(wanted)
        for index, each in enumerate(facies):
            self.setItemIcon(index, facies_icon(each))

    def leave_erase(self) -> None:
        """A tool that has just been picked up must not rub anything out."""
        if not self.value:
            self.setCurrentIndex(0)
