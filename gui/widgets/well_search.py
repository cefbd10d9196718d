"""Finding wells by what is typed in a search box."""

import re
from collections.abc import Iterable
from functools import lru_cache

from lithoscope.engine.base.names import name_key
from lithoscope.engine.wells.well import Well


def find_wells(wells: Iterable[Well], search: str) -> list[Well]:
    """Those whose name or UWI holds the text, in the order of their names."""
    wanted = name_key(search)
    found = [well for well in wells if wanted in _keys(well.name, well.uwi)[0]]
    return sorted(found, key=lambda well: _keys(well.name, well.uwi)[1])


@lru_cache(maxsize=100_000)
def _keys(name: str, uwi: str) -> tuple[str, str]:
    """What a search looks in, and what sorts well 2 before well 10."""
    return f"{name_key(name)} {name_key(uwi)}", re.sub(
        r"\d+", lambda digits: digits[0].zfill(16), name.casefold()
    )
