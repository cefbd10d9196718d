"""What the rows above a table say of its well: the name, and the reference elevation."""

import re
from collections.abc import Iterable

from lithoscope.engine.formats.depth_marks import length_unit_spelled
from lithoscope.engine.formats.tables.workbooks import Row

_WELL = r"(?:well ?(?:bore)?[ _]?(?:name)?|borehole|uwi(?:/api#?)?|api)"
_NAMED = re.compile(rf"(?i)(?:^|[,;] ){_WELL}\s*[:=]\s*(.*\w.*)")
_NAMED_LOOSELY = re.compile(
    r"(?i)(?:^|[,;] |\b(?:for|of) )well (?!.*:)"
    r"(?![a-z]*(?:top|pick|marker|log|path|data|report|surv|core|list|head))"
    r"(\S*\d.*|\S+ \S*\d.*)"
)
_ELEVATION = re.compile(
    r"(?i)(?:\b(?:e?r?kb|rte?|dfe?|eref)\b|kelly bushing|rotary table|well datum|(?:ref\w*|datum) elevation)"
    r"(?P<label>[^\d|+-]{0,45}|-MSL\W*)(?P<number>[-+]?\d+(?:[.,]\d+)?)(?![\d.,]*\d)"
    r"\.?\s*\(?(?P<unit>[a-z']*)"
)
_WORDS_FOR_TABLES = re.compile(
    r"(?i)(?<![a-z])(actual|definitive|final|surv(eys?)?|dev(iation)?|directional|data|core|rca|plugs?|tops"
    r"|picks|facies|lith(ology)?|logs?|kernmetingen|md|tvd(ss)?)(?![a-z])"
)


def wells_named(rows: Iterable[Row], in_prose: bool = True) -> list[str]:
    """The names and UWIs in rows such as `Well: A-1`, and if `in_prose`, such as `Core of well A-1`."""
    names = []
    for _, cells in rows:
        texts = [text for cell in cells if (text := cell.lstrip("#$* "))]
        line = " ".join(texts)
        if len(texts) == 2 and re.fullmatch(rf"(?i){_WELL}\s*[:=]?", texts[0]):
            names.append(texts[1])
        elif found := _NAMED.search(line) or (_NAMED_LOOSELY.search(line) if in_prose else None):
            # What follows a second label belongs to that label.
            own = "" if any(text.endswith(":") for text in texts[1:2] if texts[0].endswith(":")) else found[1]
            names.append(re.split(r"[,;]\s|\s+\S+:", own)[0].strip())
    return [name for name in names if any(map(str.isalnum, name))]


def well_in_file_name(stem: str) -> str:
    """F-12_ACTUAL is of the well F-12."""
    return _WORDS_FOR_TABLES.sub(" ", stem).strip(" _-.")


def elevation_in(lines: Iterable[str]) -> tuple[float, str] | None:
    """The height of the kelly bushing or rotary table above sea level, and its unit if one is stated."""
    for line in lines:
        found = _ELEVATION.search(line)
        if not found or re.search(r"(?i)\b(ground|gl|sea ?bed|water|depth|td)\b", found["label"]):
            continue
        is_depth = re.search(r"(?i)\b(depths?|td|md)\b[^:]*$", line[: found.start()])
        if not is_depth:
            units = map(length_unit_spelled, [found["unit"], *re.findall(r"\w+", found["label"])])
            return float(found["number"].replace(",", ".")), next(filter(None, units), "")
    return None
