"""Multilinear regression."""

import numpy as np

from lithoscope.engine.methods.contract import Setting
from lithoscope.engine.methods.regressors.contract import Regressor, TrainingSet
from lithoscope.engine.methods.regressors.lines import LinearFit
from lithoscope.engine.methods.regressors.moments import Scaling, sum_products

DAMPING = Setting(
    "damping",
    "Damping",
    "Shrinks the coefficients, which steadies them when logs are much alike. 0 is plain least squares.",
    0,
    10,
)


class LinearRegressor(Regressor):
    """One equation in the inputs, fitted by damped least squares."""

    title = "Multilinear regression"
    summary = "One equation in the logs, which you can read and quote. Good when there are few samples."
    settings = (DAMPING,)

    def __init__(self, damping: float = 0.0) -> None:
        self.damping = damping

    def _fit(self, training: TrainingSet) -> LinearFit:
        scaling = Scaling.learn(training.X)
        logs = scaling.fill(scaling.scale(training.X))
        return LinearFit(scaling, sum_products(logs, training.y, np.ones((len(logs), 1))), self.damping)
