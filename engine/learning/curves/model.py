"""A recipe for a curve, once trained."""

import warnings
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.base.errors import LithoscopeError, LithoscopeWarning, MissingCurve
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.learning.curves.examples import (
    left_out_by_hand,
    logs_for_target,
    trusted_values,
    with_nothing_left_out_by_hand,
)
from lithoscope.engine.learning.curves.target import Target
from lithoscope.engine.learning.examples import has_enough_logs
from lithoscope.engine.learning.familiarity import Familiarity
from lithoscope.engine.learning.preparation import Preparation
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.learning.stratigraphy import Stratigraphy, check_tops
from lithoscope.engine.logs.processing.bad_hole import combine_rules
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.methods.regressors.fitted import Estimate, FittedRegressor
from lithoscope.engine.wells.matching import well_key
from lithoscope.engine.wells.predictions import PredictedCurve, refuse_missing_predictions
from lithoscope.engine.wells.well import Well


class Span(NamedTuple):
    """Part of a training well, in metres, top included."""

    well: str
    top: float
    base: float


class HeldOutFit(NamedTuple):
    """A fit that never saw the target in some wells or, if there was only one, in some of its depths."""

    fit: FittedRegressor
    spans: tuple[Span, ...]


@dataclass(frozen=True, eq=False, repr=False)
class CurveModel:
    """Predicts one curve, with a range that holds the true value at 80 % of depths in new wells."""

    name: str
    recipe: Recipe
    preparation: Preparation
    target: Target
    fit: FittedRegressor
    held_out_fits: tuple[HeldOutFit, ...]
    """They set the range. They also predict the training wells, whose own values so never leak."""
    range_factor: float
    """Half the range, over a fit's spread."""
    familiarity: Familiarity
    stratigraphy: Stratigraphy
    wells: tuple[str, ...]
    """The wells that it was trained on."""
    digests: tuple[str, ...]
    """Of the first log set of each, to know it under another name."""
    sample_count: int

    def predict(self, well: Well, fill_gaps: bool = False) -> PredictedCurve:
        """The well's curve. It raises MissingCurve, with the cause, if not one sample can be predicted.

        With `fill_gaps` it also holds the measured curve, filled where that is missing or was left out.
        """
        for doubt in self.check_well(well):
            warnings.warn(f"{well.name}: {doubt}.", LithoscopeWarning, stacklevel=2)
        return self.predict_logs(well, self.logs(well), fill_gaps)

    def check_well(self, well: Well) -> list[str]:
        """Refuse a well that lacks sound tops or a prediction that the model needs. Returns any doubts."""
        refuse_missing_predictions(well, self.preparation.missing_inputs(well))
        return check_tops(self.preparation, self.stratigraphy, well)

    def logs(self, well: Well) -> WellLogs:
        return logs_for_target(self.preparation, self.target, well)

    def predict_logs(self, well: Well, logs: WellLogs, fill_gaps: bool = False) -> PredictedCurve:
        if fill_gaps:
            self.check_can_fill()
        usable = has_enough_logs(~np.isnan(logs.values), logs.names)
        if not usable.any():
            raise MissingCurve(self._explain_failure(well))
        features, training_name = self.fit.features(logs), self._training_name(well)
        unfamiliar = self.familiarity.unfamiliar(logs)
        if fill_gaps and (is_gap := left_out_by_hand(well)).any():
            whole = self.logs(with_nothing_left_out_by_hand(well))
            usable = np.where(is_gap, has_enough_logs(~np.isnan(whole.values), whole.names), usable)
            features = np.where(is_gap[:, None], self.fit.features(whole), features)
            unfamiliar = np.where(is_gap, self.familiarity.unfamiliar(whole), unfamiliar)
        estimate = self._estimate(features, usable, logs.depth, training_name)
        filled, is_filled, filled_matrix = None, None, ""
        if fill_gaps:
            # The well's own measured part is the best guide to its gaps, so the full fit is used.
            best = self._estimate(features, usable, logs.depth, None) if training_name else estimate
            measured = self._values_to_keep(with_nothing_left_out_by_hand(well))
            is_filled = (np.isnan(measured) | is_gap) & usable
            filled = np.where(is_filled, self.target.from_model_scale(best.values), measured)
            filled, filled_matrix = self.target.on_logged_matrix(well, filled)
        values, low, high = self.with_range(estimate)
        return PredictedCurve(
            target=self.target.name,
            unit=self.target.unit,
            depth=well.depth,
            values=values,
            low=low,
            high=high,
            unfamiliar=unfamiliar & usable,
            model_name=self.name,
            held_out=training_name is not None,
            filled=filled,
            is_filled=is_filled,
            matrix=self.target.matrix,
            filled_matrix=filled_matrix,
            is_edited=fill_gaps and self.target.is_edited_in(well),
        )

    def with_range(self, estimate: Estimate) -> tuple[Floats, Floats, Floats]:
        """The values, and the low and high ends of their range, in the target's unit."""
        to_unit, half = self.target.from_model_scale, self.range_factor * estimate.spread
        centre = self.target.to_model_scale(to_unit(estimate.values))
        return to_unit(centre), to_unit(centre - half), to_unit(centre + half)

    def check_can_fill(self) -> None:
        if self.target.source == "plugs":
            raise LithoscopeError(f"{self.target.name} was measured on plugs, so it has no gaps to fill.")

    def _values_to_keep(self, well: Well) -> Floats:
        """The measured target. A log is also repaired where the model's own rules find bad hole."""
        if self.target.source == "role":
            well = replace(well, exclusions=combine_rules(well.exclusions, self.preparation.bad_hole))
        return trusted_values(self.target, well)

    def _estimate(self, features: Floats, usable: Mask, depth: Floats, training_name: str | None) -> Estimate:
        values, spread = np.full((2, len(depth)), np.nan)
        shares, left = [], usable.copy()
        for fit, spans in self.held_out_fits:
            rows = np.zeros(len(depth), bool)
            for name, top, base in spans:
                if name == training_name:
                    rows |= left & (depth >= top) & (depth < base)
            shares.append((fit, rows))
            left &= ~rows
        for fit, rows in [*shares, (self.fit, left)]:
            if rows.any():
                values[rows], spread[rows] = fit.estimate(features if rows.all() else features[rows])
        return Estimate(values, spread)

    def _training_name(self, well: Well) -> str | None:
        """The well's name in training, if it was there. A namesake that lacks the target is another well."""
        if (digest := well.log_sets[0].data.digest) in self.digests:
            return self.wells[self.digests.index(digest)]
        name = next((name for name in self.wells if well_key(name) == well_key(well.name)), None)
        return name if self.target.source == "plugs" or self.target.is_in(well) else None

    def _explain_failure(self, well: Well) -> str:
        if missing := self.preparation.missing_inputs(well):
            return (
                f"{well.name} has no {', '.join(missing)}, which leaves this model too little to go on. "
                f"Assign some of {list_first_few(list(well.headings), 12)} to those roles, "
                "or train without them."
            )
        return (
            f"No sample of {well.name} has enough logs within the zones and the selection "
            "that this model was trained on. Check its tops, and what is left out."
        )

    def __repr__(self) -> str:
        return f"<CurveModel {self.name}: from {', '.join(self.preparation.inputs)}, {len(self.wells)} wells>"
