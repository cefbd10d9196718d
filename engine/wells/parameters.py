"""The table of parameters: numbers by well, zone and facies, which formulas and cut-offs read by name."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import isnan, nan
from typing import NamedTuple, Self

from lithoscope.engine.base.digests import digest
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import spell_zone_key, zone_key
from lithoscope.engine.wells.labels import spelling_key
from lithoscope.engine.wells.matching import well_key

MARINE = "MARINE"
"""The parameter that is 1 in marine zones and 0 in nonmarine ones."""

GR_CLEAN, GR_SHALE = "GR_CLEAN", "GR_SHALE"

ORDER = "well, zone and facies; well and zone; well and facies; zone and facies; well; zone; facies; all"
"""In words: which row wins, where several give a parameter."""

_ALL_WELLS = well_key("")


def places_inherited(well: object, zone: object, facies: object) -> tuple[tuple[object, ...], ...]:
    """The keys of the rows that hold at a place, in `ORDER`. They are as in `ParameterCell.key`."""
    return (
        (well, zone, facies),
        (well, zone, ""),
        (well, "", facies),
        (_ALL_WELLS, zone, facies),
        (well, "", ""),
        (_ALL_WELLS, zone, ""),
        (_ALL_WELLS, "", facies),
        (_ALL_WELLS, "", ""),
    )


class ParameterCell(NamedTuple):
    """One cell of the table. An empty well, zone or facies means all of them."""

    name: str
    value: float
    well: str = ""
    zone: str = ""
    facies: str = ""
    """A code or a name."""
    unit: str = ""
    """The same in all the cells of a parameter. Without one, the value counts as a typed number does."""

    @property
    def key(self) -> tuple[object, ...]:
        return self.name.casefold(), well_key(self.well), zone_key(self.zone), spelling_key(self.facies)

    @property
    def place(self) -> str:
        """In words, where it holds."""
        return ", ".join(filter(None, (self.well or "all wells", self.zone, self.facies)))


class ParameterColumn(NamedTuple):
    """What the cells of one parameter have in common."""

    name: str
    unit: str
    values: tuple[float, ...]
    """Each once."""
    wells: frozenset[object]
    """The `well_key` of each row's well."""
    facies: tuple[str, ...]
    """Those that its rows name."""
    is_by_zone: bool

    def holds_in(self, well: str) -> bool:
        return _ALL_WELLS in self.wells or well_key(well) in self.wells


@dataclass(frozen=True)
class ParameterTable:
    """Numbers by well, zone and facies. For each parameter, the most specific row wins."""

    cells: tuple[ParameterCell, ...] = ()

    def __repr__(self) -> str:
        return f"<ParameterTable of {', '.join(each.name for each in self.columns.values()) or 'nothing'}>"

    def __reduce__(self) -> tuple[object, ...]:
        """What it has worked out need not travel to a worker."""
        return ParameterTable, (self.cells,)

    @classmethod
    def of_environments(cls, environments: Mapping[str, bool]) -> Self:
        """From whether each zone, by its `zone_key`, is marine."""
        zones = ((spell_zone_key(key), marine) for key, marine in environments.items())
        return cls(tuple(ParameterCell(MARINE, float(marine), zone=zone) for zone, marine in zones))

    @cached_property
    def columns(self) -> Mapping[str, ParameterColumn]:
        """By the name of each parameter, in lower case."""
        by_name: dict[str, list[ParameterCell]] = {}
        for cell in self.cells:
            by_name.setdefault(cell.name.casefold(), []).append(cell)
        return {
            key: ParameterColumn(
                name=cells[0].name,
                unit=cells[0].unit,
                values=tuple(dict.fromkeys(cell.value for cell in cells)),
                wells=frozenset(well_key(cell.well) for cell in cells),
                facies=tuple(dict.fromkeys(cell.facies for cell in cells if cell.facies)),
                is_by_zone=any(cell.zone for cell in cells),
            )
            for key, cells in by_name.items()
        }

    def value(self, name: str, well: str = "", zone: str = "", facies: str = "") -> float:
        """That of the most specific cell, or NaN."""
        return self.value_at(ParameterCell(name, nan, well, zone, facies))

    def value_at(self, cell: ParameterCell) -> float:
        """As `value`, at the place of a cell of any table. The rows are tried in `ORDER`."""
        name, *own = cell.key
        for place in places_inherited(*own):
            if (name, *place) in self._values:
                return self._values[name, *place]
        return nan

    def cells_of_well(self, well: str) -> tuple[ParameterCell, ...]:
        """Those that name it."""
        return tuple(self._by_well.get(well_key(well), ()))

    def with_cells(self, cells: Iterable[ParameterCell]) -> Self:
        """With these cells in place of those of the same parameter, well, zone and facies."""
        return replace(self, cells=tuple({cell.key: cell for cell in (*self.cells, *cells)}.values()))

    def without(self, names: Collection[str]) -> Self:
        keys = {name.casefold() for name in names}
        return replace(self, cells=tuple(cell for cell in self.cells if cell.name.casefold() not in keys))

    def for_model(self, names: Collection[str]) -> "ParameterTable":
        """Those parameters alone, and without the rows of facies, which a model must never see."""
        if (keys := frozenset(name.casefold() for name in names)) not in self._parts:
            cells = (cell for cell in self.cells if cell.name.casefold() in keys and not cell.facies)
            self._parts[keys] = ParameterTable(tuple(cells))
        return self._parts[keys]

    def over(self, others: "ParameterTable") -> "ParameterTable":
        """With the others' cells too, where its own say nothing."""
        if not (self.cells and others.cells) or self == others:
            return others if others.cells else self
        if (wanted := others.digest) not in self._parts:
            cells = [others.with_own_unit(cell) for cell in self.cells]
            own, units = set(cells), {cell.name.casefold(): cell.unit for cell in cells}
            kept = [cell for cell in others.cells if cell in own or isnan(self.value_at(cell))]
            for cell in kept:
                if (unit := units.get(cell.name.casefold(), cell.unit)) != cell.unit:
                    raise LithoscopeError(
                        f"{cell.name} is in {unit or 'no unit'} in one table of parameters, and in "
                        f"{cell.unit or 'no unit'} in another. Give it the same unit in both."
                    )
            self._parts[wanted] = ParameterTable(tuple(dict.fromkeys([*kept, *cells])))
        return self._parts[wanted]

    def with_own_unit(self, cell: ParameterCell) -> ParameterCell:
        """A new value that states no unit is in that of its parameter here, unless it could be a fraction."""
        column = self.columns.get(cell.name.casefold())
        return (
            cell._replace(unit=column.unit)
            if column and not cell.unit and column.unit not in ("%", "v/v")
            else cell
        )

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
        by_key = {well_key(old): new for old, new in new_names.items()}
        cells = (cell._replace(well=by_key.get(well_key(cell.well), cell.well)) for cell in self.cells)
        return replace(self, cells=tuple(cells)) if new_names else self

    def rename_facies(self, new_names: Mapping[str, str]) -> Self:
        cells = (cell._replace(facies=new_names.get(cell.facies, cell.facies)) for cell in self.cells)
        return replace(self, cells=tuple(cells))

    def with_facies_named(self, parameter: str, names: Mapping[str, str]) -> "ParameterTable":
        """One parameter's cells, with each facies under its name in a scheme.

        Rows that were written for two facies which the scheme has as one must agree.
        """
        if (wanted := (parameter.casefold(), *names.items())) not in self._parts:
            cells: dict[object, ParameterCell] = {}
            for cell in self.cells:
                if cell.name.casefold() == parameter.casefold() and (not cell.facies or cell.facies in names):
                    named = cell._replace(facies=names.get(cell.facies, ""))
                    if cells.setdefault(named.key, named).value != cell.value:
                        raise LithoscopeError(
                            f"The parameters give two values of {cell.name} for {named.facies}, one of them "
                            f"in the row of {cell.facies}. Keep one."
                        )
            self._parts[wanted] = ParameterTable(tuple(cells.values()))
        return self._parts[wanted]

    def digest_of(self, names: Collection[str]) -> str:
        """Of the values of those parameters, named in lower case, whatever the order of the rows."""
        if (wanted := frozenset(names)) not in self._digests:
            cells = [
                digest(cell.key, float(cell.value), cell.unit)
                for cell in self.cells
                if cell.name.casefold() in names
            ]
            self._digests[wanted] = digest(sorted(cells))
        return self._digests[wanted]

    @cached_property
    def _digests(self) -> dict[object, str]:
        return {}

    @cached_property
    def digest(self) -> str:
        return digest(self.cells)

    @cached_property
    def _by_well(self) -> dict[object, list[ParameterCell]]:
        by_well: dict[object, list[ParameterCell]] = {}
        for cell in self.cells:
            by_well.setdefault(well_key(cell.well), []).append(cell)
        return by_well

    @cached_property
    def _values(self) -> dict[tuple[object, ...], float]:
        return {cell.key: cell.value for cell in self.cells}

    @cached_property
    def _parts(self) -> dict[object, "ParameterTable"]:
        """Those made so far. A batch asks for them in every well, and a table may have a row for each."""
        return {}
