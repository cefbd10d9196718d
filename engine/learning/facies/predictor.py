"""Fitted estimators, one for each set of inputs, and how a well's samples are shared among them.

Dubois and others (2004) trained one model with PE and one without. This does the same for any missing log.
A set of inputs is a mask, with one entry for each of the model's columns.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import LONG_BLOCK, Floats, Ints, Mask, blocks, distinct_rows
from lithoscope.engine.learning.examples import has_enough_logs
from lithoscope.engine.learning.facies.decisions import apply_temperature, choose_facies
from lithoscope.engine.learning.facies.net_range import NetTrials
from lithoscope.engine.logs.inputs.values import are_measured, input_of_column
from lithoscope.engine.methods.fitted import Fitted, WellLogs


class Prediction(NamedTuple):
    probabilities: Floats
    """Calibrated, one column per class; NaN where unclassified."""
    choice: Ints
    """The class decided on, or -1."""
    used: Mask
    """(samples, columns): the inputs that classified each sample."""


@dataclass(frozen=True, eq=False)
class Fit:
    inputs: Mask
    """The model's columns that it needs. A method that takes missing values has one fit, with them all."""
    estimator: Fitted
    takes_missing: bool = False


@dataclass(frozen=True, eq=False)
class Predictor:
    fits: tuple[Fit, ...]
    """Fullest first."""
    classes: int
    temperature: float = 1.0
    costs: Floats | None = None
    """Of each call, actual class by predicted class. None if the likeliest class is chosen."""
    held_out: tuple[tuple[float, float], ...] = ()
    """Mean confidence and share correct in each well, or part of one, that was held out for calibration."""
    fewest_logs: int = 2
    """1 or 2. A sample with fewer measured logs is left unclassified, unless the model has only one."""
    net_trials: NetTrials | None = None
    """How net turned out in the wells that were held out for calibration."""

    @property
    def estimator(self) -> Fitted:
        """That of the fullest fit, which reads a well and answers for them all."""
        return self.fits[0].estimator

    def map_estimators(self, change: Callable[[Fitted], Fitted]) -> Self:
        return replace(self, fits=tuple(replace(fit, estimator=change(fit.estimator)) for fit in self.fits))

    def predict(
        self, logs: WellLogs, features: Floats | None = None, wanted: Mask | None = None
    ) -> Prediction:
        """The likeliest classes, of the `wanted` samples or of all. `features` saves working them out."""
        used = input_sets(logs.values, logs.names, self.fewest_logs)
        for limit in wanted, logs.inside:
            if limit is not None:
                used[~limit] = False
        fit_of = self._share_samples(used)
        probabilities = np.full((len(used), self.classes), np.nan, np.float32, order="F")
        if (fit_of < 0).all():
            return Prediction(probabilities, fit_of, used)
        parts = self.estimator.feature_blocks(logs) if features is None else [(slice(None), features)]
        for block, X in parts:
            self._fill(probabilities[block], fit_of[block], X)
        probabilities = self.estimator.refine(probabilities, logs)
        for block in blocks(len(used), LONG_BLOCK):
            probabilities[block] = apply_temperature(probabilities[block], self.temperature)
        return Prediction(probabilities, choose_facies(probabilities, logs.depth, None), used)

    def decide(
        self, prediction: Prediction, depth: Floats, merging: Mask | None, thinnest: float
    ) -> Prediction:
        """The prediction under the decision rule, in beds of at least `thinnest` metres.

        `merging` is class by facies, if classes have been merged since training.
        """
        probabilities, costs = prediction.probabilities, self.costs
        if merging is None and costs is None and not thinnest:
            return prediction
        choice = choose_facies(probabilities, depth, costs, thinnest)
        if merging is not None:
            # The class is chosen first, or a merged facies would win samples from those left alone.
            probabilities, choice = probabilities @ merging, np.append(merging.argmax(axis=1), -1)[choice]
        return Prediction(probabilities, choice, prediction.used)

    def _share_samples(self, used: Mask) -> Ints:
        """Each sample's fit, or -1. It narrows `used` to the inputs that the fit reads."""
        if self.fits and self.fits[0].takes_missing:
            return np.where(used.any(axis=1), 0, -1)
        sets = [fit.inputs for fit in self.fits]
        fit_of = choose_fits(sets, used)
        used[:] = np.array([*sets, np.zeros(used.shape[1], bool)])[fit_of]
        return fit_of

    def _fill(self, probabilities: Floats, fit_of: Ints, features: Floats) -> None:
        for number, fit in enumerate(self.fits):
            if len(rows := np.flatnonzero(fit_of == number)):
                X = features[rows] if fit.takes_missing else features[np.ix_(rows, fit.inputs)]
                found = np.zeros((len(rows), self.classes), np.float32, order="F")
                found[:, fit.estimator.classes_] = fit.estimator.predict_proba(X)
                probabilities[rows] = found


# Inputs that go missing together, because they come from one tool.
_TOOLS = ({"NPHI", "PHI", "N-D"}, {"RHOB", "DPHI", "PHI", "N-D"}, {"Th", "K", "U"})
_MOST_SEEN = 8
_MOST_TOOLS = 16  # with more, a fit without each would take longer than it is worth
_LEAST_SEEN_SHARE = 0.005
_LEAST_SHARE = 0.1  # of the training samples; a fit on fewer would not know the rock


def input_sets(values: Floats, names: Sequence[str], fewest_logs: int = 2) -> Mask:
    """(samples, columns): the inputs that each sample has, or none where that is too little to go on."""
    present = ~np.isnan(values)
    is_enough = has_enough_logs(present, names)
    if fewest_logs < 2:
        is_enough |= present[:, are_measured(names)].any(axis=1)
    present[~is_enough] = False
    return present


def rows_with(has: Mask, inputs: Mask) -> Ints:
    """The samples that have all those inputs."""
    return np.flatnonzero(has[:, inputs].all(axis=1))


def name_variants(used: Mask, names: Sequence[str]) -> tuple[Ints, tuple[str, ...]]:
    """Each sample's variant as a number, -1 where it is unclassified, and the name of each variant."""
    sets, variant = distinct_rows(used)
    if len(sets) and not sets[0].any():
        sets, variant = sets[1:], variant - 1
    kind = np.int16 if len(sets) < 2**15 else np.int32
    return variant.astype(kind), tuple(variant_name(inputs, names) for inputs in sets)


def variant_name(inputs: Mask, names: Sequence[str]) -> str:
    """PE, NoPE, NoPE NoRta and so on."""
    lacking = dict.fromkeys(f"No{input_of_column(name)}" for name in compress(names, ~inputs))
    with_pe = ["PE"] if "PE" in names and "NoPE" not in lacking else []
    return " ".join([*with_pe, *lacking]) or "all inputs"


def input_sets_to_fit(training: Mask, names: Sequence[str]) -> list[Mask]:
    """The sets worth a fit, fullest first.

    They are those common in training, and the fullest of them without each tool; all also without PE.
    """
    seen, set_of = distinct_rows(training)
    counts = np.bincount(set_of)

    def keep_supported(sets: Iterable[Mask]) -> list[Mask]:
        distinct = {inputs.tobytes(): inputs for inputs in sets}.values()
        return [
            inputs
            for inputs in sorted(distinct, key=lambda inputs: (-inputs.sum(), inputs[::-1].tobytes()))
            if counts[rows_with(seen, inputs)].sum() >= _LEAST_SHARE * len(training)
            and has_enough_logs(inputs[None], names)[0]
        ]

    def without(inputs: Mask, tool: Collection[str]) -> Mask:
        return inputs & [input_of_column(name) not in tool for name in names]

    by_count = np.argsort(-counts, kind="stable")[:_MOST_SEEN]
    common = [seen[each] for each in by_count if counts[each] >= _LEAST_SEEN_SHARE * len(training)]
    # Many logs, each with its own gaps, may leave no set common, so the usual logs are a set too.
    common = common or [training.mean(axis=0) >= 1 - 0.5 / len(names)]
    fullest = keep_supported(common)[:1] or common[:1]
    alone = [name for name in dict.fromkeys(map(input_of_column, names)) if name not in set().union(*_TOOLS)]
    tools = [*_TOOLS, *({name} for name in alone[:_MOST_TOOLS])]
    reduced = [without(inputs, tool) for inputs in fullest for tool in tools]
    return keep_supported(each for inputs in common + reduced for each in (inputs, without(inputs, ["PE"])))


def choose_fits(fitted: Sequence[Mask], has: Mask) -> Ints:
    """For each sample, the first of the fitted sets that asks for nothing that it lacks; or -1."""
    seen, set_of = distinct_rows(has)
    chosen = np.full(len(seen), -1)
    for number in reversed(range(len(fitted))):
        chosen[rows_with(seen, fitted[number])] = number
    return chosen[set_of]
