"""One data section as a well's curves: which is depth and in what unit, what is missing, and the order."""

import math
import re
from pathlib import Path

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.formats.cells import NO_VALUE, clear_declared, clear_undeclared, parse_number
from lithoscope.engine.formats.columns import (
    MOST_CURVES,
    by_name,
    convert_depth,
    depth_order,
    is_depth,
    is_measurement,
    is_time,
    is_vertical,
    text_column,
    well_unit_for,
)
from lithoscope.engine.formats.las.data import BadLine, DataReader
from lithoscope.engine.formats.las.header import Header, Section, curves_of
from lithoscope.engine.formats.options import ReadingOptions, ask_depth_unit
from lithoscope.engine.formats.text import BLOCK, line_batches
from lithoscope.engine.logs.roles.recognition import role_of
from lithoscope.engine.logs.roles.units import depth_unit_spelled, metres_in, words_of
from lithoscope.engine.wells.curve import Heading, Samples
from lithoscope.engine.wells.depths import usual_step
from lithoscope.engine.wells.intervals import label_of
from lithoscope.engine.wells.log_sets import LogSet
from lithoscope.engine.wells.well import Well

_INCH_STEPS_IN_METRES = (0.0254, 0.0508, 0.0762, 0.1524, 0.3048, 0.6096)
_DEEPEST_HOLE_M = 15_500
_UNIT_ITEMS = ("DUNI", "DUNIT", "DEPTH_UNIT", "DEPTHUNIT", "DEPTH_UNITS", "DEPU")
_TOTAL_DEPTHS = ("TDL", "TDD", "TD", "BLI")


def read_logs(
    path: Path, header: Header, section: Section, definition: Section, options: ReadingOptions
) -> Well:
    """A nameless well of the section's curves. The section is left holding only its comments."""
    listed = curves_of(definition)
    if not 0 < len(listed) <= MOST_CURVES:
        raise BadFile(f"{path.name} lists {len(listed):,} curves. A well has from 1 to {MOST_CURVES:,}.")
    text, section.blocks = b"".join(filter(None, section.blocks)), []
    data = DataReader(text, len(listed), header["WRAP"].value.upper().startswith("Y"))
    notes: list[str] = []
    curves = _column_curves(listed, section, data.width, notes)
    if curves is None:
        raise BadFile(
            f"{path.name} lists {len(listed)} curves, but its data, from line {header.first_line(section)}, "
            f"have {data.width} columns. Correct ~Curve, or name the columns on the ~A line."
        )
    try:
        data.read()
    except BadLine as error:
        line = header.first_line(section) + error.number
        raise BadFile(f"{path.name}, line {line}, {error}. Correct or remove it.") from None
    notes += data.notes
    if not data.numbers.size:
        raise BadFile(f"{path.name} has no complete row of data from line {header.first_line(section)} on.")
    at = _find_depth_column(path, header, curves, data.numbers, notes)
    depth, null = data.numbers[at], header["NULL"].number
    if null < 0:  # any other NULL may be a true depth
        depth[depth == null] = np.nan
    clear_undeclared(depth)
    order, order_notes = depth_order(depth)
    if order is not None and not len(order):
        raise BadFile(f"{path.name} has no depths: {curves[at].mnemonic} holds no numbers.")
    named = by_name(curves[:at] + curves[at + 1 :])
    positions = dict(zip(named, (i for i in range(len(curves)) if i != at), strict=True))
    columns = _columns(header, named, positions, data, notes)
    if order is not None:
        depth, columns = depth[order], {name: values[order] for name, values in columns.items()}
    notes += order_notes + (_range_notes(header, depth) if at == 0 else [])
    spelled = _find_depth_unit(path, header, curves[at], depth, options, notes)
    unit, index = well_unit_for(spelled), curves[at]
    rows = _ordered_rows(data.rows, order) if data.rows and at == 0 else b""
    if not depth_unit_spelled(spelled):
        depth, index, rows = convert_depth(depth, spelled, unit), index._replace(unit=unit.upper()), b""
        notes.append(f"Depths in {spelled} were converted to {unit}.")
    section.blocks = ["".join(f"{comment}\n" for comment in data.comments).encode()]
    samples = Samples(depth, columns).with_source_text("", rows)
    log_set = LogSet(index, named, samples, path.name, parameters=header.parameters)
    return Well.from_log_set("", unit, log_set, notes=tuple(notes))


def _column_curves(
    listed: list[Heading], section: Section, width: int, notes: list[str]
) -> list[Heading] | None:
    """The curve in each column. Names on the ~A line outrank ~Curve if they all can be matched."""
    left, named = list(listed), list[Heading]()
    for word in section.title.split()[1:]:
        word = re.sub(r"\[.*\]$", "", word)
        same = (c for c in left if c.mnemonic.casefold() == word.casefold())
        match = next(same, None) or next((c for c in left if is_depth(c.mnemonic) and is_depth(word)), None)
        if match is None:
            named = []
            break
        left.remove(match)
        named.append(match)
    if len(named) != width:
        return listed if len(listed) == width else None
    if left:
        notes.append(f"{', '.join(c.mnemonic for c in left)}: listed in ~Curve, but absent from the data.")
    elif named != listed:
        notes.append("The columns are not in the order of ~Curve; the names on the ~A line were followed.")
    return named


def _columns(
    header: Header, curves: dict[str, Heading], positions: dict[str, int], data: DataReader, notes: list[str]
) -> dict[str, np.ndarray]:
    null, columns = header["NULL"], {}
    undeclared: dict[str, set[float]] = {}
    for name, position in positions.items():
        checkpoint()
        values = data.numbers[position]
        clear_declared(values, null.number)
        if found := clear_undeclared(values):
            undeclared[name] = found
        columns[name] = values
        if position in data.words:
            columns[name] = _with_words(name, curves[name], values, data.words[position], null.value, notes)
    if undeclared:
        spelled = ", ".join(sorted({f"{value:g}" for found in undeclared.values() for value in found}))
        notes.append(f"Undeclared null values ({spelled}) count as missing in {', '.join(undeclared)}.")
    return columns


def _with_words(
    name: str, curve: Heading, values: Floats, cells: dict[int, str], null: str, notes: list[str]
) -> np.ndarray:
    """A column that has cells other than numbers: a text curve, or a measurement with some spoilt."""
    missing = np.isnan(values)
    unread = (text for row, text in cells.items() if missing[row] and text not in ("", null))
    not_numbers = (text for text in unread if math.isnan(parse_number(text)))
    strange = [text for text in not_numbers if not parse_number(text, ",") <= -999]
    words = [text for text in strange if not NO_VALUE.fullmatch(text)]
    if not words or is_measurement(curve, values, len(words)):
        if strange:
            example = (words or strange)[0][:20]
            notes.append(f"Cells of {name} such as {example} count as missing: {len(strange):,}.")
        return values
    texts = {word for word in set(strange) if word.strip("-*?.#") and word.casefold() not in ("nan", "null")}
    return text_column(
        (cells.get(row, "") if cells.get(row) in texts else "")
        if math.isnan(value)
        else cells.get(row) or label_of(value)
        for row, value in enumerate(values.tolist())
    )


def _range_notes(header: Header, depth: Floats) -> list[str]:
    stated = sorted([header["STRT"].number, header["STOP"].number])
    miss = np.abs(np.subtract(stated, depth[[0, -1]])).max()
    if not miss > 0.01 or miss <= 1.5 * usual_step(depth):
        return []
    return [
        f"The header gives depths {stated[0]:.10g} to {stated[1]:.10g}, "
        f"but the data run from {depth[0]:.10g} to {depth[-1]:.10g}."
    ]


def _ordered_rows(rows: bytes, order: np.ndarray | None) -> bytes:
    if order is None:
        return rows
    lines = [line for batch in line_batches(rows) for line in batch]
    batches = np.array_split(order, len(rows) // BLOCK + 1)
    return b"".join([b"".join([lines[row] for row in batch.tolist()]) for batch in batches])


def is_indexed_vertically(header: Header, index: Heading) -> bool:
    start = header["STRT"]
    return is_vertical(index) or (
        not _is_called_measured(index) and is_vertical(Heading("", start.unit, start.description))
    )


def _find_depth_column(
    path: Path, header: Header, curves: list[Heading], numbers: Floats, notes: list[str]
) -> int:
    """Which column is measured depth. Where the data show ~Curve to be wrong, `curves` is corrected."""
    first = curves[0]
    named = [at for at, curve in enumerate(curves) if at and _may_be_measured_depth(curve)]
    ordered = [at for at in named if _is_ordered(numbers[at], header["NULL"].number)]
    if is_indexed_vertically(header, first):
        if not ordered:
            raise BadFile(
                f"{path.name} is indexed by vertical depth ({first.mnemonic}), and has no curve of measured "
                "depth. Export the logs against measured depth, or add an MD curve."
            )
        if is_depth(first.mnemonic):
            is_subsea = re.search(r"(?i)tvd.?ss|sub.?sea|msl", f"{first} {header['STRT']}")
            curves[0] = first._replace(mnemonic="TVDSS" if is_subsea else "TVD")
        notes.append(f"The file is indexed by vertical depth, so depth is {curves[ordered[0]].mnemonic}.")
        return ordered[0]
    if is_depth(first.mnemonic) or (metres_in(first.unit) and not role_of(first)):
        rivals = [at for at in ordered if _is_called_measured(curves[at]) and not _is_called_measured(first)]
        if rivals and _differ(first, numbers[0], curves[rivals[0]], numbers[rivals[0]]):
            notes.append(f"{first.mnemonic} differs from {curves[rivals[0]].mnemonic}, which is the depth.")
            curves[0] = first._replace(mnemonic=f"{first.mnemonic}_INDEX")
            return rivals[0]
        return 0
    if not named:
        is_log = role_of(first) not in ("", "X") or not _is_ordered(numbers[0], header["NULL"].number)
        if is_log and not is_time(first) and numbers[0][0] != header["STRT"].number:
            listed = ", ".join(curve.mnemonic for curve in curves[:20])
            raise BadFile(f"{path.name} has no curve of depth among {listed}. Name that curve DEPT.")
        return 0
    at = (ordered or named)[0]
    is_misplaced = _starts_at_strt(header, numbers[0]) and numbers[0][0] != numbers[at][0]
    if is_misplaced and not is_time(first):
        notes.append(f"{curves[at].mnemonic} is not listed first, but STRT shows it to be the first column.")
        curves.insert(0, curves.pop(at))
        return 0
    if not ordered:
        raise BadFile(
            f"{path.name} is indexed by {first.mnemonic}, and its {curves[at].mnemonic} goes up and down. "
            "Export the logs against depth."
        )
    notes.append(f"Depth was taken from {curves[at].mnemonic}, which is not the first column.")
    return at


def _find_depth_unit(
    path: Path, header: Header, index: Heading, depth: Floats, options: ReadingOptions, notes: list[str]
) -> str:
    """The unit of depth, as the file spells it. It is asked for if nothing settles it."""
    range_units = [header[item].unit for item in ("STRT", "STOP", "STEP")]
    other = next(filter(metres_in, range_units), "")
    if metres_in(index.unit):
        if other and metres_in(other) != metres_in(index.unit):
            notes.append(
                f"{index.mnemonic} is in {index.unit} but STRT is in {other}; {index.unit} was used."
            )
        return index.unit
    if other and is_depth(index.mnemonic) and header["STRT"].number in (depth[0], depth[-1]):
        return other
    if is_time(index) or (any(map(str.isalpha, index.unit)) and not is_depth(index.mnemonic)):
        raise BadFile(
            f"{path.name} is indexed by {index.mnemonic} in {index.unit or 'no unit'}. "
            "Export the logs against depth in metres or feet."
        )
    described = [word for word in words_of(index.description) if word not in ("in", "f")]
    stated = next(filter(metres_in, [other, *described, *(header[item].value for item in _UNIT_ITEMS)]), "")
    if stated or options.depth_unit:
        return stated or options.depth_unit
    unit, evidence = _unit_shown(header, depth)
    if not unit:
        raise ask_depth_unit(path.name, depth)
    notes.append(f"No depth unit is stated; {evidence} shows it to be {unit}.")
    return unit


def _unit_shown(header: Header, depth: Floats) -> tuple[str, str]:
    """The one unit that the file leaves possible, and the evidence. A step of 0.5 suits either."""
    step = usual_step(depth)
    if np.isclose(step, _INCH_STEPS_IN_METRES, rtol=0.002).any():
        return "m", f"the step of {step:.4g}"
    if _DEEPEST_HOLE_M < depth[-1] < _DEEPEST_HOLE_M / 0.3048 and step <= 2:
        return "ft", f"a depth of {depth[-1]:g}"
    for item in map(header.__getitem__, _TOTAL_DEPTHS):
        if metres_in(item.unit) and abs(depth[-1] - item.number) < 0.03 * item.number:
            return item.unit, f"the total depth, {item.mnemonic},"
    return "", ""


def _is_called_measured(curve: Heading) -> bool:
    return bool(re.search(r"(?i)(\b|_)md(\b|_)|dmea|measured depth", f"{curve.mnemonic} {curve.description}"))


def _may_be_measured_depth(curve: Heading) -> bool:
    is_length = bool(metres_in(curve.unit))
    is_described = is_length and curve.description.casefold().startswith("measured depth")
    is_named = is_depth(curve.mnemonic) and (is_length or not curve.unit)
    return (is_named or is_described) and not is_vertical(curve)


def _is_ordered(values: Floats, null: float) -> bool:
    known = values[(values != null) & (values > -999)]
    steps = np.diff(known)
    is_filled = 2 * len(known) > len(values) and (steps.any() or len(values) == 1)
    return bool(is_filled) and not ((steps > 0).any() and (steps < 0).any())


def _differ(first: Heading, index: Floats, other: Heading, measured: Floats) -> bool:
    """Whether two columns of depth are over a metre apart. One that states no unit may be in either."""
    own, theirs = metres_in(first.unit), metres_in(other.unit)
    ratios = [theirs / own] if own and theirs else [1.0, 0.3048, 1 / 0.3048]
    known = measured > -999
    return all(np.nanmax(np.abs(measured * ratio - index)[known]) * (own or 1) > 1 for ratio in ratios)


def _starts_at_strt(header: Header, values: Floats) -> bool:
    start = header["STRT"]
    return bool(metres_in(start.unit)) and values[0] == start.number
