"""Surveys and tops, beside pandas with wellpathpy. The tables are synthetic."""

import numpy as np
import pandas as pd
import wellpathpy
from timing import SCRATCH, Ratio, command_line, figure, python, seconds, synthetic_field

from lithoscope import engine
from lithoscope.engine.workflows.opening import with_table

_SCRIPT = """
import sys, lasio, pandas, wellpathpy
las, stations = lasio.read(sys.argv[1]), pandas.read_csv(sys.argv[2])
path = wellpathpy.deviation(stations.MD, stations.Inc, stations.Azi).minimum_curvature()
las.append_curve("TVD", path.resample(las.index).depth)
las.write(sys.argv[3])
"""


def _write_surveys(wells):
    md = np.arange(0.0, 6000, 30)
    one = pd.DataFrame({"MD": md, "Inc": (md / 100).round(2), "Azi": (md / 50).round(2)})
    path = SCRATCH / f"surveys-{len(wells)}.csv"
    pd.concat(one.assign(Well=well.name) for well in wells).to_csv(path, index=False)
    return path


def _with_wellpathpy(wells, path):
    by_name = {well.name: well for well in wells}
    for name, stations in pd.read_csv(path).groupby("Well"):
        hole = wellpathpy.deviation(stations.MD, stations.Inc, stations.Azi).minimum_curvature()
        hole.resample(by_name[name].depth)


def _with_lithoscope(wells, path):
    for well in with_table(wells, path, "survey"):
        engine.vertical_depth(well)


def surveys():
    folder = synthetic_field(100) / "las"
    field = engine.open_wells(folder)
    for wells in field[:1], field:
        path = _write_surveys(wells)
        yield Ratio(
            f"TVD from a table of {len(wells)} surveys, beside wellpathpy",
            seconds(lambda wells=wells, path=path: _with_wellpathpy(wells, path), 3),
            seconds(lambda wells=wells, path=path: _with_lithoscope(wells, path), 3),
        )
    source, path = field[0].sources[0], _write_surveys(field[:1])
    yield Ratio(
        "convert --survey, beside lasio and wellpathpy",
        seconds(lambda: python("-c", _SCRIPT, source, path, SCRATCH / "theirs.las"), 2),
        seconds(lambda: command_line("convert", source, "--survey", path, "-o", SCRATCH / "ours.las"), 2),
    )
    tops = folder.with_name("tops.csv")
    yield figure("Import the tops of 100 wells", seconds(lambda: with_table(field, tops, "tops"), 3))
