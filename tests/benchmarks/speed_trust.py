"""What the checks behind Review cost a batch of short wells, and how soon a clicked depth is explained."""

from dataclasses import replace
from functools import partial

from timing import (
    SCRATCH,
    Ratio,
    command_line,
    figure,
    north_sea,
    panoma,
    seconds,
    synthetic_field,
    synthetic_model,
)

from lithoscope import engine
from lithoscope.engine.learning.stratigraphy import Stratigraphy


def review():
    (model, path), field = synthetic_model(), synthetic_field(100)
    unchecked = replace(model, stratigraphy=Stratigraphy(), log_checks=None, expectation=None)
    batch = partial(engine.classify_files, paths=field / "las", tops=field / "tops.csv", jobs=1)
    without, checked = (
        seconds(partial(batch, each, folder=SCRATCH / folder), 3)
        for each, folder in ((unchecked, "unchecked"), (model, "checked"))
    )
    yield Ratio("Classify 100 short wells, against leaving out Review's checks", without, checked, 0.95)
    tables = "--tops", field / "tops.csv", "--core", field / "core.csv"
    took = seconds(partial(command_line, "score", path, *sorted((field / "las").iterdir())[:8], *tables))
    yield figure("Command line: score 8 short wells against their core", took)


def explanation():
    for name, wells in ("Panoma", panoma()), ("North Sea", north_sea()):
        model, well = engine.train(wells[1:5]), wells[0]
        beds = well.core.facies.items
        for click, bed in ("first", beds[len(beds) // 2]), ("next", beds[len(beds) // 3]):
            took = seconds(partial(engine.explain_depth, model, well, (bed.top + bed.base) / 2, wells))
            yield figure(f"Why at a depth, {name}, {len(wells)} cored wells: {click} click", took)
