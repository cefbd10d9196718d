"""A curve as what is being learnt: its measured values, and the inputs that may predict it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few, name_key
from lithoscope.engine.learning.curves.target import Target, find_log_floor, find_target
from lithoscope.engine.learning.examples import Example, Subject
from lithoscope.engine.learning.input_choice import find_input
from lithoscope.engine.learning.preparation import Preparation
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.logs.inputs.lineage import (
    CORE_PLUGS,
    PREDICTED_CURVE,
    UNKNOWN_LOGS,
    curves_read,
    find_facies_read,
    lineage_of,
    lineage_of_curve,
    role_in_lineage,
)
from lithoscope.engine.logs.inputs.standard import INPUTS, USUAL, Input
from lithoscope.engine.logs.inputs.values import curve_for, has_input, input_values
from lithoscope.engine.logs.processing.bad_hole import left_out_mask
from lithoscope.engine.logs.roles.units import ROLES
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.wells.predictions import PREDICTED_FACIES, curve_names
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
_FEWEST_SAMPLES = 10


@dataclass(frozen=True)
class CurveLabels(Subject):
    target: Target

    @property
    def title(self) -> str:
        return self.target.name

    @property
    def plural(self) -> str:
        return f"values of {self.target.name}"

    @property
    def is_on_core(self) -> bool:
        return self.target.source == "plugs"

    def is_in(self, well: Well) -> bool:
        return self.target.is_in(well)

    def label_records(self, well: Well) -> object:
        if self.is_on_core:
            return well.core.plugs, well.core.shifts
        return (well.settings, well.core.plugs, well.core.shifts) if self.target.source == "formula" else None

    def read_labels(self, well: Well) -> Floats:
        """The measured target, without the samples that were left out."""
        values = self.target.measured(well)
        return np.where(left_out_mask(well) | np.isinf(values), np.nan, values)

    def read_logs(self, preparation: Preparation, well: Well, in_any_zone: bool = False) -> WellLogs:
        """Bad hole is just where a density or a sonic is wanted, so a log is predicted there too."""
        if self.target.source == "role":
            own_rules = replace(well.exclusions, washout=None, density_correction=None)
            model_rules = replace(preparation.bad_hole, washout=None, density_correction=None)
            preparation, well = (
                replace(preparation, bad_hole=model_rules),
                replace(well, exclusions=own_rules),
            )
        return preparation.logs(well, in_any_zone)

    def names_in_lineage(self, well: Well) -> set[str]:
        """What stands for the target, or for a prediction of it, in a lineage."""
        target = self.target
        names = set(curve_names(target.name))
        if target.source == "role":
            names |= curves_read(well, [target.role])
        elif target.source != "plugs":
            names.add(curve_for(well, target.name) or target.name)
        roles = {role_in_lineage(target.role)} if target.source == "role" else set()
        return roles | {name.upper() for name in names}

    def is_in_lineage_of(self, name: str, wells: Sequence[Well]) -> bool:
        plugs = {CORE_PLUGS} if self.is_on_core else set()
        return any(lineage_of(well, [name]) & (self.names_in_lineage(well) | plugs) for well in wells)

    def refuse_leaks(self, inputs: Sequence[Input], wells: Sequence[Well]) -> None:
        for each in inputs:
            if self.is_in_lineage_of(each.name, wells):
                raise LithoscopeError(
                    f"{each.name} is {self.title} or is made from it, so it cannot be an input. Leave it out."
                )

    def choose_inputs(self, recipe: Recipe, wells: Sequence[Well]) -> tuple[Recipe, list[str]]:
        target, names, notes = self.target, recipe.inputs, []
        if not names:
            usual = default_curve_inputs(wells, target)
            usual = tuple(name for name in usual if not self.is_in_lineage_of(name, wells))
            copies = _find_copies(wells, target, usual)
            notes += [f"{name} is a copy of {target.name}, so it is not an input." for name in copies]
            names = tuple(name for name in usual if name not in copies)
        if not names:
            raise LithoscopeError(
                f"The wells have no recognised log to predict {target.name} from. "
                f"Name the inputs, from {list_first_few(list(wells[0].headings), 30)}."
            )
        inputs = [find_input(wells, name) for name in names]
        if not self.is_on_core:
            _refuse_unknown_lineage(wells, target, inputs)
        notes += _note_disguises(wells, target, inputs)
        if recipe.regressor().uses_facies and not any(well.core.descriptions for well in wells):
            notes.append("The wells have no core facies, so the regressions are by electrofacies.")
        # Rock properties follow gamma ray itself, where facies separate better on its logarithm.
        scales = {each.name: "linear" for each in inputs if each.name == "GR"} | dict(recipe.scales)
        return replace(recipe, inputs=names, scales=scales), notes

    def explain_shortage(self, examples: Sequence[Example]) -> str:
        count = sum(np.count_nonzero(example.labelled) for example in examples)
        if count >= _FEWEST_SAMPLES:
            return ""
        return (
            f"Training needs {_FEWEST_SAMPLES} samples of {self.title} that have logs and are not left out, "
            f"and has {count}."
        )

    def relearn(self, examples: Sequence[Example]) -> Self:
        """A logarithmic scale's floor is learnt."""
        if not self.target.is_log:
            return self
        values = np.concatenate([example.labels[example.labelled] for example in examples])
        floor = find_log_floor(values) if (values > 0).any() else self.target.lowest
        return replace(self, target=replace(self.target, lowest=floor))


def find_curve_labels(wells: Sequence[Well], recipe: Recipe) -> CurveLabels:
    recipe.regressor()  # which refuses a method for facies, before any well is read
    target = find_target(wells, recipe.target, recipe.target_scale)
    for well in wells if target.source in ("curve", "formula") else ():
        if target.source == "formula" and find_facies_read(well, [target.name]):
            raise LithoscopeError(
                f"{target.name} depends on the facies, which are predicted. "
                "Choose a measured curve as the target."
            )
        for curve in curves_read(well, [target.name]):
            if lineage_of_curve(well, curve) & {PREDICTED_CURVE, PREDICTED_FACIES}:
                raise LithoscopeError(
                    f"{curve} in {well.name} is Lithoscope's own prediction, and a model that learns from "
                    "predictions is only scored against itself. Choose a measured curve as the target."
                )
    return CurveLabels(target)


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


def _find_copies(wells: Sequence[Well], target: Target, names: Sequence[str]) -> list[str]:
    """The inputs that merely repeat a logged target, as when one resistivity was copied to fill another.

    An interpretation may follow one log exactly, as shale volume follows gamma ray, and that is no copy.
    """
    if not _roles_in_disguise(target):
        return []
    return [name for name in names if _correlation(wells, target, name) > _COPY]


def _refuse_unknown_lineage(wells: Sequence[Well], target: Target, inputs: Sequence[Input]) -> None:
    for each in inputs:
        if well := next((well for well in wells if UNKNOWN_LOGS in lineage_of(well, [each.name])), None):
            raise LithoscopeError(
                f"{each.name} in {well.name} rests on a prediction whose file does not say what it was made "
                f"from, and that may be {target.name} itself. Predict it again and keep it as LAS, or leave "
                "it out."
            )


def _note_disguises(wells: Sequence[Well], target: Target, inputs: Sequence[Input]) -> list[str]:
    """Of the inputs that seem to be made from the target, though no lineage says so."""
    notes, roles = [], _roles_in_disguise(target)
    for each in inputs:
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


def _correlation(wells: Sequence[Well], target: Target, name: str) -> float:
    """Its size, as the values stand or as logarithms, whichever is greater."""
    wells = [well for well in wells if target.is_in(well)][:_WELLS_COMPARED]
    pairs = np.hstack([[target.measured(well), input_values(well, name)] for well in wells])
    pairs = pairs[:, np.isfinite(pairs).all(axis=0)]
    if pairs.shape[1] < 3 or not np.ptp(pairs, axis=1).all():
        return 0.0
    forms = [pairs, np.log(pairs)] if pairs.min() > 0 else [pairs]
    return max(abs(float(np.corrcoef(form)[0, 1])) for form in forms)
