"""A miscalibrated log, caught by how it disagrees with what the well's other logs predict.

Levels alone cannot tell a bad tool from other rock. So each log is regressed on the others, and a well's
disagreement is compared with that of the training wells, above all the nearest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import log10, nan
from typing import NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.processing.edited_values import READY_MADE, edit_as
from lithoscope.engine.logs.processing.editing import edit_log
from lithoscope.engine.logs.roles.values import has_role
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.wells.well import Location, LogEdit, Well

_ROLES = "GR", "NPHI", "RHOB", "DT", "RT"
_MOST_SAMPLES = 512  # of a well
_LEAST_SAMPLES = 40
_LEAST_WELLS = 3
_MOST_WELLS = 200
_SHORT_SHARE = 0.65  # of the training wells' length; limits widen for any shorter log
_REGIONAL_SHARE = 0.6  # of the variance between wells: what neighbours have in common
DENSITY_PER_POROSITY = -1.71  # g/cm3, in limestone full of water


class _Check(NamedTuple):
    role: str
    low_limit: float
    high_limit: float
    """How far the log may read low and high, in standard deviations between the training wells."""
    least_error: float
    """Any smaller error is not worth a look, however well the training wells agree."""
    is_gain: bool = False


# A hotter shale and a cleaner sand are often real, and so are changes in density and sonic with burial.
_CHECKS = (
    _Check("GR", 1.65, 3.5, log10(1.45), is_gain=True),
    _Check("GR", 3.5, 1.8, 25.0),
    _Check("NPHI", 2.2, 2.2, 0.05),
    _Check("RHOB", 3.5, 3.5, 0.12),
    _Check("DT", 5.0, 5.0, 30.0),
)


class Correction(NamedTuple):
    """What would bring a log into line: gain times the reading, plus offset, in the role's own unit."""

    role: str
    gain: float
    offset: float

    def describe_fault(self) -> str:
        if self.gain != 1:
            amount = f"{1 / self.gain:.2f} times what"
        else:
            size = {
                "GR": f"{abs(self.offset):.0f} API",
                "NPHI": f"{100 * abs(self.offset):.0f} porosity units",
                "RHOB": f"{abs(self.offset):.2f} g/cm3",
                "DT": f"{abs(self.offset):.0f} us/ft",
            }[self.role]
            amount = f"{size} {'lower' if self.offset > 0 else 'higher'} than"
        return f"{self.role} may be miscalibrated: it reads about {amount} the other logs and wells suggest"

    def __str__(self) -> str:
        """As `--edit` takes it."""
        return f"{self.role} gain={self.gain:g}" if self.gain != 1 else f"{self.role} offset={self.offset:g}"


@dataclass(frozen=True, eq=False)
class LogChecks:
    """Gamma ray and resistivity are held as log10."""

    centre: Floats
    covariance: Floats
    """Between the logs, in the order of `_ROLES`."""
    figures: Floats
    """Training well by check; NaN where the well lacks the logs."""
    places: Floats
    """The x and y of each training well; NaN where unknown."""
    usual_length: float
    """Of a training well's logs, in metres."""

    @classmethod
    def learn(
        cls, wells: Sequence[WellLogs], locations: Sequence[Location | None], logarithms: Sequence[str]
    ) -> Self | None:
        """None if there are too few wells to know how much they differ."""
        if len(wells) < _LEAST_WELLS:
            return None
        some = slice(None, None, len(wells) // _MOST_WELLS + 1)
        readings, lengths = zip(*(_read_roles(logs, logarithms) for logs in wells[some]), strict=True)
        pool = np.ma.masked_invalid(np.concatenate(readings))
        centre, scale = pool.mean(axis=0).filled(0.0), pool.std(axis=0).filled(1.0).clip(1e-6)
        scores, present = ((pool - centre) / scale).clip(-4, 4).filled(0.0), 1.0 * ~np.ma.getmaskarray(pool)
        # Each pair of logs is seen in its own samples, so the matrix may need mending to be a covariance.
        strengths, directions = np.linalg.eigh(scores.T @ scores / (present.T @ present).clip(1))
        covariance = (directions * strengths.clip(0.05)) @ directions.T * np.outer(scale, scale)
        places = np.array([place[:2] if place else (nan, nan) for place in locations[some]], float)
        checks = cls(centre, covariance, np.empty(0), places, float(np.median(lengths)))
        return replace(checks, figures=np.array([checks._measure(each) for each in readings]))

    def find_worst(
        self, logs: WellLogs, location: Location | None, logarithms: Sequence[str]
    ) -> tuple[float, Correction | None]:
        """The worst error over its limit, and its correction. One bad log puts the others in doubt too."""
        readings, length = _read_roles(logs, logarithms)
        usual, spread = self._expect_figures(location)
        errors = np.array(self._measure(readings)) - usual
        # A short log may pass through one kind of rock, and so not show its clean and shaly ends.
        allowance = max(1.0, _SHORT_SHARE * self.usual_length / max(length, 1.0)) ** 0.75
        worst, correction = 0.0, None
        for check, error, deviation in zip(_CHECKS, errors.tolist(), spread.tolist(), strict=True):
            limit = check.high_limit if error > 0 else check.low_limit
            concern = abs(error) / max(limit * deviation, check.least_error) / allowance
            if concern > worst:  # never so for NaN
                gain, offset = (10**-error, 0.0) if check.is_gain else (1.0, -error)
                worst, correction = (
                    concern,
                    Correction(check.role, float(f"{gain:.3g}"), float(f"{offset:.2g}")),
                )
        return worst, correction

    def _expect_figures(self, location: Location | None) -> tuple[Floats, Floats]:
        """Each check's figure for a sound well, and its standard deviation, by simple kriging."""
        mean, spread, departures = self._statistics
        if location is None:
            return mean, spread
        likeness = self._likeness(np.array(location[:2]))
        weights = self._kriging_matrix @ likeness
        return mean + weights @ departures, spread * np.sqrt(1 - weights @ likeness)

    @cached_property
    def _statistics(self) -> tuple[Floats, Floats, Floats]:
        """The mean and spread of each check's figure, and each training well's departure from the mean."""
        figures = np.ma.masked_invalid(self.figures)
        mean, count = figures.mean(axis=0).filled(nan), figures.count(axis=0)
        # Few wells understate how much wells differ.
        spread = figures.std(axis=0, ddof=1).filled(nan) * (1 + 8 / count.clip(1) ** 2)
        mean[count < _LEAST_WELLS] = nan
        return mean, spread, np.nan_to_num(self.figures - mean)

    @cached_property
    def _reach(self) -> float:
        """The distance over which wells stay alike: a fifth of the usual one between training wells."""
        distances = np.linalg.norm(self.places[:, None] - self.places, axis=2)
        return float(np.median(distances[distances > 0])) / 5 if (distances > 0).any() else nan

    def _likeness(self, place: Floats) -> Floats:
        distances = np.hypot(*(self.places - place).T)
        return np.fmax(_REGIONAL_SHARE * np.exp(-distances / self._reach), 0.0)  # 0 for NaN

    @cached_property
    def _kriging_matrix(self) -> Floats:
        likeness = np.array([self._likeness(place) for place in self.places])
        np.fill_diagonal(likeness, 1.0)
        return np.linalg.inv(likeness)

    def _measure(self, readings: Floats) -> list[float]:
        """The figure of each check, which an error moves by its own size."""
        residuals = self._find_residuals(readings)[:, :-1]
        predicted = readings[:, :-1] - residuals
        ordered = np.sort([predicted + residuals, predicted, residuals], axis=1)  # NaN sorts last
        figures = []
        for column, count in enumerate((~np.isnan(residuals)).sum(axis=0).tolist()):
            read, expected, residual = ordered[:, :, column]
            lowest, low, high = count // 50, count // 10, count - 1 - count // 20
            if count < _LEAST_SAMPLES:
                figures += [nan] if column else [nan, nan]
            elif column == 0:
                # A gain scales the clean end and the span alike. An offset lifts the clean end alone.
                span = max(10 ** read[high] - 10 ** read[count // 20], 1.0)
                figures += [(read[low] - expected[low] + log10(span)) / 2, 10 ** read[count // 20]]
            else:
                # Tools differ most in shale, and an offset shows best at the low end.
                low_end = np.sort(residuals[predicted[:, column].argsort()[: count // 7], column])[
                    count // 14
                ]
                figures.append((read[lowest] - expected[lowest] + residual[count // 2] + low_end) / 3)
        return figures

    def _find_residuals(self, readings: Floats) -> Floats:
        """Each reading less what the others predict; NaN where there are not two others."""
        present = ~np.isnan(readings)
        deviations = np.where(present, readings - self.centre, 0.0)
        sets = present @ (1 << np.arange(len(_ROLES)))
        return np.einsum("ij,ijk->ik", deviations, self._regressions[sets])

    @cached_property
    def _regressions(self) -> Floats:
        """For each set of logs that a sample may have, the matrix that turns deviations into residuals."""
        count = len(_ROLES)
        matrices = np.full((2**count, count, count), nan)
        for logs, matrix in enumerate(matrices):
            if len(has := np.flatnonzero(logs >> np.arange(count) & 1)) > 2:
                precision = np.linalg.inv(self.covariance[np.ix_(has, has)])
                matrix[:, has] = 0.0
                matrix[np.ix_(has, has)] = precision / np.diag(precision)
        return matrices


def _read_roles(logs: WellLogs, logarithms: Sequence[str]) -> tuple[Floats, float]:
    """A thinned column for each of `_ROLES`, recovered from the model's inputs; and the metres logged."""
    logs = logs.keep_inside()
    rows = np.flatnonzero(~np.isnan(logs.values).all(axis=1))
    # Neighbouring samples repeat each other, so even a short log is thinned a little.
    values = logs.values[rows[:: max(len(rows) // _MOST_SAMPLES + 1, min(len(rows) // 100, 4))]]
    given = dict(zip(logs.names, values.T, strict=True))
    for name in given.keys() & {"GR", "Rta"} - {*logarithms}:
        given[name] = np.log10(given[name].clip(0.01))
    for name in given.keys() & {*logarithms} - {"GR", "Rta"}:
        given[name] = 10 ** given[name]
    if "PHI" in given and "N-D" in given:
        given.setdefault("NPHI", (given["PHI"] + given["N-D"] / 2) / 100)
        given.setdefault("DPHI", (given["PHI"] - given["N-D"] / 2) / 100)
    if "DPHI" in given:
        given.setdefault("RHOB", 2.71 + DENSITY_PER_POROSITY * given["DPHI"])
    absent = np.full(len(values), nan)
    length = float(logs.depth[rows[-1]] - logs.depth[rows[0]]) if len(rows) else 0.0
    return np.array([given.get(name, absent) for name in ("GR", "NPHI", "RHOB", "DT", "Rta")]).T, length


def correct_log(well: Well, correction: Correction | None) -> Well:
    """The well with a review's `correction` as a gain-and-offset edit. Given None, the well as it is."""
    if correction is None:
        return well
    role, gain, offset = correction
    if has_role(well, role):
        return edit_log(well, role, "gain", gain=gain, offset=offset)
    # The log may be there only as a part of a ready-made PHI and N-D.
    forms = [form for form in READY_MADE if role in ("NPHI", "RHOB") and has_role(well, form)]
    if not forms:
        raise LithoscopeError(f"{well.name} has no {role} to correct. Review the well again.")
    for form in forms:
        moved = edit_as(form, LogEdit(role, "gain", gain=gain, offset=offset))
        well = edit_log(well, form, "gain", gain=gain, offset=moved.offset)
    return well
