"""From wells to what a classifier sees: logs, and for training, labels."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Ints, Mask
from lithoscope.engine.base.errors import LithoscopeError, MissingCurve
from lithoscope.engine.base.names import name_key
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.formats.schemes import fitting_schemes
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.logs.exclusions import left_out_mask
from lithoscope.engine.logs.inputs import (
    INPUTS,
    are_measured,
    default_inputs,
    has_input,
    input_matrix,
    input_named,
)
from lithoscope.engine.logs.roles import has_role
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.wells.paint import painted_labels
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Normalisation, Well
from lithoscope.engine.wells.zones import ZONE_INPUTS, in_zones, zone_limits, zones_of


@dataclass(frozen=True)
class Preparation:
    """How a model turns any well into inputs, the same in training as afterwards."""

    inputs: tuple[str, ...]
    log10: bool
    zones: tuple[str, ...]
    """The zones that it was trained on; empty if tops played no part."""
    environments: Mapping[str, bool]
    normalisations: tuple[Normalisation, ...]

    @classmethod
    def learn(cls, wells: Sequence[Well], recipe: Recipe, labelled: Sequence[Mask]) -> Self:
        inputs = tuple(dict.fromkeys(map(input_named, recipe.inputs))) or default_inputs(wells)
        for name in inputs:
            if not any(has_input(well, name) for well in wells):
                remedy = "Import tops and zones" if name in ZONE_INPUTS else "Assign a curve to it"
                raise MissingCurve(f"None of the training wells has {name}. {remedy}, or train without it.")
        if not set(inputs) - set(ZONE_INPUTS):
            raise MissingCurve(
                "There is no log to train on. Assign curves to roles, and choose at least one."
            )
        environments = {zone: marine for well in wells for zone, marine in well.environments.items()}
        normalisations = {n.input: n for well in wells for n in well.normalisations if n.input in inputs}
        zones = _labelled_zones(wells, labelled)
        return cls(inputs, recipe.log10, zones, environments, tuple(normalisations.values()))

    def title_of(self, name: str) -> str:
        """An input's name as the classifier sees it."""
        return f"log10 {name}" if self.log10 and INPUTS[name].skewed else name

    def prepare_well(self, well: Well) -> Well:
        """The well with the model's zone table and reference, which new wells need not carry."""
        environments = {**self.environments, **well.environments}
        return replace(well, environments=environments, normalisations=self.normalisations)

    def lacks_tops(self, well: Well) -> bool:
        """Whether the model leans on stratigraphy, and the well has none."""
        needed = [name for name in self.inputs if name in ZONE_INPUTS]
        return (
            bool(self.zones and needed) and not well.tops and not any(has_role(well, name) for name in needed)
        )

    def logs(self, well: Well) -> WellLogs:
        well = self.prepare_well(well)
        values = input_matrix(well, self.inputs, self.log10)
        values[left_out_mask(well)] = np.nan
        if self.zones and well.tops:
            values[~in_zones(well, self.zones)] = np.nan
        top, base = zone_limits(well) if self.zones else [np.full(len(values), np.nan)] * 2
        return WellLogs(well.depth * well.metres, self.inputs, values, top * well.metres, base * well.metres)


class Example(NamedTuple):
    """A training well. Labels are positions in the scheme, -1 where there is none."""

    well: Well
    logs: WellLogs
    labels: Ints
    painted: Mask
    """Which labels are the interpreter's edits, not core."""

    def keep_labels(self, rows: Mask) -> Self:
        return self._replace(labels=np.where(rows, self.labels, -1))


def without_pe(logs: WellLogs) -> WellLogs:
    return logs._replace(values=np.where([name == "PE" for name in logs.names], np.nan, logs.values))


def has_enough_logs(present: Mask, names: Sequence[str]) -> Mask:
    """Which rows have enough to go on: two measured logs, or the only one that the model uses."""
    measured = are_measured(names)
    return present[:, measured].sum(axis=1) >= min(2, measured.sum())


def core_labels(wells: Collection[Well]) -> set[str]:
    return set().union(*(well.core.descriptions.labels for well in wells))


def gather_examples(
    wells: Collection[Well], recipe: Recipe, scheme: Scheme | None
) -> tuple[list[Example], Preparation, Scheme, list[str]]:
    """The wells that can train, by name; how they were prepared; their scheme; and what was left out."""
    chosen = [
        well for well in wells if well.core.descriptions or (recipe.use_edits and painted_labels(well.paint))
    ]
    if not chosen:
        raise LithoscopeError(
            "No well has core facies. Import a core table, or name the curve that holds them."
        )
    chosen.sort(key=lambda well: well.name)
    painted = (
        {label for well in chosen for label in painted_labels(well.paint).labels}
        if recipe.use_edits
        else set()
    )
    cored = core_labels(chosen)
    scheme = scheme or Scheme.from_labels(cored or painted)
    if unknown := scheme.unknown(cored | painted):
        others = " or ".join(other.name for other in fitting_schemes(cored | painted))
        raise LithoscopeError(
            f"The scheme {scheme.name} has no facies {', '.join(unknown[:6])}, which the labels use. "
            f"Add or merge those facies, or choose {others or 'another scheme'}."
        )
    labels = [_labels(well, scheme, recipe.use_edits) for well in chosen]
    preparation = Preparation.learn(chosen, recipe, [found >= 0 for found, _ in labels])
    examples, notes = [], []
    for well, (found, edited) in zip(chosen, labels, strict=True):
        checkpoint()
        logs = preparation.logs(well)
        example = Example(well, logs, found, edited).keep_labels(
            has_enough_logs(~np.isnan(logs.values), logs.names)
        )
        before, after = (found >= 0).sum(), (example.labels >= 0).sum()
        if not before:
            notes.append(f"{well.name} is not used: its core lies outside its logs. Check the depth unit.")
        elif after < before:
            notes.append(
                f"{well.name}: {before - after} of {before} labelled samples are not used, "
                "as they have too few logs, lie outside the zones, or were left out."
            )
        if after:
            examples.append(example)
    if len({label for example in examples for label in np.unique(example.labels)} - {-1}) < 2:
        raise LithoscopeError(" ".join(["Training needs two facies or more that have logs.", *notes[:2]]))
    return examples, preparation, scheme, notes


def _labels(well: Well, scheme: Scheme, use_edits: bool) -> tuple[Ints, Mask]:
    checkpoint()
    core = scheme.positions(scheme.codes_at(well.core.facies, well.depth))
    edits = scheme.positions(scheme.codes_at(painted_labels(well.paint), well.depth))
    painted = (edits >= 0) & use_edits
    return np.where(painted, edits, core), painted


def _labelled_zones(wells: Sequence[Well], labelled: Sequence[Mask]) -> tuple[str, ...]:
    """The zones that hold labels, provided that most labels lie in one."""
    names: dict[str, str] = {}
    zoned = 0
    for well, mask in zip(wells, labelled, strict=True):
        zones = zones_of(well)
        index = zones.index_at(well.depth)[mask & ~left_out_mask(well)]
        zoned += int((index >= 0).sum())
        for number in np.unique(index[index >= 0]):
            names.setdefault(name_key(zones.items[number].label), zones.items[number].label)
    return tuple(names.values()) if 2 * zoned >= sum(mask.sum() for mask in labelled) else ()
