"""From wells and a recipe to a model, whether it learns facies or a curve."""

import warnings
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Mask
from lithoscope.engine.base.errors import LithoscopeError, LithoscopeWarning
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.learning.boreholes import number_boreholes
from lithoscope.engine.learning.curves.fitting import fit_curve_model
from lithoscope.engine.learning.curves.labels import find_curve_labels
from lithoscope.engine.learning.curves.model import CurveModel
from lithoscope.engine.learning.examples import Example, Subject, Training, is_labelled
from lithoscope.engine.learning.facies.fitting import fit_facies_model
from lithoscope.engine.learning.facies.labels import FaciesLabels, find_facies_labels
from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.learning.folds import Fold
from lithoscope.engine.learning.input_choice import find_input
from lithoscope.engine.learning.preparation import Preparation
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.learning.stratigraphy import note_odd_tops
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.logs.inputs.values import has_input
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.wells.cored_well import core_labels
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well

if TYPE_CHECKING:
    from pandas import DataFrame, Series

_ONE_WELL = (
    "Only one well has {}, so the range was set on its own depth blocks and may be too narrow in other wells."
)
_USUAL_LOSS = 0.05  # of a curve's samples, at the ends of the other logs


def train(
    wells: Collection[Well], recipe: Recipe | None = None, scheme: Scheme | str | None = None
) -> Model | CurveModel:
    """A model of facies from the wells that have core or, if the recipe has a target, of that curve.

    With no scheme, one is made from the labels.
    """
    training = gather_examples(wells, recipe or Recipe(), scheme)
    for note in training.notes:
        warnings.warn(note, LithoscopeWarning, stacklevel=2)
    return fit_model(with_features(training))


def gather_examples(wells: Collection[Well], recipe: Recipe, scheme: Scheme | str | None = None) -> Training:
    """The wells that can train, in order of name, with their labels and their prepared logs."""
    recipe = replace(recipe, groups=0)
    recipe.selection.check(list(wells))
    selected = sorted(filter(recipe.selection.includes, wells), key=lambda well: well.name)
    subject: Subject
    if recipe.target:
        subject = find_curve_labels(selected, recipe)
        recipe, notes = replace(recipe, target=subject.title), []
    else:
        subject = find_facies_labels(selected, recipe, scheme)
        notes = subject.scheme.note_twins(core_labels(selected))
    labels = _read_labels(subject, list(filter(subject.is_in, selected)), notes)
    chosen = list(labels)
    if not chosen:
        _refuse_shortage(subject, [], recipe.selection, notes)
    selection = replace(recipe.selection, wells=())
    selection.check(chosen)
    selection, cut_off = selection.with_units_of(chosen), Selection()
    if any(subject.is_in_lineage_of(name, chosen) for name in selection.input_names):
        # Wells without labels could not be judged by it.
        cut_off, selection = replace(selection, zones=(), depths=()), replace(selection, where="", lasso=None)
        read = recipe.target or "the label"
        notes.append(f"The cut-off reads {read}, so it limits training and scores, but not predictions.")
    scales = {find_input(chosen, name).name: scale for name, scale in recipe.scales.items()}
    preparing, on_inputs = subject.choose_inputs(replace(recipe, selection=selection, scales=scales), chosen)
    notes += on_inputs
    labelled = [is_labelled(labels[well]) & cut_off.mask(well) for well in chosen]
    preparation = Preparation.learn(chosen, preparing, labelled, wells)
    subject.refuse_leaks(preparation.definitions, chosen)
    examples = [
        _make_example(subject, preparation, well, labels[well], rows, notes)
        for well, rows in zip(chosen, labelled, strict=True)
    ]
    examples = [example for example in examples if example.labelled.any()]
    _refuse_shortage(subject, examples, selection, notes)
    examples = number_boreholes(examples)
    notes += note_odd_tops([example.well for example in examples], preparation.zones)
    if recipe.target and len({example.borehole for example in examples}) == 1:
        notes.append(_ONE_WELL.format(recipe.target))
    return Training(
        examples, preparation, subject, replace(recipe, inputs=preparation.inputs), preparing, notes
    )


def with_features(training: Training) -> Training:
    method = training.recipe.regressor() if training.recipe.target else training.recipe.estimator()
    return training._replace(features=[method.features(example.logs) for example in training.examples])


def hold_out(training: Training, held: Fold, wells: Collection[Well]) -> Training:
    """The training without the held labels, and with all that is learnt from samples learnt again.

    Only the names of the inputs stay, as the headers alone chose them. Every well keeps its place.
    """
    examples = [each.keep_labels(~rows) for each, rows in zip(training.examples, held, strict=True)]
    kept = [example for example in examples if example.labelled.any()]
    kept_wells = [example.well for example in kept]
    inputs = tuple(
        name for name in training.recipe.inputs if any(has_input(well, name) for well in kept_wells)
    )
    if not inputs:
        raise LithoscopeError("No labels, or none of the inputs, are left to train on.")
    scales = {name: scale for name, scale in training.preparing.scales.items() if name in inputs}
    recipe = replace(training.preparing, inputs=inputs, scales=scales)
    preparation = Preparation.learn(kept_wells, recipe, [example.labelled for example in kept], wells)
    fold = training._replace(examples=examples, subject=training.subject.relearn(kept))
    if preparation == training.preparation:
        return fold
    examples = [
        each._replace(logs=fold.subject.read_logs(preparation, each.well)).keep_rows_with_logs()
        for each in examples
    ]
    return with_features(fold._replace(examples=examples, preparation=preparation))


def fit_model(training: Training, only_for: Sequence[WellLogs] | None = None) -> Model | CurveModel:
    """A calibrated model. With `only_for`, one that need only score those logs, and is unfit for others."""
    fit = fit_curve_model if training.recipe.target else fit_facies_model
    return fit(training.without_unlabelled_wells(), only_for)


def _read_labels(subject: Subject, wells: Sequence[Well], notes: list[str]) -> dict[Well, np.ndarray]:
    labels = {}
    for well in wells:
        checkpoint()
        if is_labelled(found := subject.read_labels(well)).any():
            labels[well] = found
        elif subject.is_on_core:
            notes.append(f"{well.name} is not used: its core lies outside its logs. Check the depth unit.")
    return labels


def _make_example(
    subject: Subject, preparation: Preparation, well: Well, labels: np.ndarray, rows: Mask, notes: list[str]
) -> Example:
    """With the labels of those rows that are selected and have enough logs. A loss of others is noted."""
    checkpoint()
    if preparation.selection:
        rows = rows & preparation.selection.mask(preparation.prepare_well(well))
    logs = subject.read_logs(preparation, well)
    example = Example(well, logs, labels, subject.find_painted(well)).keep_labels(rows).keep_rows_with_logs()
    count = np.count_nonzero(rows)
    lost = count - np.count_nonzero(example.labelled)
    if lost > (0 if subject.is_on_core else _USUAL_LOSS * count):
        notes.append(
            f"{well.name}: {lost} of {count} labelled samples are not used, "
            "as they have too few logs, lie outside the zones, or were left out."
        )
    return example


def _refuse_shortage(
    subject: Subject, examples: Sequence[Example], selection: Selection, notes: Sequence[str]
) -> None:
    if problem := subject.explain_shortage(examples):
        within = [f"The selection is: {selection}."] if selection else []
        raise LithoscopeError(" ".join([problem, *within, *notes[:2]]))


class TrainingData(NamedTuple):
    """One row for each labelled sample, indexed by well and depth."""

    X: "DataFrame"
    """The inputs as a method sees them; NaN where missing."""
    y: "Series"
    """Facies codes."""
    groups: "Series"
    """What to hold out together: the well's name, or that of the first well of the same borehole."""

    def __repr__(self) -> str:
        samples, inputs = self.X.shape
        return f"<TrainingData: {samples:,} samples, {inputs} inputs, {self.groups.nunique()} groups>"


def training_data(
    wells: Collection[Well], recipe: Recipe | None = None, scheme: Scheme | str | None = None
) -> TrainingData:
    """X, y and groups for scikit-learn, from exactly the samples that `train` would use."""
    import pandas as pd

    examples, preparation, subject, *_ = gather_examples(wells, recipe or Recipe(), scheme)
    if not isinstance(subject, FaciesLabels):
        raise LithoscopeError(f"This recipe predicts {subject.title}, and training_data gives facies.")
    first_names = {example.borehole: example.well.name for example in reversed(examples)}
    columns, inputs, codes, groups = [preparation.title_of(name) for name in preparation.columns], [], [], []
    for example in examples:
        rows = np.flatnonzero(example.labels >= 0)
        places = [np.full(len(rows), example.well.name), example.well.depth[rows]]
        index = pd.MultiIndex.from_arrays(places, names=["Well", "Depth"])
        inputs.append(pd.DataFrame(example.logs.values[rows], index, columns))
        codes.append(pd.Series(np.array(subject.scheme.codes)[example.labels[rows]], index, name="Facies"))
        groups.append(pd.Series(first_names[example.borehole], index, name="Borehole"))
    return TrainingData(pd.concat(inputs), pd.concat(codes), pd.concat(groups))
