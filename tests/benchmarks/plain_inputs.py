"""A well's logs as a plain matrix, for the baselines."""

import numpy as np

from lithoscope.engine.logs.inputs.standard import INPUTS
from lithoscope.engine.logs.inputs.values import input_values, is_modelled_as_log


def input_matrix(well, names, log10):
    """One column per standard input. With `log10`, they are scaled as a model's are by default."""
    columns = [input_values(well, name) for name in names]
    for place, name in enumerate(names):
        if log10 and is_modelled_as_log(INPUTS[name]):
            columns[place] = np.log10(np.maximum(columns[place], INPUTS[name].floor))
    return np.column_stack(columns)
