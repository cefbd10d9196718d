"""What holds for a whole field: its table of parameters, its formulas and its normalisations.

A project owns one set, which all its wells refer to. A model keeps the part that its inputs need.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from math import isnan, nan
from typing import NamedTuple, Self

from lithoscope.engine.base.digests import digest
from lithoscope.engine.base.names import zone_key
from lithoscope.engine.wells.matching import well_key

MARINE = "MARINE"
"""The parameter that is 1 in marine zones and 0 in nonmarine ones."""


class ParameterCell(NamedTuple):
    """One cell of the table. An empty well, zone or facies means all of them."""

    name: str
    value: float
    well: str = ""
    zone: str = ""
    """As its `zone_key`."""
    facies: str = ""

    @property
    def key(self) -> tuple[object, ...]:
        return self.name.casefold(), well_key(self.well), self.zone, self.facies.casefold()


@dataclass(frozen=True)
class ParameterTable:
    """Numbers by well, zone and facies."""

    cells: tuple[ParameterCell, ...] = ()

    @classmethod
    def of_environments(cls, environments: Mapping[str, bool]) -> Self:
        """From whether each zone, by its `zone_key`, is marine."""
        return cls(
            tuple(ParameterCell(MARINE, float(marine), zone=zone) for zone, marine in environments.items())
        )

    def value(self, name: str, well: str = "", zone: str = "", facies: str = "") -> float:
        """That of the most specific cell, or NaN. A well outranks a zone, and a zone a facies."""
        return self.value_at(ParameterCell(name, nan, well, zone_key(zone), facies))

    def value_at(self, cell: ParameterCell) -> float:
        """As `value`, at the place of a cell of any table."""
        name, well, zone, facies = cell.key
        for key in product([name], (well, well_key("")), (zone, ""), (facies, "")):
            if key in self._values:
                return self._values[key]
        return nan

    def only(self, names: Collection[str]) -> Self:
        return replace(self, cells=tuple(cell for cell in self.cells if cell.name in names))

    def over(self, others: "ParameterTable") -> "ParameterTable":
        """With the others' cells too, where its own say nothing."""
        if not self.cells or self == others:
            return others
        kept = [cell for cell in others.cells if cell in self.cells or isnan(self.value_at(cell))]
        return ParameterTable(tuple(dict.fromkeys([*kept, *self.cells])))

    def keeping(self, others: "ParameterTable", well: str) -> "ParameterTable":
        """As `over`, but where the others differ they go on holding in that one well."""
        if self == others:
            return self
        joined, own = self.over(others), {}
        for cell in (cell._replace(well=well) for cell in others.cells):
            value = others.value_at(cell)
            if not isnan(value) and value != joined.value_at(cell):
                own[cell.key] = cell._replace(value=value)
        return ParameterTable((*(cell for cell in joined.cells if cell.key not in own), *own.values()))

    def rename_wells(self, new_names: Mapping[str, str]) -> Self:
        return replace(
            self, cells=tuple(cell._replace(well=new_names.get(cell.well, cell.well)) for cell in self.cells)
        )

    @cached_property
    def digest(self) -> str:
        return digest(self.cells)

    @cached_property
    def _values(self) -> dict[tuple[object, ...], float]:
        return {cell.key: cell.value for cell in self.cells}


@dataclass(frozen=True)
class Formula:
    """A named expression over curves, roles, zones and other formulas, such as `(GR - 20) / 100`."""

    name: str
    expression: str
    unit: str = ""
    depth_unit: str = ""
    """The unit in which the expression reads depths. If empty, each well's own."""
    curve_units: Mapping[str, str] = field(default_factory=dict)
    """The unit in which it reads each plain curve, where the expression itself does not show one."""
    as_written: bool = False
    """Whether it converts no unit that it has not recorded, as in a model saved in format 2."""

    def __repr__(self) -> str:
        return f"<Formula {self.name} = {self.expression}>"


@dataclass(frozen=True)
class Normalisation:
    """Brings an input's low and high percentiles to those of a reference well."""

    input: str
    reference: str
    targets: tuple[tuple[str, float, float], ...]
    """Zone, low and high in the reference. The zone "" is the whole log."""
    counts_left_out: bool = False
    """Whether samples that are left out count towards the percentiles, as they do in models of format 1."""
    only_zones: tuple[str, ...] = ()
    only_depths: tuple[tuple[float, float], ...] = ()
    """In metres. Where a model's selection gives zones or depths, only their samples count."""


@dataclass(frozen=True)
class FieldSettings:
    parameters: ParameterTable = ParameterTable()
    formulas: tuple[Formula, ...] = ()
    normalisations: tuple[Normalisation, ...] = ()

    def over(self, others: "FieldSettings") -> "FieldSettings":
        """With the others' too, but for those that it has of its own."""
        formulas = {each.name.casefold(): each for each in (*others.formulas, *self.formulas)}
        normalisations = {each.input: each for each in (*others.normalisations, *self.normalisations)}
        parameters = self.parameters.over(others.parameters)
        return FieldSettings(parameters, tuple(formulas.values()), tuple(normalisations.values()))
