"""Makes synthetic-2-choices.lithoscope: paint, choices for pay, and a formula whose units format 3 converts.

It runs only on commit 7df5e57, the last to write format 2.
"""

import warnings
from dataclasses import replace
from pathlib import Path

from lithoscope import engine
from lithoscope.engine import Project, Recipe, Run, Selection
from lithoscope.engine.storage.records import to_record


def main() -> None:
    scheme, wells = engine.load_scheme("council-grove-8"), engine.demo_field(3, seed=2, cycles=1)
    wells = engine.define(wells, "SW = archie(Rta, PHI, 0.05)")
    recipe = Recipe("bayes", inputs=("GR", "SW"), selection=Selection(where="PHI > 0.3"))
    first = Run(engine.train(wells[:1], recipe, scheme))
    second = Run(engine.train(wells[:1], replace(recipe, inputs=("GR", "PHI")), scheme))
    clusters = Run(engine.find_electrofacies(wells[:1], 3))
    well, depth = wells[-1], wells[-1].depth
    well = engine.paint_facies(well, first.model, depth[10], depth[20], "Sucrosic dolomite")
    well = engine.paint_facies(well, second.model, depth[15], depth[30], "Mudstone")
    well = engine.paint_facies(well, clusters.model, depth[0], depth[5], "Electrofacies 2")
    project = Project().with_wells([well]).with_runs([first, second, clusters])
    for run in project.runs.values():
        project = project.with_results(run.key, engine.classify_wells(run.model, [well], jobs=1))
    project = project.with_selection(Selection(where="GR < 90"))
    project = project.with_pay_options(scheme, ["Mudstone"])
    project = project.with_pay_options(clusters.model.scheme, ["Electrofacies 1"], porosity="NPHI")
    project = project.with_layout(run=first.key, choices={"Train": {"recipe": to_record(recipe)}})
    engine.save_project(project, Path(__file__).with_name("synthetic-2-choices.lithoscope"))


if __name__ == "__main__":
    with warnings.catch_warnings(action="ignore"):
        main()
