"""A well's present location and elevation, in place of those in the header that it came with."""

from collections.abc import Sequence

from lithoscope.engine.formats.las.header import Header, Item
from lithoscope.engine.formats.las.read import location_of
from lithoscope.engine.formats.las.rows import plain_number
from lithoscope.engine.formats.well_header import PLACE_ITEMS, elevation_items, elevation_of
from lithoscope.engine.wells.depths import TOLERANCE
from lithoscope.engine.wells.well import Location


def with_position(
    header: Header, location: Location | None, elevation: float | None, depth_unit: str, spelled: str
) -> Header:
    """The header with these stated. Items that contradict them become comments.

    The elevation is in `depth_unit`, which the export spells as `spelled`.
    """
    items: list[Item] = []
    stale: list[str] = []
    if location and location != location_of(header):
        names, unit = (("LONG", "LATI"), "DEG") if location.geographic else (("X", "Y"), "M")
        places = zip(names, location[:2], strict=True)
        items += [Item(name, unit, plain_number(value), "Location") for name, value in places]
        stale += PLACE_ITEMS
    if elevation is not None:
        stated = elevation_of(header.items("WP"), depth_unit)
        if stated is None or abs(stated - elevation) > TOLERANCE:
            name, contradicting = elevation_items(header.items("WP"))
            value = plain_number(round(elevation, 6))
            items.append(Item(name, spelled, value, "Elevation of the depth reference above sea level"))
            if not elevation:  # a zero alone stands for an unknown height
                items.append(Item("LMF", "", "MSL", "Log measured from"))
            stale += contradicting
    return _with_items(header, items, stale) if items else header


def _with_items(header: Header, items: Sequence[Item], stale: Sequence[str]) -> Header:
    """Each item takes the place of its namesake, or else joins ~Well."""
    left = {item.mnemonic: item for item in items}
    names = {*left, *stale}

    def line_of(item: Item, kind: str) -> str:
        if kind == "W" and header.values_last:
            return item._replace(value=item.description, description=item.value).line
        return item.line

    lines: list[str] = []
    for section in header.sections:
        lines += filter(None, [section.title])
        for line in section.lines:
            old = header.item_of(line, section.kind) if section.kind in ("V", "W", "P", "O") else None
            if old and section.kind in ("W", "P") and (new := left.pop(old.mnemonic.upper(), None)):
                line = line_of(new, section.kind)
            elif old and old.value and old.mnemonic.upper() in names:
                line = f"# {line}"
            lines.append(line)
    # The items that must open the section keep their places there, to be filled in later.
    present = {item.mnemonic.upper() for item in header.items("W")}
    opening = [Item(name, "", "", "") for name in ("STRT", "STOP", "STEP", "NULL") if name not in present]
    lines += ["~Well", *(line_of(item, "W") for item in [*opening, *left.values()]), ""]
    return Header(["\n".join(lines).encode()])
