"""Well locations as people write them."""

import math
import re

from lithoscope.engine.wells.well import Location

_NUMBER = r"\d+(?:[.,]\d+)?"


def degrees(text: str) -> float:
    """Decimal degrees, or degrees, minutes and seconds, with a sign or a compass point; else NaN."""
    text = re.sub(r"(?i)deg(rees?)?|min(utes?)?|sec(onds?)?|\(.*\)", " ", text.replace("−", "-")).strip()
    text = re.sub(r"(?<=\d)[dm]|(?<=\d)s(?=\s*[NSEW])", " ", text)
    letters = "".join(re.findall("[A-Za-z]+", text)).upper()
    parts = [float(part.replace(",", ".")) for part in re.findall(_NUMBER, text)]
    if letters not in ("", *"NSEW", "NORTH", "SOUTH", "EAST", "WEST") or not 0 < len(parts) <= 3:
        return math.nan
    if any(part > 60 for part in parts[1:]) or any(part % 1 for part in parts[:-1]):
        return math.nan
    size = sum(part / 60**place for place, part in enumerate(parts))
    return -size if text.startswith("-") or letters[:1] in ("S", "W") else size


def geographic(longitude: float, latitude: float) -> Location | None:
    """None for the zeros and nulls that stand in for an unknown place."""
    if abs(latitude) <= 90 and -180 <= longitude <= 360 and (latitude or longitude):
        return Location(longitude - 360 if longitude > 180 else longitude, latitude, True)
    return None


def projected(x: float, y: float) -> Location | None:
    unknown = (x == y and x <= 0) or not math.isfinite(x + y)
    return None if unknown else Location(x, y)
