"""Training wells as a classifier sees them: inputs and labels."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Ints, Mask
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.learning.boreholes import group_boreholes
from lithoscope.engine.learning.input_choice import curves_read
from lithoscope.engine.learning.preparation import Preparation
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.logs.inputs.values import are_measured
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.wells.labels import describe_twins
from lithoscope.engine.wells.paint import painted_labels
from lithoscope.engine.wells.predictions import refuse_own_prediction
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well


class Example(NamedTuple):
    """A training well. Labels are positions in the scheme, -1 where there is none."""

    well: Well
    logs: WellLogs
    labels: Ints
    painted: Mask
    """Which labels are the interpreter's edits, not core."""
    borehole: int = -1
    """The same for wells that share a name, a UWI or samples; -1 if that has not been worked out."""

    def keep_labels(self, rows: Mask) -> Self:
        return self._replace(labels=np.where(rows, self.labels, -1))


def has_enough_logs(present: Mask, names: Sequence[str]) -> Mask:
    """Which rows have enough to go on: two measured logs, or the only one that the model uses."""
    measured = are_measured(names)
    return present[:, measured].sum(axis=1) >= min(2, measured.sum())


def core_labels(wells: Collection[Well]) -> set[str]:
    return set().union(*(well.core.descriptions.labels for well in wells))


def gather_examples(
    wells: Collection[Well], recipe: Recipe, scheme: Scheme | str | None
) -> tuple[list[Example], Preparation, Scheme, list[str]]:
    """The wells that can train, by name; how they were prepared; their scheme; and what was left out."""
    chosen = _choose_labelled_wells(wells, recipe)
    scheme = _choose_scheme(chosen, recipe, scheme)
    labels = [_read_labels(well, scheme, recipe.use_edits) for well in chosen]
    examples, notes, cut_off = [], scheme.note_twins(core_labels(chosen)), Selection()
    if any(well.core.curve in curves_read(well, recipe.selection.input_names) for well in chosen):
        # Wells without core could not be judged by it.
        cut_off = replace(recipe.selection, wells=(), zones=(), depths=())
        recipe = replace(recipe, selection=replace(recipe.selection, where="", lasso=None))
        notes.append("The cut-off reads the label, so it limits training and scores, but not classifying.")
    labelled = [(found >= 0) & cut_off.mask(well) for well, (found, _) in zip(chosen, labels, strict=True)]
    preparation = Preparation.learn(chosen, recipe, labelled, wells)
    for well, (found, painted) in zip(chosen, labels, strict=True):
        checkpoint()
        if not (found >= 0).any():
            notes.append(f"{well.name} is not used: its core lies outside its logs. Check the depth unit.")
            continue
        logs = preparation.logs(well)
        selected = Example(well, logs, found, painted).keep_labels(cut_off.mask(well))
        if preparation.selection:
            selected = selected.keep_labels(preparation.selection.mask(preparation.prepare_well(well)))
        example = selected.keep_labels(has_enough_logs(~np.isnan(logs.values), logs.names))
        before, after = (selected.labels >= 0).sum(), (example.labels >= 0).sum()
        if after < before:
            notes.append(
                f"{well.name}: {before - after} of {before} labelled samples are not used, "
                "as they have too few logs, lie outside the zones, or were left out."
            )
        if after:
            examples.append(example)
    if len({label for example in examples for label in np.unique(example.labels)} - {-1}) < 2:
        within = f" The selection is: {preparation.selection}." if preparation.selection else ""
        raise LithoscopeError(
            " ".join([f"Training needs two facies or more that have logs.{within}", *notes[:2]])
        )
    return number_boreholes(examples), preparation, scheme, notes


def _choose_labelled_wells(wells: Collection[Well], recipe: Recipe) -> list[Well]:
    recipe.selection.check(list(wells))
    chosen = [
        well
        for well in wells
        if recipe.selection.includes(well)
        and (well.core.descriptions or (recipe.use_edits and painted_labels(well.paint)))
    ]
    if not chosen:
        raise LithoscopeError(
            f"No {'selected ' if recipe.selection.wells else ''}well has core facies. "
            "Import a core table, or name the curve that holds them."
        )
    for well in chosen:
        refuse_own_prediction(well, well.core.curve)
    return sorted(chosen, key=lambda well: well.name)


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


def _read_labels(well: Well, scheme: Scheme, use_edits: bool) -> tuple[Ints, Mask]:
    checkpoint()
    core = scheme.positions(scheme.codes_at(well.core.facies, well.depth))
    edits = scheme.positions(scheme.codes_at(painted_labels(well.paint, scheme), well.depth))
    painted = (edits >= 0) & use_edits
    return np.where(painted, edits, core), painted


def number_boreholes(examples: Sequence[Example]) -> list[Example]:
    numbers = group_boreholes(
        [example.well for example in examples],
        [example.logs for example in examples],
        [example.labels >= 0 for example in examples],
    )
    return [example._replace(borehole=number) for example, number in zip(examples, numbers, strict=True)]
