"""A laboratory's table of core plugs: any measurements by depth, with their units and limits."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np

from lithoscope.engine.base.arrays import Floats, equal_runs
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.formats.cells import clear_undeclared, in_one_unit, is_blank, is_number
from lithoscope.engine.formats.columns import by_name
from lithoscope.engine.formats.core_tables import MOST_CORE_SHIFTS, is_shift, stated_shift
from lithoscope.engine.formats.depth_marks import marks_in
from lithoscope.engine.formats.tables.depths import DepthReader
from lithoscope.engine.formats.tables.guess import ColumnGuess, candidate_columns, has_fields
from lithoscope.engine.formats.tables.headings import DEPTH_FIELDS, rank_as
from lithoscope.engine.formats.tables.kinds.contract import AddableKind
from lithoscope.engine.formats.tables.kinds.logs import log_roles
from lithoscope.engine.formats.tables.layout import Layout
from lithoscope.engine.formats.tables.table import RowsByWell, Table, Unusable
from lithoscope.engine.logs.merging.core import add_plugs, lay_shifts_over
from lithoscope.engine.logs.roles.units import unit_key
from lithoscope.engine.wells.core import CoreShift, Measurement, Plugs
from lithoscope.engine.wells.curve import Heading
from lithoscope.engine.wells.depths import SAME_DEPTH_M
from lithoscope.engine.wells.well import Well

MOST_PLUGS = 200_000  # in one well

_UNIT = r"%|pct|md|pu|v/v|frac|g/cc|g/cm[3³]|gcc|kg/m[3³]"
_VALUE = re.compile(
    rf"(?i)(?P<limit>[<>≤≥]=?)?\s*+(?P<number>.{{0,40}}?\d[.,]?)\s*+(?P<unit>{_UNIT})?\s*+[*+]*"
)
_STARTS_AS_VALUE = re.compile(r"[<>≤≥~≈(=\s]*[-+]?[.,]?\d")
_BRACKETS = re.compile(r"\s*[(\[]\s*([^()\[\]]*?)\s*[)\]]\s*$")
_TRAILING_UNIT = re.compile(rf"(?i)[\s_,]+({_UNIT})$")
_LABORATORY = re.compile(
    r"(?i)(?<![a-z])(c?por(o\w*)?v?|c?perm\w*|c?k[hvgl]{1,2}|kair|kmax|k90|c?phi|cgdv?|gr(ain)?\W*dens\w*"
    r"|korreldichtheid|пористость|проницаемость)(?![a-z])"
)
_NOT_MEASURED = ("well", "uwi", "sample", "core_number", "tvd", "tvdss", "x", "y", "base", *DEPTH_FIELDS)
_MOST_CODES = 5  # such as NMP and NPP, in a column that is still one of measurements
_MOST_MISPRINTS = 0.1  # of the rows
_SAME_SHIFT_M = 0.011
_BELOW_LAST_PLUG_M = 0.25


class PlugsKind(AddableKind):
    name = "plugs"
    fields = ("well", "uwi", "depth", "base", "log_depth", "core_number")
    needed = (("depth",), ("log_depth",))
    headings: ClassVar = {
        "core_number": (r"(core|kern|kjerne)(no|nr|num|number|nummer|run|id)?",),
        "sample": (
            r"(sample|plug|monster|probe)(no|nr|num|number|id)?|n[or]|number|nummer|id|index|box(no)?",
        ),
    }
    reads_every_column = True
    las_sections = ("core",)

    def recognises(self, layout: Layout) -> bool:
        """Whether it has a laboratory's measurements by depth, and neither logs nor intervals."""
        measured = [
            at for at, text in enumerate(layout.headings) if _LABORATORY.search(text) and layout.column(at)
        ]
        has_beds = has_fields(layout, "top", "base", "zone") or has_fields(layout, "top", "base", "facies")
        if not measured or has_beds:
            return False
        has_samples = any(re.search("(?i)sample|plug", heading) for heading in layout.headings)
        return has_samples or has_fields(layout, "core_number") or not log_roles(layout, measured)

    def rate_sheet(self, layout: Layout) -> int:
        return super().rate_sheet(layout) + self.recognises(layout)

    def guess_columns(self, guess: ColumnGuess) -> None:
        """Beside OrigDepth, a plain Depth is the shifted one. A misspelt depth still has a depth's unit."""
        layout, columns = guess.layout, guess.columns
        if (core := columns["depth"]) is not None and (rank_as("depth", layout.headings[core]) or 0) < 2:
            plain = [at for at in candidate_columns(layout, "depth") if at in guess.free_numbers()]
            guess.fill("log_depth", [at for at in plain if layout.reference(at) in ("", "MD")])
        if columns["log_depth"] is None:
            stated = {
                at: marks_in(f"{layout.headings[at]} {layout.units[at]}") for at in guess.free_numbers()
            }
            guess.fill("depth", [at for at, marks in stated.items() if marks.unit in ("m", "ft")])

    def measurements(self, table: Table) -> dict[str, tuple[int, str]]:
        found = {
            at: heading
            for at, heading in _free_columns(table.layout, table.columns.values()).items()
            if heading.mnemonic and _holds_measurements(table.layout.column(at))
        }
        named = by_name(found.values())
        return {name: (at, heading.unit) for at, (name, heading) in zip(found, named.items(), strict=True)}

    def read_wells(self, table: Table, rows: RowsByWell) -> list[Well]:
        """Each also gains a shift for each of its cores."""
        columns = self.measurements(table)
        if not columns:
            raise Unusable("no column holds measurements beside the depth. Check the headings")
        for well, own in rows.items():
            if len(own) > MOST_PLUGS:
                raise Unusable(
                    f"{well.name} has more than {MOST_PLUGS:,} plugs. Import them as a table of logs"
                )
        fields = ("depth", "base", "log_depth") if table.has("depth") else ("log_depth",)
        rows = _without_misprinted_depths(table, rows, fields)
        _note_unread_columns(table, rows, [*table.columns.values(), *(at for at, _ in columns.values())])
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
            measurements = {
                name: _read_measurement(table, own, at, Heading(name, unit))
                for name, (at, unit) in columns.items()
            }
            measurements = {
                name: each for name, each in measurements.items() if not np.isnan(each.values).all()
            }
            if not measurements:
                table.notes.append(f"No row of {well.name} has both a depth and a measurement.")
                continue
            shifts = _core_shifts(table, well, own, core_depth[order], log_depth[order])
            if well.core.descriptions and shifts != well.core.shifts and any(each.shift for each in shifts):
                table.notes.append(
                    f"The table's depth shifts move the core descriptions of {well.name} as well."
                )
            plugs = Plugs(core_depth[order], measurements)
            changed.append(replace(well, core=replace(well.core, plugs=plugs, shifts=shifts)))
        if rows and not changed:
            raise Unusable("no row has both a depth and a measurement. Check the columns")
        return changed

    def is_held_by(self, well: Well) -> bool:
        return bool(well.core.plugs) or any(each.shift for each in well.core.shifts)

    def add(self, old: Well, new: Well) -> tuple[Well, str]:
        well, clash = add_plugs(old, new) if old.core.plugs else (new, "")
        return well, clash or _changed_shift(old, new)


KIND = PlugsKind()


def _free_columns(layout: Layout, taken: Collection[int | None]) -> dict[int, Heading]:
    """By position, those whose headings do not say that they name or place the plugs."""
    found = {}
    for at, heading in enumerate(layout.headings):
        name, unit = _name_and_unit(heading, layout.units[at])
        is_other = is_shift(heading) or any(rank_as(field, name) is not None for field in _NOT_MEASURED)
        if at not in taken and not is_other:
            found[at] = Heading(name, unit)
    return found


def _note_unread_columns(table: Table, rows: RowsByWell, read: Collection[int | None]) -> None:
    for at, heading in _free_columns(table.layout, read).items():
        if count := sum(_is_value(table.body[row][1][at]) for own in rows.values() for row in own):
            cause = "most of its cells are text" if heading.mnemonic else "it has no heading"
            table.notes.append(f"{table.headings[at]} is not read, since {cause}. Numbers in it: {count:,}.")


def _without_misprinted_depths(table: Table, rows: RowsByWell, fields: Sequence[str]) -> RowsByWell:
    """No plug depends on another, so a stray misprint costs only its own row. Many stop the import."""
    misprints = {
        row: cell
        for own in rows.values()
        for field in fields
        for row, cell in zip(own, table.cells(own, field), strict=True)
        if not is_number(cell) and not is_blank(cell) and re.search(r"\d", cell)
    }
    if not misprints or len(misprints) > _MOST_MISPRINTS * sum(map(len, rows.values())):
        return rows
    listed = [f'{table.row_number(row)} ("{cell[:20]}")' for row, cell in sorted(misprints.items())]
    table.notes.append(f"Rows left out, since a depth is not a number: {list_first_few(listed)}.")
    return {well: [row for row in own if row not in misprints] for well, own in rows.items()}


def _stated_shifts(table: Table, well: Well, rows: list[int], core_depth: Floats) -> Floats:
    """A column headed Shift, in the well's depth unit; NaN where it gives none."""
    layout = table.layout
    headed = (at for at, heading in enumerate(layout.headings) if is_shift(heading))
    if (at := next((at for at in headed if _holds_measurements(layout.column(at))), None)) is None:
        return np.full(len(rows), np.nan)
    shifts, metres = np.array([stated_shift(table, row, at) for row in rows]).reshape(-1, 2).T
    if np.nan_to_num(shifts).any():
        table.assumptions.append(
            f"{table.headings[at]} is added to the depths, to bring the plugs to log depth."
        )
    with np.errstate(invalid="ignore"):  # without a unit, it is in that of the depths beside it
        as_depths = core_depth / np.array([table.number(row, "depth") for row in rows])
    return shifts * np.where(metres > 0, metres / well.metres, as_depths)


def _name_and_unit(heading: str, below: str) -> tuple[str, str]:
    """Gr.dens. over hor. (g/cc) is the measurement Gr.dens. hor., in g/cc."""
    stated = _BRACKETS.search(heading)
    if is_blank(below) or (stated and stated[1].casefold() == below.strip("()[] ").casefold()):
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
    return bool(found and is_number(found["number"]))


def _read_measurement(table: Table, rows: list[int], at: int, heading: Heading) -> Measurement:
    checkpoint()
    values, unit = np.full(len(rows), np.nan), heading.unit
    is_limit, is_per_cent = np.zeros((2, len(rows)), bool)
    unread = Counter[str]()
    for position, row in enumerate(rows):
        cell = table.body[row][1][at]
        if is_blank(cell):
            continue
        found = _VALUE.fullmatch(cell)
        own_unit = (found and found["unit"]) or ""
        if found and (own_unit in ("", "%") or unit_key(own_unit) == unit_key(unit or own_unit)):
            values[position] = table.parse_number(row, found["number"])
            is_limit[position], is_per_cent[position] = bool(found["limit"]), own_unit == "%"
        if math.isnan(values[position]):
            unread[cell] += 1
        elif own_unit != "%":
            unit = unit or own_unit
    clear_undeclared(values)
    _note_unread_cells(table, heading.mnemonic, unread, has_values=not np.isnan(values).all())
    values, unit, notes = in_one_unit(values, is_per_cent, unit, heading.mnemonic)
    table.notes += notes
    return Measurement(unit, values, is_limit & ~np.isnan(values))


def _note_unread_cells(table: Table, name: str, unread: Counter[str], has_values: bool) -> None:
    """A column of words alone, such as the lithology, has lost nothing."""
    with_digits = [cell for cell in unread if re.search(r"\d", cell)]
    if with_digits and (has_values or any(map(_STARTS_AS_VALUE.match, with_digits))):
        count = sum(unread[cell] for cell in with_digits)
        listed = list_first_few([cell[:20] for cell in with_digits])
        table.notes.append(
            f"Cells of {name} that are not numbers count as not measured: {count:,} ({listed})."
        )
    if has_values:
        codes = [cell for cell, _ in unread.most_common() if not re.search(r"\d", cell)]
        table.assumptions += [f"{code[:20]} counts as not measured." for code in codes[:_MOST_CODES]]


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
    return lay_shifts_over(well.core.shifts, [_above_next_core(well, each, core_depth) for each in found])


def _above_next_core(well: Well, shift: CoreShift, core_depth: Floats) -> CoreShift:
    """A shift reaches a little below its last plug, but not into a core that has its own."""
    last_plug = core_depth[np.searchsorted(core_depth, shift.base) - 1]
    return shift._replace(
        base=min([shift.base, *(own.top for own in well.core.shifts if own.top > last_plug)])
    )


def _changed_shift(old: Well, new: Well) -> str:
    """The first shift, other than 0, that has changed. Its reach past its core's last plug does not count."""
    plugs = old.core.plugs.depth if old.core.plugs else np.empty(0)
    reach = _BELOW_LAST_PLUG_M / old.metres
    # A shift changes only where one starts, so those depths and the plugs' are all that need be tried.
    starts = np.array([each.top for each in new.core.shifts])
    own_shifts = old.core.to_log_depth(starts) - starts
    is_inside = np.isclose(old.core.to_log_depth(starts + reach) - starts - reach, own_shifts)
    depths = np.sort(np.concatenate([plugs, starts[is_inside]]))
    before, after = (well.core.to_log_depth(depths) - depths for well in (old, new))
    changed = np.flatnonzero((before != 0) & (np.abs(after - before) * old.metres > SAME_DEPTH_M))
    return "".join(f"a shift of {before[at]:.6g} {old.depth_unit} at {depths[at]:.10g}" for at in changed[:1])


def _fill_down(values: Floats) -> Floats:
    """Each missing value is the one above it, or else the first."""
    known = np.flatnonzero(~np.isnan(values))
    return values[known[np.maximum(np.searchsorted(known, np.arange(len(values)), side="right") - 1, 0)]]
