"""Training a model, and scoring it on samples that played no part in it."""

import warnings
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from lithoscope.engine.arrays import Floats, Mask
from lithoscope.engine.classifiers.fitted import WellLogs
from lithoscope.engine.errors import LithoscopeError, LithoscopeWarning
from lithoscope.engine.progress import checkpoint, steps
from lithoscope.engine.training.examples import Example, Preparation, gather, without_pe
from lithoscope.engine.training.fitting import fit_predictor
from lithoscope.engine.training.metrics import Comparison
from lithoscope.engine.training.model import Model
from lithoscope.engine.training.predictor import Prediction
from lithoscope.engine.training.recipe import Recipe
from lithoscope.engine.training.run import Run
from lithoscope.engine.training.splits import outer_folds
from lithoscope.engine.wells.depths import sample_bases
from lithoscope.engine.wells.facies_log import FaciesLog
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well, name_key

_IMPORTANCE_SAMPLES = 1500  # a well; it is thinned to this many before each input is shuffled


def train(wells: Collection[Well], recipe: Recipe | None = None, scheme: Scheme | None = None) -> Model:
    """A model from all the wells that have core. With no scheme, one is made from the labels."""
    recipe = recipe or Recipe()
    examples, preparation, scheme, notes = gather(wells, recipe, scheme)
    for note in notes:
        warnings.warn(note, LithoscopeWarning, stacklevel=2)
    return _model(examples, recipe, preparation, scheme)


def evaluate(
    wells: Collection[Well],
    recipe: Recipe | None = None,
    scheme: Scheme | None = None,
    split: str = "wells",
    train_only: Collection[str] = (),
) -> Run:
    """Validate the recipe, then train it on everything. Wells named in `train_only` are never held out."""
    if split not in ("wells", "random", "none"):
        raise LithoscopeError(f"There is no split called {split}. Choose wells, random or none.")
    recipe = recipe or Recipe()
    examples, preparation, scheme, notes = gather(wells, recipe, scheme)
    fixed = _never_held_out(examples, preparation, train_only)
    notes += [
        f"{e.well.name} trains but is never tested on: {fixed[e.well.key]}."
        for e in examples
        if e.well.key in fixed
    ]
    split, folds = outer_folds(examples, split, recipe.seed, fixed)
    tests, trains = _Scoresheet(examples, scheme), _Scoresheet(examples, scheme)
    for held in steps([*folds, None], lambda held: f"{recipe.title}: {'validating' if held else 'training'}"):
        if held is None:
            model = _model(examples, recipe, preparation, scheme)
            if split != "random":
                trains.add(model, [example.labels >= 0 for example in examples])
            continue
        kept = [example.keeping(~rows) for example, rows in zip(examples, held, strict=True)]
        met = [
            example.logs
            for example, rows in zip(examples, held, strict=True)
            if rows.any() or split == "random"
        ]
        fold_model = _model(kept, recipe, preparation, scheme, met + [without_pe(logs) for logs in met])
        tests.add(fold_model, held)
        tests.probe(fold_model, held)
        if split == "random":
            trains.add(fold_model, [~rows for rows in held])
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
) -> Model:
    predictor = fit_predictor(examples, recipe, len(scheme.facies), only_for)
    if only_for is None and not predictor.fits:
        raise LithoscopeError("Too few labelled samples have the same inputs. Train with fewer inputs.")
    return Model.assembled(examples, recipe, preparation, scheme, predictor)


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
    for well, _, labels, painted in examples:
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


class _Scoresheet:
    """Gathers predictions fold by fold, each for the samples that its fold stands for."""

    def __init__(self, examples: Sequence[Example], scheme: Scheme) -> None:
        self._examples, self._classes = examples, len(scheme.facies)
        self._predictions: dict[str, dict[int, Prediction]] = defaultdict(dict)
        self._covered = [np.zeros(len(example.labels), bool) for example in examples]
        self._unfamiliar = [mask.copy() for mask in self._covered]
        self._lost: dict[str, int] = defaultdict(int)
        self._probed = 0

    def add(self, model: Model, masks: Sequence[Mask]) -> None:
        for number, (example, rows) in enumerate(zip(self._examples, masks, strict=True)):
            if not rows.any():
                continue
            checkpoint()
            found = {"all": model.predict(example.logs)}
            if "PE" in example.logs.names:
                found["NoPE"] = (
                    model.predict(without_pe(example.logs)) if _has_pe(example).any() else found["all"]
                )
            for variant, prediction in found.items():
                blank = Prediction(
                    prediction.probabilities * np.nan, prediction.choice * 0 - 1, prediction.used * 0
                )
                for whole, part in zip(
                    self._predictions[variant].setdefault(number, blank), prediction, strict=True
                ):
                    whole[rows] = part[rows]
            self._covered[number] |= rows
            self._unfamiliar[number] |= rows & model.familiarity.unfamiliar(example.logs)

    def probe(self, model: Model, masks: Sequence[Mask]) -> None:
        """Count the correct samples that are lost when each input is shuffled within its well."""
        random = np.random.default_rng(model.recipe.seed)
        for example, rows in zip(self._examples, masks, strict=True):
            thin = slice(None, None, len(rows) // _IMPORTANCE_SAMPLES + 1)
            labels = np.where(rows & ~example.painted, example.labels, -1)[thin]
            if not (labels >= 0).any():
                continue
            logs = example.logs.at(np.arange(len(rows))[thin])
            right = [
                int(
                    (
                        (model.predictor.predict(logs._replace(values=values)).choice == labels)
                        & (labels >= 0)
                    ).sum()
                )
                for values in [
                    logs.values,
                    *(_shuffled(logs.values, i, random) for i in range(len(logs.names))),
                ]
            ]
            checkpoint()
            self._probed += thin.step * int((labels >= 0).sum())
            for name, count in zip(logs.names, right[1:], strict=True):
                self._lost[name] += thin.step * (right[0] - count)

    def importance(self) -> dict[str, float]:
        return {name: lost / self._probed for name, lost in self._lost.items()}

    def comparisons(self) -> dict[str, Comparison]:
        found = {variant: self._compared(variant, False) for variant in self._predictions}
        if "NoPE" in found:
            found["PE"] = self._compared("all", True)
        return {
            variant: found[variant]
            for variant in ("PE", "NoPE", "all")
            if variant in found and len(found[variant].row)
        }

    def facies_logs(self, model: Model) -> dict[str, FaciesLog]:
        logs = {}
        for number, prediction in self._predictions.get("all", {}).items():
            example = self._examples[number]
            log = model.facies_log(example.well, example.logs, prediction)
            unfamiliar = self._unfamiliar[number] & (prediction.choice >= 0)
            logs[example.well.key] = replace(log, unfamiliar=unfamiliar, trained_here=False)
        return logs

    def _compared(self, variant: str, with_pe: bool) -> Comparison:
        parts = []
        for number, (probabilities, choice, _) in sorted(self._predictions[variant].items()):
            example = self._examples[number]
            scored = self._covered[number] & (example.labels >= 0) & ~example.painted
            rows = np.flatnonzero(scored & _has_pe(example) if with_pe else scored)
            thickness = sample_bases(example.logs.depth) - example.logs.depth
            confidence = probabilities[rows, choice[rows]]
            parts.append(
                (rows * 0 + number, rows, thickness[rows], example.labels[rows], choice[rows], confidence)
            )
        kinds = np.int16, np.int32, np.float32, np.int8, np.int8, np.float32
        columns = zip(zip(*parts, strict=True), kinds, strict=True)
        return Comparison(self._classes, *(np.concatenate(column).astype(kind) for column, kind in columns))


def _has_pe(example: Example) -> Mask:
    return ~np.isnan(example.logs.values[:, example.logs.names.index("PE")])


def _shuffled(values: Floats, column: int, random: np.random.Generator) -> Floats:
    values, present = values.copy(), ~np.isnan(values[:, column])
    values[present, column] = random.permutation(values[present, column])
    return values
