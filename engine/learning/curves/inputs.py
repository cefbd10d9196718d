"""Which inputs predict a target, and which are only the target in disguise."""

from collections.abc import Sequence

import numpy as np

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import name_key
from lithoscope.engine.learning.curves.target import Target
from lithoscope.engine.learning.input_choice import curves_read
from lithoscope.engine.logs.inputs.standard import INPUTS, USUAL, Input
from lithoscope.engine.logs.inputs.values import curve_for, formula_named, has_input, input_values, names_read
from lithoscope.engine.logs.roles.units import ROLES
from lithoscope.engine.wells.predictions import curve_names
from lithoscope.engine.wells.well import Well

_MADE_FROM_THE_SAME = {
    "RHOB": {"DPHI"},
    "DPHI": {"RHOB"},
    "PHI": {"NPHI", "DPHI", "RHOB"},
    "N-D": {"NPHI", "DPHI", "RHOB"},
}
_COPY = 0.9995  # correlation with the target
_NEAR_COPY = 0.95
_WELLS_COMPARED = 30


def default_curve_inputs(wells: Sequence[Well], target: Target) -> tuple[str, ...]:
    """The usual logs that half of the wells with the target have, less those that it is made from or gives.

    Interpreted curves are never among them. It loads no samples.
    """
    wells = [well for well in wells if target.is_in(well)]
    roles = _roles_in_disguise(target)
    names = [
        name
        for name in dict.fromkeys([*USUAL, "Rm"])
        if not roles & {name, *INPUTS[name].requires}
        and 2 * sum(has_input(well, name) for well in wells) >= max(len(wells), 1)
    ]
    if "RHOB" in names and "NPHI" in names:
        names = [name for name in names if name not in ("PHI", "N-D")]
    return tuple(names)


def find_copies(wells: Sequence[Well], target: Target, names: Sequence[str]) -> list[str]:
    """The inputs that merely repeat a logged target, as when one resistivity was copied to fill another.

    An interpretation may follow one log exactly, as shale volume follows gamma ray, and that is no copy.
    """
    if not _roles_in_disguise(target):
        return []
    return [name for name in names if _correlation(wells, target, name) > _COPY]


def check_inputs(wells: Sequence[Well], target: Target, inputs: Sequence[Input]) -> list[str]:
    """Refuse inputs that are made from the target, and return notes on those that seem to be."""
    notes, roles = [], _roles_in_disguise(target)
    for each in inputs:
        if is_made_from_target(wells, target, each.name):
            raise LithoscopeError(
                f"{each.name} is {target.name} or is made from it, so it cannot be an input. Leave it out."
            )
        is_computed = each.source in ("curve", "formula") and each.scale != "categories"
        if roles & set(each.requires) or (
            is_computed and _correlation(wells, target, each.name) > _NEAR_COPY
        ):
            notes.append(
                f"{each.name} may be {target.name} in disguise, which would flatter the scores. "
                "Leave it out unless new wells will have it."
            )
    return notes


def _roles_in_disguise(target: Target) -> set[str]:
    """The roles that measure the same thing as the target."""
    if target.source == "plugs":
        return set()
    key = name_key(target.name.partition(":")[0])
    named = {role for role, each in ROLES.items() if key in each.mnemonics and key not in each.doubtful}
    roles = {target.role} if target.role else named
    return roles.union(*(_MADE_FROM_THE_SAME.get(role, ()) for role in roles))


def is_made_from_target(wells: Sequence[Well], target: Target, name: str) -> bool:
    """Whether the input is the target, is computed from it, or is an earlier prediction of it."""
    for well in filter(target.is_in, wells):
        formula = formula_named(well, name)
        names = [name, *(names_read(formula, well.formulas) if formula else ())]
        if target.source == "formula" and name_key(target.name) in map(name_key, names):
            return True
        own = set(curve_names(target.name))
        if target.source == "role":
            own |= curves_read(well, [target.role])
        elif target.source == "curve":
            own.add(curve_for(well, target.name) or "")
        if own & curves_read(well, [name]):
            return True
    return False


def _correlation(wells: Sequence[Well], target: Target, name: str) -> float:
    """Its size, as the values stand or as logarithms, whichever is greater."""
    wells = [well for well in wells if target.is_in(well)][:_WELLS_COMPARED]
    pairs = np.hstack([[target.measured(well), input_values(well, name)] for well in wells])
    pairs = pairs[:, np.isfinite(pairs).all(axis=0)]
    if pairs.shape[1] < 3 or not np.ptp(pairs, axis=1).all():
        return 0.0
    forms = [pairs, np.log(pairs)] if pairs.min() > 0 else [pairs]
    return max(abs(float(np.corrcoef(form)[0, 1])) for form in forms)
