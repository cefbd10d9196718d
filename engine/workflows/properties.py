"""The usual chain of rock properties, set up as ordinary formulas and parameters that the user can change."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isnan
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.progress import steps
from lithoscope.engine.logs.depth_matching import is_permeability
from lithoscope.engine.logs.inputs.expressions import parse_expression, rename_input
from lithoscope.engine.logs.inputs.formula_functions import (
    GRAIN_DENSITIES,
    density_porosity,
    neutron_porosity,
)
from lithoscope.engine.logs.inputs.formulas import digest_fit_inputs
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.logs.inputs.standard import standard_input
from lithoscope.engine.logs.inputs.values import curve_for, has_input, names_read
from lithoscope.engine.logs.roles.units import factor_between
from lithoscope.engine.project.project import Project
from lithoscope.engine.summaries.starting_values import (
    ASSUMED,
    CALCULATED,
    LIGHTEST_ROCK,
    PARAMETERS,
    Start,
    StartingValues,
)
from lithoscope.engine.wells.matching import well_key
from lithoscope.engine.wells.parameters import GR_CLEAN, GR_SHALE, ParameterCell
from lithoscope.engine.wells.predictions import curve_names, predicted_targets, without_stale_predictions
from lithoscope.engine.wells.settings import Formula
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.plugs import fit_permeability_curve, with_permeability_curve

PROPERTIES = {"VSH": "v/v", "PHIT": "v/v", "PHIE": "v/v", "SW": "v/v", "PERM": "mD"}
"""With their units."""


class Method(NamedTuple):
    title: str
    expression: str = ""


SHALE_VOLUMES = {
    "linear": Method("Linear", "vsh_linear(GR, GR_CLEAN, GR_SHALE)"),
    "larionov-tertiary": Method("Larionov, Tertiary", "vsh_larionov_tertiary(GR, GR_CLEAN, GR_SHALE)"),
    "larionov-older": Method("Larionov, older rocks", "vsh_larionov_older(GR, GR_CLEAN, GR_SHALE)"),
    "clavier": Method("Clavier", "vsh_clavier(GR, GR_CLEAN, GR_SHALE)"),
}
POROSITIES = {
    "density": Method("Density", "density_porosity(RHOB, RHO_MA, RHO_FL)"),
    "neutron-density": Method("Neutron-density", "neutron_density_porosity(NPHI, RHOB, RHO_MA, RHO_FL)"),
    "gas": Method("Neutron-density in gas", "neutron_density_gas_porosity(NPHI, RHOB, RHO_MA, RHO_FL)"),
    "sonic": Method("Sonic, Wyllie", "sonic_porosity(DT, DT_MA, DT_FL)"),
    "neutron": Method("Neutron", "neutron_porosity(NPHI, RHO_MA)"),
}
SATURATIONS = {
    "archie": Method("Archie", "archie(RT, PHIE, RW, A, M, N)"),
    "simandoux": Method("Simandoux", "simandoux(RT, PHIE, VSH, RW, RT_SH, A, M, N)"),
    "indonesia": Method("Indonesia", "indonesia(RT, PHIE, VSH, RW, RT_SH, A, M, N)"),
}
PERMEABILITIES = {
    "plugs": Method("Fitted to plugs"),
    "predicted": Method("Predicted by a model"),
    "timur": Method("Timur, uncalibrated", "timur(PHIE, SW_IRR)"),
}

_SUMMED_AS = {"VSH": "shale", "PHIE": "porosity", "SW": "saturation", "PERM": "permeability"}
_IN_SHALE = {"RHOB": "RHO_SH", "NPHI": "NPHI_SH", "DT": "DT_SH"}
_LOWEST_RW, _HIGHEST_RW = 0.005, 100.0  # ohm.m: hot saturated brine, and fresh water
_MOST_SEPARATION = 0.05  # between neutron and density porosity, in clean rock of the right matrix
_CARBONATE_PE = 3.0, 5.5  # from dolomite to limestone; over that, it is barite in the mud
_MOST_TOO_LIGHT = 0.01


class ParameterUsed(NamedTuple):
    name: str
    value: float
    """For the whole field. NaN if it has only rows of wells, zones or facies."""
    unit: str
    origin: str


@dataclass(frozen=True, repr=False)
class RockProperties:
    """What `set_up_properties` made. Print it to read the formulas, the parameters and the notes."""

    project: Project
    formulas: tuple[Formula, ...]
    parameters: tuple[ParameterUsed, ...]
    notes: tuple[str, ...]
    """What was not made, what was kept or replaced, and what wants checking."""

    def __repr__(self) -> str:
        formulas = [f"{each.name} [{each.unit}] = {each.expression}" for each in self.formulas]
        width = max((len(each.name) for each in self.parameters), default=0)
        parameters = [
            f"{name:<{width}} {'' if isnan(value) else f'{value:g}':>9} {unit:<6} {origin}"
            for name, value, unit, origin in self.parameters
        ]
        return "\n\n".join("\n".join(lines) for lines in (formulas, parameters, self.notes) if lines)


def set_up_properties(
    project: Project,
    rw: float | None = None,
    *,
    shale_volume: str = "",
    porosity: str = "",
    porosity_in_gaps: str = "",
    saturation: str = "",
    permeability: str = "",
    matrix: str = "",
    selection: Selection | None = None,
    lines_by_well: bool = False,
    start_again: bool = False,
) -> RockProperties:
    """VSH, PHIT, PHIE, SW and PERM as formulas, with their parameters. The result holds the new `project`.

    `rw` is in ohm.m at formation temperature. Without it, or an RW in the project, SW is not made.
    `shale_volume` is linear, larionov-tertiary, larionov-older or clavier. `porosity` is density,
    neutron-density, gas, sonic or neutron, and so is `porosity_in_gaps`, which stands in where that lacks a
    log. `saturation` is archie, simandoux or indonesia, `permeability` is plugs, predicted or timur, and
    `matrix` is sandstone, limestone or dolomite.

    A formula that the project has is kept unless its method is named, and a parameter unless it is given or
    you `start_again`. Starting values come from the `selection`, and hold for the whole field;
    `lines_by_well` also gives each of its wells clean and shale lines of its own.
    """
    for what, chosen, choices in (
        ("shale volume", shale_volume, SHALE_VOLUMES),
        ("porosity", porosity, POROSITIES),
        ("porosity", porosity_in_gaps, POROSITIES),
        ("saturation", saturation, SATURATIONS),
        ("permeability", permeability, PERMEABILITIES),
        ("matrix", matrix, GRAIN_DENSITIES),
    ):
        if chosen and chosen not in choices:
            raise LithoscopeError(f"There is no {what} called {chosen}. Choose from {', '.join(choices)}.")
    if rw is not None and not _LOWEST_RW <= rw <= _HIGHEST_RW:
        raise LithoscopeError(
            f"Rw cannot be {rw:g}. Give it in ohm.m, from {_LOWEST_RW:g} to {_HIGHEST_RW:g}."
        )
    if not project.wells:
        raise LithoscopeError("The project has no wells. Open some first.")
    chain = _Chain(project, selection or Selection(), rw, matrix, start_again)
    chain.add_shale_volume(shale_volume)
    if lines_by_well:
        chain.add_lines_by_well()
    chain.add_porosities(porosity, porosity_in_gaps)
    chain.add_saturation(saturation)
    chain.add_permeability(permeability)
    return chain.finish()


def property_formula(project: Project, name: str) -> Formula | None:
    """The project's formula for one of `PROPERTIES`, under either of its names."""
    formulas = {each.name.upper(): each for each in project.formulas}
    return formulas.get(name + CALCULATED) or formulas.get(name)


def has_rw(project: Project) -> bool:
    """As a parameter, or as a formula that gives it at each depth."""
    is_formula = any(each.name.upper() == "RW" for each in project.formulas)
    return is_formula or not project.parameters.columns.keys().isdisjoint(["rw", "rw_par"])


def with_gamma_line(project: Project, name: str, value: float, well: str = "", zone: str = "") -> Project:
    """With GR_CLEAN or GR_SHALE moved, for the whole field or for a well, a zone or both."""
    column = project.parameters.columns[name.casefold()]
    table = project.parameters.with_cells([ParameterCell(column.name, value, well, zone, unit=column.unit)])
    # A row that gives only one of the lines takes the other from a wider row.
    lines = [cell for cell in table.cells if cell.name.upper() in (GR_CLEAN, GR_SHALE)]
    for cell in (cell for cell in lines if not (well and cell.well) or well_key(cell.well) == well_key(well)):
        place = cell._replace(name=name, well=cell.well or well, zone=cell.zone or zone)
        if table.value_at(place) == value:
            clean, shale = (table.value_at(place._replace(name=line)) for line in (GR_CLEAN, GR_SHALE))
            if clean >= shale:
                where = " in ".join(filter(None, [place.facies, place.zone, place.well])) or "the field"
                raise LithoscopeError(
                    f"For {where}, the clean line would be at {clean:g} and the shale line at {shale:g}. "
                    "Move the other line there first."
                )
    return project.with_parameters(table, alone=True)


class _Chain:
    """The methods are written with the usual names, which become those that this project has free."""

    def __init__(
        self, project: Project, selection: Selection, rw: float | None, matrix: str, start_again: bool
    ) -> None:
        self._before = self._project = project
        self._wells = list(project.wells.values())
        selection.check(self._wells)
        self._selection = selection.with_units_of(self._wells)
        self._chosen = [well for well in self._wells if selection.includes(well)]
        self._starts = StartingValues(self._wells, self._selection, matrix)
        self._rw, self._matrix, self._start_again = rw, matrix, start_again
        self._names = {name: self._name_formula(name) for name in PROPERTIES}
        self._names |= {name: self._name_parameter(name) for name in PARAMETERS}
        self._origins: dict[str, str] = {}
        self._kept: list[str] = []
        self._notes: list[str] = []

    def add_shale_volume(self, method: str) -> None:
        self._define("VSH", SHALE_VOLUMES[method or "linear"].expression, bool(method))

    def add_lines_by_well(self) -> None:
        table, cells, failed = self._project.parameters, [], []
        for well in steps([well for well in self._chosen if has_input(well, "GR")]):
            starts = StartingValues([well], self._selection)
            try:
                cells += [self._cell(line, starts.of(line).value, well.name) for line in (GR_CLEAN, GR_SHALE)]
            except LithoscopeError:
                failed.append(well.name)
        if not self._start_again:
            taken = {cell.key for cell in table.cells}
            cells = [cell for cell in cells if cell.key not in taken]
        self._project = self._project.with_parameters(table.with_cells(cells), alone=True)
        if named := list(dict.fromkeys(cell.well for cell in cells)):
            self._notes.append(
                f"These have clean and shale lines of their own, which outrank any for a zone: "
                f"{list_first_few(named)}."
            )
        if failed:
            self._notes.append(f"With too little GR, these take the field's lines: {list_first_few(failed)}.")

    def add_porosities(self, method: str, in_gaps: str) -> None:
        if in_gaps and not method and self._has("PHIT"):
            raise LithoscopeError("Name the porosity too, as well as the one for its gaps.")
        total = first = POROSITIES[method or self._usual_porosity()].expression
        shale = _in_shale(first)
        if in_gaps:
            second = POROSITIES[in_gaps].expression
            total = f"fill({first}, {second})"
            lacking = " or ".join(f"missing({log})" for log in _logs_in(first))
            shale = f"if({lacking}, {_in_shale(second)}, {shale})"
        self._define("PHIT", f"max({total}, 0)", bool(method))
        self._define("PHIE", f"effective_porosity(PHIT, VSH, max({shale}, 0))", bool(method))

    def add_saturation(self, method: str) -> None:
        if self._rw is not None and self._is_formula(self._names["RW"]):
            raise LithoscopeError("RW is a formula in this project. Change it there, and give no Rw here.")
        if self._rw is not None or has_rw(self._project) or (self._has("SW") and not method):
            self._define("SW", SATURATIONS[method or "archie"].expression, bool(method))
            table, rw = self._project.parameters, self._names["RW"]
            if rw.casefold() in table.columns and isnan(table.value(rw)):
                self._notes.append(
                    f"{rw} has no row for all, so SW is missing wherever no other row gives it."
                )
        else:
            outcome = "is as it was" if self._has("SW") else "was not made"
            self._notes.append(f"SW {outcome}, for want of Rw. Give Rw at formation temperature.")

    def add_permeability(self, method: str) -> None:
        has_plugs = any(map(_has_plug_permeability, self._wells))
        predicted = _predicted_permeability(self._wells)
        if method == "predicted" and not predicted:
            raise LithoscopeError("No well has a predicted permeability. Use Predict a curve first.")
        is_open = not (method or self._has("PERM"))
        is_fitted = (method == "plugs" or (is_open and has_plugs)) and self._fit_plugs(bool(method))
        if not is_fitted and predicted and method in ("", "predicted"):
            self._define("PERM", f"[{predicted} in mD]", bool(method))
        elif not is_fitted:
            self._define("PERM", PERMEABILITIES["timur"].expression, bool(method))
        formula = property_formula(self._project, "PERM")
        if formula and formula.expression.startswith("timur("):
            self._notes.append(
                f"{formula.name} is Timur's published relation for sandstones. It is uncalibrated, and may "
                "be out by a factor of ten or more."
            )
        elif is_fitted and predicted and not method:
            self._notes.append(f"There is also {predicted}. Choose the predicted permeability to use that.")

    def finish(self) -> RockProperties:
        formulas = tuple(filter(None, (property_formula(self._project, name) for name in PROPERTIES)))
        if not formulas:
            raise LithoscopeError(f"No property can be made. {' '.join(self._notes[:2])}")
        read = {
            name.casefold(): name for each in formulas for name in names_read(each, self._project.formulas)
        }
        used = [name for name in PARAMETERS if self._names[name].casefold() in read]
        self._put_parameters(used)
        if self._rw is not None and "RW" not in used:
            self._notes.append("No formula reads RW, so the Rw that you gave is not used.")
        if self._matrix and not {"RHO_MA", "DT_MA"}.intersection(used):
            self._notes.append("No formula reads RHO_MA or DT_MA, so the matrix that you gave is not used.")
        for name in (name for name in used if self._names[name] != name):
            self._notes.append(f"The name {name} is taken, so the parameter is {self._names[name]}.")
        if self._kept:
            self._notes.append(f"The project's own formulas are kept: {', '.join(self._kept)}.")
        self._check_assumed_matrix()
        self._check_density()
        self._check_fit()
        table = self._project.parameters
        parameters = tuple(
            ParameterUsed(column.name, table.value(key), column.unit, self._origin_of(column.name))
            for key in read
            if (column := table.columns.get(key))
        )
        return RockProperties(self._project, formulas, parameters, tuple(self._notes))

    def _define(self, name: str, expression: str, is_chosen: bool) -> None:
        old, own_name = property_formula(self._project, name), self._names[name]
        if old and not is_chosen:
            self._kept.append(old.name)
            return
        read, logs = parse_expression(expression).names, _logs_in(expression)
        lacking = [each for each in read if each in PROPERTIES and not self._has(each)]
        lacking += [log for log in logs if not any(has_input(well, log) for well in self._chosen)]
        if lacking:
            if is_chosen:
                raise LithoscopeError(f"That {name} needs {lacking[0]}, which none of the chosen wells has.")
            self._notes.append(f"{name} was not made, for want of {' and '.join(lacking)}.")
            return
        self._put_parameters([each for each in read if each in PARAMETERS])
        for each in self._names.keys() & read:
            expression = rename_input(expression, each, self._names[each])
        if not old or old.expression != expression:
            self._project = self._project.with_formula(Formula(own_name, expression, PROPERTIES[name]))
            self._note_new_formula(name, old)
        if "fill(" not in expression:
            for log in logs:
                if without := [well.name for well in self._wells if not has_input(well, log)]:
                    self._notes.append(f"No {own_name}, for want of {log}, in {list_first_few(without)}.")

    def _note_new_formula(self, name: str, old: Formula | None) -> None:
        if old and old == property_formula(self._project, name):
            self._notes.append(f"{old.name} is fitted again, in place of its earlier parameters.")
        elif old:
            self._notes.append(f"{old.name} is replaced. It was {old.expression}.")
        elif self._names[name] != name:
            own, choice = self._names[name], _SUMMED_AS.get(name)
            self._notes.append(f"The name {name} is taken, so the formula is {own}. Write that in cut-offs.")
            # Pay would otherwise mix the delivered curve with the rest of the chain.
            if choice and not getattr(summation := self._project.summation.options, choice):
                options = replace(summation, **{choice: own})  # type: ignore[arg-type]
                self._project = replace(
                    self._project, summation=replace(self._project.summation, options=options)
                )

    def _fit_plugs(self, is_chosen: bool) -> bool:
        """Whether it could. Unless a fit was asked for, the reason why not is only noted."""
        old, name = property_formula(self._project, "PERM"), self._names["PERM"]
        try:
            curve = fit_permeability_curve(self._project, "", "", self._names["PHIE"])
        except LithoscopeError as error:
            if is_chosen:
                raise
            self._notes.append(f"Permeability could not be fitted to the plugs. {error}")
            return False
        self._project = with_permeability_curve(self._project, curve, name)
        self._note_new_formula("PERM", old)
        self._notes += curve.remarks
        origin = f"Fitted to {curve.transforms[0].plugs:,} plugs"
        self._origins |= {cell.name: origin for cell in curve.cells(name)}
        return True

    def _put_parameters(self, names: Sequence[str]) -> None:
        """Their rows for the whole field, where they have none or are to start again."""
        table, cells = self._project.parameters, []
        for name in names:
            own_name, old = self._names[name], table.value(self._names[name])
            if own_name in self._origins or self._is_formula(own_name):
                continue
            if name == "RW":
                if self._rw is None:
                    continue
                start = Start(self._rw, "Given")
            elif isnan(old) or self._start_again or (self._matrix and name in ("RHO_MA", "DT_MA")):
                start = self._starts.of(name)
            else:
                continue
            cells.append(cell := self._cell(name, start.value))
            self._origins[own_name] = start.origin + (
                "" if isnan(old) or old == cell.value else f". It was {old:g}"
            )
        self._project = self._project.with_parameters(table.with_cells(cells), alone=True)

    def _cell(self, name: str, value: float, well: str = "") -> ParameterCell:
        """In the unit that the table already has for it."""
        unit, column = PARAMETERS[name], self._project.parameters.columns.get(self._names[name].casefold())
        if not column:
            return ParameterCell(self._names[name], value, well, unit=unit)
        factor = factor_between(unit, column.unit) or 1.0
        if not column.unit and unit == "v/v" and max(column.values) > 1:
            factor = 100.0
        return ParameterCell(column.name, round(value * factor, 9), well, unit=column.unit)

    def _origin_of(self, name: str) -> str:
        origins = {own.casefold(): origin for own, origin in self._origins.items()}
        cells = [cell for cell in self._project.parameters.cells if cell.name.casefold() == name.casefold()]
        narrower = sum(bool(cell.well or cell.zone or cell.facies) for cell in cells)
        others = f". Rows by well, zone or facies: {narrower:,}" if narrower else ""
        return origins.get(name.casefold(), "Kept from the table") + others

    def _check_assumed_matrix(self) -> None:
        """The logs cannot choose the matrix, as clay, gas and barite move them too. They can cast doubt."""
        if any(ASSUMED in origin for origin in self._origins.values()):
            (photoelectric,) = self._starts.in_clean_rock("PE")
            usual = np.median(photoelectric) if len(photoelectric) else np.nan
            doubt = f", but PE is {usual:.1f} in the cleanest rock, as in a carbonate"
            is_carbonate = _CARBONATE_PE[0] <= usual <= _CARBONATE_PE[1]
            self._notes.insert(
                0, f"Sandstone is assumed{doubt if is_carbonate else ''}. Choose the matrix if that is wrong."
            )

    def _check_density(self) -> None:
        if self._names["RHO_MA"] not in self._origins:
            return
        grain = np.array(self._starts.of("RHO_MA").value)
        neutron, density = self._starts.in_clean_rock("NPHI", "RHOB")
        separation = neutron_porosity(neutron, grain) - density_porosity(density, grain)
        if len(separation) and abs(apart := np.median(separation)) > _MOST_SEPARATION:
            side, cause = ("over", "clay") if apart > 0 else ("under", "gas")
            self._notes.append(
                f"At a grain density of {grain:g}, neutron porosity is {abs(apart):.2f} {side} density "
                f"porosity in the cleanest rock. Unless that is {cause}, the rock or the neutron log is "
                "on another matrix."
            )
        if (share := self._starts.share_too_light()) > _MOST_TOO_LIGHT:
            self._notes.append(
                f"RHOB is under {LIGHTEST_ROCK:g} at {share * 100:.0f} % of the samples, where porosity "
                "may be that of a washout or of coal. Leave out bad hole."
            )

    def _check_fit(self) -> None:
        """A fit is calibrated to the porosity of its day."""
        formula, bias = property_formula(self._project, "PERM"), f"{self._names['PERM']}_BIAS"
        if not formula or bias not in formula.expression or bias in self._origins:
            return
        before, now = (digest_fit_inputs(formula, each.settings) for each in (self._before, self._project))
        if before != now:
            self._notes.append(f"{formula.name} was fitted to the porosity as it was. Fit it to plugs again.")

    def _usual_porosity(self) -> str:
        """The first that half of the wells have, or else that any has."""

        def share(method: str) -> float:
            logs = _logs_in(POROSITIES[method].expression)
            return sum(all(has_input(well, log) for log in logs) for well in self._chosen) / len(self._chosen)

        return max(POROSITIES, key=lambda method: min(share(method), 0.5))

    def _name_formula(self, name: str) -> str:
        if formula := property_formula(self._project, name):
            return formula.name
        is_taken = self._is_parameter(name) or any(curve_for(well, name) for well in self._wells)
        return name + CALCULATED if is_taken else name

    def _name_parameter(self, name: str) -> str:
        """A formula of that name stands in for it; but M and N are also the names of lithology curves."""
        if self._is_parameter(other := f"{name}_PAR"):
            return other
        if self._is_parameter(name) or (self._is_formula(name) and len(name) > 1):
            return name
        is_taken = self._is_formula(name) or any(curve_for(well, name) for well in self._wells)
        return other if is_taken else name

    def _has(self, name: str) -> bool:
        return property_formula(self._project, name) is not None

    def _is_formula(self, name: str) -> bool:
        return any(each.name.casefold() == name.casefold() for each in self._project.formulas)

    def _is_parameter(self, name: str) -> bool:
        return name.casefold() in self._project.parameters.columns


def _logs_in(expression: str) -> list[str]:
    return [name for name in parse_expression(expression).names if standard_input(name)]


def _in_shale(expression: str) -> str:
    """The same porosity, from what the logs read in shale."""
    for log, parameter in _IN_SHALE.items():
        expression = rename_input(expression, log, parameter)
    return expression


def _has_plug_permeability(well: Well) -> bool:
    measured = well.core.plugs.measurements if well.core.plugs else {}
    return any(is_permeability(name, each.unit) for name, each in measured.items())


def _predicted_permeability(wells: Sequence[Well]) -> str:
    """The name of its expected value, which is what adds up; or ""."""
    for well in map(without_stale_predictions, wells):
        for target in predicted_targets(well):
            heading = well.headings.get(curve_names(target).mean)
            if heading and is_permeability(target, heading.unit):
                return heading.mnemonic
    return ""
