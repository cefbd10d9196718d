"""What a curve model predicts: where a well holds it, its unit, its scale and its limits."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError, MissingCurve
from lithoscope.engine.base.names import commonest_text, list_first_few, name_key
from lithoscope.engine.logs.inputs.plug_values import measurement_named, plugs_at_samples
from lithoscope.engine.logs.inputs.standard import standard_input
from lithoscope.engine.logs.inputs.values import (
    curve_for,
    formula_named,
    has_input,
    measured_values,
    suggest_scale,
)
from lithoscope.engine.logs.processing.edited_values import CURVE_PREFIX
from lithoscope.engine.logs.roles.matrix import LIMESTONE, from_limestone
from lithoscope.engine.logs.roles.units import ROLES, unit_factor
from lithoscope.engine.logs.roles.values import (
    curve_in_unit,
    curve_unit,
    has_role,
    role_curves,
    role_played_by,
    role_values,
)
from lithoscope.engine.wells.well import Well

TARGET_SCALES = ("linear", "log", "fraction")
_FRACTION_NAMES = re.compile(r"(?i)phi|por|^(sw|so|sg|sxo|vsh|vcl)")


@dataclass(frozen=True)
class Target:
    name: str
    source: Literal["plugs", "role", "curve", "formula"]
    unit: str = ""
    """That of the training wells' own values, in which predictions are given too."""
    role: str = ""
    is_log: bool = False
    """Whether it is modelled, and scored, as log10."""
    lowest: float = -np.inf
    highest: float = np.inf

    def is_in(self, well: Well) -> bool:
        """Whether the well holds it. It loads no samples."""
        if self.source == "plugs":
            return measurement_named(well, self.name) is not None
        if self.source == "role":
            return has_role(well, self.role)
        return has_input(well, self.name if self.source == "formula" else CURVE_PREFIX + self.name)

    def measured(self, well: Well) -> Floats:
        """At each of the well's depths, in `unit`. A plug counts at its nearest sample."""
        if not self.is_in(well):
            return np.full(well.row_count, np.nan)
        if self.source == "plugs":
            return self._plugs_at_samples(well)
        if self.source == "role":
            return _from_fixed_unit(role_values(well, self.role), self.role, self.unit)
        if self.source == "formula":
            return measured_values(well, self.name)
        curve = curve_for(well, self.name) or ""
        if well.values(curve).dtype.kind != "f":
            raise LithoscopeError(f"{curve} in {well.name} holds text. Train on it as facies instead.")
        return curve_in_unit(well, curve, self.unit)

    @property
    def matrix(self) -> str:
        """That on which a neutron or density porosity is learnt and predicted. Other targets have none."""
        return LIMESTONE if self.source == "role" and ROLES[self.role].has_matrix else ""

    def is_edited_in(self, well: Well) -> bool:
        delivered = replace(well, log_edits=())
        return bool(well.log_edits) and not np.array_equal(
            self.measured(well), self.measured(delivered), equal_nan=True
        )

    def on_logged_matrix(self, well: Well, values: Floats) -> tuple[Floats, str]:
        """Its values brought back to the matrix of the well's own curve, and the name of that matrix."""
        matrix = well.roles[self.role].matrix if self.matrix and role_curves(well, self.role) else ""
        if matrix in ("", LIMESTONE):
            return values, self.matrix
        scale = _from_fixed_unit(np.ones(1), self.role, self.unit)
        converted = from_limestone(self.role, values / scale, matrix) * scale
        return converted.round(10), matrix  # so that the measured values come back exactly

    def to_model_scale(self, values: Floats) -> Floats:
        return np.log10(np.maximum(values, self.lowest)) if self.is_log else values

    def from_model_scale(self, values: Floats) -> Floats:
        """In `unit`, and within the limits."""
        return (10.0 ** values.clip(-30, 30) if self.is_log else values).clip(self.lowest, self.highest)

    def within_limits(self, values: Floats) -> Floats:
        """On the model's scale."""
        return self.to_model_scale(self.from_model_scale(values))

    @property
    def scored_unit(self) -> str:
        """That of an RMSE."""
        return f"log10 {self.unit}".strip() if self.is_log else self.unit

    def _plugs_at_samples(self, well: Well) -> Floats:
        measurement = measurement_named(well, self.name)
        assert measurement
        values = measurement.values * unit_factor(measurement.unit, self.unit, self.name, well)
        return plugs_at_samples(well, values, self.is_log)


def available_targets(wells: Sequence[Well]) -> dict[str, int]:
    """What could be predicted, with how many of the wells have it: plugs, formulas, then curves."""
    counts: Counter[str] = Counter()
    for well in wells:
        counts.update(list(well.core.plugs.measurements) if well.core.plugs else [])
    for well in wells:
        plugs = well.core.plugs.measurements if well.core.plugs else {}
        curves = [name for name, each in well.headings.items() if each.origin != "model" and not each.legend]
        formulas = [each.name for each in well.formulas if has_input(well, each.name)]
        counts.update(name for name in [*formulas, *curves] if name != well.core.curve and name not in plugs)
    return dict(counts)


def find_target(wells: Sequence[Well], name: str, scale: str = "") -> Target:
    """What the name means in these wells. Without a `scale`, its unit and values decide."""
    if scale and scale not in TARGET_SCALES:
        raise LithoscopeError(f"The target's scale must be one of {', '.join(TARGET_SCALES)}, not {scale}.")
    target = identify_target(wells, name.strip())
    by_well = {well.name: target.measured(well) for well in wells if target.is_in(well)}
    by_well = {well: known for well, found in by_well.items() if len(known := found[np.isfinite(found)])}
    if not by_well:
        outside = "no plug lies within the logs. Check their depth unit"
        why = outside if target.source == "plugs" else "it has no value"
        raise MissingCurve(f"There is nothing to learn {target.name} from: {why}.")
    values = np.concatenate(list(by_well.values()))
    if values.min() == values.max():
        raise LithoscopeError(f"{target.name} is {values[0]:g} everywhere, so there is nothing to predict.")
    if target.source != "role" and scale != "log":
        _refuse_fractions_with_percentages(target, by_well)
    return _with_scale(target, values, scale)


def identify_target(wells: Sequence[Well], name: str) -> Target:
    """The target without its scale and limits."""
    if plugs := [each for well in wells if (each := measurement_named(well, name))]:
        spellings = [own for well in wells if well.core.plugs for own in well.core.plugs.measurements]
        alike = [own for own in spellings if name_key(own) == name_key(name)]
        name = name if name in alike else alike[0]
        return Target(name, "plugs", commonest_text(each.unit for each in plugs))
    if formula := next(filter(None, (formula_named(well, name) for well in wells)), None):
        return Target(formula.name, "formula", formula.unit)
    if curves := [(well, curve) for well in wells if (curve := curve_for(well, name))]:
        name = commonest_text([curve for _, curve in curves])
        played = [role_played_by(well, curve) for well, curve in curves]
        # A well whose curve holds nothing possible gives it no role, and has no say.
        role = commonest_text(played)
        if role and all(
            own == role or role not in w.roles for own, (w, _) in zip(played, curves, strict=True)
        ):
            units = [well.roles[role].unit for well, _ in curves if role in well.roles]
            return Target(name, "role", commonest_text(units), role)
        units = [curve_unit(well, curve) for well, curve in curves if well.headings[curve].unit]
        return Target(name, "curve", commonest_text(units), role)
    standard = standard_input(name)
    if standard and len(standard.requires) == 1 and any(has_role(w, standard.requires[0]) for w in wells):
        return Target(name.upper(), "role", standard.unit, standard.requires[0])
    choices = list_first_few(list(available_targets(wells[:50])), 30)
    raise MissingCurve(f"No well has a curve or plug measurement called {name}. Choose from {choices}.")


def _from_fixed_unit(values: Floats, role: str, unit: str) -> Floats:
    entry = ROLES[role]
    scale, form, _ = entry.conversions[unit if unit in entry.conversions else entry.unit]
    with np.errstate(divide="ignore"):
        if form == "reciprocal":
            return scale / values
        return np.log10(values) if form == "log10" else values / scale


def _with_scale(target: Target, values: Floats, scale: str) -> Target:
    is_never_negative = np.mean(values < 0) < 0.02 and (values > 0).any()
    if scale == "log" and not is_never_negative:
        raise LithoscopeError(f"{target.name} has negative values, so it needs a linear scale.")
    whole = 0.0 if target.source == "role" else _whole_of_fraction(target, values)
    if scale == "fraction":
        whole = 100.0 if np.median(values) > 1 else 1.0
    if not scale and not whole and is_never_negative:
        scale = suggest_scale(target.unit, values[values > 0], categories=False)
    if scale == "log":
        return replace(target, is_log=True, lowest=find_log_floor(values))
    if whole and scale != "linear":
        return replace(target, lowest=0.0, highest=whole)
    if target.source == "role":
        possible = _from_fixed_unit(np.array(ROLES[target.role].possible, float), target.role, target.unit)
        return replace(target, lowest=float(possible.min()), highest=float(possible.max()))
    return replace(target, lowest=0.0) if values.min() >= 0 else target


def find_log_floor(values: Floats) -> float:
    """What a zero counts as on a logarithmic scale: nearly the least of the positive values."""
    return float(np.percentile(values[values > 0], 0.1))


def _could_be_fraction(unit: str) -> bool:
    return not unit or ROLES["NPHI"].unit_spelled(unit) is not None


def _whole_of_fraction(target: Target, values: Floats) -> float:
    """1 for a fraction, 100 for a percentage, and 0 for anything else. Headers often confuse the two."""
    unit = target.unit
    if not _could_be_fraction(unit):
        return 0.0
    is_known_for_one = bool(unit or _FRACTION_NAMES.search(target.name))
    if ROLES["NPHI"].unit_spelled(unit) != "%" and np.mean((values >= 0) & (values <= 1)) >= 0.85:
        return 1.0 if is_known_for_one or values.max() < 5 else 0.0
    return 100.0 if is_known_for_one and np.mean((values >= 0) & (values <= 100)) >= 0.85 else 0.0


def _refuse_fractions_with_percentages(target: Target, by_well: dict[str, Floats]) -> None:
    if not _could_be_fraction(target.unit):
        return
    levels = {well: np.percentile(values, 90) for well, values in by_well.items() if len(values) >= 10}
    small = {well: level for well, level in levels.items() if 0 < level <= 1}
    large = {well: level for well, level in levels.items() if level > 1.5}
    if small and large and 30 < min(large.values()) / max(small.values()) < 300:
        raise LithoscopeError(
            f"{target.name} looks like a fraction in {list_first_few(list(small))} and like a percentage in "
            f"{list_first_few(list(large))}. State its unit, v/v or %, in each file."
        )
