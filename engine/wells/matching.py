"""Which well a name or UWI means, despite case, spacing and punctuation."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import PurePath

from lithoscope.engine.wells.well import Well, name_key


def well_key(name: str) -> tuple[str, ...]:
    """A name as its runs of letters and its numbers, so that 1-12 is not 11-2 but A-01 is a 1."""
    plain = unicodedata.normalize("NFKC", name).casefold()
    plain = re.sub(r"\b(no|nr)\b\.?(?=\s*\d)", "", plain)
    parts = re.findall(r"\d+|\D+", re.sub(r"(?<=\D)[\W_]+|[\W_]+(?=\D)|^[\W_]+|[\W_]+$", "", plain))
    return tuple(part.lstrip("0") or "0" for part in parts if part[0].isalnum()) or (plain.strip(),)


def uwi_key(uwi: str) -> str:
    """An identifier without punctuation. An API number loses the zeros that pad it to 12 or 14 digits."""
    key = name_key(uwi)
    if not key.isdigit() or len(key) < 9:
        return " ".join(well_key(uwi)) if len(key) < 12 else key
    key = key.zfill(len(key) + len(key) % 2)  # spreadsheets drop the leading zero of a state's code
    return re.sub(r"(?<=^\d{10})(00){1,2}$|(?<=^\d{12})00$", "", key)


class WellFinder:
    """Looks wells up by UWI, then by name, then by the name of their file."""

    def __init__(self, wells: Iterable[Well]) -> None:
        self._index: dict[tuple[str, object], dict[str, Well]] = {}
        for well in wells:
            stems = [PurePath(source).stem for source in well.sources if source.lower().endswith(".las")]
            keys = [("name", well_key(well.name)), ("squeezed", name_key(well.name))]
            keys += [("uwi", uwi_key(well.uwi))] if well.uwi else []
            for key in [*keys, *(("file", well_key(stem)) for stem in stems)]:
                self._index.setdefault(key, {})[well.key] = well

    def find(self, name: str, uwi: str = "") -> list[Well]:
        """Every well that a row may mean. A name never overrides a different UWI."""
        if uwi and (found := self._index.get(("uwi", uwi_key(uwi)))):
            same = [well for well in found.values() if well_key(well.name) == well_key(name)]
            return same or list(found.values())
        text = name or uwi
        keys: list[tuple[str, object]] = [("uwi", uwi_key(text)), ("name", well_key(text))]
        keys.append(("file", well_key(text)))
        # With its numbers run together a name can only be compared in that form.
        if not re.search(r"\d[\W_]+\d", text):
            keys.append(("squeezed", name_key(text)))
        wells = next((self._index[key].values() for key in keys if key in self._index), ()) if text else ()
        return [well for well in wells if not (name and uwi and well.uwi)]
