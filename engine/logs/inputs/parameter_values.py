"""The table of parameters and the final facies, read at each sample of a well."""

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.logs.inputs.expressions import Categories
from lithoscope.engine.logs.roles.curve_units import (
    POROSITY,
    SHARE,
    Reading,
    judge_values,
    quantity_of,
    spell_fraction,
)
from lithoscope.engine.logs.roles.units import ROLES
from lithoscope.engine.wells.final_facies import facies_in_use
from lithoscope.engine.wells.parameters import ParameterColumn
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import zones_of


class FaciesCategories(Categories):
    """The final facies, which a formula may compare with a code or with a name."""

    scheme: Scheme | None = None
    is_whole_scheme = False
    """Not if it was made from one well's labels, so that another well may have further facies."""

    @classmethod
    def of(cls, well: Well) -> "FaciesCategories":
        if not (in_use := facies_in_use(well)):
            return cls((), np.full(well.row_count, -1))
        scheme = in_use.scheme
        names = tuple(facies.name for facies in scheme.facies)
        found = cls(names, scheme.positions(in_use.final_facies(well).codes))
        found.scheme, found.is_whole_scheme = scheme, well.facies_in_use is not None
        return found

    @property
    def codes(self) -> Floats:
        return np.array([*(self.scheme.codes if self.scheme else ()), np.nan])[self.positions]

    def find(self, name: str) -> list[str]:
        if facies := self.scheme and self.scheme.find(name):
            return [facies.name]
        if self.scheme and self.is_whole_scheme:
            raise LithoscopeError(
                f"The parameters or a formula name the facies {name}, which the scheme in use lacks. "
                f"Choose from {list_first_few([each.label for each in self.scheme.facies], 30)}, "
                "or remove it. If it is of another scheme, go back to a run of that scheme."
            )
        return []


def parameter_named(well: Well, name: str) -> ParameterColumn | None:
    return well.settings.parameters.columns.get(name.casefold())


def read_parameter(well: Well, column: ParameterColumn, quantity: str = "") -> Reading:
    """`quantity` is what it is being used as, which tells a fraction from per cent if it has no unit."""
    values = parameter_values(well, column)
    if unit := spell_fraction(column.unit):
        return Reading(values, unit, quantity_of(column.name, unit) or quantity or SHARE)
    if not column.unit and quantity in (POROSITY, SHARE):
        return judge_values(np.array(column.values), "", quantity)._replace(values=values)
    for role, unit in (ROLES["RHOB"], "kg/m3"), (ROLES["DT"], "us/m"):
        if role.unit_spelled(column.unit) == unit:  # it will stand beside that role, as in RHOB < RHO_CUT
            return Reading(role.to_fixed_unit(values, unit), role.unit, quantity_of("", role.unit))
    return Reading(values, column.unit, quantity_of("", column.unit))


def parameter_values(well: Well, column: ParameterColumn) -> Floats:
    """A sample that has no zone, or no facies, takes its value from the rows that name none."""
    table, zones = well.settings.parameters, zones_of(well)
    zone_names, zone_places = [""], np.zeros(well.row_count, int)
    if column.is_by_zone:
        zone_names, zone_places = [*(zone.label for zone in zones), ""], zones.index_at(well.depth)
    labels, facies_places = [""], np.zeros(well.row_count, int)
    if column.facies:
        facies = FaciesCategories.of(well)
        names = {label: name for label in column.facies for name in facies.find(label)}
        table = table.with_facies_named(column.name, names)
        labels, facies_places = [*facies.names, ""], facies.positions
    values = [[table.value(column.name, well.name, zone, label) for label in labels] for zone in zone_names]
    return np.array(values)[zone_places, facies_places]
