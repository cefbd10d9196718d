"""Makes synthetic-2-shifted.lithoscope: runs of facies and of a curve, and core that was shifted afterwards.

It runs only on commit 7df5e57, the last to write format 2.
"""

import warnings
from pathlib import Path

from lithoscope import engine
from lithoscope.engine import Project, Recipe


def main() -> None:
    wells = engine.demo_field(3, seed=2, cycles=2)
    run = engine.evaluate(wells, Recipe("bayes", inputs=("GR", "PHI")), engine.load_scheme("council-grove-8"))
    curve_run = engine.evaluate(wells, Recipe("linear", target="ILD", inputs=("GR", "PHI")))
    project = Project().with_wells(wells).with_runs([run]).with_curve_run(curve_run)
    project = project.with_results(run.key, engine.classify_wells(run.model, wells, jobs=1))
    project = engine.predict_in_project(project, curve_run.key, jobs=1)
    project = project.with_wells([engine.shift_core(project.wells[wells[0].key], 10)])
    engine.save_project(project, Path(__file__).with_name("synthetic-2-shifted.lithoscope"))


if __name__ == "__main__":
    with warnings.catch_warnings(action="ignore"):
        main()
