"""Predicted curves beside scikit-learn's random forest, on the same logs and folds of whole wells.

    LITHOSCOPE_DATA=... python tests/benchmarks/curve_accuracy.py [--target NAME] [--method NAME]

The forest has 100 trees and default settings, and takes about a quarter of an hour of CPU in all.
`--cache FOLDER` keeps its predictions for the next run. A target that is modelled as log10 also has its mean
predicted over mean measured, and the factor by which the median well is out.
"""

import argparse
import os
import warnings
from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestRegressor

from lithoscope.engine import LithoscopeWarning, Recipe, evaluate, open_wells
from lithoscope.engine.learning.folds import outer_folds
from lithoscope.engine.learning.training import gather_examples

TARGETS = {
    "DTC": "volve-curves/*.csv",
    "DTS": "volve-curves/*.csv",
    "PHIF": "volve-curves/*.csv",
    "SW": "volve-curves/*.csv",
    "VSH": "volve-curves/*.csv",
    "CORE_PERM": "core/costa/*.las",
}


def open_field(target):
    return open_wells(sorted(Path(os.environ["LITHOSCOPE_DATA"]).glob(TARGETS[target])))


def forest_table(training):
    """The logs as Lithoscope reads them, with resistivity as logarithms, and the target."""
    logs = np.vstack([example.logs.values[example.labelled] for example in training.examples])
    values = np.concatenate([example.labels[example.labelled] for example in training.examples])
    return logs, training.subject.target.to_model_scale(values)


def new_forest():
    return RandomForestRegressor(100, n_jobs=-1, random_state=0)


def forest_predictions(training):
    """For every sample, by the forest that did not see its well."""
    examples, (logs, values) = training.examples, forest_table(training)
    predicted = np.empty(len(values))
    for fold in outer_folds(examples, "wells", 0, ())[1]:
        held = np.concatenate([rows[example.labelled] for example, rows in zip(examples, fold, strict=True)])
        predicted[held] = new_forest().fit(logs[~held], values[~held]).predict(logs[held])
    return predicted


def forest_rmse(wells, target, cache):
    """As it is, and with its predictions kept within the target's limits as Lithoscope's are."""
    training = gather_examples(wells, Recipe(target=target))
    path = cache / f"{target}.npy" if cache else None
    predicted = np.load(path) if path and path.exists() else forest_predictions(training)
    if path:
        cache.mkdir(exist_ok=True)
        np.save(path, predicted)
    scale = training.subject.target
    limited = scale.to_model_scale(scale.from_model_scale(predicted))
    values = forest_table(training)[1]
    return [np.sqrt(np.mean((each - values) ** 2)) for each in (predicted, limited)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", action="append", choices=TARGETS)
    parser.add_argument("--method", default="boosted")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cache", type=Path)
    options = parser.parse_args()
    warnings.simplefilter("ignore", LithoscopeWarning)
    headings = (
        f"{'Target':<10}{'Forest':>9}{'Limited':>9}{'Ours':>9}{'Lower by':>10}{'R2':>7}{'In range':>10}"
    )
    print(f"{headings}{'Mean ratio':>12}{'Median well':>13}")
    gains = []
    for target in options.target or TARGETS:
        wells = open_field(target)
        forest, limited = forest_rmse(wells, target, options.cache)
        run = evaluate(wells, Recipe(options.method, target=target, seed=options.seed))
        ours = run.metrics()
        sums = f"{run.mean_ratio():12.2f}{run.median_well_factor():13.2f}" if run.model.mean else ""
        gains.append(1 - ours.rmse / forest)
        errors = f"{forest:9.4g}{limited:9.4g}{ours.rmse:9.4g}"
        print(f"{target:<10}{errors}{gains[-1]:10.1%}{ours.r2:7.2f}{ours.coverage:10.2f}{sums}", flush=True)
    print(f"{'Mean':<37}{np.mean(gains):10.1%}")


if __name__ == "__main__":
    main()
