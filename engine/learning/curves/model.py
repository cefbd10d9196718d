"""A model of a curve: a recipe once trained."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.base.digests import digest, digest_numbers
from lithoscope.engine.base.errors import LithoscopeError, MissingCurve
from lithoscope.engine.learning.curves.labels import CurveLabels
from lithoscope.engine.learning.curves.mean import MeanCalibration
from lithoscope.engine.learning.curves.target import Target
from lithoscope.engine.learning.examples import Example, has_enough_logs
from lithoscope.engine.learning.model import BaseModel, digest_label_records, digest_logs
from lithoscope.engine.logs.inputs.lineage import PREDICTED_CURVE, lineage_of
from lithoscope.engine.logs.processing.bad_hole import combine_rules, left_out_mask
from lithoscope.engine.methods.fitted import Estimate, FittedRegressor, WellLogs
from lithoscope.engine.wells.predictions import FINAL_FIT, HeldOutCurve, PredictedCurve, curve_names
from lithoscope.engine.wells.well import Exclusions, Well


class Span(NamedTuple):
    """Part of a training well, in metres, top included."""

    well: str
    top: float
    base: float


class HeldOutFit(NamedTuple):
    """A fit that never saw the target in some wells or, if there was only one, in some of its depths."""

    fit: FittedRegressor
    spans: tuple[Span, ...]


class _Samples(NamedTuple):
    """What is known of each sample of a well before it is predicted."""

    features: Floats
    usable: Mask
    unfamiliar: Mask

    def replace_rows(self, rows: Mask, other: "_Samples") -> "_Samples":
        return _Samples(
            np.where(rows[:, None], other.features, self.features),
            np.where(rows, other.usable, self.usable),
            np.where(rows, other.unfamiliar, self.unfamiliar),
        )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CurveModel(BaseModel):
    """Predicts one curve, with a range that holds the true value at 80 % of depths in new wells."""

    target: Target
    fit: FittedRegressor
    held_out_fits: tuple[HeldOutFit, ...]
    """They set the range. They also give the held-out curves, which other models read in training wells."""
    range_factor: float
    """Half the range, over a fit's spread."""
    mean: MeanCalibration | None
    """None unless the target is modelled as log10. A model that was saved in format 2 has none."""
    sample_count: int

    @cached_property
    def subject(self) -> CurveLabels:
        return CurveLabels(self.target)

    def __repr__(self) -> str:
        return f"<CurveModel {self.name}: from {', '.join(self.preparation.inputs)}, {len(self.wells)} wells>"

    def predict(self, well: Well, fill_gaps: bool = False, everywhere: bool = False) -> PredictedCurve:
        """The well's curve. It raises an error, with the cause, if not one sample can be predicted.

        With `fill_gaps` it also holds the measured curve, filled where that is missing or was left out.
        A measurement on plugs is predicted where they lay, or else `everywhere`.
        """
        self._warn_of_doubts(well)
        model = self.with_everywhere() if everywhere else self
        return model.predict_logs(well, model.read_logs(well), fill_gaps)

    def predict_logs(self, well: Well, logs: WellLogs, fill_gaps: bool = False) -> PredictedCurve:
        """As `predict`, for a well that has been checked and whose inputs are at hand."""
        if fill_gaps:
            self.check_can_fill()
        outside = np.zeros(well.row_count, bool) if logs.inside is None else ~logs.inside
        samples = self._read_samples(logs, ~outside)
        if self.recipe.everywhere and outside.any():
            samples = samples.replace_rows(
                outside, self._read_samples(self.read_logs_in_any_zone(well), outside)
            )
        if not samples.usable.any():
            raise MissingCurve(self._explain_empty_result(well, logs))
        is_gap = _left_out_by_hand(well) if fill_gaps else np.zeros(well.row_count, bool)
        if is_gap.any():
            whole = self.read_logs(_with_nothing_left_out_by_hand(well))
            samples = samples.replace_rows(is_gap, self._read_samples(whole, is_gap))
        features, usable, unfamiliar = samples
        number, held_out = self.find_training_well(well, logs), None
        if number is not None:
            unseen = self._estimate(features, usable, outside, self._held_out_rows(number, logs.depth))
            held_out = HeldOutCurve(*self.with_range(unseen), self._expect(unseen))
        estimate = self._estimate(features, usable, outside)
        values, low, high = self.with_range(estimate)
        curve = PredictedCurve(
            target=self.target.name,
            unit=self.target.unit,
            depth=well.depth,
            values=values,
            low=low,
            high=high,
            unfamiliar=unfamiliar & usable,
            model_name=self.name,
            lineage=self.lineage_in(well),
            mean=self._expect(estimate, number),
            held_out=held_out,
            matrix=self.target.matrix,
            why_outside=self._explain_outside(well, logs, outside) if outside.any() else "",
        )
        if not fill_gaps:
            return curve
        measured = self._values_to_keep(_with_nothing_left_out_by_hand(well))
        is_filled = (np.isnan(measured) | is_gap) & usable
        filled = np.where(is_filled, values, measured)
        filled, matrix = self.target.on_logged_matrix(well, filled)
        is_edited = self.target.is_edited_in(well)
        return replace(curve, filled=filled, is_filled=is_filled, filled_matrix=matrix, is_edited=is_edited)

    def predict_held_out(self, example: Example, features: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """As `with_range`, and then any expected values, just as a new well would be predicted."""
        estimate = self._estimate_as_new(example, features)
        mean = self._expect(estimate)
        return *self.with_range(estimate), np.full(len(estimate.values), np.nan) if mean is None else mean

    def with_range(self, estimate: Estimate) -> tuple[Floats, Floats, Floats]:
        """The values, and the low and high ends of their range, in the target's unit."""
        to_unit, half = self.target.from_model_scale, self.range_factor * estimate.spread
        centre = self.target.within_limits(estimate.values)
        return to_unit(centre), to_unit(centre - half), to_unit(centre + half)

    def check_can_fill(self) -> None:
        if self.target.source == "plugs":
            raise LithoscopeError(f"{self.target.name} was measured on plugs, so it has no gaps to fill.")

    def lineage_in(self, well: Well) -> tuple[str, ...]:
        """That of its prediction in this well: the inputs', and the target, which it was trained on."""
        well = self.preparation.prepare_well(well)
        lineage = lineage_of(well, self.preparation.inputs) | self.subject.names_in_lineage(well)
        return tuple(sorted({PREDICTED_CURVE, *lineage} - {FINAL_FIT}))  # its inputs are read held out

    def digest_settings(self, well: Well) -> str:
        return digest(digest_label_records(self.subject, well, self.preparation), self.recipe.everywhere)

    def digest_inputs(self, well: Well, logs: WellLogs) -> str:
        """The well holds the prediction, so that counts too."""
        names = curve_names(self.target.name)
        held = [log_set.data.digest for log_set in well.log_sets if names.predicted in log_set.headings]
        parts: list[object] = [held, digest_logs(logs), logs.inside]
        if self.recipe.everywhere and logs.inside is not None:
            parts.append(digest_logs(self.read_logs_in_any_zone(well)))
        if names.filled in well.headings:
            whole = self.read_logs(_with_nothing_left_out_by_hand(well))
            parts += [digest_numbers(self.subject.read_labels(well)), digest_logs(whole)]
        return digest(parts)

    def _expect(self, estimate: Estimate, training_well: int | None = None) -> Floats | None:
        if not self.mean:
            return None
        return self.mean.expect(self.target.within_limits(estimate.values), estimate.spread, training_well)

    def _estimate_as_new(self, example: Example, features: Floats) -> Estimate:
        logs = self.read_held_out_logs(example)
        features = features if logs.values is example.logs.values else self.fit.features(logs)
        outside = np.zeros(len(logs.depth), bool) if logs.inside is None else ~logs.inside
        usable = has_enough_logs(~np.isnan(logs.values), logs.names) & ~outside
        return self._estimate(features, usable, outside)

    def _values_to_keep(self, well: Well) -> Floats:
        """The measured target. A log is also repaired where the model's own rules find bad hole."""
        if self.target.source == "role":
            well = replace(well, exclusions=combine_rules(well.exclusions, self.preparation.bad_hole))
        return self.subject.read_labels(well)

    def _read_samples(self, logs: WellLogs, wanted: Mask) -> _Samples:
        usable = wanted & has_enough_logs(~np.isnan(logs.values), logs.names)
        return _Samples(self.fit.features(logs), usable, self.familiarity.unfamiliar(logs))

    def _held_out_rows(self, number: int, depth: Floats) -> list[tuple[FittedRegressor, Mask]]:
        """For the training well of that place: each fit, and the rows that it never saw."""
        shares = []
        for fit, spans in self.held_out_fits:
            own = [span for span in spans if span.well == self.wells[number]]
            if own:
                shares.append(
                    (fit, np.any([(depth >= top) & (depth < base) for _, top, base in own], axis=0))
                )
        return shares

    def _estimate(
        self,
        features: Floats,
        usable: Mask,
        outside: Mask,
        held_out: Sequence[tuple[FittedRegressor, Mask]] = (),
    ) -> Estimate:
        """The rock outside is estimated apart, so that asking for it changes no value in the interval."""
        values, spread = np.full((2, len(outside)), np.nan)
        left = usable.copy()
        for fit, own in [*held_out, (self.fit, np.ones_like(left))]:
            for rows in left & own & ~outside, left & own & outside:
                if rows.any():
                    values[rows], spread[rows] = fit.estimate(features if rows.all() else features[rows])
            left &= ~own
        return Estimate(values, spread)


def _left_out_by_hand(well: Well) -> Mask:
    """The zones and depths that the user left out. They are gaps to fill, and stay if they cannot be."""
    rules = Exclusions(well.exclusions.zones, well.exclusions.ranges, screen=False)
    return left_out_mask(replace(well, exclusions=rules))


def _with_nothing_left_out_by_hand(well: Well) -> Well:
    return replace(well, exclusions=replace(well.exclusions, zones=(), ranges=()))
