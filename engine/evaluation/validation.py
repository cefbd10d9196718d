"""Training a model, and scoring it on samples that played no part in it."""

import warnings
from collections.abc import Collection, Sequence

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError, LithoscopeWarning
from lithoscope.engine.base.names import name_key
from lithoscope.engine.base.threads import in_threads
from lithoscope.engine.evaluation.run import Run
from lithoscope.engine.evaluation.scoresheet import Scoresheet
from lithoscope.engine.learning.examples import Example, gather_examples, without_pe
from lithoscope.engine.learning.fitting import features_of, fit_predictor
from lithoscope.engine.learning.folds import Fold, outer_folds
from lithoscope.engine.learning.model import Model
from lithoscope.engine.learning.preparation import Preparation
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well


def train(wells: Collection[Well], recipe: Recipe | None = None, scheme: Scheme | str | None = None) -> Model:
    """A model from all the wells that have core. With no scheme, one is made from the labels."""
    recipe = recipe or Recipe()
    examples, preparation, scheme, notes = gather_examples(wells, recipe, scheme)
    for note in notes:
        warnings.warn(note, LithoscopeWarning, stacklevel=2)
    return _model(examples, recipe, preparation, scheme)


def evaluate(
    wells: Collection[Well],
    recipe: Recipe | None = None,
    scheme: Scheme | str | None = None,
    split: str = "wells",
    train_only: Collection[str] = (),
    scores_only: bool = False,
) -> Run:
    """Validate the recipe, then train it on everything. Wells named in `train_only` are never held out.

    With `scores_only` the same scores come sooner, but the run's model is not fit for other wells.
    """
    if split not in ("wells", "random", "none"):
        raise LithoscopeError(f"There is no split called {split}. Choose wells, random or none.")
    recipe = recipe or Recipe()
    examples, preparation, scheme, notes = gather_examples(wells, recipe, scheme)
    fixed = _never_held_out(examples, preparation, train_only)
    notes += [
        f"{e.well.name} trains but is never tested on: {fixed[e.well.key]}."
        for e in examples
        if e.well.key in fixed
    ]
    split, folds = outer_folds(examples, split, recipe.seed, fixed)
    features = features_of(examples, recipe)
    tests, trains = Scoresheet(examples, scheme), Scoresheet(examples, scheme)

    def scored(held: Fold | None) -> Model:
        if held is None:
            own = _with_and_without_pe(examples) if scores_only else None
            model = _model(examples, recipe, preparation, scheme, own, features)
            if split != "random":
                trains.add(model, [example.labels >= 0 for example in examples])
            return model
        kept = [example.keep_labels(~rows) for example, rows in zip(examples, held, strict=True)]
        met = [e for e, rows in zip(examples, held, strict=True) if rows.any() or split == "random"]
        model = _model(kept, recipe, preparation, scheme, _with_and_without_pe(met), features)
        tests.add(model, held)
        tests.probe(model, held)
        if split == "random":
            trains.add(model, [~rows for rows in held])
        return model

    model, *_ = in_threads(
        scored, [*([] if scores_only and split == "random" else [None]), *folds], f"Training {recipe.title}"
    )
    scores = {"train": trains.comparisons(), "test": tests.comparisons()}
    if (tested := scores["test"].get("all")) and tested.unclassified:
        notes.append(
            f"{tested.unclassified} held-out samples could not be classified, and are not in the scores."
        )
    keys = tuple(example.well.key for example in examples)
    return Run(model, split, scores, keys, tests.facies_logs(model), tests.importance(), tuple(notes))


def _model(
    examples: Sequence[Example],
    recipe: Recipe,
    preparation: Preparation,
    scheme: Scheme,
    only_for: Sequence[WellLogs] | None = None,
    features: Sequence[Floats] | None = None,
) -> Model:
    predictor = fit_predictor(examples, recipe, scheme, only_for, features)
    if only_for is None and not predictor.fits:
        raise LithoscopeError("Too few labelled samples have the same inputs. Train with fewer inputs.")
    return Model.assemble(examples, recipe, preparation, scheme, predictor)


def _with_and_without_pe(examples: Sequence[Example]) -> list[WellLogs]:
    return [logs for example in examples for logs in (example.logs, without_pe(example.logs))]


def _never_held_out(
    examples: Sequence[Example], preparation: Preparation, named: Collection[str]
) -> dict[str, str]:
    """The reason, by well key."""
    if strangers := [
        n for n in named if name_key(n) not in {name_key(example.well.name) for example in examples}
    ]:
        raise LithoscopeError(f"{strangers[0]} is not among the training wells.")
    references = {name_key(normalisation.reference) for normalisation in preparation.normalisations}
    reasons = {}
    for well, _, labels, painted, _ in examples:
        facies = len(np.unique(labels[(labels >= 0) & ~painted]))
        for reason, applies in {
            "its core is all one facies": facies == 1,
            "its labels are painted": facies == 0,
            "it has no tops": preparation.lacks_tops(well),
            "it is the reference for normalisation": name_key(well.name) in references and len(examples) > 1,
            "as asked": name_key(well.name) in map(name_key, named),
        }.items():
            if applies:
                reasons[well.key] = reason
    return reasons
