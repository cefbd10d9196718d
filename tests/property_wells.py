"""A well of three beds, whose rock properties can be worked by hand."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lithoscope.engine import Project, Well
from lithoscope.engine.logs.processing.bad_hole import leave_out
from lithoscope.engine.wells.core import Measurement, Plugs

SAND, SHALY, SHALE = 5, 45, 85
"""A row in each bed."""
BEDS = {
    "GR": ("API", 20, 70, 120),
    "RHOB": ("g/cm3", 2.32, 2.4025, 2.485),
    "NPHI": ("v/v", 0.155, 0.255, 0.355),
    "DT": ("us/ft", 82.2, 90, 100),
    "RT": ("ohm.m", 20, 8, 2),
}


def three_beds(name="A-1", without=(), **curves):
    """Each bed is 40 m. With a grain density of 2.65, they have a density porosity of 0.2, 0.15 and 0.1."""
    beds = {log: each for log, each in (BEDS | curves).items() if log not in without}
    columns = {log: np.repeat(np.array(values, float), 40) for log, (_, *values) in beds.items()}
    frame = pd.DataFrame(columns, pd.Index(1000.0 + np.arange(120), name="DEPTH"))
    units = {log: unit for log, (unit, *_) in beds.items()}
    well = Well.from_dataframe(frame, name, "m", units=units, tops={"Upper": 1000, "Lower": 1060})
    return leave_out(well, screen=False)


def with_plugs(well, **measured):
    """Twenty in the sand and twenty in the shaly sand. Each measurement is a unit and their two values."""
    measurements = {
        name: Measurement(unit, np.repeat(np.array(values, float), 20), np.zeros(40, bool))
        for name, (unit, *values) in measured.items()
    }
    return replace(well, core=replace(well.core, plugs=Plugs(1000.0 + 2 * np.arange(40), measurements)))


def project_of(*wells):
    return Project().with_wells(wells or [three_beds()])
