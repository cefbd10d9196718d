"""A table of logs, with a row per sample, as wells."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from lithoscope.engine.base.arrays import Floats, equal_runs
from lithoscope.engine.base.errors import BadFile, LithoscopeError
from lithoscope.engine.base.names import name_key, zone_key
from lithoscope.engine.base.progress import checkpoint, steps
from lithoscope.engine.formats.cells import (
    Ambiguous,
    cell_text,
    clear_undeclared,
    find_decimal_mark,
    in_one_unit,
    is_blank,
    parse_plain_numbers,
    parse_typed_number,
    without_per_cent,
    without_unit,
)
from lithoscope.engine.formats.columns import (
    by_name,
    depth_order,
    is_measurement,
    repeats_depths,
    unit_from_step,
)
from lithoscope.engine.formats.depth_marks import LENGTHS, marks_in, marks_in_remarks
from lithoscope.engine.formats.options import ReadingOptions
from lithoscope.engine.formats.tables.guess import has_fields, headed_columns
from lithoscope.engine.formats.tables.headings import columns_for
from lithoscope.engine.formats.tables.kinds.contract import TableKind
from lithoscope.engine.formats.tables.kinds.locations import is_list_of_wells
from lithoscope.engine.formats.tables.kinds.zones import with_voted_environments
from lithoscope.engine.formats.tables.layout import Layout, elevation_in_title, layouts, too_many_cells
from lithoscope.engine.formats.tables.table import Columns
from lithoscope.engine.logs.roles.recognition import recognise_roles, role_of
from lithoscope.engine.logs.roles.units import ROLES
from lithoscope.engine.wells.cored_well import with_core_curve
from lithoscope.engine.wells.curve import Heading, Samples
from lithoscope.engine.wells.depths import METRES, sample_bases
from lithoscope.engine.wells.intervals import label_of
from lithoscope.engine.wells.log_sets import LogSet
from lithoscope.engine.wells.matching import uwi_key, well_key
from lithoscope.engine.wells.predictions import CONFIDENCE
from lithoscope.engine.wells.well import Top, Well
from lithoscope.engine.wells.zones import BASE

MOST_LOG_VALUES = 100_000_000
MOST_LOG_CHARACTERS = 250_000_000
"""In a column of text, whose every cell takes as much room as its longest."""

_CELLS = 50_000  # converted at a time
_FOOTER = re.compile(r"(?i)(grand )?totals?:?|sum|average|mean|min(imum)?|max(imum)?")
_UNIT = re.compile(r"(.*?)\s*(?:\((.*)\)|\[(.*)\])")
_POSITIONS = {"", "X", "Y", "TVD", "TVDSS"}


class LogsKind(TableKind):
    name = "logs"
    fields = ("well", "uwi", "depth")
    holds_wells = True

    def recognises(self, layout: Layout) -> bool:
        """Tops and core, which are also by depth, have been tried first."""
        return is_by_depth(layout)


KIND = LogsKind()


def is_by_depth(layout: Layout) -> bool:
    return has_fields(layout, "top", "zone") or (has_fields(layout, "top") and not is_list_of_wells(layout))


def may_list_beds(layout: Layout) -> bool:
    """Whether a table is by depth, and has either bases or no log with a role."""
    return is_by_depth(layout) and (has_fields(layout, "base") or not log_roles(layout))


def log_roles(layout: Layout, passed_over: Sequence[int] = ()) -> set[str]:
    numeric = [at for at in range(len(layout.headings)) if layout.is_numeric(at) and at not in passed_over]
    return {role_of(curve_headed(layout.headings[at])) for at in numeric} - _POSITIONS


def curve_headed(heading: str, unit: str = "") -> Heading:
    """GR (API) and GR_gAPI are a mnemonic and a unit, but GAM(NAT) is all mnemonic."""
    found = _UNIT.fullmatch(heading)
    if found and found[1] and not (role_of(Heading(heading)) and heading[-2].isalpha()):
        return Heading(found[1], found[2] or found[3] or "")
    mnemonic, _, suffix = heading.rpartition("_")
    role = role_of(Heading(mnemonic, suffix)) if mnemonic and not unit else ""
    if role and ROLES[role].unit_spelled(suffix) and len(suffix) > 1:
        return Heading(mnemonic, suffix)
    return Heading(heading, unit.strip("()[] "))


def read_log_table(path: Path, options: ReadingOptions) -> list[Well]:
    sheets = layouts(path, encoding=options.encoding)
    found = [(sheet, _find_fields(sheet, dict(options.columns))) for sheet in sheets]
    found = [(sheet, fields) for sheet, fields in found if fields["top"] is not None]
    if not found:
        listed = ", ".join(filter(None, sheets[0].headings[:12])) or "columns without headings"
        raise BadFile(
            f"{path.name} has no column of measured depth, among {listed}. "
            "Head one Depth, or choose it with --columns depth=HEADING."
        )
    wells = []
    for sheet, fields in found:
        table = _LogTable(path, sheet, fields, options.depth_unit)
        wells += table.wells(sheet.sheet if len(found) > 1 else path.stem)
    return wells


def _find_fields(layout: Layout, chosen: Mapping[str, str]) -> Columns:
    """The columns that are no curves. `top` is the measured depth."""
    fields = headed_columns(layout, ("well", "uwi", "top", "base"))
    if 0 in columns_for("top", layout.headings) and layout.is_numeric(0) and _is_measured(layout, 0):
        fields["top"] = 0  # the index, even if a later column is called MD
    if fields["top"] is not None and not _is_measured(layout, fields["top"]):
        fields["top"] = None
    positions = {str(at + 1): at for at in range(len(layout.headings))}
    positions |= {name_key(heading): at for at, heading in enumerate(layout.headings)}
    for field, heading in chosen.items():
        if name_key(heading) in positions:  # otherwise it was meant for another table
            fields["top" if field == "depth" else field] = positions[name_key(heading)]
    return fields


def _is_measured(layout: Layout, at: int) -> bool:
    """Whether a column is of measured depth, as it is where neither its heading nor the title says."""
    if reference := layout.reference(at):
        return reference == "MD"
    in_title = marks_in_remarks(layout.title_lines)[1]
    return "MD" in in_title or in_title <= set(map(layout.reference, range(len(layout.headings))))


class _LogTable:
    def __init__(self, path: Path, layout: Layout, fields: Columns, depth_unit: str) -> None:
        """`depth_unit` is the user's, for a table that states none."""
        self.path, self.layout, self.fields, self.depth_unit = path, layout, fields, depth_unit
        self.depth = self.fields["top"] or 0
        if self.fields.pop("base") is not None:
            raise BadFile(f"{path.name} lists intervals, not logs. Import it as core or tops.")
        kept = [at for at, text in enumerate(layout.headings) if text and at not in self.fields.values()]
        self.curves = by_name(curve_headed(layout.headings[at], layout.units[at]) for at in kept)
        self.positions = dict(zip(self.curves, kept, strict=True))
        self.source = str(path.resolve())
        self.notes: list[str] = []
        self.identities: list[tuple[str, str]] = []
        self._known: dict[object, int] = {}
        self._depth_suffixes: set[str] = set()

    def wells(self, default_name: str) -> list[Well]:
        owners, columns = self._read()
        self._check_depth_suffixes()
        order = np.argsort(owners, kind="stable")
        groups = [order[start:stop] for start, stop in zip(*equal_runs(owners[order]), strict=True)]
        wells = []
        for rows in steps(groups):
            identity = self.identities[int(owners[rows[0]])]
            # A footer in the well column, such as a total, is no well.
            is_footer = len(rows) == 1 and _FOOTER.fullmatch(identity[0])
            if not is_footer and not np.isnan(columns[self.depth][rows]).all():
                wells.append(self._make_well(identity, default_name, rows, columns))
        if not any(well.headings.keys() - {self._curve_for("zone")} for well in wells):
            raise BadFile(f"{self.path.name} holds no logs. If it lists tops, import it as tops.")
        return with_voted_environments(wells, self._curve_for("zone"))

    def _read(self) -> tuple[np.ndarray, dict[int, np.ndarray]]:
        """For each row the number of its well, and each column as numbers or as text."""
        layout, owners = self.layout, list[int]()
        parts: dict[int, list[Floats | Sequence[str]]] = {
            at: [] for at in (self.depth, *self.positions.values())
        }
        mark = find_decimal_mark((row[at] for row in layout.sample for at in parts), layout.separator)
        while batch := list(islice(layout.body, _CELLS // len(layout.headings) + 1)):
            if max(len(owners) + len(batch), layout.line_count) * len(layout.headings) > MOST_LOG_VALUES:
                raise BadFile(
                    f"{self.path.name} has more than {MOST_LOG_VALUES:,} values. "
                    "Split it by well, or remove its empty rows and columns."
                )
            for number, cells in batch:
                if layout.overflows(cells):
                    raise too_many_cells(self.path, number)
            table = list(zip(*(cells for _, cells in batch), strict=False))
            names = [
                [""] * len(batch) if at is None else table[at] for at in map(self.fields.get, ("well", "uwi"))
            ]
            for identity in zip(*names, strict=True):
                owners.append(owners[-1] if owners and not any(identity) else self._number_well(identity))
            for at, found in parts.items():
                found.append(parse_plain_numbers(table[at], mark))
        return np.array(owners), {at: self._join_column(at, found, mark) for at, found in parts.items()}

    def _number_well(self, identity: tuple[str, ...]) -> int:
        if identity not in self._known:
            name, uwi = identity
            key = well_key(name), uwi_key(uwi)
            if key not in self._known:
                self._known[key] = len(self.identities)
                self.identities.append((" ".join(name.split()), uwi))
            self._known[identity] = self._known[key]
        return self._known[identity]

    def _join_column(self, at: int, parts: list[Floats | Sequence[str]], mark: str) -> np.ndarray:
        heading, read, words = self.layout.headings[at], [], Counter[str]()
        signs = []
        for part in parts:
            checkpoint()
            if isinstance(part, np.ndarray):
                signs.append(np.zeros(len(part), bool))
            else:
                signs.append(np.array([cell.endswith("%") for cell in part]))
                try:
                    known = {cell: self._parse_cell(at, cell, mark) for cell in set(part)}
                except Ambiguous as error:
                    raise BadFile(f"{self.path.name}: under {heading}, {error}.") from None
                strange = {cell for cell, value in known.items() if math.isnan(value) and not is_blank(cell)}
                words.update(cell for cell in part if cell in strange)
                part = np.array([known[cell] for cell in part])
            read.append(part)
        values = np.concatenate(read)
        has_sign = np.concatenate(signs) & ~np.isnan(values)
        is_text = words and at != self.depth and np.count_nonzero(has_sign) <= words.total()
        if is_text and not is_measurement(curve_headed(heading), values, words.total()):
            if max(map(len, words)) * len(values) > MOST_LOG_CHARACTERS:
                raise BadFile(f"{self.path.name} has too much text under {heading}. Remove that column.")
            return np.concatenate([_as_texts(part) for part in parts])
        if words:
            self.notes.append(
                f"Cells of {heading} such as {next(iter(words))[:20]} count as missing: {words.total():,}."
            )
        if cleared := clear_undeclared(values):
            self.notes.append(
                f"{', '.join(f'{null:g}' for null in sorted(cleared))} counts as missing in {heading}."
            )
        if has_sign.any():
            name = next(name for name, own in self.positions.items() if own == at)
            values, unit, notes = in_one_unit(values, has_sign, self.curves[name].unit, name)
            self.curves[name] = self.curves[name]._replace(unit=unit)
            self.notes += notes
        return values

    def _parse_cell(self, at: int, cell: str, mark: str) -> float:
        if at != self.depth:
            return parse_typed_number(without_per_cent(cell), mark)
        bare, suffix = without_unit(cell)
        if not math.isnan(depth := parse_typed_number(bare, mark)):
            self._depth_suffixes.add(suffix)
        return depth

    def _check_depth_suffixes(self) -> None:
        """The whole column is read as measured depth in one unit, so no cell may say otherwise."""
        stated = [marks_in(suffix) for suffix in self._depth_suffixes]
        units = {self.layout.depth_unit(self.depth), *(marks.unit for marks in stated)} - {""}
        if len(units) > 1:
            raise BadFile(
                f"{self.path.name} has depths in {' and '.join(sorted(units))}. Give them one unit."
            )
        if {marks.reference for marks in stated} - {"", "MD", self.layout.reference(self.depth)}:
            raise BadFile(
                f"{self.path.name} has depths that are not measured along the hole from the rig floor. "
                "Export the logs against measured depth."
            )

    def _curve_for(self, field: str) -> str:
        ranked = columns_for(field, list(self.curves))
        # Facies that come with a confidence were predicted, and are no core.
        names = (list(self.curves)[at] for at in ranked)
        return next((name for name in names if name + CONFIDENCE not in self.curves), "")

    def _make_well(
        self, identity: tuple[str, str], default_name: str, rows: np.ndarray, table: dict[int, np.ndarray]
    ) -> Well:
        name, uwi = identity
        order, notes = depth_order(table[self.depth][rows])
        rows = rows if order is None else rows[order]
        depth, unit = table[self.depth][rows], self.layout.depth_unit(self.depth)
        suffixes = (without_unit(cell)[1] for cell in self.layout.column(self.depth))
        unit = unit or marks_in(next(suffixes, "")).unit or self.depth_unit
        if unit and unit not in METRES:
            depth, unit = (depth * LENGTHS[unit]).round(6), "m"
        if not name and not uwi and order is not None and repeats_depths(depth):
            raise BadFile(
                f"{self.path.name} repeats its depths, as several wells would. Add a column headed Well."
            )
        if is_guessed := not unit:
            unit, note = unit_from_step(depth if len(depth) > 2 else np.unique(table[self.depth]))
            notes.append(note)
        index = curve_headed(self.layout.headings[self.depth])._replace(unit="")
        samples = Samples(depth, {curve: table[at][rows] for curve, at in self.positions.items()})
        well = Well.from_log_set(
            name or uwi or default_name,
            unit,
            LogSet(index, self.curves, samples, self.path.name),
            uwi=uwi,
            depth_unit_guessed=is_guessed,
            sources=(self.source,),
        )
        if len(self.identities) == 1 and (metres := elevation_in_title(self.layout, unit)) is not None:
            well = replace(well, elevation=metres / well.metres)
        if zone := self._curve_for("zone"):
            well = replace(well, tops=_tops_from_zone_log(depth, samples.columns[zone]))
        if facies := self._curve_for("facies"):
            try:
                well = with_core_curve(well, facies)
            except LithoscopeError as error:
                notes.append(str(error))
        return recognise_roles(replace(well, notes=(*self.notes, *notes)))


def _as_texts(part: Floats | Sequence[str]) -> np.ndarray:
    checkpoint()
    cells = list(map(label_of, part)) if isinstance(part, np.ndarray) else part
    known = {cell: cell_text(cell) for cell in set(cells)}
    return np.array([known[cell] for cell in cells])


def has_tops_of_column(well: Well) -> bool:
    """Whether its tops only repeat a column of zones, which it holds among its curves."""
    names = list(well.headings)
    columns = (well.values(names[at]) for at in columns_for("zone", names))
    return any(_tops_from_zone_log(well.depth, zones) == well.tops for zones in columns)


def _tops_from_zone_log(depth: Floats, zones: np.ndarray) -> tuple[Top, ...]:
    """A top wherever the zone changes, and a base where one ends with none below it."""
    tops: list[Top] = []
    for start in equal_runs(zones)[0]:
        name = label_of(zones[start]) if zones.dtype.kind == "f" else str(zones[start])
        if zone_key(name or BASE) != zone_key(tops[-1].name if tops else BASE):
            tops.append(Top(name or BASE, float(depth[start])))
    if tops and tops[-1].name != BASE:
        tops.append(Top(BASE, float(sample_bases(depth)[-1])))
    return tuple(tops)
