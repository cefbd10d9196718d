"""The training samples in the form that scikit-learn takes."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.learning.facies.labels import FaciesLabels
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.learning.training import gather_examples
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well

if TYPE_CHECKING:
    from pandas import DataFrame, Series


class TrainingData(NamedTuple):
    """One row for each labelled sample, indexed by well and depth."""

    X: DataFrame
    """The inputs as a method sees them; NaN where missing."""
    y: Series
    """Facies codes."""
    groups: Series
    """What to hold out together: the well's name, or that of the first well of the same borehole."""

    def __repr__(self) -> str:
        samples, inputs = self.X.shape
        return f"<TrainingData: {samples:,} samples, {inputs} inputs, {self.groups.nunique()} groups>"


def training_data(
    wells: Collection[Well], recipe: Recipe | None = None, scheme: Scheme | str | None = None
) -> TrainingData:
    """X, y and groups for scikit-learn, from exactly the samples that `train` would use."""
    import pandas as pd

    examples, preparation, subject, *_ = gather_examples(wells, recipe or Recipe(), scheme)
    if not isinstance(subject, FaciesLabels):
        raise LithoscopeError(f"This recipe predicts {subject.title}, and training_data gives facies.")
    first_names = {example.borehole: example.well.name for example in reversed(examples)}
    columns, inputs, codes, groups = [preparation.title_of(name) for name in preparation.columns], [], [], []
    for example in examples:
        rows = np.flatnonzero(example.labels >= 0)
        places = [np.full(len(rows), example.well.name), example.well.depth[rows]]
        index = pd.MultiIndex.from_arrays(places, names=["Well", "Depth"])
        inputs.append(pd.DataFrame(example.logs.values[rows], index, columns))
        codes.append(pd.Series(np.array(subject.scheme.codes)[example.labels[rows]], index, name="Facies"))
        groups.append(pd.Series(first_names[example.borehole], index, name="Borehole"))
    return TrainingData(pd.concat(inputs), pd.concat(codes), pd.concat(groups))
