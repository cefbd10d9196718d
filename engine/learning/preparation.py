"""How a model turns any well into inputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lithoscope.engine.base.arrays import Mask
from lithoscope.engine.base.errors import MissingCurve
from lithoscope.engine.base.names import name_key
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.logs.exclusions import left_out_mask
from lithoscope.engine.logs.inputs import (
    INPUTS,
    default_inputs,
    has_input,
    input_matrix,
    input_named,
)
from lithoscope.engine.logs.roles import has_role
from lithoscope.engine.methods.fitted import WellLogs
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
