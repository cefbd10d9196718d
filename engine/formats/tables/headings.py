"""What the headings of a table mean."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from lithoscope.engine.formats.depth_marks import (
    UNUSABLE,
    length_unit_spelled,
    marks_in,
    split_words,
)
from lithoscope.engine.formats.tables.registry import all_kinds

DEPTH_FIELDS = ("top", "base", "depth", "log_depth", "md")
_NUMERIC_FIELDS = (*DEPTH_FIELDS, "elevation", "tvd", "tvdss")

_MD = r"(md|measured|ah|ahd)"
_DATUM = r"([br]?kb|b?rt|b?df|b?rf|b?gl|bgs|bsf|[wc][ms]sf|csf[ab]?|mcd|bml)?"
_DEPTH = (
    r"(dept?h?s?|tiefe|teufe|profondeur|profundidade?|profondità|diepte|dybde?|dyp|djup|глубина|深度|井深)"
)
_ROCK_UNIT = r"(zone|formation|fm|form|surface|horizon|marker|pick|strat\w*|lithostrat\w*)"
_WHOSE = r"(core|zone|formation|fm|interval|unit|pick|marker)?"
_NOT_FACIES = r"(?!.*(conf|prob|minor|second|colou?r|source|2nd|top|base|depth|pred|crv|curve|npdid))"
_ALONG_HOLE = rf"{_DEPTH}?{_MD}{_DATUM}{_DEPTH}?"


# For each field, patterns for a heading in lower case without punctuation or unit, best first.
# These are the fields that kinds of table share. Each kind has its own in its `headings`.
_PATTERNS = {
    "uwi": (r"(well)?uwi|uniquewell(id|identifier)", r"uwi\w+", r"(well)?api(n|no|num|number|\d\d)?"),
    "well": (
        r"(well|wellbore|borehole|bore|hole|drillhole|dh|wlb)(name)?s?|wellcommonname|commonwellname",
        r"(well|wellbore|borehole|bore|hole|drillhole|dh|bh)(id|no|nr|num|number|code|identifier|label)|wellidentifier\w+",
        r"(lease|site)(name|id)?|sitid|bohrung|puits|pozo|poço|brønn|put|boorgat|скважина|井名|井号",
    ),
    "zone": (
        rf"{_ROCK_UNIT}(name|unit|unitname|tops?|topname|log)?s?|(top|unit)name|topn|пласт|层位",
        r"(unit|member|layer|interval|group|tops?|name|pick|zone|horizon)(s|id|code)?",
    ),
    "top": (
        rf"(top|from|start)(depth)?{_MD}{_DATUM}|{_MD}{_DATUM}(top|from)",
        _ALONG_HOLE,
        rf"{_WHOSE}(tops?(depth)?|depth(top|from)|(from|start|upper)(depth)?){_DATUM}|кровля|顶深",
        r"(lith|top|core)t",
        rf"(core|log|sample|pick|driller?s?)?{_DEPTH}{_DATUM}|pick",
    ),
    "base": (
        rf"(base|bottom|bot|btm|to|end)(depth)?{_MD}{_DATUM}|{_MD}{_DATUM}(base|bottom|to)",
        rf"{_WHOSE}((base|bottom|bot|btm|to|end|stop|lower)(depth)?|depth(base|bottom|to)){_DATUM}|подошва|底深",
        r"(lith|top|core)b",
    ),
    "set": (r"(data|tops?|zones?|interval)?set(name)?|zonation|\w*(crv|curve)type",),
    "facies": (
        r"(core|litho)?facies",
        rf"{_NOT_FACIES}\w*facies\w*",
        rf"{_NOT_FACIES}(?!.*desc)(\w*lith\w*|rock(type|class)?|class|label)",
        rf"{_NOT_FACIES}\w*lith\w*",
    ),
    "description": (r"\w*desc\w*",),
    "depth": (
        rf"(orig\w*|core|driller?s?|unshifted|uncorrected|raw){_DEPTH}{_MD}?{_DATUM}",
        rf"{_DEPTH}(orig\w*|core|driller?s?|unshifted|uncorrected|raw)",
        rf"(plug|sample)?{_DEPTH}{_DATUM}|{_ALONG_HOLE}",
        r"top(depth)?|depth(top|from)",
    ),
    "log_depth": (
        rf"(log|loggers?|wireline|(log)?shift(ed)?|corr(ected)?|adj(usted)?|matched)(core)?{_DEPTH}{_MD}?{_DATUM}",
        rf"(core)?{_DEPTH}(log|loggers?|shifted|corr(ected)?|adj(usted)?|matched)",
    ),
    "md": (_ALONG_HOLE, rf"(survey|station|hole)?{_DEPTH}{_DATUM}"),
    "elevation": (
        r"e?(r?kb|rt|df)e?(elev\w*|height)?(ss|msl|am?sl)?|(kellybushing|rotarytable|drillfloor)(elev\w*)?",
        r"elev\w*(r?kb|rt|df|ref\w*)|(ref\w*|(well|depth)?datum)(elev\w*|value|height)|eref|альтитуда",
    ),
}
_VERTICAL_WORDS = re.compile(r"tvd?|vd|ssl?|s|b?msl|bsl|am?sl|nap|nn|od|lat|z|elev\w*|vert(ical)?")
_PICK_TYPE = re.compile(r"(well)?(pick|top|marker|surface|horizon|boundary)?(type|kind|category)")
_NOT_A_PREFIX = {"max", "min", "tot", "td", "avg", "mean", "top", "base", "bot", "end", "sub", "non", "bh"}
_LONGEST_HEADING = 80
# What each looser way of matching adds to a rank.
_WITHOUT_BRACKETS = 0.5
_WITHOUT_PREFIX = 10.0
_VERTICAL = 20.0


def is_vertical(heading: str) -> bool:
    """Whether a column holds vertical depths, elevations, times or thicknesses."""
    return marks_in(heading).reference not in ("", "MD")


def is_pick_type(heading: str) -> bool:
    """Whether a column of tops may say which picks are horizons, and which faults."""
    return bool(_PICK_TYPE.fullmatch("".join(split_words(heading))))


def columns_for(field: str, headings: Sequence[str]) -> list[int]:
    """The columns whose headings suit a field, best first."""
    ranked = [(rank, at) for at, text in enumerate(headings) if (rank := rank_as(field, text)) is not None]
    return [at for _, at in sorted(ranked)]


@lru_cache(16_384)
def rank_as(field: str, heading: str) -> float | None:
    """How well a heading suits a field. Lower is better, and None is not at all."""
    if len(heading) > _LONGEST_HEADING:
        return None
    reference = marks_in(heading).reference
    if reference in ("", "MD") or field not in (*DEPTH_FIELDS, "tvd", "tvdss"):
        return _rank_by_spelling(field, heading)
    if reference == UNUSABLE or field == "md" or _rank_by_spelling("elevation", heading) is not None:
        return None
    if field in ("tvd", "tvdss"):
        suits = (field == "tvd") == (reference == "TVD")
        return 0.0 if suits and _rank_by_spelling("md", heading) is not None else None
    # A vertical depth gives a top only where no measured depth does, and TVD needs no elevation.
    last_resort = _VERTICAL + ("TVD", "TVDSS", "elevation").index(reference) * _VERTICAL
    rank = _rank_by_spelling(field, heading)
    return None if rank is None else last_resort + rank % _VERTICAL


@lru_cache(8192)
def is_known(heading: str) -> bool:
    return any(rank_as(field, heading) is not None for field in (*_all_patterns(), "tvd", "tvdss"))


def field_label(field: str) -> str:
    return field.upper() if field in ("uwi", "md", "tvd", "tvdss") else field.replace("_", " ").capitalize()


@cache
def numeric_fields() -> set[str]:
    return {*_NUMERIC_FIELDS, *(field for kind in all_kinds() for field in kind.numeric_fields)}


@cache
def _all_patterns() -> dict[str, tuple[str, ...]]:
    return _PATTERNS | {field: own for kind in all_kinds() for field, own in kind.headings.items()}


def _rank_by_spelling(field: str, heading: str) -> float | None:
    ranks = (
        rank + penalty
        for penalty, key in _spellings(heading)
        if penalty < _VERTICAL or field in DEPTH_FIELDS
        for rank, pattern in enumerate(_all_patterns().get(field, ()))
        if re.fullmatch(pattern, key)
    )
    return min(ranks, default=None)


@lru_cache(8192)  # which holds the headings of the widest table
def _spellings(heading: str) -> list[tuple[float, str]]:
    """The heading as keys to match, each with what its looseness adds to a rank."""

    def without_units(words: list[str]) -> str:
        return "".join(word for word in words if not length_unit_spelled(word))

    words = split_words(heading)
    plain = split_words(re.sub(r"[(\[].*", "", heading, flags=re.S))
    keys = [(0.0, without_units(words)), (0.0, "".join(words)), (_WITHOUT_BRACKETS, without_units(plain))]
    # Databases put their table's name first, as in lsuTopDepth.
    has_prefix = re.match(r"[a-z]{2,4}[A-Z](?!PI|pi)|(?i:[a-z]{2,4}_.*(depth|name))", heading)
    if has_prefix and len(plain) > 1 and plain[0] not in _NOT_A_PREFIX and plain[1:] != ["depth"]:
        keys.append((_WITHOUT_PREFIX, without_units(plain[1:])))
    if is_vertical(heading):
        for form in words, plain:
            rest = without_units([word for word in form if not _VERTICAL_WORDS.fullmatch(word)])
            keys.append((_VERTICAL, rest if not re.fullmatch(_DATUM, rest) else "depth"))
    least = {key: penalty for penalty, key in sorted(keys, reverse=True)}
    return [(penalty, key) for key, penalty in least.items()]
