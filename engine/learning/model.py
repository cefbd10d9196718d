"""What every trained model has, whether it gives facies, a curve or clusters."""

import warnings
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from lithoscope.engine.base.arrays import Mask
from lithoscope.engine.base.digests import Digests, digest, digest_numbers
from lithoscope.engine.base.errors import LithoscopeWarning
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.learning.boreholes import TrainingWell, TrainingWells, keep_fingerprints
from lithoscope.engine.learning.cored_depths import CoredDepths
from lithoscope.engine.learning.examples import Example, Subject, Training
from lithoscope.engine.learning.familiarity import Familiarity
from lithoscope.engine.learning.preparation import Preparation
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.learning.stratigraphy import Stratigraphy, check_tops
from lithoscope.engine.logs.inputs.values import are_measured, has_input
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.wells.parameters import MARINE
from lithoscope.engine.wells.predictions import refuse_missing_predictions
from lithoscope.engine.wells.well import Well, describe_depths

Change = Literal["", "logs", "labels"]

_NEVER_INPUTS = {
    *("name", "uwi", "core", "paint", "settings", "facies_in_use"),
    *("sources", "tables", "notes", "key"),
}
"""Every other field of a well may change what a model sees. A model has its own formulas and references."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BaseModel:
    name: str
    id: str
    """The same for the same recipe on the same data."""
    recipe: Recipe
    preparation: Preparation
    training_wells: TrainingWells
    familiarity: Familiarity
    stratigraphy: Stratigraphy
    cored_depths: CoredDepths | None
    """None if only its zones limit the model: it has no core, or labels through kilometres of section."""

    @property
    def subject(self) -> Subject:
        """What it has learnt."""
        raise NotImplementedError

    @cached_property
    def wells(self) -> tuple[str, ...]:
        """The wells that it was trained on."""
        return tuple(each.name for each in self.training_wells.items)

    def trained_on(self, well: Well, logs: WellLogs | None = None) -> bool:
        """Whether it is a training well by name, UWI or content, or has labels and shares their samples."""
        return self.find_training_well(well, logs) is not None

    def find_training_well(self, well: Well, logs: WellLogs | None = None) -> int | None:
        """Its place in `wells`, if the model has seen its labels."""
        number = self.training_wells.find(well)
        if number is None and self.subject.is_in(well):
            return self.training_wells.find_by_readings(
                logs or self.subject.read_logs(self.preparation, well)
            )
        return number

    def find_change(self, number: int, well: Well) -> Change:
        """What is different in the training well of that place, as it now is."""
        trained, subject = self.training_wells.items[number], self.subject
        if not trained.inputs.hold(
            digest_records(well, self.preparation),
            lambda: digest_logs(subject.read_logs(self.preparation, well)),
        ):
            return "logs"
        records = digest_label_records(subject, well, self.preparation)
        return (
            ""
            if trained.labels.hold(records, lambda: digest_numbers(subject.read_labels(well)))
            else "labels"
        )

    def with_everywhere(self, everywhere: bool = True) -> Self:
        """The model that also predicts outside its cored interval or, given False, one that does not."""
        return replace(self, recipe=replace(self.recipe, everywhere=everywhere))

    def check_well(self, well: Well) -> list[str]:
        """Refuse a well that lacks sound tops or a needed prediction, or whose inputs hold the answer.

        Returns whatever is only doubtful.
        """
        doubts = check_tops(self.preparation, self.stratigraphy, well)
        if any(each.source in ("curve", "formula") for each in self.preparation.definitions):
            descriptions = {each.name: each.description for each in self.preparation.definitions}
            refuse_missing_predictions(well, {name: descriptions[name] for name in self.missing_inputs(well)})
            self.subject.refuse_leaks(self.preparation.definitions, [self.preparation.prepare_well(well)])
        return doubts

    def _warn_of_doubts(self, well: Well) -> None:
        for doubt in self.check_well(well):
            warnings.warn(f"{well.name}: {doubt}.", LithoscopeWarning, stacklevel=3)

    def read_logs(self, well: Well) -> WellLogs:
        """The well's inputs, and which of its samples lie in the cored interval."""
        return self._mark_inside(well, self.subject.read_logs(self.preparation, well))

    def read_held_out_logs(self, example: Example) -> WellLogs:
        """As a new well would be read. Where that changes none of its values, they are the example's own."""
        if not self.recipe.everywhere:
            return self._mark_inside(example.well, example.logs)
        return example.logs if example.logs.zone is None else self.read_logs_in_any_zone(example.well)

    def read_logs_in_any_zone(self, well: Well) -> WellLogs:
        return self.subject.read_logs(self.preparation, well, in_any_zone=True)

    def _mark_inside(self, well: Well, logs: WellLogs) -> WellLogs:
        if not self.cored_depths:
            return logs if logs.zone is None else logs._replace(inside=logs.zone >= 0)
        inside = self.cored_depths.mask(well, logs)
        if logs.zone is None or not (is_new := inside & (logs.zone < 0)).any():
            return logs._replace(inside=inside)
        # A zone that training never met is not predicted if the model needs to know which zone it is.
        whole = self.read_logs_in_any_zone(well).values
        is_placed = ~np.isnan(whole[:, ~are_measured(logs.names)]).any(axis=1)
        values = np.where((is_new & is_placed)[:, None], whole, logs.values)
        return logs._replace(values=values, inside=inside & (is_placed | ~is_new))

    def digest_settings(self, well: Well) -> str:
        """Of all that is stored and could change its prediction in this well. It loads no samples."""
        raise NotImplementedError

    def digest_inputs(self, well: Well, logs: WellLogs) -> str:
        """Of all that its prediction in this well rests on. `logs` are those that `read_logs` gave."""
        raise NotImplementedError

    def missing_inputs(self, well: Well, logs: WellLogs | None = None) -> list[str]:
        """The model's inputs that the well cannot give. Its `logs` save asking about those that it has."""
        if logs is None:
            return self.preparation.missing_inputs(well)
        logged = set(np.compress(~np.isnan(logs.values).all(axis=0), logs.names).tolist())
        empty = [name for name in self.preparation.inputs if name not in logged]
        prepared = self.preparation.prepare_well(well) if empty else well
        return [name for name in empty if not has_input(prepared, name)]

    def _describe_cored_interval(self, well: Well, logs: WellLogs) -> str:
        if self.cored_depths and logs.zone is None:
            return f"the cored interval and its margins ({self.cored_depths.describe(well, logs)})"
        zones = f"the zones that this model was trained on ({list_first_few(self.preparation.zones, 4)})"
        is_cut_short = (
            logs.inside is not None and logs.zone is not None and (logs.zone[~logs.inside] >= 0).any()
        )
        return f"the cored interval of {zones}" if is_cut_short else zones

    def _explain_outside(self, well: Well, logs: WellLogs, outside: Mask) -> str:
        depths, interval = describe_depths(well, outside), self._describe_cored_interval(well, logs)
        if self.recipe.everywhere:
            return (
                f"The {self.subject.plural} at {depths} lie outside {interval}, so no core vouches for them."
            )
        return f"There is no {self.subject.title} at {depths}, which is outside {interval}."

    def _explain_empty_result(self, well: Well, logs: WellLogs) -> str:
        preparation = self.preparation
        if logs.inside is not None and not logs.inside.any() and not self.recipe.everywhere:
            remedy = "Check its depth unit, or train with tops that mark the reservoir"
            if preparation.zones:
                remedy = "Check its tops and their depth unit" if well.tops else "Import its tops"
            anyway = "To classify it anyway, give --everywhere, or tick Facies > Classify everywhere."
            if self.recipe.target:
                anyway = "To predict it anyway, give --everywhere, or tick Everywhere in Predicted curves."
            return (
                f"No sample of {well.name} lies in {self._describe_cored_interval(well, logs)}. {remedy}. "
                + anyway
            )
        from_tops = {each.name for each in preparation.definitions if each.source == "tops"}
        missing = [name for name in self.missing_inputs(well) if name not in from_tops]
        if preparation.selection and not preparation.selection.mask(preparation.prepare_well(well)).any():
            lacking = f" It has no {', '.join(missing)}." if missing else ""
            return (
                f"This model is only for samples {preparation.selection}, and {well.name} has none."
                f"{lacking} Check its tops, depths and logs, or train on a wider selection."
            )
        if missing:
            return (
                f"{well.name} has no {', '.join(missing)}, which leaves this model too little to go on. "
                f"Assign some of {', '.join(list(well.headings)[:12]) or 'its curves'} to those roles, "
                "or train without them."
            )
        return f"No sample of {well.name} has enough logs for this model, once those left out are set aside."


def describe_training(training: Training, for_new_wells: bool) -> tuple[dict[str, Any], list[WellLogs]]:
    """The fields of a `BaseModel`, and each training well's logs with its cored interval marked.

    A model that only serves to score one fold is not `for_new_wells`, and keeps less.
    """
    examples, preparation, recipe = training.examples, training.preparation, training.recipe
    cored_depths = CoredDepths.learn(examples) if training.subject.is_on_core else None
    # A new well is judged by its logs in the cored interval, so that is what it is compared with.
    compared = [
        each.logs._replace(inside=cored_depths.mask(each.well, each.logs) if cored_depths else None)
        for each in examples
    ]
    if for_new_wells:
        wells, stratigraphy = record_wells(training), Stratigraphy.learn(training.wells, preparation.zones)
    else:
        wells, stratigraphy = (
            TrainingWells(tuple(TrainingWell(well.name) for well in training.wells)),
            Stratigraphy(),
        )
    data = [(each.logs.values, each.labels) for each in examples if for_new_wells]
    shared = {
        "name": recipe.title,
        "id": digest(recipe, preparation, training.subject.identity, data)[:10],
        "recipe": recipe,
        "preparation": preparation,
        "training_wells": wells,
        "familiarity": Familiarity.learn(compared, [each.labelled for each in examples]),
        "stratigraphy": stratigraphy,
        "cored_depths": cored_depths,
    }
    return shared, compared


def record_wells(training: Training) -> TrainingWells:
    return TrainingWells(
        tuple(record_well(training.subject, example, training.preparation) for example in training.examples)
    )


def record_well(subject: Subject, example: Example, preparation: Preparation) -> TrainingWell:
    well = example.well
    return TrainingWell(
        well.name,
        well.uwi,
        well.log_sets[0].data.digest,
        tuple(keep_fingerprints(example).tolist()) if subject.is_in(well) else (),
        Digests(digest_records(well, preparation), digest_logs(example.logs)),
        Digests(digest_label_records(subject, well, preparation), digest_numbers(subject.read_labels(well))),
    )


def digest_records(well: Well, preparation: Preparation | None = None) -> str:
    """Of all that is stored of a well and could change a model's inputs. It loads no samples."""
    stored = [getattr(well, field.name) for field in fields(well) if field.name not in _NEVER_INPUTS]
    parameters = well.settings.parameters.for_model(preparation.parameter_names if preparation else [MARINE])
    # Rows of parameters, and formulas, may single out a well by its name.
    name = well.name if preparation and preparation.settings.formulas else ""
    return digest(stored, well.headings, well.core.curve, parameters, name)


def digest_label_records(subject: Subject, well: Well, preparation: Preparation) -> str:
    """As `digest_records`, with all that could change its labels."""
    return digest(digest_records(well, preparation), subject.label_records(well))


def digest_logs(logs: WellLogs) -> str:
    return digest_numbers(logs.depth, logs.values, logs.zone_top, logs.zone_base)
