"""A predicted curve is marked as stale when what it was predicted from changes."""

from collections.abc import Iterable, Mapping
from typing import Protocol

import numpy as np

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.evaluation.review import Review
from lithoscope.engine.learning.curves.examples import trusted_values, with_nothing_left_out_by_hand
from lithoscope.engine.learning.curves.model import CurveModel
from lithoscope.engine.learning.curves.run import CurveRun
from lithoscope.engine.wells.predictions import curve_names, mark_stale, without_prediction
from lithoscope.engine.wells.well import Well

Reviews = Mapping[str, Mapping[str, Review]]

_NEVER_INPUTS = {"name", "uwi", "paint", "sources", "tables", "notes"}


class Predicted(Protocol):
    """What is needed of a project."""

    @property
    def wells(self) -> Mapping[str, Well]: ...
    @property
    def curve_runs(self) -> Mapping[str, CurveRun]: ...
    @property
    def curve_reviews(self) -> Reviews: ...


def mark_stale_predictions(before: Predicted, wells: Iterable[Well]) -> tuple[dict[str, Well], Reviews]:
    """The changed wells by key, with their stale predictions marked; and the reviews, which say so."""
    changed = {well.key: well for well in wells}
    reviews = {}
    # Oldest first, as a later model may read an earlier one's prediction.
    for run_key, run in before.curve_runs.items():
        reviews[run_key] = kept = dict(before.curve_reviews.get(run_key, {}))
        for key in kept.keys() & changed.keys():
            old, new, target = before.wells[key], changed[key], run.model.target.name
            if kept[key].problem or not _could_differ(old, new) or _still_holds(run.model, old, new):
                continue
            # On other depths than the logs', it would take a share in the well's depth axis.
            is_on_axis = np.array_equal(old.depth, new.depth)
            changed[key] = mark_stale(new, target) if is_on_axis else without_prediction(new, target)
            fate = "is stale" if is_on_axis else "was removed"
            problem = f"The inputs of {new.name} changed, so its predicted {target} {fate}. Predict again."
            kept[key] = Review(new.name, problem)
    return changed, reviews


def _could_differ(old: Well, new: Well) -> bool:
    return any(
        value is not getattr(new, name) for name, value in vars(old).items() if name not in _NEVER_INPUTS
    )


def _still_holds(model: CurveModel, old: Well, new: Well) -> bool:
    names = curve_names(model.target.name)
    if names.predicted not in new.headings or not np.array_equal(old.depth, new.depth):
        return False
    try:
        pairs = [(model.logs(old).values, model.logs(new).values)]
        if names.filled in new.headings:
            pairs.append((trusted_values(model.target, old), trusted_values(model.target, new)))
            old, new = with_nothing_left_out_by_hand(old), with_nothing_left_out_by_hand(new)
            pairs.append((model.logs(old).values, model.logs(new).values))  # which fill what is left out
    except LithoscopeError:
        return False
    return all(np.array_equal(*pair, equal_nan=True) for pair in pairs)
