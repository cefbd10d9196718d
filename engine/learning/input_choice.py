"""From the names in a recipe to the definitions of a model's inputs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from lithoscope.engine.base.errors import LithoscopeError, MissingCurve
from lithoscope.engine.base.names import zone_key
from lithoscope.engine.logs.depth_matching import is_permeability
from lithoscope.engine.logs.inputs.formulas import stated_unit
from lithoscope.engine.logs.inputs.lineage import (
    CORE_FACIES,
    CORE_PLUGS,
    PREDICTED_CURVE,
    curves_read,
    find_facies_read,
    find_plugs_read,
    lineage_of,
    lineage_of_curve,
)
from lithoscope.engine.logs.inputs.standard import SCALES, Input, standard_input
from lithoscope.engine.logs.inputs.values import (
    DEPTH_NAMES,
    curve_for,
    formula_named,
    has_input,
    input_categories,
    input_for,
    input_name_of,
    input_values,
    is_final_facies,
    unknown_input,
)
from lithoscope.engine.logs.roles.values import role_played_by
from lithoscope.engine.wells.labels import is_rock_type
from lithoscope.engine.wells.predictions import PREDICTED_FACIES
from lithoscope.engine.wells.well import Well

MOST_CATEGORIES = 60
_WELLS_CONSULTED = 9  # to suggest a scale


def define_inputs(wells: Sequence[Well], names: Sequence[str], scales: Mapping[str, str]) -> list[Input]:
    """What the names mean in the training wells, each with the scale chosen for it or else suggested."""
    refuse_core_in_inputs(
        wells, [name for name in names if is_final_facies(name) or formula_named(wells[0], name)]
    )
    definitions = {each.name: each for each in (find_input(wells, name) for name in names)}
    for name, scale in scales.items():
        each = find_input(wells, name)
        if scale not in SCALES:
            raise LithoscopeError(f"The scale of {name} must be one of {', '.join(SCALES)}, not {scale}.")
        if each.name not in definitions:
            raise LithoscopeError(f"{name} is given a scale, but is not among the inputs.")
        if scale != "categories" and _holds_names(wells, each):
            raise LithoscopeError(f"{name} holds names and not numbers, so it can only be categories.")
        definitions[each.name] = replace(each, scale=scale)
    for each in definitions.values():
        refuse_facies_as_input(wells, each)
        if any(CORE_PLUGS in lineage_of(well, [each.name]) for well in wells if each.source != "role"):
            raise LithoscopeError(f"{each.name} is made from plugs, so no model can read it. Leave it out.")
    return [_learn_range(wells, each) for each in definitions.values()]


def find_input(wells: Sequence[Well], name: str) -> Input:
    """The input that a user means. A curve that plays one role in all its wells stands for that role."""
    name, standard = name.strip(), standard_input(name)
    if standard and any(has_input(well, name) for well in wells):
        return standard
    if standard and not any(curve_for(well, name) for well in wells):
        remedy = "Import tops and zones" if standard.source == "tops" else "Assign a curve to it"
        raise MissingCurve(f"None of the training wells has {standard.name}. {remedy}, or train without it.")
    if name.casefold() in DEPTH_NAMES and not any(formula_named(well, name) for well in wells):
        return Input("Depth", "curve", "Measured depth", "m")
    is_formula = any(formula_named(well, name) for well in wells)
    name = name if is_formula else input_name_of(name)
    if not (having := [well for well in wells if has_input(well, name)]):
        raise unknown_input(name, wells)
    if not is_formula and not name.startswith("curve:") and (played := _role_played(having, name)):
        return played
    found = [input_for(well, name) for well in having[:_WELLS_CONSULTED]]
    scale = Counter(each.scale for each in found if each).most_common(1)[0][0]
    assert found[0]
    return replace(found[0], scale=scale, unit=found[0].unit if is_formula else stated_unit(having, name))


def unused_curves(wells: Sequence[Well], names: Sequence[str]) -> list[str]:
    """The curves of the training wells that none of the inputs reads, apart from labels."""
    used = {
        well.headings[c].mnemonic for well in wells for c in curves_read(well, names) if c in well.headings
    }
    every = [
        h.mnemonic for w in wells for name, h in w.headings.items() if w.core.curve not in (name, h.mnemonic)
    ]
    return [mnemonic for mnemonic in dict.fromkeys(every) if mnemonic not in used]


def _role_played(wells: Sequence[Well], curve: str) -> Input | None:
    roles = {role_played_by(well, curve_for(well, curve) or "") for well in wells}
    return standard_input(roles.pop()) if len(roles) == 1 else None


def _holds_names(wells: Sequence[Well], each: Input) -> bool:
    if each.source != "curve":
        return each.source == "tops" and each.scale == "categories"
    curves = [(well, curve_for(well, each.name)) for well in wells]
    return any(well.values(curve).dtype.kind != "f" for well, curve in curves if curve)


def refuse_core_in_inputs(wells: Sequence[Well], names: Sequence[str]) -> None:
    """Training wells would give a model their core, which other wells lack, so its scores would flatter."""
    for name in names:
        if facies := find_facies_read(wells[0], [name]):
            how = "" if facies[0] == name else f", through {facies[0]}"
            raise LithoscopeError(
                f"{name} depends on the facies{how}, so no model can read it. "
                "Use the logs that it is made from."
            )
        if any(find_plugs_read(well, [name]) for well in wells if well.core.plugs):
            raise LithoscopeError(f"{name} is made from plugs, so no model can read it. Leave it out.")


def refuse_facies_as_input(wells: Sequence[Well], each: Input) -> None:
    """A model that is shown the answer scores well and predicts nothing."""
    labels = {CORE_FACIES, *(well.core.curve.upper() for well in wells if well.core.curve)}
    for well in wells:
        for curve in curves_read(well, [each.name]):
            if each.source == "role" and not well.headings[curve].lineage:
                continue
            lineage = lineage_of_curve(well, curve)
            if _defines_rock_types(well, lineage):
                raise LithoscopeError(
                    f"{each.name} reads {curve}, and the labels are rock types that were made from "
                    "permeability, so it cannot be an input. Leave it out."
                )
            if lineage & labels or PREDICTED_FACIES in lineage:
                what = "is" if each.source == "curve" else f"is made from {curve}, which is"
                what += " made from" if well.headings[curve].lineage else ""
                kind = "the label" if lineage & labels else "an earlier prediction of the label"
                raise LithoscopeError(f"{each.name} {what} {kind}, so it cannot be an input. Leave it out.")


def _defines_rock_types(well: Well, lineage: set[str]) -> bool:
    if PREDICTED_CURVE in lineage or not any(map(is_rock_type, well.core.descriptions.labels)):
        return False
    return any(
        is_permeability(name, each.unit) for name, each in well.headings.items() if name.upper() in lineage
    )


def _learn_range(wells: Sequence[Well], each: Input) -> Input:
    """With its categories, or with a floor that suits its values on a log scale."""
    if each.scale == "categories":
        names: dict[str, str] = {}
        for well in wells:
            found = input_categories(well, each.name)
            for position in np.unique(found.positions[found.positions >= 0]):
                names.setdefault(category_key(each, found.names[position]), found.names[position])
        if len(names) > MOST_CATEGORIES:
            raise LithoscopeError(
                f"{each.name} has {len(names):,} different values, and the limit is {MOST_CATEGORIES}. "
                "Give it a linear scale, or leave it out."
            )
        return replace(each, categories=tuple(names.values()))
    if each.scale != "log" or each.source == "role":
        return each
    values = np.concatenate([input_values(well, each.name, each.unit) for well in wells])
    if np.count_nonzero(values < 0) > 0.05 * np.count_nonzero(~np.isnan(values)) or not (values > 0).any():
        raise LithoscopeError(f"{each.name} has negative values, so it needs a linear scale.")
    return replace(each, floor=float(np.percentile(values[values > 0], 0.1)))


def category_key(each: Input, name: str) -> str:
    """Zones match as they do everywhere else. In other labels, signs such as 2+ and 2- matter."""
    return zone_key(name) if each.source == "tops" else name.casefold()
