"""Whether a well's predicted curve needs a look, and why."""

import numpy as np

from lithoscope.engine.evaluation.review import Review, find_log_symptoms
from lithoscope.engine.learning.curves.model import CurveModel
from lithoscope.engine.wells.predictions import PredictedCurve
from lithoscope.engine.wells.well import Well


def predict_and_review(
    model: CurveModel, well: Well, fill_gaps: bool = False
) -> tuple[PredictedCurve, Review]:
    doubts, logs = model.check_well(well), model.logs(well)
    curve = model.predict_logs(well, logs, fill_gaps)
    is_predicted = ~np.isnan(curve.values)
    unfamiliar = float(curve.unfamiliar[is_predicted].mean())
    missing = model.preparation.missing_inputs(well)
    symptoms = find_log_symptoms(model.familiarity, logs, unfamiliar, missing) | dict.fromkeys(doubts, 1.0)
    worst_first = sorted(symptoms, key=lambda reason: -symptoms[reason])
    return curve, Review(
        well.name,
        concern=float(max(symptoms.values())),
        reasons=tuple(reason for reason in worst_first if symptoms[reason] >= 1),
        classified=float(is_predicted.mean()),
        unfamiliar=unfamiliar,
        missing=tuple(missing),
        trained_here=curve.held_out,
    )
