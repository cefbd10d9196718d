"""Which well a name, a UWI or a location means, despite case, spacing and punctuation."""

from __future__ import annotations

import math
import os
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from lithoscope.engine.base.names import name_key

if TYPE_CHECKING:  # a well's settings use these keys
    from lithoscope.engine.wells.well import Location, Well

_NOT_AN_IDENTIFIER = re.compile(
    r"(?i)\b(rig|meters|metres|feet|unknown|pending|tbd|xxx+|ed50|wgs ?84|nad ?\d\d)\b"
)
_PARTIAL_API = re.compile(r"(?i)\d\d[- ]\d{3}-?|\d\d[- ]?\d{3}[- ]?(0{5}|9{5}|x{5})([- ]?\d\d){0,2}|\d\d-")
_COUNTRY = re.compile(r"^(no|uk|gb|dk|nl)[\s_]+(?=\d+[/_-]\d+[a-z]?[-_ ])")
_NUMBER_WORD = re.compile(r"\b(no|nr)\b\.?(?=\s*\d)")
_NUMBER_OR_WORDS = re.compile(r"\d+|\D+")
_PUNCTUATION = re.compile(r"[\W_]+")
_REMEMBERED_NAMES = 16_384
_SAME_PLACE = 300.0  # metres; datums differ by nearly this


@lru_cache(_REMEMBERED_NAMES)
def well_key(name: str) -> tuple[str, ...]:
    """A name as its runs of letters and its numbers, so that 1-12 is not 11-2 but A-01 is a 1."""
    plain = unicodedata.normalize("NFKC", name).casefold()
    plain = _NUMBER_WORD.sub(" ", _COUNTRY.sub("", plain))
    parts = [_PUNCTUATION.sub("", part) for part in _NUMBER_OR_WORDS.findall(plain)]
    return tuple(part.lstrip("0") or "0" for part in parts if part) or (plain.strip(),)


@lru_cache(_REMEMBERED_NAMES)
def uwi_key(uwi: str) -> str:
    """An identifier without punctuation, or "" if it identifies no well.

    An API number loses the zeros that pad it to 12 or 14 digits.
    """
    if _is_placeholder(uwi):
        return ""
    key = name_key(uwi)
    if not key.isdigit() or len(key) < 9:
        return " ".join(well_key(uwi)) if len(key) < 12 else key
    key = key.zfill(len(key) + len(key) % 2)  # spreadsheets drop the leading zero of a state's code
    return re.sub(r"(?<=^\d{10})(00){1,2}$|(?<=^\d{12})00$", "", key)


def _is_placeholder(uwi: str) -> bool:
    """Words such as TBD, a rig or a datum, one repeated digit, or an API number without its well's part."""
    digits = re.sub(r"\D", "", uwi)
    if not digits or _NOT_AN_IDENTIFIER.search(uwi) or _PARTIAL_API.fullmatch(uwi.strip()):
        return True
    return not digits.strip("0") or (len(digits) > 3 and digits in ("9" * len(digits), "99925", "1234567890"))


def are_near(first: Location | None, second: Location | None) -> bool | None:
    """Whether two locations could be one wellhead; None if they cannot be compared."""
    if not first or not second or first.geographic != second.geographic:
        return None
    return math.dist(first[:2], second[:2]) * (111_000 if first.geographic else 1) < _SAME_PLACE


Key = tuple[str, object]


def keys_of(well: Well) -> list[Key]:
    """All that a table might call the well."""
    keys: list[Key] = [("name", well_key(well.name)), ("squeezed", name_key(well.name))]
    if uwi := uwi_key(well.uwi):
        keys.append(("uwi", uwi))
    for source in well.sources:
        if source.lower().endswith(".las"):
            keys.append(("file", well_key(os.path.basename(source)[: -len(".las")])))  # noqa: PTH119 (faster)
    return keys


def keys_sought(name: str, uwi: str = "") -> list[Key]:
    """What a row's name and UWI may stand for, surest first."""
    keys: list[Key] = [("uwi", uwi_key(uwi))] if uwi else []
    if text := name or uwi:
        keys += [("uwi", uwi_key(text)), ("name", well_key(text)), ("file", well_key(text))]
        # SMITH112 has lost its separators, and may be SMITH 1-12. SMITH 112 has not, and is another well.
        keys += [("squeezed", name_key(text))] if text.strip().isalnum() else []
    return keys


def named_outright(well: Well, name: str, uwi: str) -> bool:
    """Whether a row gives the well's own name or UWI, and not just its file's name or a likeness."""
    return any(kind in ("name", "uwi") for kind, _ in set(keys_of(well)) & set(keys_sought(name, uwi)))


class WellFinder:
    """Looks wells up by UWI, then by name, then by the name of their file."""

    def __init__(self, wells: Iterable[Well]) -> None:
        self._index: dict[Key, dict[str, Well]] = {}
        for well in wells:
            for key in keys_of(well):
                self._index.setdefault(key, {})[well.key] = well

    @property
    def keys(self) -> Iterable[Key]:
        """All that a table might call any of the wells."""
        return self._index.keys()

    def find(self, name: str, uwi: str = "") -> list[Well]:
        """Every well that a row may mean. A name never overrides a different UWI."""
        uwi = uwi if uwi_key(uwi) or not name else ""
        keys = keys_sought(name, uwi)
        if uwi and (found := self._index.get(keys[0])):
            same = [well for well in found.values() if well_key(well.name) == well_key(name)]
            return same or list(found.values())
        wells = next((self._index[key].values() for key in keys if key in self._index), ())
        return [well for well in wells if not (name and uwi and uwi_key(well.uwi))]
