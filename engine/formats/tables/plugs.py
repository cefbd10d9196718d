"""A laboratory's table of core plugs: any measurements by depth, with their units and limits."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lithoscope.engine.base.arrays import Floats, equal_runs
from lithoscope.engine.base.names import name_key
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.formats import nulls
from lithoscope.engine.formats.columns import by_name
from lithoscope.engine.formats.tables import numbers
from lithoscope.engine.formats.tables.depth_marks import LENGTHS, length_unit_spelled
from lithoscope.engine.formats.tables.depths import DepthReader
from lithoscope.engine.formats.tables.headings import DEPTH_FIELDS, rank_as
from lithoscope.engine.formats.tables.layout import Layout
from lithoscope.engine.formats.tables.limits import MOST_CORE_SHIFTS, MOST_PLUGS
from lithoscope.engine.formats.tables.table import RowsByWell, Table, Unusable
from lithoscope.engine.wells.core import CoreShift, Measurement, Plugs
from lithoscope.engine.wells.curve import Heading
from lithoscope.engine.wells.well import Well

_VALUE = re.compile(r"(?P<limit>[<>≤≥]=?)?\s*+(?P<number>.{0,40}?\d)\s*+(?P<percent>%)?\s*+[*+]*")
_BRACKETS = re.compile(r"\s*[(\[]\s*([^()\[\]]*?)\s*[)\]]\s*$")
_TRAILING_UNIT = re.compile(r"(?i)[\s_,]+(%|pct|md|pu|v/v|frac|g/cc|g/cm[3³]|gcc|kg/m[3³])$")
_NOT_MEASURED = ("well", "uwi", "sample", "core_number", "tvd", "tvdss", "x", "y", "base", *DEPTH_FIELDS)
_SHIFT = re.compile(r"(core|depth|log|bulk|coretolog){0,2}(shift|correction|adjustment)(applied)?")
_MOST_CODES = 5  # such as NMP and NPP, in a column that is still one of measurements
_SAME_SHIFT_M = 0.011
_BELOW_LAST_PLUG_M = 0.25


def apply_plugs(table: Table, rows: RowsByWell) -> list[Well]:
    """The wells with the table's plugs in place of their own, and a shift for each core."""
    columns = measurement_columns(table.layout, [at for at in table.columns.values() if at is not None])
    if not columns:
        raise Unusable("no column holds measurements beside the depth. Check the headings")
    for well, own in rows.items():
        if len(own) > MOST_PLUGS:
            raise Unusable(f"{well.name} has more than {MOST_PLUGS:,} plugs. Import them as a table of logs")
    fields = ("depth", "base", "log_depth") if table.has("depth") else ("log_depth",)
    changed = []
    for well, depths in DepthReader(table, fields).read(rows).items():
        core_depth, log_depth = depths.measured[:, 0], depths.measured[:, -1]
        if not table.has("log_depth"):
            log_depth = core_depth + _stated_shifts(table, well, rows[well], core_depth)
        if table.has("depth", "base"):  # a length of whole core stands at its middle
            half_length = np.nan_to_num(depths.measured[:, 1] - core_depth) / 2
            core_depth, log_depth = core_depth + half_length, log_depth + half_length
        if well.core.curve:  # a shift would move facies that are already on the logs' depths
            core_depth = log_depth = np.where(np.isnan(log_depth), core_depth, log_depth)
        order = np.argsort(core_depth, kind="stable")[: np.count_nonzero(~np.isnan(core_depth))]
        own = [rows[well][at] for at in order]
        table.note_rows("Rows left out for lack of a depth", sorted(set(rows[well]) - set(own)))
        measurements = {name: _read_measurement(table, own, at, unit) for name, (at, unit) in columns.items()}
        measurements = {name: each for name, each in measurements.items() if not np.isnan(each.values).all()}
        if not measurements:
            continue
        shifts = _core_shifts(table, well, own, core_depth[order], log_depth[order])
        if well.core.descriptions and shifts != well.core.shifts and any(each.shift for each in shifts):
            table.notes.append(f"The table's depth shifts move the core descriptions of {well.name} as well.")
        plugs = Plugs(core_depth[order], measurements)
        changed.append(replace(well, core=replace(well.core, plugs=plugs, shifts=shifts)))
    if rows and not changed:
        raise Unusable("no row has both a depth and a measurement. Check the columns")
    return changed


def measurement_columns(layout: Layout, taken: Sequence[int]) -> dict[str, tuple[int, str]]:
    """The position and unit of each column of measurements, by a name of its own."""
    found: dict[int, Heading] = {}
    for at, heading in enumerate(layout.headings):
        name, unit = _name_and_unit(heading, layout.units[at])
        is_other = any(rank_as(field, name) is not None for field in _NOT_MEASURED)
        is_other |= bool(_SHIFT.fullmatch(name_key(name)))
        if name and at not in taken and not is_other and _holds_measurements(layout.column(at)):
            found[at] = Heading(name, unit)
    named = by_name(found.values())
    return {name: (at, heading.unit) for at, (name, heading) in zip(found, named.items(), strict=True)}


def _stated_shifts(table: Table, well: Well, rows: list[int], core_depth: Floats) -> Floats:
    """A column headed Shift, in the well's depth unit; NaN where it gives none."""
    layout = table.layout
    for at, heading in enumerate(layout.headings):
        name, unit = _name_and_unit(heading, layout.units[at])
        if _SHIFT.fullmatch(name_key(name)) and _holds_measurements(layout.column(at)):
            shifts = _read_measurement(table, rows, at, unit).values
            if np.nan_to_num(shifts).any():
                table.assumptions.append(f"{name} is added to the depths, to bring the plugs to log depth.")
            if own := length_unit_spelled(unit):
                return shifts * LENGTHS[own] / well.metres
            with np.errstate(invalid="ignore"):  # it is in the unit of the depths beside it
                return shifts * core_depth / np.array([table.number(row, "depth") for row in rows])
    return np.full(len(rows), np.nan)


def _name_and_unit(heading: str, below: str) -> tuple[str, str]:
    """Gr.dens. over hor. (g/cc) is the measurement Gr.dens. hor., in g/cc."""
    stated = _BRACKETS.search(heading)
    if numbers.is_blank(below) or (stated and stated[1].casefold() == below.strip("()[] ").casefold()):
        below = ""
    if below and not _BRACKETS.search(below) and not stated:
        return heading, below
    text = f"{heading} {below}".strip()
    found = _BRACKETS.search(text) or _TRAILING_UNIT.search(text)
    return (text[: found.start()], found[1]) if found and found.start() else (heading, "")


def _holds_measurements(cells: Sequence[str]) -> bool:
    """A column that is empty at first may have values further down."""
    words = [cell for cell in cells if not _is_value(cell)]
    return len(set(words)) <= _MOST_CODES or 2 * len(words) < len(cells)


def _is_value(cell: str) -> bool:
    found = _VALUE.fullmatch(cell)
    return bool(found and numbers.is_number(found["number"]))


def _read_measurement(table: Table, rows: list[int], at: int, unit: str) -> Measurement:
    checkpoint()
    values, is_limit = np.full(len(rows), np.nan), np.zeros(len(rows), bool)
    unread = Counter[str]()
    for position, row in enumerate(rows):
        cell = table.body[row][1][at]
        if numbers.is_blank(cell):
            continue
        if found := _VALUE.fullmatch(cell):
            values[position] = table.parse_number(row, found["number"])
            is_limit[position] = bool(found["limit"])
            unit = unit or found["percent"] or ""
        if math.isnan(values[position]):
            unread[cell] += 1
    nulls.clear_undeclared(values)
    if unread and not np.isnan(values).all():
        for cell, _ in unread.most_common(_MOST_CODES):
            remarks = table.notes if re.search(r"\d", cell) else table.assumptions
            remarks.append(f"{cell[:20]} counts as not measured.")
    return Measurement(unit, values, is_limit & ~np.isnan(values))


def _core_shifts(
    table: Table, well: Well, rows: list[int], core_depth: Floats, log_depth: Floats
) -> tuple[CoreShift, ...]:
    """One for each numbered core, and for each part of one that the table shifts differently."""
    has_shifts = table.has("depth") and not np.isnan(log_depth).all()
    if not has_shifts and (not table.has("core_number") or any(each.shift for each in well.core.shifts)):
        if not table.has("depth") and any(each.shift for each in well.core.shifts):
            raise Unusable(f"it has log depths, but the core of {well.name} is shifted. Give core depths")
        return well.core.shifts
    shifts = _fill_down(log_depth - core_depth) if has_shifts else np.zeros(len(rows))
    core_numbers: list[str] = []
    for row in rows:
        core_numbers.append(table.text(row, "core_number") or "".join(core_numbers[-1:]))
    starts = set(equal_runs(np.array(core_numbers))[0].tolist())
    first = 0
    for at in range(len(rows)):
        if at in starts or abs(shifts[at] - shifts[first]) * well.metres > _SAME_SHIFT_M:
            first = at
            starts.add(at)
    if len(starts) > MOST_CORE_SHIFTS:
        raise Unusable(
            f"it gives {well.name} more than {MOST_CORE_SHIFTS:,} cores or shifts. Keep only its log depths"
        )
    firsts = sorted(starts)
    found = []
    for start, stop in zip(firsts, [*firsts[1:], len(rows)], strict=True):
        next_top = core_depth[stop] if stop < len(rows) else math.inf
        base = min(core_depth[stop - 1] + _BELOW_LAST_PLUG_M / well.metres, next_top)
        base = next_top if (next_top - base) * well.metres < 1 else base
        shift = round(float(np.median(shifts[start:stop])), 4)
        if base > core_depth[start]:
            found.append(CoreShift(float(core_depth[start]), float(base), shift))
    return tuple(found)


def _fill_down(values: Floats) -> Floats:
    """Each missing value is the one above it, or else the first."""
    known = np.flatnonzero(~np.isnan(values))
    return values[known[np.maximum(np.searchsorted(known, np.arange(len(values)), side="right") - 1, 0)]]
