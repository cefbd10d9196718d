"""Finding wells by what is typed in a search box."""

import re
from collections.abc import Iterable
from functools import lru_cache

from lithoscope.engine.base.names import name_key
from lithoscope.engine.wells.well import Well


def find_wells(wells: Iterable[Well], search: str) -> list[Well]:
    """Those whose name or UWI holds the text, in the order of their names."""
    wanted = name_key(search)
    return sort_wells(well for well in wells if wanted in _keys(well.name, well.uwi)[0])


def sort_wells(wells: Iterable[Well]) -> list[Well]:
    """In the order of the list of wells, where well 2 comes before well 10."""
    return sorted(wells, key=lambda well: _keys(well.name, well.uwi)[1])


@lru_cache(maxsize=100_000)
def _keys(name: str, uwi: str) -> tuple[str, str]:
    """What a search looks in, and what sorts well 2 before well 10."""
    return f"{name_key(name)} {name_key(uwi)}", re.sub(
        r"\d+", lambda digits: digits[0].zfill(16), name.casefold()
    )
