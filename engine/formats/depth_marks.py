"""What a heading, a row of units, a title or a cell says of a depth: its unit, and how it is measured."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from lithoscope.engine.logs.roles.units import depth_unit_spelled, words_of
from lithoscope.engine.wells.depths import METRES

LENGTHS = {**METRES, "cm": 0.01, "mm": 0.001}
"""Metres in each unit that a table's depths may have."""

REFERENCES = {
    "MD": "Measured depth",
    "TVD": "True vertical depth",
    "TVDSS": "Depth below sea level",
    "elevation": "Height above sea level",
}
UNUSABLE = "other"
"""The reference of a time, a thickness, or a depth from a datum that cannot be placed."""

_SMALL_UNITS = {"cm": "cm", "centimetres": "cm", "centimeters": "cm", "см": "cm", "mm": "mm"}
_PHRASES = {
    r"sub\W*sea|below\s+(mean\s+)?sea\W*level|(mean\s+)?sea\W*level": "ss",
    r"above\s+ss": "asl",
    r"true\W*vert\w*(\W*depths?)?|vertical\W*depths?": "tvd",
    r"measured\W*depths?|along\W*hole": "md",
    r"\b(not|no|never)\W+(as\s+|in\s+)?(tvd\w*|ss|md)\b": "",
}
_RIG_FLOOR = r"[br]?kb|b?rt|b?df|b?rf|b?gl|bgs|bsf|[wc][ms]sf|csf"
_SEA_LEVEL = r"ssl?|b?msl|bsl|nap|nn|od"
_RUN_TOGETHER = re.compile(
    r"(top|base|depth|dept)?(m|ft|feet|f|cm)?"
    rf"(ss|msl)?(md|ahd?|tvd|tv(?=ss))?({_RIG_FLOOR}|{_SEA_LEVEL}|am?sl|lat|bml|s(?<=tvds))?"
    r"(m|ft|cm)?(top|base)?"
)
_LONGEST_CLAUSE = 500  # characters; the search of one takes time with the square of its length
_WHOLE_WORDS = ("msl", "md", "mod", "flat", "mm", "fm")
_NOT_DEPTH = re.compile(r"twt|owt|thick|isopach|\b(time|ms|tst|tvt)\b")
_FACT_OF_THE_SITE = re.compile(
    r"(?i)\b(r?kb|rte?|dfe?|gl|td|datum|elev\w*|ground|water|rotary|total|sea\W*bed)\b.*\d.*"
    r"|\btvd\w*\W*(ref|datum|at\b|[:=]\s*-?\d).*|.*\b[xy]\b.*"
)
_ABOUT_DEPTHS = re.compile(r"\b(units?|depths?|md|tvd|tops|picks|markers|values|elevations)\b")


class DepthMarks(NamedTuple):
    unit: str = ""
    """A key of `LENGTHS`, or "" if none is stated."""
    reference: str = ""
    """A key of `REFERENCES`, `UNUSABLE`, or "" if none is stated."""


def length_unit_spelled(text: str) -> str:
    return _SMALL_UNITS.get(text.casefold().strip("()[]. ")) or depth_unit_spelled(text)


def split_words(text: str) -> list[str]:
    """In lower case, with lsuTopDepth as three words, and T.V.D. and Top_ftss as tvd and top, ft, ss."""
    text = re.sub(r"\b(?:[A-Za-z][./]){1,}[A-Za-z]\b\.?", lambda found: re.sub("[./]", "", found[0]), text)
    text = re.sub(r"(?<![A-Za-z])mD(?![A-Za-z])", "millidarcy", text)
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold().replace("_", " ")
    for phrase, word in _PHRASES.items():
        text = re.sub(phrase, f" {word} ", text)
    words: list[str] = []
    for word in words_of(text):
        parts = _RUN_TOGETHER.fullmatch(word)
        words += filter(None, parts.groups()) if parts and word not in _WHOLE_WORDS else [word]
    return words


@lru_cache(16_384)
def marks_in(text: str) -> DepthMarks:
    """Of a heading such as Top (ftss), or of a unit such as m TVD RKB."""
    words = split_words(text)
    units = [length_unit_spelled(word) for word in words]
    unit = next(filter(None, units[1:] + units[:1]), "") or length_unit_spelled(text)
    return DepthMarks(unit, _reference_in(words))


@lru_cache(4096)
def is_marks_only(text: str) -> bool:
    """Whether a cell holds nothing but a unit or a reference, as ft, mbrt and TVDSS do."""
    words = split_words(text)
    known = rf"md|ahd?|tvd?|{_RIG_FLOOR}|{_SEA_LEVEL}|am?sl|lat|bml"
    is_known = [bool(length_unit_spelled(word) or re.fullmatch(known, word)) for word in words]
    return bool(length_unit_spelled(text)) or (all(is_known) and any(marks_in(text)))


def marks_in_remarks(lines: Iterable[str]) -> tuple[set[str], set[str]]:
    """The units and references that titles and footnotes give the depths. The site's own are passed over."""
    units, references = set(), set()
    for line in lines:
        for whole in re.split(r"[;|]|, |(?<!\b[A-Z])\. ", line):
            whole = whole[:_LONGEST_CLAUSE]
            clause = _FACT_OF_THE_SITE.sub("", whole)
            words = _words_about_depth(clause)
            if clause != whole and not _ABOUT_DEPTHS.search(" ".join(words)):
                continue
            units |= {length_unit_spelled(word) for word in words}
            references |= {"MD"} if "md" in words else set()
            references.add(_reference_in([word for word in words if word != "md"]))
    return units - {""}, references - {"", UNUSABLE}


def _words_about_depth(clause: str) -> list[str]:
    """None if it speaks of something else. In prose, M is as often an initial, and SS a sandstone."""
    passed_over = {"f", "mm", "z"}
    if re.search(r"\bM\b\W*[A-Z][a-z]|\bM-\d|\d-M\b|\b[Bb]y\b.*\bM\b", clause):
        passed_over.add("m")
    is_subsea = re.search(r"(?i)sea|tvd|(depths?|tops|ft|feet|\bm|\bin|\(|datum)\W*(ss|b?msl)", clause)
    if not is_subsea:
        passed_over.add("ss")
    words = [word for word in split_words(clause) if word not in passed_over]
    return words if is_subsea or _ABOUT_DEPTHS.search(" ".join(words)) or is_marks_only(clause) else []


def _reference_in(words: list[str]) -> str:
    text = " ".join(words)
    is_along_hole = bool({"md", "ah", "ahd", "measured"} & set(words))
    is_vertical = bool({"tvd", "tv", "vd", "vertical", "vert"} & set(words))
    is_from_sea = bool(re.search(rf"\b({_SEA_LEVEL})\b|tvd (s|lat)\b|\b(m|ft) lat\b", text))
    if _NOT_DEPTH.search(text) or (is_vertical and re.search(r"\b(bml|b?gl|bsf)\b", text)):
        return UNUSABLE
    if is_along_hole and not is_vertical:
        return UNUSABLE if is_from_sea else "MD"
    if re.search(r"\b(elev\w*|z|am?sl|rl|абс\w*)\b", text):
        return "elevation"
    if is_from_sea or is_vertical:
        return "TVDSS" if is_from_sea else "TVD"
    return ""
