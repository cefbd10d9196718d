"""A predicted curve, and the curves in which it joins its well."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask, round_keeping_figures
from lithoscope.engine.base.errors import LithoscopeError, MissingCurve
from lithoscope.engine.wells.curve import Heading, Samples
from lithoscope.engine.wells.log_sets import LogSet
from lithoscope.engine.wells.well import Well

MARK = "predicted by Lithoscope"
"""In the description of every predicted curve, so that an export is known for one."""

_STALE = "STALE - "
_FIGURES = 5


class CurveNames(NamedTuple):
    predicted: str
    low: str
    high: str
    unfamiliar: str
    filled: str
    fill_flag: str


_ENDINGS = CurveNames("_PRED", "_LOW", "_HIGH", "_UNFAM", "_FILLED", "_FILL_FLAG")


def mnemonic_of(target: str) -> str:
    """What a LAS mnemonic cannot hold becomes an underscore."""
    return re.sub(r"[^\w-]+", "_", target).strip("_") or "CURVE"


def curve_names(target: str) -> CurveNames:
    """The names of a target's predicted curves."""
    return CurveNames(*(mnemonic_of(target) + ending for ending in _ENDINGS))


def predicted_targets(well: Well) -> list[str]:
    """The targets, such as DTC, for which the well holds a prediction with its range."""
    stems = [name.removesuffix(_ENDINGS.predicted) for name in well.headings if name.endswith("_PRED")]
    return [stem for stem in stems if set(curve_names(stem)[:3]) <= set(well.headings)]


def without_prediction(well: Well, target: str) -> Well:
    """The well without the curves that Lithoscope predicted for this target."""
    stale = {name for name in curve_names(target) if name in well.headings and _is_ours(well.headings[name])}
    if not stale:
        return well
    kept = [
        each.with_names({name: name for name in each.headings if name not in stale}) for each in well.log_sets
    ]
    return well.with_log_sets([each for each in kept if each.headings] or kept[:1])


def mark_stale(well: Well, target: str) -> Well:
    """The well with a prediction marked as out of date. The mark is in the header, so exports carry it."""

    def mark(name: str, heading: Heading) -> Heading:
        is_predicted = name in curve_names(target) and _is_ours(heading) and not is_stale(heading)
        return heading._replace(description=_STALE + heading.description) if is_predicted else heading

    return well.with_log_sets(
        replace(each, headings={name: mark(name, heading) for name, heading in each.headings.items()})
        for each in well.log_sets
    )


def is_stale(heading: Heading) -> bool:
    return heading.description.startswith(_STALE) and _is_ours(heading)


def stale_targets(well: Well) -> list[str]:
    return [
        name.removesuffix(_ENDINGS.predicted)
        for name, heading in well.headings.items()
        if name.endswith(_ENDINGS.predicted) and is_stale(heading)
    ]


def note_stale_predictions(well: Well) -> list[str]:
    return [
        f"The predicted {target} of {well.name} is stale. Predict it again." for target in stale_targets(well)
    ]


def without_stale_predictions(well: Well) -> Well:
    """As models and summaries see it. A stale curve is only for looking at."""
    return reduce(without_prediction, stale_targets(well), well)


def refuse_missing_predictions(well: Well, missing_inputs: Iterable[str]) -> None:
    """A model that was trained on a predicted curve needs that curve to be predicted in a new well too."""
    for name in missing_inputs:
        if name.endswith(_ENDINGS.predicted):
            state = "only a stale" if name in well.headings else "no"
            raise MissingCurve(
                f"{well.name} has {state} {name}, which this model needs. "
                f"Predict {name.removesuffix(_ENDINGS.predicted)} in it first."
            )


def _is_ours(heading: Heading) -> bool:
    return MARK in heading.description


@dataclass(frozen=True, eq=False, repr=False)
class PredictedCurve:
    """One well's prediction, in the target's unit. Each array has one row for each of its depths."""

    target: str
    unit: str
    depth: Floats
    values: Floats
    """NaN where the logs gave too little to go on."""
    low: Floats
    high: Floats
    """With `low`, the range that should hold the true value at 80 % of depths."""
    unfamiliar: Mask
    """Where the logs are unlike anything in training."""
    model_name: str
    held_out: bool = False
    """Whether the well was in training, and so was predicted by a fit that never saw it."""
    filled: Floats | None = None
    """The measured curve, with a prediction in its gaps."""
    is_filled: Mask | None = None
    matrix: str = ""
    """Of a predicted neutron or density porosity."""
    filled_matrix: str = ""
    """Of `filled`, which stays on the matrix that the well was logged on."""
    is_edited: bool = False
    """Whether the measured part of `filled` has been edited."""

    def curves(self) -> dict[Heading, Floats]:
        """Each curve's header line and values, as they are exported."""
        names, unknown = curve_names(self.target), np.isnan(self.values)
        model = re.sub(r"[:\s]+", " ", self.model_name) + (
            ", with this well held out" if self.held_out else ""
        )
        stem = mnemonic_of(self.target)
        on_matrix, on_own = (
            f", on {each} matrix" if each else "" for each in (self.matrix, self.filled_matrix)
        )
        state = "edited" if self.is_edited else "measured"
        entries = [
            (
                names.predicted,
                self.unit,
                f"{stem} {MARK} ({model}){on_matrix}",
                _round_to_figures(self.values),
            ),
            (
                names.low,
                self.unit,
                f"Low end of the 80 % range {MARK}{on_matrix}",
                _round_to_figures(self.low),
            ),
            (
                names.high,
                self.unit,
                f"High end of the 80 % range {MARK}{on_matrix}",
                _round_to_figures(self.high),
            ),
            (
                names.unfamiliar,
                "",
                f"1 where {stem} was {MARK} from logs unlike any in training",
                np.where(unknown, np.nan, self.unfamiliar),
            ),
        ]
        if self.filled is not None and self.is_filled is not None:
            filled = np.where(self.is_filled, _round_to_figures(self.filled), self.filled)
            flag = np.where(np.isnan(filled), np.nan, self.is_filled)
            entries += [
                (names.filled, self.unit, f"{stem} as {state}{on_own}, with its gaps {MARK}", filled),
                (names.fill_flag, "", f"1 where {names.filled} was {MARK}", flag),
            ]
        return {Heading(name, unit, what, origin="model"): values for name, unit, what, values in entries}

    def belongs_to(self, well: Well) -> bool:
        return np.array_equal(self.depth, well.depth)

    def add_to(self, well: Well) -> Well:
        """The well with these curves, in place of any earlier prediction of the same target."""
        well, curves = without_prediction(well, self.target), self.curves()
        if taken := [heading.mnemonic for heading in curves if heading.mnemonic in well.headings]:
            raise LithoscopeError(
                f"{well.name} already has a {taken[0]} that Lithoscope did not predict. Rename it first."
            )
        headings = {heading.mnemonic: heading for heading in curves}
        samples = Samples(self.depth, dict(zip(headings, curves.values(), strict=True)))
        return well.add_log_set(LogSet(well.index, headings, samples, f"Predicted {self.target}"))

    def __repr__(self) -> str:
        count = np.count_nonzero(~np.isnan(self.values))
        return f"<PredictedCurve {self.target} by {self.model_name}: {count} of {len(self.values)} samples>"


def _round_to_figures(values: Floats) -> Floats:
    """To as many decimals as give most values five figures, and the smallest at least two."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    if not len(sizes):
        return values
    ranked = np.sort(sizes[:: len(sizes) // 1000 + 1])
    decimals = _FIGURES - 1 - int(np.floor(np.log10(ranked[len(ranked) // 2])))
    return round_keeping_figures(values, max(decimals, 0), 2)
