"""Training a model of a curve, and predicting a folder, beside scikit-learn's random forest."""

from functools import partial
from pathlib import Path

import joblib
import notebook_predict
from curve_accuracy import forest_table, new_forest, open_field
from timing import SCRATCH, Ratio, command_line, data, figure, north_sea, python, seconds

from lithoscope import engine
from lithoscope.engine.evaluation.run import CurveRun
from lithoscope.engine.learning.training import gather_examples


def training():
    """Lithoscope's time includes preparing the wells, and the three further fits that set its range."""
    for target in "CORE_PERM", "PHIF":
        wells, recipe = open_field(target), engine.Recipe(target=target)
        logs, values = forest_table(gather_examples(wells, recipe))
        theirs = seconds(partial(new_forest().fit, logs, values))
        ours = seconds(partial(engine.train, wells, recipe), 2)
        yield Ratio(f"Train for {target} on {len(values):,} samples", theirs, ours, 5)


def folders():
    curves = {"GR": "GR", "RDEP": "Rta", "RMED": "Rm", "RHOB": "RHOB", "NPHI": "NPHI"}
    yield _compare(
        "DTC for 20 North Sea wells", north_sea()[::7], "DTC", curves, data() / "north-sea" / "las"
    )
    curves = {"GR": "GR", "RT": "Rta", "RHOB": "RHOB", "NPHI": "NPHI"}
    wells, folder = open_field("CORE_PERM"), data() / "core" / "costa"
    yield _compare("permeability for 17 short wells", wells, "CORE_PERM", curves, folder)

    run = CurveRun(engine.load_model(SCRATCH / "DTC.lithomodel"))
    project = engine.Project().with_wells(north_sea()).with_runs([run])
    took = seconds(partial(engine.predict_in_project, project, run.key))
    yield figure("Predict all, for 20 North Sea wells in a project", took)


def _compare(title, wells, target, curves, folder):
    recipe = engine.Recipe(target=target, inputs=tuple(curves.values()), log10=False)
    model, forest = SCRATCH / f"{target}.lithomodel", SCRATCH / f"{target}.joblib"
    engine.save_model(engine.train(wells, recipe), model)
    fitted = new_forest().fit(*forest_table(gather_examples(wells, recipe)))
    joblib.dump((list(curves), fitted.set_params(n_jobs=1)), forest)
    script = Path(notebook_predict.__file__)
    theirs = seconds(partial(python, script, forest, folder, SCRATCH / f"their-{target}"))
    ours = seconds(partial(command_line, "predict", model, folder, "-o", SCRATCH / f"our-{target}"), 2)
    return Ratio(f"Predict {title}, LAS to LAS", theirs, ours, 5)
