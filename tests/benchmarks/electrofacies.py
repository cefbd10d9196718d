"""How well twelve electrofacies agree with the labels of six real fields, beside plain k-means.

LITHOSCOPE_DATA=... python tests/benchmarks/electrofacies.py [METHOD...]
"""

import sys
import warnings

import numpy as np
from plain_inputs import input_matrix
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_mutual_info_score
from timing import data

from lithoscope import engine
from lithoscope.engine.logs.inputs.standard import INPUTS
from lithoscope.engine.logs.inputs.values import default_inputs
from lithoscope.engine.methods.registry import CLUSTER_METHODS

GROUPS, SEEDS = 12, range(3)


def six_fields():
    yield "Panoma", engine.open_wells(data() / "panoma" / "las", core=data() / "panoma" / "core.csv")
    yield "North Sea", engine.open_wells(data() / "north-sea", label="FORCE_2020_LITHOFACIES_LITHOLOGY")
    for name in "q204", "songliao", "sergipe", "hugin":
        yield name, engine.open_wells(data() / "fields" / name / "logs.csv", label="FACIES")


def standardised_logs(wells):
    """The recognised logs, gamma ray and resistivity as logarithms, with the mean where one is missing."""
    names = [name for name in default_inputs(wells) if INPUTS[name].source == "role"]
    logs = np.vstack([input_matrix(well, names, log10=True) for well in wells])
    has_logs = ~np.isnan(logs).all(axis=1)
    return np.nan_to_num((logs - np.nanmean(logs, axis=0)) / np.nanstd(logs, axis=0)), has_logs


def plain_kmeans(wells, seed):
    logs, has_logs = standardised_logs(wells)
    codes = np.full(len(logs), np.nan)
    codes[has_logs] = KMeans(GROUPS, n_init=3, random_state=seed).fit_predict(logs[has_logs])
    return codes


def ours(wells, method, seed):
    model = engine.find_electrofacies(wells, GROUPS, engine.Recipe(method, seed=seed))
    return np.concatenate([model.classify(well).codes for well in wells])


def main(methods):
    scores = {}
    for field, wells in six_fields():
        scheme = engine.Project().with_wells(wells).core_scheme
        labels = np.concatenate([scheme.codes_at(well.core.facies, well.depth) for well in wells])
        for seed in SEEDS:
            found = {"plain k-means": plain_kmeans(wells, seed)} | {m: ours(wells, m, seed) for m in methods}
            scored = ~np.isnan([labels, *found.values()]).any(axis=0)
            for name, codes in found.items():
                score = adjusted_mutual_info_score(labels[scored], codes[scored])
                scores.setdefault(name, {}).setdefault(field, []).append(score)
    means = {name: np.mean(list(by_field.values()), axis=1) for name, by_field in scores.items()}
    print(
        f"{'Adjusted mutual information':<28}",
        *(f"{field:>9}" for field in scores["plain k-means"]),
        " Mean  Ratio",
    )
    for name, figures in means.items():
        ratio = figures.mean() / means["plain k-means"].mean()
        print(f"{name:<28}", *(f"{figure:9.3f}" for figure in figures), f"{figures.mean():.3f}  {ratio:.2f}")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main(sys.argv[1:] or list(CLUSTER_METHODS))
