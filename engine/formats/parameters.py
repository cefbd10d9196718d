"""The table of parameters as rows of text: in a file, on the clipboard, or as it is typed."""

import math
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from lithoscope.engine.base.errors import BadFile, LithoscopeError, LithoscopeWarning
from lithoscope.engine.base.names import list_first_few, name_key
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.formats.atomic import StrPath
from lithoscope.engine.formats.cells import (
    NO,
    YES,
    Ambiguous,
    find_decimal_mark,
    is_blank,
    is_number,
    parse_typed_number,
)
from lithoscope.engine.formats.depth_marks import is_marks_only, marks_in
from lithoscope.engine.formats.spreadsheets import write_table
from lithoscope.engine.formats.tables.preview import preview_table
from lithoscope.engine.formats.tables.table import TableChoices, Unusable
from lithoscope.engine.logs.inputs.formulas import check_parameters
from lithoscope.engine.logs.roles.curve_units import FRACTION, PER_CENT, spell_fraction
from lithoscope.engine.logs.roles.units import ROLES, unit_key
from lithoscope.engine.wells.intervals import label_of
from lithoscope.engine.wells.parameters import MARINE, ParameterCell, ParameterTable
from lithoscope.engine.wells.well import Well

KEYS = ("Well", "Zone", "Facies")
# Other tables' looser headings, such as Top, Hole or LITH_FACTOR, are keys here only over words.
KEY_HEADINGS = {
    "well": re.compile(r"(well|wellbore|borehole)(name|id|no|nr|num|number|code)?s?"),
    "uwi": re.compile(r"(well)?uwi|(well)?api(no|num|number|\d\d)|uniquewell(id|identifier)"),
    "zone": re.compile(r"(zone|formation|fm|layer|unit|member|interval|horizon)(name|id|code|no|number)?s?"),
    "facies": re.compile(
        r"((core|litho|electro|final)?facies(final)?|lith(o|ology)?|rocktype)(name|code|id|no|number)?"
    ),
}
MOST_VALUES = 1_000_000

_ALL = re.compile(r"(?i)[-–—*]*|[(<\[]?(all|any)( (well|zone|formation)s?| facies)?[)>\]]?")
_SPREADSHEET_ERROR = re.compile(r"(?i)#(n/a|[\w/]+[!?])")
_HEADING = re.compile(r"(?P<name>.+?)\s*(?:\((?P<round>[^()]*)\)|\[(?P<square>[^\[\]]*)\]|(?P<sign>%))")
_WITH_UNIT = re.compile(r"(?P<number>[-+−–]?[\d.,\s']*\d\.?(?:[eE][-+]?\d+)?)\s*(?P<unit>\D.{0,15})?")
_NO_UNIT = re.compile(r"(?i)[-–—]*|none|unitless|dimensionless")
_REMARKS = re.compile(r"(?i)\b(comment|note|remark|source|ref(erence)?|description|date|updated|author)s?\b")
_MARINE_WORDS = dict.fromkeys((*YES, "marine"), "1") | dict.fromkeys((*NO, "nonmarine"), "0")


class Place(NamedTuple):
    """The keys of a row, and its number as the user sees it."""

    number: int
    well: str
    zone: str
    facies: str


class BadCell(Unusable):
    """A fault that lies in one row, and perhaps under one heading."""

    def __init__(self, text: str, row: int, heading: str = "") -> None:
        super().__init__(text)
        self.row, self.heading = row, heading


def load_parameters(path: StrPath, wells: Sequence[Well] = (), encoding: str = "") -> ParameterTable:
    """A table of parameters from a text file or a workbook. Remarks on it come as warnings.

    Give the `wells` if its rows name any by UWI, or to be told of rows that match none of them.
    """
    parameters, notes = read_parameter_file(Path(path), wells, encoding)
    for note in notes:
        warnings.warn(f"{Path(path).name}: {note}", LithoscopeWarning, stacklevel=2)
    return parameters


def read_parameter_file(
    path: Path, wells: Sequence[Well], encoding: str = ""
) -> tuple[ParameterTable, list[str]]:
    """The table, and remarks on it."""
    from lithoscope.engine.formats.tables.kinds.parameters import parameters_for  # which builds on this file

    preview = preview_table(path, "parameters", [], TableChoices(encoding=encoding))
    preview.apply()
    try:
        return parameters_for(preview.table, wells), preview.notes
    except Unusable as error:
        raise BadFile(f"{path.name}: {error}.") from None


def read_parameter_text(text: str, wells: Sequence[Well]) -> tuple[ParameterTable, list[str]]:
    """As `read_parameter_file`, for a table from the clipboard."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "The pasted table")  # as messages call it
        path.write_bytes(text.encode(errors="replace"))
        return read_parameter_file(path, wells, "utf-8")


def has_headings(text: str) -> bool:
    """Whether pasted text is a whole table, and not a block of its cells."""
    rows = [re.split("\t" if "\t" in text else "[,;]", line) for line in text.strip("\r\n").splitlines()[:10]]
    worded = [row for row in rows if len(row) > 1 and not any(map(is_number, row))]
    if any(
        pattern.fullmatch(name_key(c)) for row in worded for c in row for pattern in KEY_HEADINGS.values()
    ):
        return True
    return len(rows) == 2 and worded == rows[:1] and all(rows[0]) and all(map(is_number, rows[1]))


def save_parameters(parameters: ParameterTable, path: StrPath, sources: Iterable[StrPath] = ()) -> None:
    """Write a table of parameters as .csv or .xlsx. It refuses to overwrite any of the `sources`."""
    write_table(path, *parameter_rows(parameters), sources)


def parameter_rows(parameters: ParameterTable) -> tuple[list[str], list[list[str | float]]]:
    """The headings, and a row for each well, zone and facies. A cell that inherits is ""."""
    positions = {key: at for at, key in enumerate(parameters.columns, len(KEYS))}
    rows: dict[object, list[str | float]] = {}
    for cell in parameters.cells:
        key = cell.key
        if (row := rows.get(key[1:])) is None:
            row = rows[key[1:]] = [cell.well, cell.zone, cell.facies, *[""] * len(positions)]
        row[positions[cell.name.casefold()]] = float(cell.value)
    headings = [join_heading(column.name, column.unit) for column in parameters.columns.values()]
    return [*KEYS, *headings], list(rows.values())


def split_heading(heading: str) -> tuple[str, str]:
    """The name and the unit in `OWC (ft)`, `PHI_CUT [%]` or `RW`."""
    if not (found := _HEADING.fullmatch(heading := " ".join(heading.split()))):
        return heading, ""
    unit = (found["round"] or found["square"] or found["sign"] or "").strip()
    return found["name"], "" if _NO_UNIT.fullmatch(unit) else unit


def join_heading(name: str, unit: str) -> str:
    """The end of a name such as `RW (75F)` must not be read back as its unit."""
    if not unit and not _HEADING.fullmatch(name):
        return name
    return f"{name} [{unit}]" if "(" in unit else f"{name} ({unit or '-'})"


def key_of(cell: str) -> str:
    """A well, zone or facies as typed, or "" for all of them."""
    return "" if _ALL.fullmatch(cell := " ".join(cell.split())) else cell


def place_of(number: int, well: str, zone: str, facies: str) -> Place:
    for heading, cell in zip(KEYS, (well, zone, facies), strict=True):
        if _SPREADSHEET_ERROR.fullmatch(cell):
            raise BadCell(f'row {number} has "{cell}" for {heading}. Correct it', number, heading)
    return Place(number, key_of(well), key_of(zone), label_of(key_of(facies)))


def holds_words(heading: str, cells: Iterable[str]) -> bool:
    """Whether a column is one of remarks, and not one of numbers that may have misprints."""
    filled = [cell for cell in cells if not is_blank(cell)]
    if _REMARKS.search(heading):
        return not all(map(is_number, filled))
    if _is_marine(heading):
        return False
    return bool(filled) and not any(
        is_number(_split_cell(cell)[0]) or 2 * sum(map(str.isdigit, cell)) >= len(cell) > 2 for cell in filled
    )


def decimal_mark_of(cells: Iterable[str], separator: str) -> str:
    """Parameters differ so in size that 2,650 or 2.650 is never taken for thousands on others' evidence."""
    mark = find_decimal_mark((_split_cell(cell)[0] for cell in set(cells)), separator)
    return mark and f"?{mark[-1]}"


def read_cell(cell: str, mark: str) -> tuple[float, str]:
    """The number, or NaN if there is none, and any unit that follows it. It may raise `Ambiguous`."""
    number, unit = _split_cell(cell)
    # 04 is what is left of 0,04 where commas part the cells.
    return math.nan if re.fullmatch(r"0\d+", number) else parse_typed_number(number, mark), unit


def read_parameters(
    places: Sequence[Place], columns: Sequence[tuple[str, Sequence[str]]], separator: str, notes: list[str]
) -> ParameterTable:
    """From each row's keys, and each parameter's heading and cells. Remarks are added to `notes`."""
    if sum(sum(map(bool, cells)) for _, cells in columns) > MOST_VALUES:
        raise Unusable(f"it has more than {MOST_VALUES:,} values. Keep those of the wells in hand")
    mark = decimal_mark_of((cell for _, cells in columns for cell in cells), separator)
    by_row: dict[int, list[ParameterCell]] = {}
    names, read = set(), []
    for heading, cells in columns:
        checkpoint()
        name = split_heading(heading)[0]
        if name.casefold() in names:
            raise Unusable(f"two columns are headed {name}. Rename or remove one")
        names.add(name.casefold())
        read.append((name, *_read_column(heading, cells, places, mark, notes)))
    # A table keeps its columns in the order of their first values, and so reads back as it was written.
    for name, unit, values in sorted(read, key=lambda column: min(column[2], default=0)):
        for row, value in values.items():
            by_row.setdefault(row, []).append(ParameterCell(name, value, *places[row][1:], unit))
    parameters = _without_repeats(
        (places[row].number, cell) for row in sorted(by_row) for cell in by_row[row]
    )
    try:
        check_parameters(parameters, ())
    except LithoscopeError as error:
        raise Unusable(str(error).rstrip(".")) from None
    return parameters


def _without_repeats(cells: Iterable[tuple[int, ParameterCell]]) -> ParameterTable:
    kept: dict[object, tuple[int, ParameterCell]] = {}
    for number, cell in cells:
        first_number, first = kept.setdefault(cell.key, (number, cell))
        if first.value != cell.value:
            hint = "" if cell.well else ". A blank Well means all wells, and not the well above"
            raise BadCell(
                f"rows {first_number} and {number} are both for {cell.place}, but give {cell.name} as "
                f"{first.value:.12g} and {cell.value:.12g}. Keep one{hint}",
                number,
                join_heading(cell.name, cell.unit),
            )
    return ParameterTable(tuple(cell for _, cell in kept.values()))


def _read_column(
    heading: str, cells: Sequence[str], places: Sequence[Place], mark: str, notes: list[str]
) -> tuple[str, dict[int, float]]:
    """Its unit, and its values by row."""
    name, unit = split_heading(heading)
    words: Mapping[str, str] = _MARINE_WORDS if _is_marine(heading) else {}
    values, units, nulls = {}, {}, []

    def refusal(row: int, why: str) -> BadCell:
        number = places[row].number
        return BadCell(f'row {number} has "{cells[row][:40]}" for {heading}, {why}', number, heading)

    for row, cell in enumerate(cells):
        if not cell or (is_blank(cell) and not re.match(r"[#?]", cell)):
            nulls += [str(places[row].number)] if "9" in cell else []
            continue
        try:
            values[row], units[row] = read_cell(words.get(name_key(cell), cell) if words else cell, mark)
        except Ambiguous:
            why = "which could have decimals or thousands. Write it with no thousands separator, or add a 0"
            raise refusal(row, f"{why} to its decimals") from None
        if math.isnan(values[row]):
            raise refusal(row, "which is not a number. Correct it, or leave it blank")
    if nulls:
        notes.append(f"In {name}, a null such as -999 is taken as blank, in row {list_first_few(nulls)}.")
    stated = next(filter(None, units.values()), "")
    for row, own in units.items():
        if own == PER_CENT and spell_fraction(unit) == FRACTION:
            values[row] = round(values[row] / 100, 14)
        elif own and _unit_key(own) != _unit_key(unit or stated):
            raise refusal(row, f"but the column is in {unit or stated}. Convert it")
        # A spreadsheet shows 0.1 in a cell that has lost its format, between cells of 8% and 12%.
        elif stated and not own and values[row] and (not unit or _may_be_fraction(values[row], unit)):
            raise refusal(row, f"beside cells in {stated}. Write them all in the same way")
    if not stated and values and all(_may_be_fraction(value, unit) for value in values.values()):
        notes.append(f"{name} is read in per cent, as its heading says, though no value is over 1.")
    if stated == PER_CENT and not unit:  # as a spreadsheet reckons with it
        notes.append(f"{name} has per cent signs and no unit, so it is kept as a fraction: 8 % is 0.08.")
        return FRACTION, {row: round(value / 100, 14) for row, value in values.items()}
    return _length_in(unit or stated) or unit or stated, values


def _split_cell(cell: str) -> tuple[str, str]:
    """`8 %` as its number and its unit. Other text after a number is no unit, but a misprint."""
    found = _WITH_UNIT.fullmatch(cell)
    unit = (found["unit"] or "").strip() if found else ""
    is_unit = unit and (
        _length_in(unit) or unit == "mD" or any(role.unit_spelled(unit) for role in ROLES.values())
    )
    return (found["number"], unit) if found and is_unit else (cell, "")


def _unit_key(unit: str) -> str:
    return spell_fraction(unit) or _length_in(unit) or unit_key(unit)


def _length_in(unit: str) -> str:
    """Formulas convert a depth in m or ft, so `feet` and `ft TVDSS` must come to that."""
    return marks_in(unit).unit if unit and is_marks_only(unit) else ""


def _may_be_fraction(value: float, unit: str) -> bool:
    return spell_fraction(unit) == PER_CENT and abs(value) <= 1


def _is_marine(heading: str) -> bool:
    return heading.upper() == MARINE
