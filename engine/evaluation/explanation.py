"""Why a model gave one depth its facies: the inputs that drove it, and the cored rock that is most alike."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.base.tables import Cell, make_table
from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.learning.facies.predictor import Prediction, Predictor
from lithoscope.engine.logs.inputs.values import CATEGORY_MARK, are_measured, input_of_column
from lithoscope.engine.methods.fitted import CONTEXT_M, WellLogs
from lithoscope.engine.wells.depths import usual_step
from lithoscope.engine.wells.well import Well

if TYPE_CHECKING:
    from pandas import DataFrame

_MOST_INTERVALS = 8
_MOST_FROM_ONE_WELL = 3
_NEAR_M = 10.0  # samples further away add nothing to a sample's smoothed probabilities
_OWN_ROCK_M = 3.0  # core this near the depth is the same rock, and no second opinion


class Driver(NamedTuple):
    input: str
    reading: str
    usual: str
    """Its mean in the training samples of the predicted facies."""
    effect: float
    """The probability that the facies loses without this input. If negative, the input speaks against it."""


class SimilarInterval(NamedTuple):
    well: str
    well_key: str
    top: float
    base: float
    depth: float
    """Of the sample that is most alike. Depths are in that well's unit."""
    depth_unit: str
    facies: str
    distance: float
    """The root mean square difference between the inputs, in standard deviations."""


@dataclass(frozen=True, repr=False)
class Explanation:
    """Why one sample was given its facies."""

    well: str
    depth: float
    depth_unit: str
    facies: str
    probabilities: tuple[tuple[str, float], ...]
    """By the name of each facies, likeliest first."""
    unfamiliar: bool
    drivers: tuple[Driver, ...]
    similar: tuple[SimilarInterval, ...]

    @property
    def place(self) -> str:
        return f"{self.well} at {self.depth:.2f} {self.depth_unit}"

    def describe(self) -> str:
        """The facies, its probability and its rivals, in a sentence or two."""
        text = f"{self.facies}, with a probability of {dict(self.probabilities)[self.facies]:.2f}."
        rivals = [f"{name} {p:.2f}" for name, p in self.probabilities if name != self.facies and p >= 0.05]
        if rivals:
            text += f" Otherwise {', '.join(rivals[:3])}."
        if self.unfamiliar:
            text += " The logs here are unlike any in training."
        return text

    def driver_table(self) -> DataFrame:
        """The inputs, those that matter most first."""
        headings = ["Input", "Reads", "Usual for the facies", "Effect"]
        return make_table("Inputs that drove the decision", headings, self.drivers)

    def similar_table(self) -> DataFrame:
        """The cored intervals, those that are most alike first."""
        rows: list[list[Cell]] = [
            [each.well, f"{each.top:.1f}-{each.base:.1f} {each.depth_unit}", each.facies, each.distance]
            for each in self.similar
        ]
        return make_table("Most similar cored intervals", ["Well", "Depths", "Core", "Distance"], rows)

    def __repr__(self) -> str:
        drivers = ", ".join(driver.input for driver in self.drivers[:3])
        return f"<Explanation of {self.place}: {self.facies}, mostly from {drivers}>"


def explain_depth(model: Model, well: Well, depth: float, cored_wells: Iterable[Well] = ()) -> Explanation:
    """Why the model gives this depth, in the well's unit, its facies.

    A model holds no source curves, so similar intervals are sought in `cored_wells`.
    """
    row = _find_row(well, depth)
    model.check_well(well)
    prediction, whole = _predict_well(model, well)
    logs = _read_logs(model, well)
    probabilities, position = prediction.probabilities[row], int(prediction.choice[row])
    if logs.inside is not None and not logs.inside[row]:
        if not model.recipe.everywhere:
            raise LithoscopeError(model.facies_log(well, logs, prediction).why_outside)
        logs = whole._replace(inside=None)
    if position < 0:
        raise LithoscopeError(
            f"{well.name} is not classified at {depth:g} {well.depth_unit}: it has too few logs there, "
            "or that depth is left out, or lies outside the model's selection."
        )
    names = [facies.name for facies in model.scheme.facies]
    return Explanation(
        well.name,
        float(well.depth[row]),
        well.depth_unit,
        names[position],
        tuple(sorted(zip(names, probabilities.tolist(), strict=True), key=lambda pair: -pair[1])),
        bool(model.familiarity.unfamiliar(logs.at(np.array([row])))[0]),
        _find_drivers(model, logs, row, position),
        _find_similar(model, well, row, [each for each in cored_wells if each.core.descriptions]),
    )


def _find_row(well: Well, depth: float) -> int:
    row = int(np.abs(well.depth - depth).argmin())
    if not abs(well.depth[row] - depth) <= usual_step(well.depth):
        raise LithoscopeError(
            f"{well.name} has no sample at {depth:g} {well.depth_unit}. "
            f"Its logs run from {well.depth[0]:g} to {well.depth[-1]:g}."
        )
    return row


@lru_cache(maxsize=32)
def _read_logs(model: Model, well: Well) -> WellLogs:
    return model.read_logs(well)


@lru_cache(maxsize=2)
def _predict_well(model: Model, well: Well) -> tuple[Prediction, WellLogs]:
    return model.predict_well(well, _read_logs(model, well))


def _find_drivers(model: Model, logs: WellLogs, row: int, position: int) -> tuple[Driver, ...]:
    classes = np.flatnonzero(model.merging[:, position])  # several, where electrofacies were merged
    effects: dict[str, float] = {}
    for each in classes.tolist():
        for name, effect in input_influence(model.predictor, logs, row, each).items():
            effects[name] = effects.get(name, 0.0) + effect
    readings, usual = dict(zip(logs.names, logs.values[row].tolist(), strict=True)), {}
    if model.expectation:
        measured = np.compress(are_measured(logs.names), logs.names).tolist()
        usual = dict(zip(measured, model.expectation.centres[classes].mean(axis=0).tolist(), strict=True))
    drivers = [
        Driver(name, _describe_reading(model, name, readings), _describe_reading(model, name, usual), effect)
        for name, effect in effects.items()
    ]
    return tuple(sorted(drivers, key=lambda driver: -abs(driver.effect)))


def _describe_reading(model: Model, name: str, by_column: dict[str, float]) -> str:
    if np.isnan(value := by_column.get(name, np.nan)):
        prefix = name + CATEGORY_MARK
        categories = (each for each, is_so in by_column.items() if each.startswith(prefix) and is_so == 1)
        return next(categories, "").removeprefix(prefix)
    unit = next(each.unit for each in model.preparation.definitions if each.name == name)
    value = 10**value if name in model.preparation.logarithms else value
    return f"{float(f'{value:.3g}'):g} {unit}".strip()


def _find_similar(model: Model, well: Well, row: int, cored: Sequence[Well]) -> tuple[SimilarInterval, ...]:
    found = [interval for other in cored for interval in _rank_beds(model, well, row, other)]
    found.sort(key=lambda interval: interval.distance)
    # Where few wells are cored, each may give more.
    most = max(_MOST_FROM_ONE_WELL, _MOST_INTERVALS // max(len(cored), 1))
    kept: list[SimilarInterval] = []
    for interval in found:
        if len(kept) < _MOST_INTERVALS and sum(each.well_key == interval.well_key for each in kept) < most:
            kept.append(interval)
    return tuple(kept)


def _rank_beds(model: Model, well: Well, row: int, other: Well) -> list[SimilarInterval]:
    """The other well's few cored beds that are most like the sample."""
    checkpoint()
    logs, beds = _read_logs(model, well), other.core.facies
    bed_numbers = beds.index_at(other.depth)
    if other.key == well.key:
        bed_numbers = np.where(np.abs(logs.depth - logs.depth[row]) > _OWN_ROCK_M, bed_numbers, -1)
    rows = np.flatnonzero(bed_numbers >= 0)
    scale = np.ones(len(logs.names))  # what comes from tops runs over about 1
    scale[are_measured(logs.names)] = model.familiarity.scale
    has = ~np.isnan(logs.values[row])
    squares = ((_read_logs(model, other).values[rows] - logs.values[row]) / scale)[:, has] ** 2
    is_logged = ~np.isnan(squares[:, are_measured(logs.names)[has]]).all(axis=1)
    # A log that the cored sample lacks counts as one standard deviation off.
    distances = np.sqrt(np.nan_to_num(squares, nan=1.0).mean(axis=1))[is_logged]
    order = distances.argsort(kind="stable")
    rows, distances = rows[is_logged][order], distances[order]
    intervals = []
    for best in np.sort(np.unique(bed_numbers[rows], return_index=True)[1])[:_MOST_INTERVALS]:
        top, base, label = beds.items[bed_numbers[rows[best]]]
        code = model.scheme.code_of(label) if model.subject.is_on_core else np.nan
        facies = label if np.isnan(code) else model.scheme[int(code)].name
        depth, distance = float(other.depth[rows[best]]), float(distances[best])
        intervals.append(
            SimilarInterval(other.name, other.key, top, base, depth, other.depth_unit, facies, distance)
        )
    return intervals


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
    inputs = np.array([input_of_column(name) for name in logs.names])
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
