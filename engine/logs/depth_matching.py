"""The shifts that bring each cored interval to log depth, and how sure they are."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import steps
from lithoscope.engine.logs.inputs.values import has_input, input_values
from lithoscope.engine.logs.roles.curve_units import PERMEABILITY, POROSITY, quantity_of
from lithoscope.engine.wells.core import CoreShift
from lithoscope.engine.wells.cored_well import cored_intervals, with_core_shifts
from lithoscope.engine.wells.depths import usual_step
from lithoscope.engine.wells.well import Well

REACH_M = 6.0
"""How far from the core's own depth a shift is looked for."""
NEAR_M = 0.5
"""Confidence is the probability that the true shift lies within this of the suggested one."""
SURE = 0.7
"""Below this confidence an interval is left alone."""

_USUAL_SHIFT_M = 2.0
_TOOL_RESOLUTION_M = 0.2
_METRES_PER_INDEPENDENT_READING = 0.45
_MOST_DEPTHS = 2000
_FEWEST_PLUGS = 8
_LOG_WEIGHTS = {"GR": 8.0, "RHOB": 1.5, "NPHI": 1.5, "DT": 1.0, "PE": 1.0, "Rta": 1.0}
"""The gamma ray outweighs the rest together, as it is the log to which the others are tied in depth."""
_POROSITY_LOGS = {"RHOB": -1.0, "DT": 1.0, "NPHI": 1.0}
"""The sign of each one's answer to porosity, from the sharpest log to the bluntest."""
_PERMEABILITY = re.compile(r"(?i)perm|^c?k(h|v|l|air)|^ka\b|прониц")


class ShiftSuggestion(NamedTuple):
    """What the logs say about one cored interval. Depths and shifts are in the well's unit."""

    interval: CoreShift
    """With the shift that it has now."""
    best: float
    """The most probable shift, to add to the core's own depths."""
    confidence: float
    evidence: str
    """What was compared with the logs: facies, plugs, both or nothing."""
    shifts: Floats
    agreement: Floats
    """At each of `shifts`, the share of the logs' variance that the core explains."""

    @property
    def shift(self) -> float:
        """The shift to use: the best where that is sure, and otherwise the present one."""
        return self.best if self.confidence >= SURE else self.interval.shift

    @property
    def verdict(self) -> str:
        if self.confidence >= SURE:
            return "in place" if self.shift == self.interval.shift else "move"
        return "unsure" if self.evidence else "no evidence"

    def __repr__(self) -> str:
        depths = f"{self.interval.top:g} to {self.interval.base:g}"
        return f"<ShiftSuggestion {depths}: {self.shift:+g}, {self.verdict} ({self.confidence:.2f})>"


class _Comparison(NamedTuple):
    """One kind of core data against the logs, at every shift that is tried."""

    name: str
    agreement: Floats
    log_odds: Floats
    """That the core matches the logs at that shift, against their being unrelated."""


def suggest_core_shifts(well: Well, reach: float = REACH_M) -> list[ShiftSuggestion]:
    """For each cored interval, the shift within `reach` metres at which core best explains the logs."""
    if not NEAR_M * 2 <= reach <= 100:
        raise LithoscopeError(f"Look for core shifts within {NEAR_M * 2:g} to 100 m, not {reach:g}.")
    intervals = cored_intervals(well)
    logs = _logs_to_match(well) if intervals else {}
    step = _shift_step(well, reach)
    count = round(reach / well.metres / step)
    shifts = (step * np.arange(-count, count + 1)).round(4)
    suggestions = []
    for interval in steps(intervals, "Comparing core with logs"):
        compared = (compare(well, logs, interval, shifts) for compare in (_compare_facies, _compare_plugs))
        suggestions.append(
            _weigh_evidence(interval, shifts, [each for each in compared if each], well.metres)
        )
    return suggestions


def match_core(well: Well, reach: float = REACH_M) -> Well:
    """The well with every sure suggestion applied. Intervals without evidence stay where they are."""
    moves = [each for each in suggest_core_shifts(well, reach) if each.verdict == "move"]
    fitted = [each.interval._replace(shift=each.shift, fitted=True) for each in moves]
    return with_core_shifts(well, fitted) if fitted else well


def off_depth_notes(wells: Iterable[Well]) -> list[str]:
    """A sentence for each well that has core which is clearly off depth."""
    notes = []
    for well in wells:
        moves = [
            f"{each.interval.top:.0f} to {each.interval.base:.0f} {well.depth_unit} by {each.shift:+.1f}"
            for each in suggest_core_shifts(well)
            if _is_clearly_off(each, well.metres)
        ]
        if moves:
            notes.append(
                f"The core of {well.name} looks off depth: it fits the logs much better when moved "
                f"({'; '.join(moves)}). Use Shift core, or --match-core."
            )
    return notes


def fitted_shift_note(well: Well) -> str:
    """What to say beside the well's score if its core was shifted to fit its own logs, or else nothing."""
    largest = max((abs(each.shift) for each in well.core.shifts if each.fitted), default=0.0)
    return f"core shifted by up to {largest:.1f} {well.depth_unit} to fit its own logs" if largest else ""


def is_porosity(name: str) -> bool:
    """Whether a plug measurement of this name is a porosity."""
    return quantity_of(name, "") == POROSITY


def is_permeability(name: str, unit: str) -> bool:
    return quantity_of("", unit) == PERMEABILITY or bool(_PERMEABILITY.search(name))


def _is_clearly_off(suggestion: ShiftSuggestion, metres: float) -> bool:
    present = suggestion.interval.shift
    is_far = abs(suggestion.shift - present) * metres >= 2 * NEAR_M
    if not is_far or suggestion.confidence < 0.9 or abs(present) > suggestion.shifts[-1]:
        return False
    now, moved = np.interp([present, suggestion.shift], suggestion.shifts, suggestion.agreement)
    return bool(moved - now >= 0.2 and moved >= 1.7 * now)


def _logs_to_match(well: Well) -> dict[str, Floats]:
    logs = {name: input_values(well, name) for name in _LOG_WEIGHTS if has_input(well, name)}
    if "Rta" in logs:
        logs["Rta"] = np.log10(np.maximum(logs["Rta"], 0.01))
    return logs


def _shift_step(well: Well, reach: float) -> float:
    """A whole multiple or a whole part of the logs' step, of about 0.1 m."""
    step, wanted = usual_step(well.depth), max(0.1, reach / 100) / well.metres
    if not step:
        return wanted
    return step * round(wanted / step) if step < wanted else step / max(int(step / wanted), 1)


def _read_log(well: Well, values: Floats, depths: Floats, shifts: Floats) -> Floats | None:
    """The log at core depths, a row a shift, with spikes cut back. None where it is mostly absent or flat."""
    readings = np.interp(depths + shifts[:, None], well.depth, values, np.nan, np.nan)
    known = readings[~np.isnan(readings)]
    if len(known) < 0.3 * readings.size:
        return None
    low, high = np.percentile(known[:: len(known) // 5000 + 1], [0.5, 99.5])
    return np.clip(readings, low, high) if high > low else None


def _centre_rows(readings: Floats) -> Floats:
    """Each row less its mean, with 0 for what is missing."""
    known = ~np.isnan(readings)
    means = np.nansum(readings, axis=1, keepdims=True) / np.maximum(known.sum(axis=1, keepdims=True), 1)
    return np.where(known, readings - means, 0.0)


def _log_odds(explained: Floats, readings: Floats | float) -> Floats:
    """The likelihood ratio of a regression that explains this share of so many independent readings."""
    return -0.5 * readings * np.log1p(-np.minimum(explained, 0.98))


def _compare_facies(
    well: Well, logs: dict[str, Floats], interval: CoreShift, shifts: Floats
) -> _Comparison | None:
    """How much of each log's variance lies between the facies."""
    beds, step = well.core.descriptions, usual_step(well.depth)
    if not beds or not step:
        return None
    first, last = np.ceil((np.array(interval[:2]) - well.depth[0]) / step - 0.01)
    step_count = max(1, int((last - first) / _MOST_DEPTHS) + 1)
    depths = well.depth[0] + step * np.arange(first, last, step_count)
    bed_numbers = beds.index_at(depths)
    depths, bed_numbers = depths[bed_numbers >= 0], bed_numbers[bed_numbers >= 0]
    names, facies = np.unique([beds.items[number].label for number in bed_numbers], return_inverse=True)
    if len(names) < 2:
        return None
    members = np.eye(len(names))[facies]
    length = len(depths) * step * step_count * well.metres
    independent = min(length / _METRES_PER_INDEPENDENT_READING, 2.5 * (np.count_nonzero(np.diff(facies)) + 1))
    shares, odds, weights = [], [], []
    for name, values in logs.items():
        if (readings := _read_log(well, values, depths, shifts)) is not None:
            known, centred = ~np.isnan(readings), _centre_rows(readings)
            between = ((centred @ members) ** 2 / np.maximum(known @ members, 1)).sum(axis=1)
            explained = between / np.maximum((centred**2).sum(axis=1), 1e-12)
            shares.append(explained * known.mean(axis=1))
            odds.append(_log_odds(explained, independent * known.mean(axis=1)))
            weights.append(_LOG_WEIGHTS[name])
    if not weights:
        return None
    # Each facies' mean is fitted, so some agreement comes by chance: Schwarz's criterion charges for it.
    by_chance = 0.5 * (len(names) - 1) * np.log(max(independent, 3.0))
    return _Comparison("facies", np.average(shares, 0, weights), np.average(odds, 0, weights) - by_chance)


def _compare_plugs(
    well: Well, logs: dict[str, Floats], interval: CoreShift, shifts: Floats
) -> _Comparison | None:
    """How well the plugs' porosity follows the sharpest porosity log."""
    depths, porosity = _plug_porosity(well, interval)
    if len(depths) < _FEWEST_PLUGS or not np.ptp(porosity):
        return None
    # A tool averages over more rock than a plug holds.
    nearness = np.exp(-0.5 * ((depths[:, None] - depths) * well.metres / _TOOL_RESOLUTION_M) ** 2)
    porosity = nearness @ porosity / nearness.sum(axis=1)
    independent = len(np.unique(depths * well.metres // _METRES_PER_INDEPENDENT_READING))
    for name, sign in _POROSITY_LOGS.items():
        if name in logs and (readings := _read_log(well, logs[name], depths, shifts)) is not None:
            known = ~np.isnan(readings)
            log, plugs = _centre_rows(sign * readings), _centre_rows(np.where(known, porosity, np.nan))
            spread = np.sqrt((log**2).sum(axis=1) * (plugs**2).sum(axis=1))
            explained = np.maximum((log * plugs).sum(axis=1) / np.maximum(spread, 1e-12), 0) ** 2
            odds = _log_odds(explained, independent * known.mean(axis=1)) - 0.5 * np.log(independent)
            return _Comparison("plugs", explained * known.mean(axis=1), odds)
    return None


def _plug_porosity(well: Well, interval: CoreShift) -> tuple[Floats, Floats]:
    """Core depths and values of the fullest porosity in the interval, or else of log permeability."""
    if not (plugs := well.core.plugs):
        return np.empty(0), np.empty(0)
    plugs = plugs.take(plugs.is_used)
    measured = plugs.measurements
    columns = [each.values for name, each in measured.items() if is_porosity(name)]
    columns = columns or [
        np.log10(np.maximum(each.values, 1e-4))
        for name, each in measured.items()
        if is_permeability(name, each.unit)
    ]
    inside = (plugs.depth >= interval.top) & (plugs.depth < interval.base)
    values = max(columns, key=lambda column: np.isfinite(column[inside]).sum(), default=plugs.depth * np.nan)
    rows = np.flatnonzero(inside & np.isfinite(values))
    rows = rows[:: len(rows) // _MOST_DEPTHS + 1]
    return plugs.depth[rows], values[rows]


def _weigh_evidence(
    interval: CoreShift, shifts: Floats, comparisons: list[_Comparison], metres: float
) -> ShiftSuggestion:
    """Bayes's rule over the shifts, and the chance that the core matches at none of them."""
    if not comparisons:
        return ShiftSuggestion(interval, interval.shift, 0.0, "", shifts, np.zeros(len(shifts)))
    prior = np.exp(-np.abs(shifts) * metres / _USUAL_SHIFT_M)
    log_odds = np.sum([each.log_odds for each in comparisons], axis=0)
    log_weights = log_odds + np.log(prior / prior.sum())
    probability = np.exp(log_weights - np.logaddexp.reduce([*log_weights, 0.0]))
    peak, present = int(probability.argmax()), int(np.abs(shifts - interval.shift).argmin())
    best = float(shifts[peak])
    # A shift from the laboratory is independent of these logs, so it is worth more than a close fit.
    is_independent = bool(interval.shift) and not interval.fitted
    is_as_good = is_independent or log_odds[peak] - log_odds[present] < 1
    if abs(best - interval.shift) * metres <= NEAR_M and is_as_good:
        best = interval.shift
    confidence = float(probability[np.abs(shifts - shifts[peak]) * metres <= NEAR_M].sum())
    if peak in (0, len(shifts) - 1):  # the true peak may lie beyond
        confidence = 0.0
    agreement = np.mean([each.agreement for each in comparisons], axis=0)
    evidence = " and ".join(each.name for each in comparisons)
    return ShiftSuggestion(interval, best, confidence, evidence, shifts, agreement)
