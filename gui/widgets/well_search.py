"""Finding and sorting wells, choosing a few that stand for thousands, and the wells that an export is of."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from lithoscope.engine.base.names import name_key
from lithoscope.engine.wells.well import Well
from lithoscope.gui.widgets.forms import count_text

_MOST_SURVEYED = 200


def find_wells(wells: Iterable[Well], search: str) -> list[Well]:
    """Those whose name or UWI holds the text, in the order of their names."""
    wanted = name_key(search)
    return sort_wells(well for well in wells if wanted in _make_search_and_sort_keys(well.name, well.uwi)[0])


def sort_wells(wells: Iterable[Well]) -> list[Well]:
    """In the order of the list of wells, where well 2 comes before well 10."""
    return sorted(wells, key=lambda well: _make_search_and_sort_keys(well.name, well.uwi)[1])


def spread_sample(wells: Sequence[Well]) -> Sequence[Well]:
    """Few enough to look through at once, to say which inputs are usual."""
    return wells[:: max(math.ceil(len(wells) / _MOST_SURVEYED), 1)]


def one_of_each_kind(wells: Iterable[Well]) -> Sequence[Well]:
    """A well for each set of curves, to say which inputs there are. Even a rare curve is then offered."""
    kinds = {(*well.headings, *well.roles.values(), min(len(well.tops), 2)): well for well in wells}
    return spread_sample(list(kinds.values()))


@lru_cache(maxsize=100_000)
def _make_search_and_sort_keys(name: str, uwi: str) -> tuple[str, str]:
    """What a search looks in, and what sorts well 2 before well 10."""
    padded = re.sub(r"\d+", lambda digits: digits[0].zfill(16), name.casefold())
    return f"{name_key(name)} {name_key(uwi)}", padded


def well_scopes(selected: Sequence[Well], every: Sequence[Well], noun: str) -> dict[tuple[Well, ...], str]:
    """Choices of wells: the selected ones if there are any, and all."""
    named = selected[0].name if len(selected) == 1 else count_text(len(selected), "selected well")
    scopes = {tuple(selected): named} if selected else {}
    if len(selected) != len(every):
        scopes[tuple(every)] = f"All {count_text(len(every), noun)}"
    return scopes
