"""What is being learnt, and the wells that it is learnt from."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.learning.preparation import Preparation
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.logs.inputs.standard import Input
from lithoscope.engine.logs.inputs.values import are_measured
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.wells.well import Well


class Example(NamedTuple):
    """A training well."""

    well: Well
    logs: WellLogs
    labels: np.ndarray
    """At each depth: for facies a position in the scheme, or -1; for a curve its measured value, or NaN."""
    painted: Mask
    """Which labels are the interpreter's edits, not core."""
    borehole: int = -1
    """The same for wells that share a name, a UWI or samples. `number_boreholes` sets it."""

    @property
    def labelled(self) -> Mask:
        return is_labelled(self.labels)

    def keep_labels(self, rows: Mask) -> Self:
        missing = np.nan if self.labels.dtype.kind == "f" else -1
        return self._replace(labels=np.where(rows, self.labels, missing))

    def keep_rows_with_logs(self) -> Self:
        return self.keep_labels(has_enough_logs(~np.isnan(self.logs.values), self.logs.names))


class Subject:
    """What is being learnt: `FaciesLabels`, or a curve's `Target`. As it stands, it is that of clusters,
    which have no labels.
    """

    @property
    def title(self) -> str:
        return "facies"

    @property
    def plural(self) -> str:
        """What its predictions are called in a sentence."""
        return "facies"

    @property
    def is_on_core(self) -> bool:
        """Whether its labels come from core, and so hold only in the cored interval."""
        return False

    @property
    def identity(self) -> object:
        """What sets two models apart beside their recipes and their data."""
        return None

    def is_in(self, well: Well) -> bool:
        """Whether the well has labels. It loads no samples."""
        return False

    def label_records(self, well: Well) -> object:
        """What is stored of the well's labels, apart from its logs."""
        return None

    def read_labels(self, well: Well) -> np.ndarray:
        """As `Example.labels`."""
        return np.full(well.row_count, -1)

    def find_painted(self, well: Well) -> Mask:
        return np.zeros(well.row_count, bool)

    def read_logs(self, preparation: Preparation, well: Well, in_any_zone: bool = False) -> WellLogs:
        return preparation.logs(well, in_any_zone)

    def is_in_lineage_of(self, name: str, wells: Sequence[Well]) -> bool:
        """Whether an input is made from the labels."""
        return False

    def refuse_leaks(self, inputs: Sequence[Input], wells: Sequence[Well]) -> None:
        """Raise if an input is made from the labels."""

    def choose_inputs(self, recipe: Recipe, wells: Sequence[Well]) -> tuple[Recipe, list[str]]:
        """The recipe with its inputs and their scales, and notes on the choice."""
        return recipe, []

    def explain_shortage(self, examples: Sequence[Example]) -> str:
        """Why these labels are too few to train on, or "" if they are enough."""
        return ""

    def relearn(self, examples: Sequence[Example]) -> Self:
        """With whatever it learns from labels taken from these alone."""
        return self


class Training(NamedTuple):
    """All that is settled before a fit."""

    examples: list[Example]
    preparation: Preparation
    subject: Subject
    recipe: Recipe
    preparing: Recipe
    """The recipe as the preparation was learnt by it: with the subject's scales, and no cut-off on labels."""
    notes: Sequence[str] = ()
    features: Sequence[Floats] = ()
    """What the method sees of each example."""

    @property
    def wells(self) -> list[Well]:
        return [example.well for example in self.examples]

    def without_unlabelled_wells(self) -> Self:
        kept = [example.labelled.any() for example in self.examples]
        return self._replace(
            examples=list(compress(self.examples, kept)), features=list(compress(self.features, kept))
        )


def is_labelled(labels: np.ndarray) -> Mask:
    return ~np.isnan(labels) if labels.dtype.kind == "f" else labels >= 0


def has_enough_logs(present: Mask, names: Sequence[str]) -> Mask:
    """Which rows have enough to go on: two measured logs, or the only one that the model uses."""
    measured = are_measured(names)
    return present[:, measured].sum(axis=1) >= min(2, measured.sum())
