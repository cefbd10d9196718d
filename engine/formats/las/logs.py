"""One data section as a well's curves: which column is which, what is missing, and in what order."""

import math
import re
from pathlib import Path

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.formats.cells import NO_VALUE, clear_declared, clear_undeclared
from lithoscope.engine.formats.columns import (
    MOST_CURVES,
    by_name,
    convert_depth,
    depth_order,
    is_depth,
    is_measurement,
    text_column,
    well_unit_for,
)
from lithoscope.engine.formats.las.data import Data, DataReader
from lithoscope.engine.formats.las.depth import find_depth_column, find_depth_unit
from lithoscope.engine.formats.las.header import Header, Section, curves_of
from lithoscope.engine.formats.las.irregular_rows import BadLine, number
from lithoscope.engine.formats.options import ReadingOptions
from lithoscope.engine.formats.text import BLOCK, line_batches
from lithoscope.engine.logs.roles.units import depth_unit_spelled
from lithoscope.engine.wells.curve import Heading, Samples
from lithoscope.engine.wells.depths import usual_step
from lithoscope.engine.wells.intervals import label_of
from lithoscope.engine.wells.log_sets import LogSet
from lithoscope.engine.wells.well import Well


def read_logs(
    path: Path, header: Header, section: Section, definition: Section, options: ReadingOptions
) -> Well:
    """A nameless well of the section's curves. The section is left holding only its comments."""
    listed = curves_of(definition)
    if not 0 < len(listed) <= MOST_CURVES:
        raise BadFile(f"{path.name} lists {len(listed):,} curves. A well has from 1 to {MOST_CURVES:,}.")
    text, section.blocks = b"".join(filter(None, section.blocks)), []
    reader = DataReader(text, len(listed), header["WRAP"].value.upper().startswith("Y"))
    notes: list[str] = []
    curves = _column_curves(listed, section, reader.width, notes)
    if curves is None:
        raise BadFile(
            f"{path.name} lists {len(listed)} curves, but its data, from line {header.first_line(section)}, "
            f"have {reader.width} columns. Correct ~Curve, or name the columns on the ~A line."
        )
    try:
        data = reader.read()
    except BadLine as error:
        line = header.first_line(section) + error.number
        raise BadFile(f"{path.name}, line {line}, {error}. Correct or remove it.") from None
    notes += data.notes
    if not data.numbers.size:
        raise BadFile(f"{path.name} has no complete row of data from line {header.first_line(section)} on.")
    at = find_depth_column(path, header, curves, data.numbers, notes)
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
    spelled = find_depth_unit(path, header, curves[at], depth, options, notes)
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
    header: Header, curves: dict[str, Heading], positions: dict[str, int], data: Data, notes: list[str]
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
    strange = [
        text for text in unread if not number(text, decimal_comma=True) <= -999 and math.isnan(number(text))
    ]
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
