"""How the synthetic files of format 2 beside this one were made.

Never make them again once the format has been released: they stand for files that users have saved.
"""

import json
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from lithoscope import engine
from lithoscope.engine import Project, Recipe, Selection, Well
from lithoscope.engine.logs.selections import Lasso
from lithoscope.engine.storage.curve_store import Stored
from lithoscope.engine.wells.core import CoreShift, Measurement, Photo, Plugs
from lithoscope.engine.wells.parameters import Parameter
from lithoscope.engine.wells.survey import Survey
from lithoscope.engine.wells.zones import zone_names

FOLDER = Path(__file__).parent


def add_everything(well: Well) -> Well:
    """The well with something in every field that is stored."""
    depth, top = well.depth, float(well.depth[0])
    logs = replace(well.log_sets[0], parameters=(Parameter("BHT", "DEGF", "104", "Bottom hole temperature"),))
    second_run = pd.DataFrame({"GR": well.values("GR")[-40:] + 1.5}, index=depth[-40:])
    well = well.with_log_sets([logs])
    well = engine.combine_wells(well, Well.from_dataframe(second_run, well.name, "ft", units={"GR": "API"}))
    well = engine.splice_runs(well, "GR", ["GR", "GR:2"], [depth[-20]])
    well = engine.edit_log(well, "PE", "gain", top=top, base=top + 10, gain=1.1, offset=-0.2)
    well = engine.leave_out(well, ranges=[(top, top + 2)], washout=2, density_correction=0.2, bit_sizes="8.5")
    permeability = Measurement("mD", np.array([0.01, 12.0]), np.array([True, False]))
    image = Stored.put(bytes, b"synthetic, and no photograph")
    core = replace(
        well.core,
        plugs=Plugs(depth[[10, 20]], {"Kh": permeability}),
        shifts=(CoreShift(top, top + 30, 0.5, fitted=True),),
        photos=(Photo(top, top + 3, "box 1.jpg", image, image),),
    )
    return replace(
        well,
        core=core,
        survey=Survey.from_angles(np.array([0.0, 1000, 4000]), np.array([0.0, 0, 30]), np.zeros(3)),
        elevation=2900.0,
        levels={"Finest": well.tops, "Group": (well.tops[0], well.tops[-1])},
        level="Finest",
        tops_unit_assumed=True,
        tops_faults=("the top of X is 0, which stands for no pick",),
        tables=("tops.csv",),
        depth_unit_guessed=True,
    )


def make_project(wells: list[Well]) -> Project:
    scheme, zones = engine.load_scheme("council-grove-8"), zone_names(wells)
    wells = engine.group_curves([add_everything(wells[0]), *wells[1:]], "RES", ["ILD", "LLD"])
    wells = engine.normalise(engine.define(wells, "VSH = (GR - 20) / 100"), "GR", wells[1].name)
    lasso = Lasso("GR", "PHI", ((0, -10), (900, -10), (900, 90), (0, 90)))
    selection = Selection(zones=zones[:3], depths=((0, 9000),), where="RES < 900", lasso=lasso)
    project = Project().with_wells(wells).with_scheme(scheme, keep=True).with_selection(selection)
    project = project.with_pay_options(scheme, ["Mudstone"], depth="TVD")

    costs = engine.CostTable(tuple(map(str, scheme.codes)), tuple(map(tuple, 1 - np.eye(len(scheme.codes)))))
    inputs = ("VSH", "PHI", "RES", "Zone")
    recipe = Recipe("bayes", inputs=inputs, scales={"RES": "log"}, selection=selection, costs=costs)
    wells = list(project.wells.values())
    run = engine.evaluate(wells, recipe, scheme)
    painted = engine.paint_facies(wells[-1], run.model, *wells[-1].depth[[10, 20]], "Mudstone")
    project = project.with_wells([painted]).with_runs([run])
    project = project.with_results(run.key, engine.classify_wells(run.model, [wells[0], painted], jobs=1))

    curve_run = engine.evaluate(wells, Recipe("linear", target="PE", inputs=("GR", "PHI")))
    return engine.predict_in_project(project.with_curve_run(curve_run), curve_run.key, [painted.key], jobs=1)


def main() -> None:
    wells = engine.demo_field(5, seed=2, cycles=2)
    (FOLDER / "synthetic-2.lithoscope").unlink(missing_ok=True)
    project = make_project(wells)
    engine.save_project(project, FOLDER / "synthetic-2.lithoscope")
    small = {"rounds": 3, "max_samples": 300}
    models = {
        "boosted": engine.train(wells[:4], Recipe("boosted", settings=small)),
        "electrofacies": engine.find_electrofacies(wells[:4], 4),
        "curve": engine.train(wells[:3], Recipe("boosted", settings=small, target="PE")),
    }
    well, answers = list(project.wells.values())[-1], {}
    for name, model in models.items():
        engine.save_model(model, FOLDER / f"synthetic-2-{name}.lithomodel")
        found = model.predict(well).values if name == "curve" else model.classify(well).probabilities
        answers[name] = np.round(found[::20].astype(float), 4).tolist()
    (FOLDER / "synthetic-2-answers.json").write_text(json.dumps(answers) + "\n")


if __name__ == "__main__":
    with warnings.catch_warnings(action="ignore"):
        main()
