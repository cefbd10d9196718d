"""Finding electrofacies, beside scikit-learn's GaussianMixture on every sample."""

from functools import partial

from electrofacies import GROUPS, standardised_logs
from sklearn.mixture import GaussianMixture
from timing import SCRATCH, Ratio, data, figure, seconds, watched

from lithoscope import engine
from lithoscope.engine.methods.registry import CLUSTER_METHODS


def finding():
    wells = engine.open_wells(data() / "north-sea")
    logs, has_logs = standardised_logs(wells)
    baseline = seconds(lambda: GaussianMixture(GROUPS, random_state=0).fit(logs[has_logs]))
    for method in CLUSTER_METHODS:
        find = partial(engine.find_electrofacies, wells, GROUPS, engine.Recipe(method))
        yield Ratio(f"{method}, {has_logs.sum():,} samples", baseline, seconds(find, 2), 2)
        choices = "--method", method, "--groups", GROUPS, "-o", SCRATCH / "clusters.lithomodel"
        took, memory = watched("electrofacies", data() / "north-sea", *choices)
        yield figure("  on the command line, reading included", took)
        yield figure("  its memory", memory, "MB", "under 1000")
