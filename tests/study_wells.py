"""A small project whose final facies, thicknesses and properties can be worked by hand.

Each well has 40 m each of sand, silt and shale from 1000 m, sampled every metre, and tops at 1000, 1060 and
1120 m. The model gives every bed its own facies.
"""

from dataclasses import replace
from functools import cache

import numpy as np
from property_wells import three_beds

from lithoscope import engine
from lithoscope.engine.wells.cored_well import with_core_facies
from lithoscope.engine.wells.intervals import Interval, Intervals
from lithoscope.engine.wells.survey import Survey
from lithoscope.engine.wells.well import Top

SAND, SILT, SHALE = 10, 20, 30
SCHEME = engine.Scheme(
    "Clastics",
    (
        engine.Facies(SAND, "Sand", "#f7e26b", "dots", key=True),
        engine.Facies(SILT, "Silt", "#c9b36b", "dot-dash"),
        engine.Facies(SHALE, "Shale", "#7f8c7a", "dashes"),
    ),
)
BEDS = (1000, 1040, "Sand"), (1040, 1080, "Silt"), (1080, 1120, "Shale")


def study_well(name, *core, seed=0):
    noise = np.random.default_rng(seed).normal(0, 1, 120)
    well = three_beds(name, PHIE=("v/v", 0.2, 0.1, 0.05), SW=("v/v", 0.2, 0.6, 1), PERM=("mD", 100, 1, 0.01))
    well = well.with_samples(
        replace(well.samples, columns={**well.samples.columns, "GR": well.values("GR") + noise})
    )
    well = engine.with_tops(well, [*well.tops, Top("BASE", 1120)])
    return with_core_facies(well, Intervals(tuple(Interval(*bed) for bed in core)))


def slanted(well):
    """At 60 degrees, so that a metre along hole is half a metre down. Its top is at 480 m TVDSS."""
    return replace(well, survey=Survey(np.array([0.0, 1200]), np.array([0.0, 600])), elevation=20.0)


@cache
def study_run():
    wells = [study_well(f"T-{seed}", *BEDS, seed=seed) for seed in (1, 2, 3)]
    return engine.evaluate(wells, engine.Recipe("bayes", inputs=("GR",), everywhere=True), SCHEME), wells


@cache
def study_project():
    """In A, core that was moved 2 m down puts shale at 1012 to 1022 m, and paint puts silt at 1020 to 1025 m.

    B has neither, and is slanted.
    """
    run = study_run()[0]
    cored = engine.shift_core(study_well("A", (1010, 1020, "Shale"), seed=4), 2)
    wells = [engine.paint_facies(cored, run.model, 1020, 1025, "Silt"), slanted(study_well("B", seed=5))]
    project = engine.Project(scheme=SCHEME).with_wells(wells).with_runs([run])
    return project.with_results(run.key, engine.classify_wells(run.model, wells, jobs=1))


def well_of(project, name):
    return next(well for well in project.wells.values() if well.name == name)


FINAL_OF_A = np.repeat([SAND, SHALE, SILT, SAND, SILT, SHALE], [12, 8, 5, 15, 40, 40])
SOURCES_OF_A = np.repeat([1, 2, 3, 1], [12, 8, 5, 95])
