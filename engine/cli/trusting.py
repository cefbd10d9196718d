"""The commands that say how far to trust a model: score and why."""

import json
from argparse import Namespace
from math import isnan
from typing import Any

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.progress import steps
from lithoscope.engine.cli.choices import model_of, opening_of
from lithoscope.engine.cli.terminal import remark, show, show_table
from lithoscope.engine.evaluation.explanation import explain_depth
from lithoscope.engine.evaluation.score_tables import with_short_names
from lithoscope.engine.evaluation.well_scores import WellScore, score_table, score_well
from lithoscope.engine.wells.matching import WellFinder
from lithoscope.engine.workflows.opening import open_field


def score(options: Namespace) -> int:
    model = model_of(options)
    cored = [well for well in open_field(options.wells, opening_of(options)) if well.core.descriptions]
    if not cored:
        raise LithoscopeError("No well has core facies. Give --core or --label.")
    scores = []
    for well in steps(cored, "Scoring"):
        try:
            scores.append(score_well(model, well))
        except LithoscopeError as error:
            remark(f"error: {error}")
    if options.json:
        show(json.dumps([_score_record(each) for each in scores]))
    elif scores:
        show_table(score_table(scores))
        for each in scores:
            show_table(with_short_names(each.pivot_table()))
    return int(len(scores) < len(cored))


def why(options: Namespace) -> None:
    model, wells = model_of(options), open_field(options.wells, opening_of(options))
    named = WellFinder(wells).find(options.well) if options.well else wells
    if len(named) != 1:
        raise LithoscopeError(f"Name one well with --well, from {list_first_few([w.name for w in wells])}.")
    explanation = explain_depth(model, named[0], options.depth, wells)
    show(f"{explanation.place}: {explanation.describe()}\n")
    show_table(explanation.driver_table())
    if explanation.similar:
        show_table(explanation.similar_table())
    else:
        show("To see similar cored intervals, add the cored wells, with --core or --label.")


def _score_record(found: WellScore) -> dict[str, Any]:
    return {
        "well": found.well,
        "scored_on": found.scored_on,
        **{name: None if isnan(value) else value for name, value in found.metrics._asdict().items()},
        "commonest": found.commonest,
        "codes": list(found.scheme.codes),
        "pivot": found.comparison.pivot.tolist(),
        "notes": list(found.notes),
    }
