"""Formulas, selections and pay summaries."""

from functools import partial

import numpy as np
import pandas as pd
from timing import SCRATCH, Ratio, figure, long_well, seconds, synthetic_field, synthetic_model, watched

from lithoscope import engine
from lithoscope.engine.logs.inputs.values import input_values

EXPRESSION = "(GR - 20) / 100 * (1 - NPHI) + (0.05 / (NPHI ** 2 * ILD)) ** 0.5"


def formulas():
    well = long_well(1_000_000)
    frame, (defined,) = pd.DataFrame(dict(well.samples.columns)), engine.define([well], f"X = {EXPRESSION}")
    with np.errstate(all="ignore"):
        theirs = seconds(lambda: frame.eval(EXPRESSION), 5)
    yield Ratio(
        "A formula on a million samples, against DataFrame.eval",
        theirs,
        seconds(lambda: input_values(defined, "X"), 5),
    )


def pay():
    model, times = synthetic_model()[1], {}
    for count in 515, 5150:
        field = synthetic_field(count)
        choices = field / "las", "--tops", field / "tops.csv", "-o", SCRATCH / "pay.csv"
        times[count], memory = watched("summarise", model, *choices)
        yield f"{figure(f'Command line: pay summary of {count:,} wells', times[count])} {memory:.0f} MB"
    yield figure("Time for 5,150 wells over that for 515", times[5150] / times[515], "x", "at most 11")
    wells = engine.demo_field(515)
    yield figure(
        "Python: pay summary of 515 wells", seconds(partial(engine.pay_summary, synthetic_model()[0], wells))
    )
