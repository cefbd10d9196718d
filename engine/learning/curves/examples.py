"""From wells to what a regressor sees: logs, and the target's measured values."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.learning.curves.inputs import (
    check_inputs,
    default_curve_inputs,
    find_copies,
    is_made_from_target,
)
from lithoscope.engine.learning.curves.target import Target, find_target
from lithoscope.engine.learning.examples import Example, core_labels, has_enough_logs
from lithoscope.engine.learning.folds import borehole_numbers
from lithoscope.engine.learning.input_choice import curves_read, find_input
from lithoscope.engine.learning.preparation import Preparation
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.logs.processing.bad_hole import left_out_mask
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.wells.predictions import curve_names, predicted_curves, predicted_targets
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Exclusions, Well

_FEWEST_SAMPLES = 10


class CurveExample(NamedTuple):
    """A training well, at the samples that have the target and enough logs."""

    well: Well
    logs: WellLogs
    """Of the whole well."""
    rows: Ints
    features: Floats
    values: Floats
    """The target, on the model's scale."""
    facies: np.ndarray
    """The name of each sample's core facies, or "" if it has none or the method does not use them."""
    borehole: int = -1
    """The same for wells that share a name, a UWI or samples."""

    def keep(self, is_kept: Mask) -> Self:
        """With only the samples at which a mask of the whole well is true."""
        kept = is_kept[self.rows]
        if kept.all():
            return self
        return self._replace(
            rows=self.rows[kept],
            features=self.features[kept],
            values=self.values[kept],
            facies=self.facies[kept],
        )

    def for_folds(self) -> Example:
        """As folds of facies need it, with high and low values for labels."""
        labels = np.full(self.well.row_count, -1)
        labels[self.rows] = self.values > self.values.mean()
        return Example(self.well, self.logs, labels, np.zeros(len(labels), bool), self.borehole)


class CurveTraining(NamedTuple):
    """All that is settled before any fit."""

    examples: list[CurveExample]
    recipe: Recipe
    target: Target
    preparation: Preparation
    notes: list[str]


def logs_for_target(preparation: Preparation, target: Target, well: Well) -> WellLogs:
    """Bad hole is just where a density or a sonic is wanted, so a log is predicted there too."""
    if target.source != "role":
        return preparation.logs(well)
    own_rules = replace(well.exclusions, washout=None, density_correction=None)
    model_rules = replace(preparation.bad_hole, washout=None, density_correction=None)
    return replace(preparation, bad_hole=model_rules).logs(replace(well, exclusions=own_rules))


def left_out_by_hand(well: Well) -> Mask:
    """The zones and depths that the user left out. They are gaps to fill, and stay if they cannot be."""
    rules = Exclusions(well.exclusions.zones, well.exclusions.ranges, screen=False)
    return left_out_mask(replace(well, exclusions=rules))


def with_nothing_left_out_by_hand(well: Well) -> Well:
    return replace(well, exclusions=replace(well.exclusions, zones=(), ranges=()))


def trusted_values(target: Target, well: Well) -> Floats:
    """The measured target, without the samples that were left out."""
    values = target.measured(well)
    return np.where(left_out_mask(well) | np.isinf(values), np.nan, values)


def gather_curve_examples(wells: Collection[Well], recipe: Recipe) -> CurveTraining:
    """The wells that can train, by name; how they were prepared; and what was left out."""
    regressor = recipe.regressor()
    recipe.selection.check(list(wells))
    chosen = sorted(filter(recipe.selection.includes, wells), key=lambda well: well.name)
    target = find_target(chosen, recipe.target, recipe.target_scale)
    _refuse_predicted_target(chosen, target)
    measured = {well.key: trusted_values(target, well) for well in chosen if target.is_in(well)}
    notes, selection = [], recipe.selection.with_units_of(chosen)
    if any(is_made_from_target(chosen, target, name) for name in selection.input_names):
        for well in filter(target.is_in, chosen):
            measured[well.key][~selection.mask(well)] = np.nan
        notes.append(
            f"The cut-off reads {target.name}, so it limits training and scores, but not predictions."
        )
        selection = replace(selection, where="", lasso=None)
    chosen = [well for well in chosen if well.key in measured and not np.isnan(measured[well.key]).all()]
    if not chosen:
        raise LithoscopeError(f"Every sample of {target.name} has been left out. Leave out less.")
    labelled = [~np.isnan(measured[well.key]) for well in chosen]
    preparation, on_inputs = _prepare(chosen, replace(recipe, selection=selection), target, labelled, wells)
    notes += on_inputs
    labels = core_labels(chosen) if regressor.uses_facies else set()
    scheme = Scheme.from_labels(labels) if labels else None
    if regressor.uses_facies and not scheme:
        notes.append("The wells have no core facies, so the regressions are by electrofacies.")
    examples = []
    for well in chosen:
        checkpoint()
        logs, values = logs_for_target(preparation, target, well), measured[well.key]
        rows = np.flatnonzero(~np.isnan(values) & has_enough_logs(~np.isnan(logs.values), logs.names))
        notes += _describe_losses(well, target, values, len(rows))
        if len(rows):
            facies = _facies_names(scheme, well, rows) if scheme else np.full(len(rows), "")
            features = regressor.features(logs)[rows]
            examples.append(
                CurveExample(well, logs, rows, features, target.to_model_scale(values[rows]), facies)
            )
    if (count := sum(len(example.rows) for example in examples)) < _FEWEST_SAMPLES:
        problem = (
            f"Training needs {_FEWEST_SAMPLES} samples of {target.name} that have logs, and has {count}."
        )
        raise LithoscopeError(" ".join([problem, *notes[:2]]))
    boreholes = borehole_numbers([example.for_folds() for example in examples])
    examples = [each._replace(borehole=number) for each, number in zip(examples, boreholes, strict=True)]
    recipe = replace(recipe, inputs=preparation.inputs, target=target.name)
    return CurveTraining(examples, recipe, target, preparation, notes)


def _refuse_predicted_target(wells: Collection[Well], target: Target) -> None:
    if target.source not in ("curve", "formula"):
        return
    for well in wells:
        predicted = predicted_curves(well)
        for stem in predicted_targets(well):
            predicted |= set(curve_names(stem))
        if own := [curve for curve in curves_read(well, [target.name]) if curve in predicted]:
            raise LithoscopeError(
                f"{own[0]} in {well.name} is Lithoscope's own prediction, and a model that learns from "
                "predictions is only scored against itself. Choose a measured curve as the target."
            )


def _prepare(
    wells: list[Well], recipe: Recipe, target: Target, labelled: list[Mask], others: Collection[Well]
) -> tuple[Preparation, list[str]]:
    inputs, notes = recipe.inputs, []
    if not inputs:
        usual = default_curve_inputs(wells, target)
        copies = find_copies(wells, target, usual)
        notes += [f"{name} is a copy of {target.name}, so it is not an input." for name in copies]
        inputs = tuple(name for name in usual if name not in copies)
    if not inputs:
        raise LithoscopeError(
            f"The wells have no recognised log to predict {target.name} from. "
            f"Name the inputs, from {list_first_few(list(wells[0].headings), 30)}."
        )
    # Rock properties follow gamma ray itself, where facies separate better on its logarithm.
    scaled = {find_input(wells, name).name for name in recipe.scales}
    is_gamma_ray_free = "GR" in {find_input(wells, name).name for name in inputs} - scaled
    scales = {"GR": "linear", **recipe.scales} if is_gamma_ray_free else recipe.scales
    preparation = Preparation.learn(wells, replace(recipe, inputs=inputs, scales=scales), labelled, others)
    return preparation, notes + check_inputs(wells, target, preparation.definitions)


def _facies_names(scheme: Scheme, well: Well, rows: Ints) -> np.ndarray:
    names = np.array([*(facies.name for facies in scheme.facies), ""])
    return names[scheme.positions(scheme.codes_at(well.core.facies, well.depth[rows]))]


def _describe_losses(well: Well, target: Target, values: Floats, used: int) -> list[str]:
    known = np.count_nonzero(~np.isnan(values))
    if used >= 0.95 * known:
        return []
    return [
        f"{well.name}: {known - used:,} of {known:,} samples of {target.name} are not used, "
        "as they have too few logs, or lie outside the zones or the selection."
    ]
