"""Opening a well that came as two overlapping runs, and splicing them."""

import os
from functools import partial

import lasio
import numpy as np
from timing import SCRATCH, Ratio, command_line, north_sea, panoma, python, seconds

from lithoscope import engine
from lithoscope.engine.logs.roles.values import role_values
from lithoscope.engine.wells.curve import Samples

SCRIPT = """import lasio, sys
upper, lower = map(lasio.read, sys.argv[1:3])
print(upper.df().combine_first(lower.df()).count())"""


def splicing():
    os.environ["LITHOSCOPE_CONFIG"] = str(SCRATCH)
    for well in panoma()[0], max(north_sea(), key=lambda each: each.row_count):
        middle, paths = well.row_count // 2, [SCRATCH / f"run-{number}.las" for number in (1, 2)]
        for path, rows in zip(paths, (np.s_[: middle + 20], np.s_[middle:]), strict=True):
            columns = {name: values[rows] for name, values in well.samples.columns.items()}
            engine.convert(well.with_samples(Samples(well.depth[rows], columns, well.samples.header)), path)
        work = f"Splice two runs of {middle:,} rows"
        yield Ratio(
            f"{work}, in Python", seconds(partial(_with_pandas, paths), 3), seconds(partial(_ours, paths), 3)
        )
        yield Ratio(
            f"{work}, as a command",
            seconds(partial(python, "-c", SCRIPT, *paths)),
            seconds(partial(command_line, "inspect", *paths)),
        )


def _with_pandas(paths):
    upper, lower = (lasio.read(path).df() for path in paths)
    return upper.combine_first(lower)


def _ours(paths):
    (well,) = engine.open_wells(paths)
    return [role_values(well, role) for role in well.roles]
