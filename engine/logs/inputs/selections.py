"""One kind of selection for training, charts and summaries: wells, zones, depths, cut-offs and a lasso."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few, zone_key
from lithoscope.engine.base.progress import steps
from lithoscope.engine.logs.inputs.expressions import parse_expression
from lithoscope.engine.logs.inputs.formulas import (
    check_formula,
    find_absent_texts,
    fix_units,
    refuse_unknown_texts,
    shared_depth_unit,
    stated_unit,
)
from lithoscope.engine.logs.inputs.standard import ZONE
from lithoscope.engine.logs.inputs.values import formula_values, input_values
from lithoscope.engine.wells.depths import METRES, in_ranges, overlap_ranges
from lithoscope.engine.wells.matching import well_key
from lithoscope.engine.wells.settings import Formula
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import in_zones, zone_names

_CUT_OFF = "the cut-off"
_RANGE = re.compile(r"(-?\d+(?:[.,]\d+)?)\s*(?:-|–|to|:)\s*(-?\d+(?:[.,]\d+)?)")


class Lasso(NamedTuple):
    """An outline drawn on a crossplot of two inputs."""

    x: str
    y: str
    corners: tuple[tuple[float, float], ...]
    """In the inputs' own units."""
    logarithmic: tuple[bool, bool] = (False, False)
    """Whether each axis was logarithmic, since the edges are straight as they were drawn."""

    def contains(self, x: Floats, y: Floats) -> Mask:
        corner_x, corner_y = np.array(self.corners).T
        with np.errstate(all="ignore"):
            if self.logarithmic[0]:
                x, corner_x = np.log(x), np.log(corner_x)
            if self.logarithmic[1]:
                y, corner_y = np.log(y), np.log(corner_y)
            inside = np.zeros(len(x), bool)
            for x1, y1, x2, y2 in zip(
                corner_x, corner_y, np.roll(corner_x, 1), np.roll(corner_y, 1), strict=True
            ):
                inside ^= ((y1 > y) != (y2 > y)) & (x < x1 + (y - y1) * (x2 - x1) / (y2 - y1))
        return inside


@dataclass(frozen=True, repr=False)
class Selection:
    """The samples that meet every part. An empty part asks nothing, so `Selection()` is everything."""

    wells: tuple[str, ...] = ()
    """By name. A model ignores this part when it classifies."""
    zones: tuple[str, ...] = ()
    depths: tuple[tuple[float, float], ...] = ()
    """Tops and bases, in measured depth."""
    where: str = ""
    """A cut-off, such as `PHI < 40 and GR < 90`. A sample that lacks a log that it needs is not selected."""
    lasso: Lasso | None = None
    depth_unit: str = ""
    """Of `depths`, and of any depth in `where`. If empty, each well's own."""
    curve_units: tuple[tuple[str, str], ...] = ()
    """The unit in which the lasso, and `where` if it shows none, read each plain curve. It is filled in."""
    as_written: bool = field(default=False, compare=False)
    """As for a formula: true only in a model saved in format 2."""

    def __post_init__(self) -> None:
        for part in "wells", "zones":  # one name on its own is a natural thing to give
            names = getattr(self, part)
            object.__setattr__(self, part, (names,) if isinstance(names, str) else tuple(names))
        object.__setattr__(self, "depths", tuple((min(ends), max(ends)) for ends in self.depths))

    def __bool__(self) -> bool:
        return bool(self.wells or self.zones or self.depths or self.where or self.lasso)

    def __str__(self) -> str:
        parts = []
        if self.wells:
            parts.append(list_first_few(self.wells))
        if self.zones:
            parts.append(f"in {list_first_few(self.zones)}")
        if self.depths:
            parts.append(f"at {format_depth_ranges(self.depths)} {self.depth_unit}".strip())
        if self.where:
            parts.append(f"where {self.where}")
        if self.lasso:
            parts.append(f"inside a lasso on {self.lasso.x} and {self.lasso.y}")
        return "; ".join(parts) or "all samples"

    def __repr__(self) -> str:
        return f"<Selection: {self}>"

    @property
    def input_names(self) -> list[str]:
        """The inputs that its cut-off and its lasso read."""
        names = list(parse_expression(self.where).names) if self.where else []
        return [*names, self.lasso.x, self.lasso.y] if self.lasso else names

    def includes(self, well: Well) -> bool:
        return not self.wells or well_key(well.name) in map(well_key, self.wells)

    def mask(self, well: Well) -> Mask:
        """Which of the well's samples are selected."""
        chosen = self.holds_depths(well, well.depth)
        if self.where:
            chosen &= np.nan_to_num(formula_values(well, self.cut_off)) != 0
        if self.lasso:
            chosen &= self.lasso.contains(*self._lasso_values(well))
        return chosen

    def holds_depths(self, well: Well, depth: Floats) -> Mask:
        """Which of these measured depths lie in its wells, zones and depths."""
        chosen = np.full(len(depth), self.includes(well))
        if self.zones:
            chosen &= in_zones(well, self.zones, depth)
        if self.depths:
            chosen &= in_ranges(depth, self.depths_in(well))
        return chosen

    def depths_in(self, well: Well) -> list[tuple[float, float]]:
        """Its ranges in the well's unit."""
        factor = METRES.get(self.depth_unit, well.metres) / well.metres
        return [(top * factor, base * factor) for top, base in self.depths]

    def can_judge(self, well: Well) -> Mask:
        """Which samples have the logs that the cut-off and the lasso need."""
        needed = [formula_values(well, self.cut_off)] if self.where else []
        return ~np.isnan(sum(needed + self._lasso_values(well), np.zeros(well.row_count)))

    def _lasso_values(self, well: Well) -> list[Floats]:
        units = {} if self.as_written else dict(self.curve_units)
        names = self.lasso[:2] if self.lasso else ()
        return [input_values(well, name, units.get(name.casefold(), "")) for name in names]

    def count(self, wells: Sequence[Well]) -> tuple[int, int]:
        """How many samples are selected, and in how many wells."""
        counts = [int(self.mask(well).sum()) for well in steps(wells) if self.includes(well)]
        return sum(counts), int(np.count_nonzero(counts))

    def check(self, wells: Sequence[Well]) -> None:
        """Refuse a name that none of the wells has, which would otherwise select nothing in silence."""
        known_wells = {well_key(well.name) for well in wells}
        if unknown := [name for name in self.wells if well_key(name) not in known_wells]:
            raise LithoscopeError(f"There is no well called {unknown[0]}. Check the selection.")
        zones = zone_names(wells) if self.zones else []
        if unknown := [name for name in self.zones if zone_key(name) not in map(zone_key, zones)]:
            remedy = f"Choose from {list_first_few(zones, 30)}." if zones else "Import tops first."
            raise LithoscopeError(f"There is no zone called {unknown[0]}. {remedy}")
        if self.where and wells:
            check_formula(self.cut_off, wells[0].formulas, wells)
            refuse_unknown_texts(find_absent_texts(self.cut_off, wells[0].formulas, wells), wells)

    def with_units_of(self, wells: Sequence[Well]) -> Self:
        """With the units that these wells give it, so that it selects alike in any other well."""
        fixed = self
        if self.depths and not self.depth_unit:
            fixed = replace(fixed, depth_unit=shared_depth_unit(wells, "the selection"))
        if self.where:
            cut_off = fix_units(fixed.cut_off, wells)
            units = tuple(cut_off.curve_units.items())
            fixed = replace(fixed, depth_unit=cut_off.depth_unit, curve_units=units)
        drawn = {name.casefold(): stated_unit(wells, name) for name in (self.lasso[:2] if self.lasso else ())}
        known = {name: unit for name, unit in drawn.items() if unit} | dict(fixed.curve_units)
        return replace(fixed, curve_units=tuple(known.items()))

    def updated_by(self, other: "Selection") -> Self:
        """With each part that the other has in place of its own."""
        parts = {name: part for name, part in vars(other).items() if part}
        if other.where:
            parts["curve_units"] = other.curve_units
        if other.depths:
            parts["depth_unit"] = other.depth_unit
        return replace(self, **parts)

    def narrowed_to(self, other: "Selection") -> Self:
        """With only those of its zones and depths that the other has too."""
        wanted = set(map(zone_key, other.zones))
        zones = tuple(name for name in self.zones if not wanted or zone_key(name) in wanted)
        unit = self.depth_unit or other.depth_unit
        factor = METRES[other.depth_unit] / METRES[unit] if other.depth_unit else 1.0
        ranges = [(top * factor, base * factor) for top, base in other.depths]
        depths = overlap_ranges(self.depths, ranges) if self.depths and ranges else self.depths or ranges
        if (self.zones and not zones) or (self.depths and not depths):
            raise LithoscopeError(f"No rock lies both {self} and {other}.")
        return replace(self, zones=zones or other.zones, depths=tuple(depths), depth_unit=unit)

    def rename_wells(self, new_names: Mapping[str, str]) -> Self:
        by_key = {well_key(old): new for old, new in new_names.items()}
        return replace(self, wells=tuple(by_key.get(well_key(name), name) for name in self.wells))

    def find_absent_names(self, well: Well) -> set[tuple[str, str]]:
        """The zones and other texts that it asks about and the well lacks, each with its input's name."""
        zones = {zone_key(top.name) for top in well.tops}
        absent = {(ZONE, name) for name in self.zones if zone_key(name) not in zones}
        return absent | (find_absent_texts(self.cut_off, well.formulas, [well]) if self.where else set())

    @property
    def cut_off(self) -> Formula:
        return Formula(_CUT_OFF, self.where, "", self.depth_unit, dict(self.curve_units), self.as_written)


def parse_depth_ranges(text: str) -> tuple[tuple[float, float], ...]:
    """From text such as `2800 to 2810; 2950-2962.5`."""
    ranges = []
    for part in filter(None, map(str.strip, re.split(r";|,\s", text))):
        if not (match := _RANGE.fullmatch(part)):
            raise LithoscopeError(f"{part} is not a depth range. Type it as 2800 to 2810.")
        top, base = sorted(float(end.replace(",", ".")) for end in match.groups())
        ranges.append((top, base))
    return tuple(ranges)


def format_depth_ranges(ranges: Iterable[tuple[float, float]]) -> str:
    return "; ".join(f"{top:.10g} to {base:.10g}" for top, base in ranges)
