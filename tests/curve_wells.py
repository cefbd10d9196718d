"""Synthetic wells in which curves follow from shale and porosity."""

import numpy as np

from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.logs.roles.recognition import recognise_roles
from lithoscope.engine.wells.curve import Heading, Samples
from lithoscope.engine.wells.log_sets import LogSet
from lithoscope.engine.wells.well import Well

ROWS = 400
UNITS = {
    "GR": "API",
    "RHOB": "g/cm3",
    "NPHI": "v/v",
    "DPHI": "v/v",
    "DTC": "us/ft",
    "DTS": "us/ft",
    "PERM": "mD",
}


def make_well(number, units=None, **changes):
    """A curve in `changes` is dropped if it is None, or else is a function of the other curves."""
    random = np.random.default_rng(number)
    shale, porosity = np.repeat(random.random((2, ROWS // 10)), 10, axis=1) * [[1], [0.3]]
    noise = random.normal(size=(5, ROWS))
    density = 2.71 - 1.71 * porosity + 0.01 * noise[0]
    columns = {
        "GR": 20 + 100 * shale + 2 * noise[1],
        "RHOB": density,
        "DPHI": (2.71 - density) / 1.71,
        "NPHI": porosity + 0.15 * shale + 0.01 * noise[2],
        "DTC": 55 + 140 * porosity + 20 * shale + 2 * noise[3],
        "VSH": (1.4 * shale - 0.2).clip(0, 1),
        "PHIE": porosity,
        "PERM": 10 ** (15 * porosity - 2 * shale + 0.2 * noise[4]),
    }
    columns |= {name: change and change(columns) for name, change in changes.items()}
    columns = {name: values for name, values in columns.items() if values is not None}
    headings = {name: Heading(name, (UNITS | (units or {})).get(name, "")) for name in columns}
    log_set = LogSet(Heading("DEPT", "m"), headings, Samples(1000 + 0.15 * np.arange(ROWS), columns))
    return recognise_roles(Well.from_log_set(f"W{number}", "m", log_set))


def linear(target, **options):
    return Recipe("linear", target=target, **options)


def rmse(predicted, measured):
    return np.sqrt(np.mean((predicted - measured) ** 2))
