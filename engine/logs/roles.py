"""Roles: what a curve measures, in one fixed unit and on one matrix, whoever logged it."""

from dataclasses import replace

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.matrix import LIMESTONE, MATRICES, bulk_density, density_porosity, on_limestone
from lithoscope.engine.logs.recognition import judged_matrix, judged_unit, recognise_roles, valid_values
from lithoscope.engine.logs.units import ROLES
from lithoscope.engine.wells.well import Assignment, Well, curve_named

__all__ = ["MATRICES", "ROLES", "has_role", "role_values", "with_auto_role", "with_role"]

_STAND_INS = {"DPHI": "RHOB", "RHOB": "DPHI"}


def has_role(well: Well, role: str) -> bool:
    """Whether a curve plays the role, or it can be computed. It loads no samples."""
    return bool(_assigned(well, role) or _assigned(well, _STAND_INS.get(role, "")))


def role_values(well: Well, role: str) -> Floats:
    """A new array in the role's fixed unit, on limestone matrix; NaN where missing or impossible."""
    if chosen := _assigned(well, role):
        values = valid_values(well, role, chosen.curve, chosen.unit)
        return on_limestone(role, values, chosen.matrix) if ROLES[role].has_matrix else values
    if not has_role(well, role):
        return np.full(well.row_count, np.nan)
    other = role_values(well, _STAND_INS[role])
    return ROLES[role].blank_impossible(
        density_porosity(other) if role == "DPHI" else bulk_density(other, LIMESTONE)
    )


def with_role(well: Well, role: str, curve: str | None, unit: str = "", matrix: str = "") -> Well:
    """The user's choice of curve for a role. None is kept as an assignment whose curve is ""."""
    if role not in ROLES:
        raise LithoscopeError(f"There is no role called {role}. Choose from {', '.join(ROLES)}.")
    chosen = Assignment("", "", by_user=True) if curve is None else _checked(well, role, curve, unit, matrix)
    return replace(well, roles={**well.roles, role: chosen})


def with_auto_role(well: Well, role: str) -> Well:
    """The well with the role worked out from its curves again."""
    others = {name: chosen for name, chosen in well.roles.items() if name != role}
    found = recognise_roles(replace(well, roles=others)).roles
    return replace(well, roles=others | ({role: found[role]} if role in found else {}))


def _assigned(well: Well, role: str) -> Assignment | None:
    chosen = well.roles.get(role)
    return chosen if chosen and chosen.curve not in ("", well.core.curve) else None


def _checked(well: Well, role: str, curve: str, unit: str, matrix: str) -> Assignment:
    entry, curve = ROLES[role], curve_named(well, curve)
    if curve == well.core.curve or well.values(curve).dtype.kind != "f":
        what = "its core facies" if curve == well.core.curve else "text"
        raise LithoscopeError(f"{curve} in {well.name} holds {what}, so it cannot be {role}. Choose another.")
    known = entry.unit_spelled(unit) if unit else judged_unit(well, role, curve)[0]
    if known is None:
        raise LithoscopeError(f"{role} cannot be in {unit}. Choose from {', '.join(entry.units)}.")
    if matrix and matrix not in MATRICES:
        raise LithoscopeError(f"There is no matrix called {matrix}. Choose from {', '.join(MATRICES)}.")
    if np.isnan(valid_values(well, role, curve, known)).all():
        raise LithoscopeError(
            f"{curve} in {well.name} has no value that is possible for {role} in {known or 'any unit'}. "
            "Choose another curve or unit."
        )
    chosen = Assignment(curve, known, by_user=True)
    if entry.has_matrix:
        return chosen._replace(matrix=matrix or judged_matrix(well, role, chosen, well.roles)[0])
    return chosen
