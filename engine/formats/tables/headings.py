"""What the headings of a table mean."""

import re
from collections.abc import Sequence
from functools import lru_cache

from lithoscope.engine.logs.units import depth_unit_spelled, words_of

FIELDS = {
    "tops": ("well", "uwi", "zone", "top", "base"),
    "zones": ("zone", "environment"),
    "core": ("well", "uwi", "top", "base", "facies"),
    "locations": ("well", "uwi", "x", "y", "longitude", "latitude"),
}

_MD = r"(md|mdrt|mdkb|mdrkb|measureddepth|measured|ah|ahd)"
_DATUM = r"(kb|rkb|rt|df|bkb|bgl|brt)?"
_ROCK_UNIT = r"(zone|formation|fm|form|surface|horizon|marker|pick|strat\w*|lithostrat\w*)"
_WHOSE = r"(core|zone|formation|interval|unit)?"
_NOT_FACIES = r"(?!.*(conf|prob|minor|second|colou?r|source|2nd|top|base|depth|pred))"

# For each field, patterns for a heading in lower case without punctuation or unit, best first.
_PATTERNS = {
    "uwi": (r"uwi\w*|uniquewell(id|identifier)", r"(well)?api(n|no|num|number|\d\d)?"),
    "well": (
        r"(well|wellbore|borehole|bore|hole|drillhole|dh|wlb)(name)?s?|wellcommonname|commonwellname",
        r"(well|wellbore|borehole|bore|hole|drillhole|dh|bh)(id|no|number|identifier|label)|wellidentifier\w+",
        r"(lease|site)(name|id)?|sitid|bohrung|puits|pozo|poço|brønn|put",
    ),
    "zone": (
        rf"{_ROCK_UNIT}(name|unit|unitname|tops?|topname)?s?|(top|unit)name|topn",
        r"(unit|member|layer|interval|group|tops?|name|pick|zone|horizon)(s|id|code)?",
    ),
    "top": (
        rf"(top|from|start)(depth)?{_MD}{_DATUM}|{_MD}{_DATUM}(top|from)",
        rf"(depth)?{_MD}{_DATUM}(depth)?",
        rf"{_WHOSE}(tops?(depth)?|depth(top|from)|(from|start|upper)(depth)?)",
        r"(lith|top|core)t",
        rf"(core|log|sample|pick|driller?s?)?(dept?h?){_DATUM}|pick|tiefe|teufe|profondeur|profundidad",
    ),
    "base": (
        rf"(base|bottom|bot|btm|to|end)(depth)?{_MD}{_DATUM}|{_MD}{_DATUM}(base|bottom|to)",
        rf"{_WHOSE}((base|bottom|bot|btm|to|end|stop|lower)(depth)?|depth(base|bottom|to))",
        r"(lith|top|core)b",
    ),
    "facies": (
        r"(core|litho)?facies",
        rf"{_NOT_FACIES}\w*facies\w*",
        rf"{_NOT_FACIES}(\w*lith\w*|rock(type|class)?|class|label)",
    ),
    "description": (r"\w*desc\w*",),
    "environment": (r"\w*environment\w*|env|nmm|(is)?(non)?marine\w*|setting",),
    "x": (r"(surface|surf|utm|wellhead)?(x|easting|east)(loc|coord|coordinate|utm)?|utme",),
    "y": (r"(surface|surf|utm|wellhead)?(y|northing|north)(loc|coord|coordinate|utm)?|utmn",),
    "longitude": (r"(surface|surf)?(longitude|long?|lng)(dd|deg|nad\d+|wgs\d+)?",),
    "latitude": (r"(surface|surf)?(latitude|lati?)(dd|deg|nad\d+|wgs\d+)?",),
    "code": (r"(facies|lith\w*)?(code|id|number|no|value)", r"facies|class"),
    "name": (r"(facies|lith\w*)?name", r"(litho)?facies|lith\w*|label|description"),
    "colour": (r"(fill)?colou?r\w*|hex|rgb",),
    "pattern": (r"(fill)?(pattern|hatch)",),
    "neighbours": (r"neighbou?rs?|adjacent\w*",),
    "key": (r"(is)?(key|pay)(facies)?",),
    "merges": (r"merges",),
    "scheme": (r"scheme",),
}
_NOT_ALONG_HOLE = re.compile(r"tvd|subsea|vertical|elev|twt|thick|\b(ss|z|msl|time|kb|gl|tst|tvt)\b")


def heading_unit(heading: str) -> str:
    """The depth unit in a heading such as Top (m MD) or depth_ft, or ""."""
    return next(filter(None, map(depth_unit_spelled, _words(heading)[1:] or words_of(heading))), "")


def is_vertical(heading: str) -> bool:
    """Whether a column holds true vertical depths, elevations, times or thicknesses."""
    words = _words(heading)
    along_hole = "md" in words or ("kb" in words and "depth" in words and "tvd" not in words)
    return not along_hole and bool(_NOT_ALONG_HOLE.search(" ".join(words)))


def columns_for(field: str, headings: Sequence[str]) -> list[int]:
    """The columns whose headings suit a field, best first."""
    ranked = [(rank, at) for at, text in enumerate(headings) if (rank := _ranks(text).get(field)) is not None]
    return [at for _, at in sorted(ranked)]


def is_known(heading: str) -> bool:
    return bool(_ranks(heading))


def _words(heading: str) -> list[str]:
    return words_of(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))


@lru_cache(4096)
def _ranks(heading: str) -> dict[str, int]:
    if len(heading) > 80:
        return {}
    forms = [_words(heading), _words(re.sub(r"[(\[].*", "", heading, flags=re.S))]
    keys = ["".join(word for word in form if not depth_unit_spelled(word)) for form in forms]
    keys += [re.sub(r"(?<=top|ase|pth|.md)(m|ft)$|(?<=^md)(m|ft)$", "", keys[0]), "".join(forms[0])]
    return {
        field: rank
        for field, patterns in _PATTERNS.items()
        for rank, pattern in reversed(list(enumerate(patterns)))
        if any(re.fullmatch(pattern, key) for key in keys)
        and not (field in ("top", "base") and is_vertical(heading))
    }
