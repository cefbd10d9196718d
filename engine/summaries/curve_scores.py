"""The scores of curve models, as tables and as records for JSON."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from lithoscope.engine.base.tables import Cell, make_table
from lithoscope.engine.evaluation.metrics import as_record, for_json
from lithoscope.engine.evaluation.review import Review, urgency
from lithoscope.engine.evaluation.run import CurveRun
from lithoscope.engine.methods.regressors.lines import LinearFit
from lithoscope.engine.wells.predictions import curve_names

if TYPE_CHECKING:
    from pandas import DataFrame

_HEADINGS = ("Samples", "RMSE", "R²", "Bias", "Share in range", "Range width")
_MEAN_RATIO = "Mean ratio"


def curve_summary_table(runs: Sequence[CurveRun]) -> DataFrame:
    """The scores of runs that predict a curve: one row a run, over all its held-out samples."""
    splits = dict.fromkeys(run.describe_validation() for run in runs)
    rows: list[list[Cell]] = [[run.name, run.model.target.scored_unit, *run.metrics()] for run in runs]
    headings = ["Model", "Unit", *_HEADINGS]
    if any(run.has_means for run in runs):
        headings += [_MEAN_RATIO, "Median well out by"]
        rows = [
            [*row, run.mean_ratio(), run.median_well_factor()] for row, run in zip(rows, runs, strict=True)
        ]
    if len(splits) > 1:
        headings.append("Validation")
        rows = [[*row, run.describe_validation()] for row, run in zip(rows, runs, strict=True)]
    return make_table(next(iter(splits)) if len(splits) == 1 else "Scores", headings, rows, _decimals(runs))


def curve_well_table(run: CurveRun) -> DataFrame:
    """The scores of a run that predicts a curve, with one row for each held-out well."""
    unit = run.model.target.scored_unit
    title = f"{run.name}, by well{f', in {unit}' if unit else ''}. {run.describe_validation()}"
    rows: list[list[Cell]] = [[name, *metrics] for name, metrics in run.metrics_by_well()]
    headings = ["Well", *_HEADINGS]
    if run.has_means:
        headings.append(_MEAN_RATIO)
        rows = [[*row, ratio] for row, (_, ratio) in zip(rows, run.mean_ratio_by_well(), strict=True)]
    return make_table(title, headings, rows, _decimals([run]))


def describe_mean(run: CurveRun) -> str:
    """How well a target that is modelled as log10 adds up. It is "" for other targets."""
    model = run.model
    names = curve_names(model.target.name)
    if model.target.is_log and not model.mean:
        return f"This model gives no {names.mean}, and sums of {names.predicted} run low. Train it again."
    if not run.has_means:
        return ""
    words = f"Mean predicted ({names.mean}) over mean measured is {run.mean_ratio():.2f}"
    if len(run.mean_ratio_by_well()) > 1:
        words += f", and the median well is out by {run.median_well_factor():.1f} times"
    return f"{words}."


def curve_review_table(reviews: Iterable[Review]) -> DataFrame:
    """The wells that most need a look come first."""
    headings = ["Well", "Outcome", "Predicted %", "Unlike training %", "In training", "Why"]
    rows: list[list[Cell]] = []
    for review in sorted(reviews, key=urgency):
        in_training = "yes" if review.trained_here else ""
        shares = 100 * review.classified, 100 * review.unfamiliar
        rows.append([review.well, review.outcome, *shares, in_training, review.why])
    return make_table("Predicted wells, by need of a look", headings, rows, 0)


def equation_table(run: CurveRun) -> DataFrame | None:
    """The coefficients of a multilinear regression, or of each facies' own; None for other methods."""
    model = run.model
    if not isinstance(model.fit, LinearFit):
        return None
    equations, name = model.fit.equations(), ("log10 " if model.target.is_log else "") + model.target.name
    units = {each.name: each.unit for each in model.preparation.definitions}
    terms = [(model.preparation.title_of(each), units.get(each, "")) for each in model.preparation.columns]
    rows: list[list[Cell]] = [
        [*term, *coefficients]
        for term, coefficients in zip([*terms, ("Intercept", "")], equations.T.tolist(), strict=True)
    ]
    return make_table(f"Coefficients for {name}", ["Term", "Unit", *model.fit.names], rows, 6)


def curve_score_record(run: CurveRun) -> dict[str, Any]:
    """The run's held-out scores, with None for what is unknown."""
    model = run.model
    return {
        "target": model.target.name,
        "unit": model.target.unit,
        "scale": "log10" if model.target.is_log else "linear",
        "method": model.recipe.method,
        "model": model.name,
        "inputs": list(model.preparation.inputs),
        "seed": model.recipe.seed,
        "split": run.split,
        "set": "test",
        **as_record(run.metrics()),
        "mean_ratio": for_json(run.mean_ratio()),
        "median_well_factor": for_json(run.median_well_factor()),
        "wells": [
            {"well": name, **as_record(metrics), "mean_ratio": for_json(ratio)}
            for (name, metrics), (_, ratio) in zip(
                run.metrics_by_well(), run.mean_ratio_by_well(), strict=True
            )
        ],
    }


def _decimals(runs: Sequence[CurveRun]) -> int:
    """Enough for three figures of the smallest RMSE."""
    least = min((rmse for run in runs if (rmse := run.metrics().rmse) > 0), default=1.0)
    return min(max(2 - math.floor(math.log10(least)), 2), 6)
