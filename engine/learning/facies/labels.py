"""Facies as what is being learnt: core, and perhaps paint, read by a scheme."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lithoscope.engine.base.arrays import Ints, Mask
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.learning.examples import Example, Subject
from lithoscope.engine.learning.input_choice import refuse_facies_as_input
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.logs.inputs.lineage import CORE_FACIES, lineage_of
from lithoscope.engine.logs.inputs.standard import Input
from lithoscope.engine.wells.cored_well import core_labels, core_positions
from lithoscope.engine.wells.labels import describe_twins
from lithoscope.engine.wells.paint import painted_labels
from lithoscope.engine.wells.predictions import refuse_own_prediction
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well


@dataclass(frozen=True)
class FaciesLabels(Subject):
    scheme: Scheme
    use_edits: bool = False
    """Whether paint counts, over the core."""

    @property
    def is_on_core(self) -> bool:
        return True

    @property
    def identity(self) -> object:
        return self.scheme.codes

    def is_in(self, well: Well) -> bool:
        return _has_labels(well, self.use_edits)

    def label_records(self, well: Well) -> object:
        return well.core.descriptions, well.core.shifts, well.paint if self.use_edits else ()

    def read_labels(self, well: Well) -> Ints:
        painted = self._read_paint(well)
        return np.where(painted >= 0, painted, core_positions(well, self.scheme))

    def find_painted(self, well: Well) -> Mask:
        return self._read_paint(well) >= 0

    def is_in_lineage_of(self, name: str, wells: Sequence[Well]) -> bool:
        return any(CORE_FACIES in lineage_of(well, [name]) for well in wells)

    def refuse_leaks(self, inputs: Sequence[Input], wells: Sequence[Well]) -> None:
        for each in inputs:
            refuse_facies_as_input(wells, each)

    def explain_shortage(self, examples: Sequence[Example]) -> str:
        found = {label for example in examples for label in np.unique(example.labels)} - {-1}
        return "Training needs two facies or more that have logs." if len(found) < 2 else ""

    def _read_paint(self, well: Well) -> Ints:
        paint = painted_labels(well.paint if self.use_edits else (), self.scheme)
        return self.scheme.positions(self.scheme.codes_at(paint, well.depth))


def find_facies_labels(wells: Sequence[Well], recipe: Recipe, scheme: Scheme | str | None) -> FaciesLabels:
    """The scheme may be named. Without one, the labels make it."""
    wells = [well for well in wells if _has_labels(well, recipe.use_edits)]
    if not wells:
        raise LithoscopeError(
            f"No {'selected ' if recipe.selection.wells else ''}well has core facies. "
            "Import a core table, or name the curve that holds them."
        )
    for well in wells:
        refuse_own_prediction(well, well.core.curve)
    return FaciesLabels(_choose_scheme(wells, recipe, scheme), recipe.use_edits)


def _has_labels(well: Well, use_edits: bool) -> bool:
    return bool(well.core.descriptions or (use_edits and painted_labels(well.paint)))


def _choose_scheme(wells: Sequence[Well], recipe: Recipe, scheme: Scheme | str | None) -> Scheme:
    # The table readers are slow to load, and the window starts without them.
    from lithoscope.engine.formats.schemes import fitting_schemes, load_scheme

    def find_painted(scheme: Scheme | None) -> set[str]:
        painted = [painted_labels(well.paint, scheme).labels for well in wells if recipe.use_edits]
        return set().union(*painted)

    cored = core_labels(wells)
    if scheme is None:
        scheme = Scheme.from_labels(cored or find_painted(None))
    elif not isinstance(scheme, Scheme):
        scheme = load_scheme(scheme)
    painted = find_painted(scheme)
    if unknown := scheme.unknown(cored | painted):
        others = " or ".join(other.name for other in fitting_schemes(cored | painted))
        raise LithoscopeError(
            f"The scheme {scheme.name} has no facies {', '.join(unknown[:6])}, which the labels use. "
            f"Add or merge those facies, or choose {others or 'another scheme'}."
        )
    if twins := scheme.unlisted_twins(cored):
        raise LithoscopeError(
            f"The core has both {describe_twins(twins)}, and the scheme {scheme.name} lists only one. "
            "Add the other as a facies or, if they are the same, list it under Merges."
        )
    return scheme
