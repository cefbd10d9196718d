"""A table's lengths, each with its unit and reference; and its depths as measured depths within the logs."""

import math
from collections.abc import Iterable, Sequence
from copy import copy
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import MissingCurve
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.formats.cells import is_blank, without_unit
from lithoscope.engine.formats.depth_marks import LENGTHS, UNUSABLE, marks_in, marks_in_remarks
from lithoscope.engine.formats.tables.guess import marks_columns
from lithoscope.engine.formats.tables.headings import DEPTH_FIELDS, is_vertical, rank_as
from lithoscope.engine.formats.tables.table import RowsByWell, Table, Unusable, once_per_table
from lithoscope.engine.logs.vertical import hole_path, is_on_path
from lithoscope.engine.wells.depths import METRES
from lithoscope.engine.wells.survey import Survey
from lithoscope.engine.wells.well import Well

CROSSINGS = ("first", "last")
_WELLS_CHECKED = 20  # each check loads a well's samples
_NEAR_LOGS = 0.1  # of the depth: the last top often lies just below the logs, and the first just above
_FROM_SEA_LEVEL = ("TVDSS", "elevation")
_ROUND_DEPTHS = {"m": (0.3048, 0.1524), "ft": (1 / 0.3048, 0.5 / 0.3048, 0.1 / 0.3048)}
"""What round depths in the other unit are multiples of, once converted to this one."""
_BY_CHANCE = 1e-5
_NO_LENGTH = 1e12  # programs write numbers such as 1e30 for a missing value


class LengthReader:
    """A unit comes from the cell, else the user, a column of units, the heading, the title or the numbers."""

    def __init__(self, table: Table, fields: Sequence[str]) -> None:
        self._table, layout = table, table.layout
        self._columns = {field: at for field in fields if (at := table.columns.get(field)) is not None}
        self._marks_columns = marks_columns(layout)
        are_depths = fields[0] in DEPTH_FIELDS
        self._chosen_unit = table.choices.unit if are_depths or fields[0] == "elevation" else ""
        self._units = {field: layout.depth_unit(at) for field, at in self._columns.items()}
        self.unit = self._chosen_unit or next(filter(None, self._units.values()), "")
        """That of the table as a whole, or "" if nothing settles it."""
        self.evidence = ""
        """What settled the unit, if it is not stated."""
        if are_depths and not self.unit:
            self._infer_unit()
        self.assumed = False
        """Whether a cell has been read for which no unit is stated."""
        self._references: dict[str, str] = {}

    def length(self, row: int, field: str, unit: str) -> float:
        """A cell in the given unit, which is also assumed if none is stated. NaN if it holds no value."""
        if row % 500 == 0:
            checkpoint()
        value = self._table.number(row, field)
        if not abs(value) < _NO_LENGTH:
            return math.nan
        return _convert(value, self.unit_of(row, field) or usual_unit(unit), unit)

    def read_column(self, rows: Sequence[int], field: str, unit: str) -> tuple[list[float], list[str]]:
        """The `length` and the `reference` in each of the rows."""
        if field not in self._columns or not rows:
            return [math.nan] * len(rows), ["MD"] * len(rows)
        values = None if self._marks_columns else self._table.plain_numbers(rows, field)
        if values is None:
            lengths = [self.length(row, field, unit) for row in rows]
            return lengths, [self.reference(row, field) for row in rows]
        # Bare numbers are all in the unit and the reference of the first.
        own = self.unit_of(rows[0], field) or usual_unit(unit)
        lengths = values if own == unit else [_convert(value, own, unit) for value in values]
        return lengths, [self.reference(rows[0], field)] * len(rows)

    def reference(self, row: int, field: str) -> str:
        """How a cell's depth is measured. Where nothing says, it is measured depth."""
        if field not in self._columns:
            return "MD"
        own = self._table.choices.reference or marks_in(self._suffix(row, field)).reference
        own = own or self._table.layout.reference(self._columns[field])
        own = own or marks_in(self._row_marks(row)).reference
        if not own and field not in self._references:
            self._references[field] = self._unmarked_reference()
        return own or self._references[field]

    def unit_of(self, row: int, field: str) -> str:
        """A key of `LENGTHS`, or "" if nothing states a cell's unit."""
        own = marks_in(self._suffix(row, field)).unit or self._chosen_unit
        own = own or marks_in(self._row_marks(row)).unit or self._units[field] or self.unit
        self.assumed |= not own
        return own

    def _suffix(self, row: int, field: str) -> str:
        cell = self._table.cell(row, field)
        return "" if cell[-1:].isdigit() else without_unit(cell)[1]

    def _row_marks(self, row: int) -> str:
        return " ".join(self._table.body[row][1][at] for at in self._marks_columns)

    def _unmarked_reference(self) -> str:
        """A base is measured as its top is. Otherwise the title says, or else the name of the file."""
        table = self._table
        if beside := next(filter(None, map(table.layout.reference, self._columns.values())), ""):
            return beside
        # A title that speaks of vertical depth may be speaking of another column.
        explained = {table.layout.reference(at) for at in range(len(table.headings))} - {"MD"}
        explained |= {"TVDSS", "elevation"} if explained & {"TVDSS", "elevation"} else set()
        stated = marks_in_remarks(table.remarks)[1] - explained
        if len(stated) > 1 and stated <= {"TVD", "TVDSS", "elevation"}:
            return "elevation" if "elevation" in stated else "TVDSS"
        if len(stated) > 1:
            raise Unusable(
                f"its title speaks of {' and '.join(sorted(stated))}, and its heading does not say which the "
                "depths are. Say so, as in Top (MD), or choose the depth reference"
            )
        in_name = marks_in_remarks([table.path.stem.replace("_", " ")])[1] - explained
        return (stated or (in_name if len(in_name) == 1 else {"MD"})).pop()

    def _infer_unit(self) -> None:
        table, layout = self._table, self._table.layout
        in_notes, _ = marks_in_remarks(table.remarks)
        beside = {
            layout.depth_unit(at)
            for at, heading in enumerate(layout.headings)
            if is_vertical(heading) and rank_as("elevation", heading) is None
        } - {""}
        if len(stated := in_notes or beside) == 1:
            self.unit = stated.pop()
        elif not self._marks_columns and (unit := _unit_from_rounding(self._plain_depths())):
            self.unit = unit
            self.evidence = f"they are round numbers of {'feet' if unit == 'm' else 'metres'}, converted"

    def _plain_depths(self) -> np.ndarray:
        rows = range(min(len(self._table.body), 500))
        cells = [(row, self._table.cell(row, field)) for row in rows for field in self._columns]
        values = [self._table.parse_number(row, cell) for row, cell in cells if not is_blank(cell)]
        return np.array(sorted({value for value in values if 0 < value < 1e6}))


def length_reader(table: Table, fields: tuple[str, ...]) -> LengthReader:
    """A fresh one. A batch asks for one for every well, so what it learns of the whole table is kept."""
    return copy(_first_reader(table, fields))


@once_per_table
def _first_reader(table: Table, fields: tuple[str, ...]) -> LengthReader:
    return LengthReader(table, fields)


def _convert(length: float, own: str, wanted: str) -> float:
    return length if own == wanted else round(length * LENGTHS[own] / LENGTHS[wanted], 6)


def usual_unit(depth_unit: str) -> str:
    """Feet or metres, whichever goes with a well's depth unit."""
    return "m" if depth_unit == "m" else "ft"


def _unit_from_rounding(depths: np.ndarray) -> str:
    """Depths such as 855.88 and 862.28 are in metres, since they are 2,808 and 2,829 ft."""
    decimals = next((count for count in range(4) if np.allclose(depths.round(count), depths, 0, 1e-9)), 4)
    rounding = 0.5 * 10.0**-decimals + 1e-9
    for unit, steps in _ROUND_DEPTHS.items():
        for step in steps:
            is_on_steps = np.abs(depths - (depths / step).round() * step) <= rounding
            if is_on_steps.all() and min(2 * rounding / step, 1.0) ** len(depths) < _BY_CHANCE:
                return unit
    return ""


class WellDepths(NamedTuple):
    """Each array has a row for each of the well's rows, and a column for each field."""

    measured: Floats
    """In the well's unit. NaN where the table gives none."""
    is_zero: np.ndarray
    """Where the table has 0, which often stands for no value."""


class DepthReader:
    def __init__(self, table: Table, fields: tuple[str, ...]) -> None:
        self._table, self._fields = table, fields
        self._lengths = length_reader(table, fields)
        self.unit_in_doubt = False
        """Whether the wells that were read could take the depths as feet or as metres."""

    def read(self, rows: RowsByWell) -> dict[Well, WellDepths]:
        stated: dict[Well, Floats] = {}
        references: dict[Well, np.ndarray] = {}  # only of the wells that have vertical depths
        for well, own in rows.items():
            checkpoint()
            columns = [self._lengths.read_column(own, field, well.depth_unit) for field in self._fields]
            lengths, how_measured = zip(*columns, strict=True)
            stated[well] = np.array(lengths).T
            if self._has_vertical_depths(how_measured):
                references[well] = np.array(how_measured).T
        depths = dict(stated)
        sign = self._sign_below_sea_level(stated, references)
        for well, own_references in references.items():
            depths[well] = self._to_measured(well, rows[well], stated[well], own_references, sign)
        self._check_against_logs(depths)
        return {well: WellDepths(depths[well], stated[well] == 0) for well in rows}

    def _has_vertical_depths(self, references: Iterable[list[str]]) -> bool:
        """Depths that are neither measured nor vertical are refused."""
        found = set(chain.from_iterable(references))
        if UNUSABLE in found:
            raise Unusable(
                f"{self._table.heading(self._fields[0])} is not measured from the rig floor or, vertically, "
                "from sea level. Give measured depths, headed MD"
            )
        return bool(found - {"MD"})

    def _path(self, well: Well, reference: str) -> Survey:
        try:
            return hole_path(well, "TVD" if reference == "TVD" else "TVDSS")
        except MissingCurve as error:
            raise Unusable(
                f"its depths are vertical ({reference}), and logs are on measured depth. "
                f"{str(error).rstrip('.')} first, or add a column headed MD"
            ) from None

    def _sign_below_sea_level(self, stated: dict[Well, Floats], references: dict[Well, np.ndarray]) -> float:
        """1 if depths from sea level grow downward, and -1 if they are heights. Headings are no guide."""
        inside = {1.0: 0, -1.0: 0}
        trend = 0.0
        labels: set[str] = set()
        subsea = (well for well in references if np.isin(references[well], _FROM_SEA_LEVEL).any())
        for well in islice(subsea, _WELLS_CHECKED):
            is_subsea = np.isin(references[well], _FROM_SEA_LEVEL) & ~np.isnan(stated[well])
            labels |= set(references[well][is_subsea].tolist())
            depths = stated[well][is_subsea]
            logged = self._path(well, "TVDSS").tvd_at(well.depth)
            for sign in inside:
                inside[sign] += int(((sign * depths >= logged.min()) & (sign * depths <= logged.max())).sum())
            trend += float(np.sign(np.diff(depths)).sum())
        labelled = -1.0 if "elevation" in labels else 1.0
        if not labels or self._table.choices.reference == "elevation":
            return labelled
        if 0 in inside.values() and any(inside.values()):
            return 1.0 if inside[1.0] else -1.0
        if not any(inside.values()):
            return math.copysign(1.0, np.nanmedian(np.concatenate(list(stated.values()))))
        if trend * labelled > 0 or self._table.choices.reference:
            return labelled
        raise Unusable(
            "its depths fit the logs both as heights above sea level and as depths below it. "
            "Choose the depth reference: TVDSS or elevation"
        )

    def _to_measured(
        self, well: Well, rows: list[int], stated: Floats, references: np.ndarray, sign: float
    ) -> Floats:
        measured = stated.copy()
        for reference in set(references[~np.isnan(stated)].tolist()) - {"MD"}:
            path = self._path(well, reference)
            self._table.assumptions.append(f"Depths are converted from {reference} to measured depth.")
            for at in zip(*np.nonzero((references == reference) & ~np.isnan(stated)), strict=True):
                checkpoint()
                depth = stated[at] * (sign if reference in _FROM_SEA_LEVEL else 1.0)
                where = f"row {self._table.row_number(rows[at[0]])} ({stated[at]:.10g} {reference})"
                measured[at] = self._crossing(well, path, depth, where)
        return measured

    def _crossing(self, well: Well, path: Survey, depth: float, where: str) -> float:
        """The measured depth at which the hole meets a vertical depth."""
        found = path.md_at(depth)
        known = [md for md in found if is_on_path(well, path, np.array(md))]
        if len(known) > 1 and not self._table.choices.crossing:
            listed = " and ".join(f"{md:.1f}" for md in known[:4])
            raise Unusable(
                f"{well.name} meets the depth in {where} more than once, at {listed} {well.depth_unit} MD. "
                "Choose the first or the last crossing (--crossing), or give measured depths"
            )
        if known:
            return known[-1] if self._table.choices.crossing == "last" else known[0]
        if not found:
            self._table.notes.append(f"{well.name} never reaches the depth in {where}, which is left out.")
            return math.nan
        if well.depth[0] < found[0] < well.depth[-1]:
            raise Unusable(
                f"the path of {well.name} is not known as far as {where}. Import a survey of the whole hole"
            )
        return found[0]  # only an estimate, but it lies outside the logs

    def _check_against_logs(self, depths: dict[Well, Floats]) -> None:
        """Depths that miss the logs are likely in another unit, or are elevations."""
        checked = {well: _known_depths(own) for well, own in islice(depths.items(), _WELLS_CHECKED)}
        firsts = {well: own for well, own in checked.items() if len(own)}
        misses_logs = bool(firsts) and not any(_share_inside(well, own) for well, own in firsts.items())
        if misses_logs and all((own < 0).all() for own in firsts.values()):
            raise Unusable(
                "every depth is negative, like an elevation. "
                "Give measured depths, or choose the depth reference"
            )
        if self._lengths.evidence:
            self._table.assumptions.append(
                f"No depth unit is stated. It is {self._lengths.unit}: {self._lengths.evidence}."
            )
        elif self._lengths.assumed:
            self._check_assumed_unit(firsts)
            units = sorted({usual_unit(well.depth_unit) for well in depths})
            self._table.assumptions.append(
                f"No depth unit is stated, so the well's is used: {' or '.join(units)}."
            )
        if misses_logs and not any(_share_inside(well, depths[well][:, 0]) for well in firsts):
            self._table.notes.append(
                "None of the depths lies within the logs. Check the column and its unit."
            )

    def _check_assumed_unit(self, depths: dict[Well, Floats]) -> None:
        as_read = np.array([_share_inside(well, own, _NEAR_LOGS) for well, own in depths.items()])
        converted = np.array([_share_inside(well, in_other_unit(well, own)) for well, own in depths.items()])
        for_own = np.count_nonzero((as_read >= 0.5) & (converted == 0))
        for_other = np.count_nonzero(
            ((as_read == 0) & (converted >= 0.5)) | ((converted >= 0.8) & (2 * as_read <= converted))
        )
        if for_other > for_own:
            raise Unusable(
                "its depths fit the logs only in another unit. State the unit, as in Top (m) or Top (ft)"
            )
        self.unit_in_doubt = not for_own


def _known_depths(depths: Floats) -> Floats:
    """Those of the first field that are neither missing nor 0."""
    first = depths[:, 0]
    return first[np.abs(first) > 0]


def in_other_unit(well: Well, depths: Floats) -> Floats:
    """Depths that were taken to be in the well's own unit, had they been metres for feet or the reverse."""
    return depths * METRES["ft"] if well.depth_unit == "m" else depths / METRES["ft"]


def _share_inside(well: Well, depths: Floats, margin: float = 0.0) -> float:
    """Of the depths, within the logs or within a `margin` that is a share of the depth at either end."""
    top, base = well.depth[0], well.depth[-1]
    is_inside = (depths >= top - margin * abs(top)) & (depths <= base + margin * abs(base))
    return np.count_nonzero(is_inside) / len(depths)
