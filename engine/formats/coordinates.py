"""Well locations as people write them."""

import math
import re

from lithoscope.engine.wells.well import Location

_NUMBER = r"\d+(?:\.\d*|,\d+)?(?:E[-+]\d+)?"
_DECIMAL_DEGREES = re.compile(r"-?\d{1,3}\.\d+")
_ANGLE = re.compile(
    rf"(?P<before>[-+NSEW]?)\s*(?P<size>{_NUMBER}(?:[^\w.,()]+{_NUMBER}){{0,2}})[^\w.,()+-]*(?P<after>[-NSEW]?)"
)


def degrees(text: str) -> float:
    """Decimal degrees, or degrees, minutes and seconds, with a sign or a compass point; else NaN."""
    if _DECIMAL_DEGREES.fullmatch(text):
        return float(text)
    text = re.sub(
        r"DEG(REES?)?|MIN(UTES?)?|SEC(ONDS?)?|[ºØ]|(?<=\d)[DM]|(?<=\d)S(?=\s*[NSEW])|(?<=.)\(.*\)",
        " ",
        re.sub("[−–]", "-", text).upper(),
    )
    found = _ANGLE.fullmatch(re.sub(r"(?<=[NSEW])(ORTH|OUTH|AST|EST)", "", text).strip())
    parts = [float(part.replace(",", ".")) for part in re.findall(_NUMBER, found["size"])] if found else []
    if not found or any(part > 60 for part in parts[1:]) or any(part % 1 for part in parts[:-1]):
        return math.nan
    size = sum(part / 60**place for place, part in enumerate(parts))
    return -size if {found["before"], found["after"]} & {"-", "S", "W"} else size


def geographic(longitude: float, latitude: float) -> Location | None:
    """None for the zeros and nulls that stand in for an unknown place."""
    if abs(latitude) <= 90 and -180 <= longitude <= 360 and (latitude or longitude):
        return Location(longitude - 360 if longitude > 180 else longitude, latitude, True)
    return None


def projected_location(x: float, y: float) -> Location | None:
    unknown = (x == y and x <= 0) or not math.isfinite(x + y)
    return None if unknown else Location(x, y)
