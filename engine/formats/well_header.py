"""A well's name, place and elevation, as the parameters of a LAS, DLIS or LIS file give them."""

import math
import re
from collections.abc import Sequence

from lithoscope.engine.base.names import name_key
from lithoscope.engine.logs.roles.units import metres_in, words_of
from lithoscope.engine.wells.depths import METRES
from lithoscope.engine.wells.log_sets import Parameter, find_parameter
from lithoscope.engine.wells.well import Location

_PLACEHOLDERS = re.compile(r"|unknown|none|na|null|well|wellname|uniquewellid|apinumber|0+|9+|9+250*|\W+")
_LONGITUDES = ("LONG", "LON", "LONGITUDE", "LNG", "SLON", "SLONG")
_LATITUDES = ("LATI", "LAT", "LATITUDE", "SLAT")
_EASTINGS = (
    *("X", "XCOORD", "XWELL", "XLOC", "X_LOC", "XCRD"),
    *("XUTM", "UTMX", "UTME", "EASTING", "EAST", "SURFX"),
)
_NORTHINGS = (
    *("Y", "YCOORD", "YWELL", "YLOC", "Y_LOC", "YCRD"),
    *("YUTM", "UTMY", "UTMN", "NORTHING", "NORTH", "SURFY"),
)
_KELLY_BUSHING = ("EKB", "KB", "RKB", "ERKB", "KBE", "ELKB", "ELEV_KB", "KB_ELEV")
_DRILL_FLOOR = ("EDF", "DF", "DFE", "ERT", "RTE", "ELDF")
_GROUND = ("EGL", "GL", "GLE")
_REFERENCES = ("LMF", "DREF", "DMF")
_AT_SEA_LEVEL = r"msl|(mean)?sealevel"
_ON_GROUND = r"gl$|ground"
_ON_FLOOR = r"df|rt|d.*floor|rot"
_HIGHEST_RIG_M = 6000
_TALLEST_RIG_M = 50
_FLOOR_TO_BUSHING_M = 1.0
PLACE_ITEMS = (*_LONGITUDES, *_LATITUDES, *_EASTINGS, *_NORTHINGS)
_NUMBER = r"\d+(?:\.\d*|,\d+)?(?:E[-+]\d+)?"
_DECIMAL_DEGREES = re.compile(r"-?\d{1,3}\.\d+")
_ANGLE = re.compile(
    rf"(?P<before>[-+NSEW]?)\s*(?P<size>{_NUMBER}(?:[^\w.,()]+{_NUMBER}){{0,2}})[^\w.,()+-]*(?P<after>[-NSEW]?)"
)


def name_and_uwi(parameters: Sequence[Parameter]) -> tuple[str, str]:
    """Each is "" where the header has only a placeholder."""
    name = _first_stated(parameters, "WELL", "WN", "WELL_NAME", "WELLNAME")
    return name, _first_stated(parameters, "UWI", "API", "APIN", "UWID")


def _first_stated(parameters: Sequence[Parameter], *mnemonics: str) -> str:
    stated = (" ".join(find_parameter(parameters, mnemonic).value.split()) for mnemonic in mnemonics)
    return next((value for value in stated if not _PLACEHOLDERS.fullmatch(name_key(value))), "")


def location_of(parameters: Sequence[Parameter]) -> Location | None:
    """Longitude and latitude, or else easting and northing in metres."""
    east, north = find_parameter(parameters, *_LONGITUDES), find_parameter(parameters, *_LATITUDES)
    if place := geographic_location(_angle(east, "west", "east"), _angle(north, "south", "north")):
        return place
    x, y = find_parameter(parameters, *_EASTINGS), find_parameter(parameters, *_NORTHINGS)
    if not x.value and east.number > 10_000 and north.number > 10_000:
        x, y = east, north  # some programs put eastings and northings under these names
    in_metres = [item.number * (metres_in(item.unit) or 1) for item in (x, y)]
    return projected_location(*in_metres)


def _angle(item: Parameter, negative: str, positive: str) -> float:
    """The unit or the description may give the hemisphere, unless it only explains what a sign means."""
    if not item.value:
        return math.nan
    text = f"{item.unit} {item.value}" if item.unit[-1:].isdigit() else item.value
    degrees = parse_degrees(re.sub(r"\s+DMS$", "", text))
    if not degrees > 0:
        return degrees
    remark = re.sub(r"(?i)^deg(rees?)?", "", item.unit) + " " + item.description
    words = set(words_of(remark))
    is_named = words & {negative, negative[0], f"{negative}ern"} and not words & {positive, positive[0]}
    if not is_named:
        return degrees
    is_convention = words & {"negative", "neg", "minus", "if"} or re.search(
        r"(^|[\s(=])[-−]", remark.replace(" - ", " ")
    )
    has_own_sign = re.search(r"(?i)^\s*[-+NE]|[NE]\s*(DMS)?$", item.value)
    return degrees if is_convention or has_own_sign else -degrees


def parse_degrees(text: str) -> float:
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


def geographic_location(longitude: float, latitude: float) -> Location | None:
    """None for the zeros and nulls that stand in for an unknown place."""
    if abs(latitude) <= 90 and -180 <= longitude <= 360 and (latitude or longitude):
        return Location(longitude - 360 if longitude > 180 else longitude, latitude, True)
    return None


def projected_location(x: float, y: float) -> Location | None:
    unknown = (x == y and x <= 0) or not math.isfinite(x + y)
    return None if unknown else Location(x, y)


def elevation_of(parameters: Sequence[Parameter], unit: str) -> float | None:
    """The height above sea level of the point from which depth is measured, in the given depth unit."""
    by_mnemonic = {each.mnemonic.upper(): each for each in reversed(parameters)}

    def height(*mnemonics: str, may_be_zero: bool = False) -> float:
        for item in (by_mnemonic[mnemonic] for mnemonic in mnemonics if mnemonic in by_mnemonic):
            own_unit = metres_in(item.unit) or metres_in(" ".join(item.value.split()[1:2])) or METRES[unit]
            metres = item.number * own_unit
            is_null = item.number <= -999 or item.number in (999.25, 9999) or not (item.number or may_be_zero)
            if not is_null and metres < _HIGHEST_RIG_M and not re.match(r"\d+,\d{3}\b", item.value):
                return item.number * (own_unit / METRES[unit])
        return math.nan

    reference = name_key(find_parameter(parameters, *_REFERENCES).value)
    if re.fullmatch(_AT_SEA_LEVEL, reference):
        return 0.0
    datum = name_key(find_parameter(parameters, "PDAT").value)
    datum_height = 0.0 if re.match(r"msl|(m|mean)?sea(?!floor|bed|bottom)|lat$", datum) else height("EPD")
    # No rig stands below the ground, so an unnamed datum from which it would is the ground itself.
    is_datum_on_ground = re.match(_ON_GROUND, datum) or (not datum and height(*_GROUND) > height("APD"))
    if math.isnan(datum_height) and is_datum_on_ground:
        datum_height = height(*_GROUND)
    above_datum = height("APD") + datum_height

    def rig_height(*mnemonics: str) -> float:
        """A height that repeats APD is above the permanent datum, as APD is, and not above the sea."""
        stated = height("EREF", "ELZ", *mnemonics)
        miss = abs(stated - height("APD")) * METRES[unit]
        repeats_apd = miss < 0.02 or (miss < _FLOOR_TO_BUSHING_M and stated < datum_height)
        # No rig stands so high above the ground, so there it is APD that was measured from the sea.
        is_too_tall = stated * METRES[unit] > _TALLEST_RIG_M
        if not repeats_apd or (is_too_tall and not (datum_height < 0 or datum_height > stated)):
            return stated
        return stated if math.isnan(datum_height) and not is_datum_on_ground else stated + datum_height

    if re.match(_ON_GROUND, reference):
        heights = [height("EREF", "ELZ", *_GROUND)]
    elif re.match(_ON_FLOOR, reference):
        heights = [rig_height(*_DRILL_FLOOR), above_datum, rig_height(*_KELLY_BUSHING)]
    else:
        heights = [rig_height(*_KELLY_BUSHING, *_DRILL_FLOOR), above_datum]
    if _is_of_rig(find_parameter(parameters, "ELEV")):
        heights.append(height("ELEV"))
    return next((each for each in heights if not math.isnan(each)), None)


def elevation_items(parameters: Sequence[Parameter]) -> tuple[str, list[str]]:
    """The mnemonic under which a header should give a new elevation, and those that would contradict it."""
    reference = name_key(find_parameter(parameters, *_REFERENCES).value)
    stale = ["EREF", "ELZ", "APD", *_KELLY_BUSHING, *_DRILL_FLOOR]
    if _is_of_rig(find_parameter(parameters, "ELEV")):
        stale.append("ELEV")
    if re.fullmatch(_AT_SEA_LEVEL, reference):
        stale += _REFERENCES
    if re.match(_ON_GROUND, reference):
        return "EGL", [*stale, *_GROUND]
    return "EDF" if re.match(_ON_FLOOR, reference) else "EKB", stale


def _is_of_rig(elevation: Parameter) -> bool:
    return bool(re.search(r"(?i)\br?kb\b|kelly|rotary|floor|reference", elevation.description))
