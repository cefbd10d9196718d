"""Facies schemes as tables: the built-in ones, and the user's."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from lithoscope import resources
from lithoscope.engine.base.errors import BadFile, LithoscopeError
from lithoscope.engine.base.names import name_key
from lithoscope.engine.formats.atomic import StrPath
from lithoscope.engine.formats.cells import NO, YES, is_blank
from lithoscope.engine.formats.spreadsheets import write_table
from lithoscope.engine.formats.tables.guess import headed_columns, is_headless
from lithoscope.engine.formats.tables.layout import Layout, layouts, too_many_cells
from lithoscope.engine.wells.intervals import label_of
from lithoscope.engine.wells.labels import label_key, spelling_key
from lithoscope.engine.wells.looks import PATTERNS
from lithoscope.engine.wells.scheme import MOST_FACIES, Facies, Scheme, facies_with_looks

BUILT_IN = ("council-grove-8", "council-grove-9", "council-grove-9-to-8", "clayey-reservoir", "force-2020")
HEADINGS = {
    "code": (r"(facies|lith\w*)?(code|id|number|no|value)", r"facies|class"),
    "name": (r"(facies|lith\w*)?name", r"(litho)?facies|lith\w*|label|description"),
    "colour": (r"(fill)?colou?r\w*|hex|rgb",),
    "pattern": (r"(fill)?(pattern|hatch)",),
    "neighbours": (r"neighbou?rs?|adjacent\w*",),
    "key": (r"(is)?(key|pay)(facies)?",),
    "merges": (r"merges",),
    "scheme": (r"scheme",),
}
_COLOUR_NAMES = {
    **{"black": "000000", "white": "ffffff", "grey": "808080", "gray": "808080", "red": "ff0000"},
    **{"green": "008000", "blue": "0000ff", "yellow": "ffff00", "orange": "ffa500", "brown": "a52a2a"},
    **{"purple": "800080", "pink": "ffc0cb", "cyan": "00ffff", "magenta": "ff00ff", "gold": "ffd700"},
}


def load_scheme(name_or_path: StrPath) -> Scheme:
    """A built-in scheme by its name, or one from a table with at least a name or a code for each facies."""
    path = Path(name_or_path)
    if (name := str(name_or_path).casefold()) in BUILT_IN:
        path = Path(resources.__file__).with_name("schemes") / f"{name}.csv"
    elif not path.is_file():
        raise BadFile(
            f"There is no scheme called {name_or_path}. Give a table, or one of {', '.join(BUILT_IN)}."
        )
    layout = max(layouts(path), key=lambda sheet: len(_find_columns(sheet)))
    columns = _find_columns(layout)
    if "name" not in columns and "code" not in columns:
        raise BadFile(f"{path.name} has no column of facies. Head one Code and one Name.")
    rows = {}
    for number, cells in layout.read_body(path.name):
        if layout.overflows(cells):
            raise too_many_cells(path, number)
        if (
            sum(map(bool, cells)) > 1
            or _parse_whole_number(cells[columns.get("code", 0)]) is not None
            or "code" not in columns
        ):
            rows[number] = {field: cells[at] for field, at in columns.items()}
    if len(rows) > MOST_FACIES:
        raise BadFile(f"{path.name} has {len(rows):,} rows, but a scheme holds 1 to {MOST_FACIES} facies.")
    try:
        facies = _read_facies(rows)
        codes = {key(item.name): item.code for key in (label_key, spelling_key) for item in facies}
        linked = (
            replace(item, neighbours=_parse_neighbours(number, row.get("neighbours", ""), codes))
            for item, (number, row) in zip(facies, rows.items(), strict=True)
        )
        return Scheme(
            next((row["scheme"] for row in rows.values() if row.get("scheme")), path.stem), tuple(linked)
        )
    except LithoscopeError as error:
        raise BadFile(f"{path.name}: {error}") from None


def write_scheme(scheme: Scheme, path: StrPath, sources: Iterable[StrPath] = ()) -> None:
    """As a table that `load_scheme` reads back. None of the `sources` is ever overwritten."""
    rows = []
    for facies in scheme.facies:
        neighbours = " ".join(map(str, facies.neighbours))
        merges = "|".join(label.replace("%", "%25").replace("|", "%7C") for label in facies.merges)
        key = "yes" if facies.key else "no"
        rows.append(
            (facies.code, facies.name, facies.colour, facies.pattern, neighbours, key, merges, scheme.name)
        )
    write_table(path, [field.title() for field in HEADINGS], rows, sources)


def _find_columns(layout: Layout) -> dict[str, int]:
    found = {field: at for field, at in headed_columns(layout, list(HEADINGS)).items() if at is not None}
    if "code" in found and "name" not in found and not layout.is_numeric(found["code"]):
        found["name"] = found.pop("code")
    if is_headless(layout):
        for at in range(len(layout.headings)):
            coloured = all(cell.startswith("#") for cell in layout.column(at))
            field = "code" if layout.is_numeric(at) else "colour" if coloured else "name"
            found |= {field: at} if layout.column(at) and field not in found else {}
    return found


def _parse_whole_number(text: str) -> int | None:
    label = label_of(re.sub(r",0+$", "", re.sub(r"(?<=\d)[\s,'](?=\d{3}\b)", "", text)))
    return int(label) if re.fullmatch(r"-?\d{1,15}", label) else None


def _code_and_name(position: int, number: int, row: dict[str, str]) -> tuple[int, str]:
    code = _parse_whole_number(row.get("code", str(position + 1)))
    if code is None:
        raise LithoscopeError(f'row {number} has the code "{row["code"]}". Codes are whole numbers.')
    return code, row.get("name") or f"Facies {code}"


def _read_facies(rows: dict[int, dict[str, str]]) -> list[Facies]:
    """Rows that state no colour get looks unlike those of the rows that do."""
    names = {number: _code_and_name(at, number, row) for at, (number, row) in enumerate(rows.items())}
    facies: dict[int, Facies] = {}
    for has_colour in True, False:
        numbers = [number for number, row in rows.items() if bool(row.get("colour")) == has_colour]
        plain = facies_with_looks([names[number] for number in numbers], facies.values())
        for number, each in zip(numbers, plain, strict=True):
            facies[number] = _apply_row(each, number, rows[number])
    return [facies[number] for number in rows]


def _apply_row(plain: Facies, number: int, row: dict[str, str]) -> Facies:
    """The facies with whatever the row says of its look, its pay and its labels."""
    pattern, key = row.get("pattern") or plain.pattern, row.get("key", "")
    patterns = {name_key(known): known for known in PATTERNS}
    if name_key(pattern) not in patterns:
        raise LithoscopeError(f"row {number} has the pattern {pattern}. Choose from {', '.join(PATTERNS)}.")
    if not is_blank(key) and label_of(key).casefold() not in (*YES, *NO, "key", "pay"):
        raise LithoscopeError(f'row {number} has "{key}" under Key. Write yes or no.')
    return replace(
        plain,
        colour=_parse_colour(number, row.get("colour") or plain.colour),
        pattern=patterns[name_key(pattern)],
        key=not is_blank(key) and label_of(key).casefold() not in NO,
        merges=tuple(unquote(label.strip()) for label in row.get("merges", "").split("|") if label.strip()),
    )


def _parse_colour(number: int, text: str) -> str:
    digits = _COLOUR_NAMES.get(text.casefold(), text.casefold().removeprefix("#"))
    levels = [int(level) for level in re.findall(r"\d{1,9}", text)]
    if re.fullmatch("[0-9a-f]{6}", digits):
        return f"#{digits}"
    if re.fullmatch("#[0-9a-fA-F]{3}", text):
        return "#" + "".join(digit * 2 for digit in digits)
    if len(levels) == 3 and max(levels) < 256 and "#" not in text:
        return "#" + bytes(levels).hex()
    raise LithoscopeError(f'row {number} has the colour "{text}". Write it as #rrggbb.')


def _parse_neighbours(number: int, text: str, codes: dict[str, int]) -> tuple[int, ...]:
    """Codes or names, with any usual separator."""
    if is_blank(text):
        return ()
    found = []
    for part in filter(None, map(str.strip, re.split(r"[,;|]", text))):
        listed = (
            [codes.get(spelling_key(part), codes[label_key(part)])]
            if label_key(part) in codes
            else list(map(_parse_whole_number, part.split()))
        )
        if None in listed:
            raise LithoscopeError(f'row {number} has the neighbour "{part}", which is no facies here.')
        found += [code for code in listed if code is not None]
    return tuple(found)


def fitting_schemes(labels: Collection[str]) -> list[Scheme]:
    """The built-in schemes that have a facies for every label."""
    return [scheme for scheme in built_in_schemes() if not scheme.unknown(labels)]


@cache
def built_in_schemes() -> tuple[Scheme, ...]:
    return tuple(map(load_scheme, BUILT_IN))
