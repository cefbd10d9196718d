"""A multilinear regression for each facies."""

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.methods.contract import Setting
from lithoscope.engine.methods.regressors.contract import Regressor, TrainingSet
from lithoscope.engine.methods.regressors.linear import DAMPING
from lithoscope.engine.methods.regressors.lines import LinearFit
from lithoscope.engine.methods.regressors.moments import Scaling, sum_products
from lithoscope.engine.methods.regressors.rock_types import find_centres, squared_distances


class FaciesRegressor(Regressor):
    """One linear equation for each facies, or for each electrofacies where there is no core."""

    title = "Regression by facies"
    summary = (
        "One equation for each core facies, or for each electrofacies if there is no core description. "
        "In a new well the equations are mixed by how likely the logs make each facies."
    )
    settings = (
        DAMPING,
        Setting("electrofacies", "Electrofacies", "How many to find if there are no core facies.", 2, 30),
    )
    uses_facies = True

    def __init__(self, damping: float = 0.01, electrofacies: int = 6, random_state: int = 0) -> None:
        self.damping = damping
        self.electrofacies = electrofacies
        self.random_state = random_state

    def _fit(self, training: TrainingSet) -> LinearFit:
        scaling = Scaling.learn(training.X)
        logs = scaling.fill(scaling.scale(training.X))
        facies = training.facies if (training.facies != "").any() else self._find_electrofacies(logs)
        names = np.unique(facies[facies != ""])
        members = (facies[:, None] == names).astype(float)
        return LinearFit(
            scaling, sum_products(logs, training.y, members), self.damping, tuple(names.tolist())
        )

    def _find_electrofacies(self, logs: Floats) -> np.ndarray:
        points = logs.clip(-3, 3)  # or spikes would be facies of their own
        centres = find_centres(points, self.electrofacies, self.random_state, iterations=20)
        names = np.array([f"Electrofacies {number + 1}" for number in range(len(centres))])
        return names[squared_distances(points, centres).argmin(axis=1)]
