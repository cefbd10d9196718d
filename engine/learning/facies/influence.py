"""Which inputs drove the decision at one sample."""

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.learning.facies.predictor import Predictor
from lithoscope.engine.logs.inputs.values import CATEGORY_MARK, are_measured
from lithoscope.engine.methods.fitted import CONTEXT_M, WellLogs

_NEAR_M = 10.0  # samples further away add nothing to a sample's smoothed probabilities


def input_influence(predictor: Predictor, logs: WellLogs, row: int, position: int) -> dict[str, float]:
    """For each input that the sample has, the probability that the class at `position` loses without it.

    Where the model cannot do without an input, the input is held at its median in the well. A negative loss
    means that the input speaks against that class. Zone and TVDSS are listed if the model draws on them.
    """
    start, stop = np.searchsorted(logs.depth, logs.depth[row] + np.array([-CONTEXT_M, CONTEXT_M]))
    logs, row = logs.at(slice(start, stop)), row - start
    wanted = np.abs(logs.depth - logs.depth[row]) <= _NEAR_M

    def probability(changed: WellLogs) -> float:
        checkpoint()
        return float(predictor.predict(changed, wanted=wanted).probabilities[row, position])

    whole = probability(logs)
    if np.isnan(whole):
        return {}
    inputs = np.array([name.partition(CATEGORY_MARK)[0] for name in logs.names])
    losses = {}
    for name in dict.fromkeys(inputs[~np.isnan(logs.values[row])].tolist()):
        columns = inputs == name
        without = probability(logs._replace(values=np.where(columns, np.nan, logs.values)))
        if np.isnan(without):
            without = probability(logs._replace(values=_hold_at_usual(logs, columns)))
        losses[name] = whole - without
    also_read = predictor.estimator.reads_beside_logs()
    if "zone" in also_read and logs.zone is not None:
        losses["Core in this zone"] = whole - probability(logs._replace(zone=None))
    if "tvdss" in also_read and logs.tvdss is not None:
        losses["Core nearby at this TVDSS"] = whole - probability(logs._replace(tvdss=None))
    return losses


def _hold_at_usual(logs: WellLogs, columns: np.ndarray) -> Floats:
    values = logs.values.copy()
    average = np.nanmedian if are_measured(logs.names)[columns].all() else np.nanmean
    values[:, columns] = np.where(np.isnan(values[:, columns]), np.nan, average(values[:, columns], axis=0))
    return values
