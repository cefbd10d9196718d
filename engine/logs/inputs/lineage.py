"""What a curve or an input was made from. A label or target in an input's lineage is a leak.

A lineage is a set of names: curves and formulas in upper case, roles as `log DT`, and the marks below.
The curves that Lithoscope makes keep theirs in their headings, and so in exports.
"""

from collections.abc import Sequence
from functools import partial

from lithoscope.engine.logs.inputs.parameter_values import parameter_named
from lithoscope.engine.logs.inputs.standard import standard_input
from lithoscope.engine.logs.inputs.values import (
    curve_for,
    formula_named,
    group_members,
    is_final_facies,
    names_read,
    source_in_formula,
)
from lithoscope.engine.logs.roles.values import role_curves
from lithoscope.engine.wells.parameters import ParameterColumn
from lithoscope.engine.wells.predictions import (
    FINAL_FIT,
    PREDICTED_FACIES,
    curve_names,
    predicted_facies_curves,
    predicted_targets,
)
from lithoscope.engine.wells.well import Well

CORE_FACIES = "core facies"
PREDICTED_CURVE = "predicted curve"
CORE_PLUGS = "core plugs"
UNKNOWN_LOGS = "unknown logs"
"""Marks a predicted curve that has lost its lineage, as in a table."""

_DENSITY_ROLES = {"RHOB", "DPHI"}  # either is worked out from the other where a well lacks it


def lineage_of(well: Well, names: Sequence[str]) -> set[str]:
    """These inputs themselves, and all that they were made from in this well."""
    lineage: set[str] = set()
    for formula in filter(None, (formula_named(well, name) for name in names)):
        read = [formula.name, *names_read(formula, well.formulas)]
        lineage.update(name.upper() for name in read if formula_named(well, name))
    if find_facies_read(well, names):
        lineage |= {CORE_FACIES, PREDICTED_FACIES}
    if find_plugs_read(well, names):
        lineage.add(CORE_PLUGS)
    for curve in curves_read(well, names):
        lineage |= lineage_of_curve(well, curve)
    return lineage


def find_facies_read(well: Well, names: Sequence[str]) -> list[str]:
    """What makes these inputs depend on the final facies: itself, or parameters that differ by facies."""
    by_facies = [each.name for each in parameters_read(well, names) if each.facies]
    return [*filter(is_final_facies, _with_names_read(well, names)), *by_facies]


def find_plugs_read(well: Well, names: Sequence[str]) -> list[str]:
    return [name for name in _with_names_read(well, names) if source_in_formula(well, name) == "plugs"]


def parameters_read(well: Well, names: Sequence[str]) -> list[ParameterColumn]:
    read = [name for name in _with_names_read(well, names) if source_in_formula(well, name) == "parameter"]
    return list({column.name: column for name in read if (column := parameter_named(well, name))}.values())


def _with_names_read(well: Well, names: Sequence[str]) -> list[str]:
    formulas = filter(None, (formula_named(well, name) for name in names))
    return [*names, *(name for formula in formulas for name in names_read(formula, well.formulas))]


def lineage_of_curve(well: Well, curve: str) -> set[str]:
    inherited = well.headings[curve].lineage
    lineage = {curve.upper(), *inherited}
    lineage.update(role_in_lineage(role) for role in well.roles if curve in role_curves(well, role))
    if curve == well.core.curve:
        lineage.add(CORE_FACIES)
    if not inherited and curve in predicted_facies_curves(well):
        lineage.add(PREDICTED_FACIES)
    if not inherited and any(map(partial(_has_lost_lineage, well, curve), predicted_targets(well))):
        lineage |= {PREDICTED_CURVE, UNKNOWN_LOGS}
    if not inherited and _is_final_fit(well, curve):
        lineage.add(FINAL_FIT)
    return lineage


def _has_lost_lineage(well: Well, curve: str, target: str) -> bool:
    """Beside a prediction that has kept its lineage, a curve such as GR_MEAN is the well's own."""
    names = curve_names(target)
    return curve in names and not well.headings[names.predicted].lineage


def _is_final_fit(well: Well, curve: str) -> bool:
    """Another program may keep only a curve's description, and a table keeps only the names."""
    heading = well.headings[curve]
    if heading.origin == "model":
        return FINAL_FIT in heading.description
    names = curve_names(heading.mnemonic.rpartition("_")[0])
    held = well.headings.get(names.held)
    return heading.mnemonic in names.final and bool(
        held and not held.lineage and names.predicted in well.headings
    )


def role_in_lineage(role: str) -> str:
    """Not the bare name, as a curve called K need not be potassium."""
    return f"log {role}"


def curves_read(well: Well, names: Sequence[str]) -> set[str]:
    """The well's curves that these inputs are made from."""
    curves = set()
    for name in names:
        if formula := formula_named(well, name):
            plain = [each for each in names_read(formula, well.formulas) if not formula_named(well, each)]
            curves |= curves_read(well, [each for each in plain if source_in_formula(well, each) == "input"])
        elif standard := standard_input(name):
            roles = {standard.name, *standard.requires}
            if any(role in _DENSITY_ROLES and role not in well.roles for role in roles):
                roles |= _DENSITY_ROLES
            curves |= {curve for role in roles for curve in role_curves(well, role)}
        elif curve := curve_for(well, name):
            curves |= {curve, *group_members(well, name)}
    return curves
