"""Which wells an export is of."""

from collections.abc import Sequence

from lithoscope.engine.wells.well import Well
from lithoscope.gui.widgets.forms import count_text


def well_scopes(selected: Sequence[Well], every: Sequence[Well], noun: str) -> dict[tuple[Well, ...], str]:
    """Choices of wells: the selected ones if there are any, and all."""
    named = selected[0].name if len(selected) == 1 else count_text(len(selected), "selected well")
    scopes = {tuple(selected): named} if selected else {}
    if len(selected) != len(every):
        scopes[tuple(every)] = f"All {count_text(len(every), noun)}"
    return scopes
