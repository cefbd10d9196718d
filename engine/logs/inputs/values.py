"""Inputs by name, and their values in a well.

A name means a formula, or else a standard input, or else a curve. `curve:K` means the curve K, where the
standard input K would hide it. Formulas and cut-offs can read more, as `source_in_formula` tells.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import Any, Literal

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.base.errors import LithoscopeError, MissingCurve
from lithoscope.engine.base.names import list_first_few, name_key
from lithoscope.engine.logs.inputs.expression_units import TypedNumbers, UnitPlan, Use, find_typed_numbers
from lithoscope.engine.logs.inputs.expressions import Categories, evaluate_expression, parse_expression
from lithoscope.engine.logs.inputs.parameter_values import FaciesCategories, parameter_named, read_parameter
from lithoscope.engine.logs.inputs.plug_values import PLUGS, measurement_named, plugs_at_samples
from lithoscope.engine.logs.inputs.standard import (
    INPUTS,
    NEVER_DEFAULT,
    SKEWED,
    USUAL,
    ZONE,
    Input,
    Scale,
    standard_input,
)
from lithoscope.engine.logs.processing.aliases import alias_named, find_members
from lithoscope.engine.logs.processing.edited_values import CURVE_PREFIX, mix_porosities
from lithoscope.engine.logs.processing.normalisation import apply_normalisation
from lithoscope.engine.logs.processing.splicing import splice_values
from lithoscope.engine.logs.roles.curve_units import (
    FRACTION,
    PER_CENT,
    PERMEABILITY,
    POROSITY,
    POROSITY_ROLES,
    SHARE,
    VERTICAL_ROLES,
    Reading,
    judge_curve,
    judge_values,
    quantity_of,
    spell_fraction,
)
from lithoscope.engine.logs.roles.units import ROLES, metres_in
from lithoscope.engine.logs.roles.values import (
    curve_in_unit,
    curve_unit,
    curve_values,
    has_role,
    role_curves,
    role_values,
)
from lithoscope.engine.logs.vertical import depth_references, vertical_depth
from lithoscope.engine.wells.curve import kind_of
from lithoscope.engine.wells.depths import METRES
from lithoscope.engine.wells.final_facies import FINAL_FACIES
from lithoscope.engine.wells.intervals import label_of
from lithoscope.engine.wells.matching import well_key
from lithoscope.engine.wells.settings import Formula
from lithoscope.engine.wells.well import LoggingRun, Splice, Well
from lithoscope.engine.wells.zones import (
    ZONE_INPUTS,
    is_marine,
    marine_indicator,
    relative_position,
    zones_of,
)

CATEGORY_MARK = " = "
"""Between an input's name and a category, in the name of the column that is 1 in that category."""
DEPTH_NAMES = ("depth", "dept", "md")
WELL = "WELL"
RESERVED_NAMES = (*DEPTH_NAMES, "tvd", "tvdss", WELL.casefold(), FINAL_FACIES.casefold())
"""In lower case: what means the same in the formulas of every well, besides the standard inputs."""

FormulaSource = Literal["input", "depth", "facies", "well", "parameter", "plugs"]

_FULL_SUITE = 5  # logs
_MOST_FORMULAS = 50  # that one formula may build on
_MOST_SUGGESTED_CATEGORIES = 12
_ALLOWS_FOR_MISSING = re.compile(r"(?i)\b(fill|missing)\s*\(")
_LOGARITHMIC_UNITS = re.compile(r"(ohmm?|омм|md|d|darcy|millidarcy|mmhom?|msm)")
_LOGARITHMIC_SPREAD = 50.0  # the 95th percentile over the 5th


def formula_named(well: Well, name: str) -> Formula | None:
    return next((each for each in well.formulas if each.name.casefold() == name.casefold()), None)


def group_members(well: Well, name: str) -> list[str]:
    """The well's curves that are grouped under a name that is not a role's."""
    alias = alias_named(well, name)
    return find_members(well, alias) if alias and alias.name not in ROLES else []


def curve_for(well: Well, name: str) -> str | None:
    """The well's own name for a curve, in any letter case; None if it has no such curve."""
    if members := group_members(well, name):
        return members[0]
    name = name.removeprefix(CURVE_PREFIX)
    if name in well.headings:
        return name
    return next((own for own in well.headings if own.casefold() == name.casefold()), None)


def input_for(well: Well, name: str) -> Input | None:
    """What a name means in this well, with a suggested scale. None if it means nothing here."""
    if formula := formula_named(well, name):
        scale = suggest_scale(formula.unit, input_values(well, name), categories=False)
        return Input(formula.name, "formula", formula.expression, formula.unit, scale)
    if standard := standard_input(name):
        return standard
    if is_final_facies(name):
        return Input(FINAL_FACIES, "formula", "Paint, then core, then the prediction", scale="categories")
    if (curve := curve_for(well, name)) is None:
        return None
    heading = well.headings[curve]
    scale = suggest_scale(heading.unit, well.values(curve), categories=True)
    group = alias_named(well, name) if group_members(well, name) else None
    return Input(
        group.name if group else input_name_of(curve), "curve", heading.description, heading.unit, scale
    )


def input_name_of(curve: str) -> str:
    """The name under which a curve is an input, exactly as it was logged."""
    return CURVE_PREFIX + curve if standard_input(curve) else curve


def available_inputs(wells: Iterable[Well]) -> dict[str, int]:
    """Every input of the wells, with how many have it: standard ones, formulas, then the other curves.

    A curve that plays a role is offered as that role. It loads no samples.
    """
    counts = dict.fromkeys(INPUTS, 0)
    for well in wells:
        offered = {curve for role in well.roles if standard_input(role) for curve in role_curves(well, role)}
        curves = [alias.name for alias in well.aliases if alias.name not in ROLES]
        curves += [input_name_of(name) for name in well.headings if name not in offered]
        for name in dict.fromkeys([*INPUTS, *(formula.name for formula in well.formulas), *curves]):
            counts[name] = counts.get(name, 0) + has_input(well, name)
    return {name: count for name, count in counts.items() if count}


def has_input(well: Well, name: str) -> bool:
    """Whether the well can give the input. It loads no samples."""
    if formula := formula_named(well, name):
        return _can_compute(well, formula)
    if is_final_facies(name):
        return bool(well.facies_in_use or well.core.descriptions or well.paint)
    if not (standard := standard_input(name)):
        return curve_for(well, name) is not None or name.casefold() in DEPTH_NAMES
    if has_role(well, standard.name):
        return True
    if standard.name == "NM-M":
        return any(is_marine(well, top.name) is not None for top in well.tops)
    if standard.source == "tops":
        return len(well.tops) > (0 if standard.name == ZONE else 1)
    return all(has_role(well, role) for role in standard.requires)


def is_final_facies(name: str) -> bool:
    return name.upper() == FINAL_FACIES


def source_in_formula(well: Well, name: str) -> FormulaSource:
    """What a name means in a formula or a cut-off. A parameter hides a curve, and a curve hides plugs."""
    if formula_named(well, name) or standard_input(name):
        return "input"
    if name.casefold() in DEPTH_NAMES or (
        name.upper() in VERTICAL_ROLES and name.upper() in depth_references(well)
    ):
        return "depth"
    if is_final_facies(name):
        return "facies"
    if parameter_named(well, name):
        return "parameter"
    if curve_for(well, name):
        return "input"
    if name.upper() == WELL:
        return "well"
    return "plugs" if well.core.plugs and measurement_named(well, name) else "input"


def formula_can_read(well: Well, name: str) -> bool:
    """As `has_input`, for a name in a formula or a cut-off."""
    source = source_in_formula(well, name)
    if source == "parameter" and (column := parameter_named(well, name)):
        return column.holds_in(well.name)
    return source not in ("input", "facies") or has_input(well, name)


def holds_text(well: Well, name: str) -> bool:
    """Whether a name in a formula gives a name at each sample, as Zone does, and not a number."""
    if standard := standard_input(name):
        return standard.name == ZONE
    if (source := source_in_formula(well, name)) != "input":
        return source in ("facies", "well")
    curve = curve_for(well, name)
    return curve is not None and well.values(curve).dtype.kind != "f"


def input_values(well: Well, name: str, unit: str = "") -> Floats:
    """The input at every sample, normalised if asked; NaN where the well lacks it.

    A plain curve is converted from its true unit to `unit`, if given. Text and zones are numbered from 0.
    """
    return _as_numbers(InputReader(well).read(name, unit))


def read_input(well: Well, name: str, quantity: str = "") -> Reading:
    """The input as a formula sees it: in the unit that it is really in, and without impossible values.

    `quantity` is what it is being used as, which counts where its own name does not tell.
    """
    return InputReader(well).read_input(name, quantity)


def measured_values(well: Well, name: str) -> Floats:
    """The input before any normalisation."""
    return input_values(well.with_settings(normalisations=()), name)


def input_categories(well: Well, name: str) -> Categories:
    """The input as a name at each sample: a zone, a word, or a code."""
    values = InputReader(well).read(name)
    return values if isinstance(values, Categories) else _as_categories(values)


def read_in_formula(well: Well, name: str, quantity: str = "") -> Reading:
    """As `read_input`, for any name that a formula can read. Names at each sample stay as `Categories`."""
    return InputReader(well).judge_in_formula(name, quantity)


def formula_values(well: Well, formula: Formula) -> Floats:
    """A formula at every sample, whether or not the well holds it. Conditions give 1 and 0."""
    return InputReader(well).compute(formula).values


def default_inputs(wells: Sequence[Well]) -> tuple[str, ...]:
    """The usual inputs that half of the wells have and, if those are few, the other logs of the rock.

    Beside a full suite, SP and the shallower resistivities follow the mud more than they add on the rock.
    """

    def is_common(name: str) -> bool:
        return 2 * sum(_was_logged(well, name) for well in wells) >= max(len(wells), 1)

    common = list(filter(is_common, USUAL))
    if len({role for name in common for role in INPUTS[name].requires} - {"DPHI"}) < _FULL_SUITE:
        others = [name for name, each in INPUTS.items() if each.source == "role" and name not in USUAL]
        common += [name for name in others if name not in NEVER_DEFAULT and is_common(name)]
    # PHI and N-D already hold neutron porosity; beside RHOB it keeps samples that have only one of the two.
    if "PHI" in common and "RHOB" not in common and "NPHI" in common:
        common.remove("NPHI")
    return tuple(common)


def _was_logged(well: Well, name: str) -> bool:
    """A density that is only computed from DPHI adds nothing to PHI and N-D."""
    return has_input(well, name) and (name != "RHOB" or name in well.roles)


def is_modelled_as_log(each: Input) -> bool:
    return each.scale == "log" or each.name in SKEWED


def are_measured(columns: Sequence[str]) -> Mask:
    """Which of a model's columns are measurements, and not zone attributes or categories."""
    return np.array([name not in ZONE_INPUTS and CATEGORY_MARK not in name for name in columns])


def input_of_column(column: str) -> str:
    """An input of categories has a column for each."""
    return column.partition(CATEGORY_MARK)[0]


def names_read(formula: Formula, formulas: Sequence[Formula]) -> list[str]:
    """Every name that a formula reads, directly or through other formulas. Those come before it."""
    by_name = {each.name.casefold(): each for each in formulas}
    found: dict[str, str] = {}

    def visit(current: Formula, chain: tuple[str, ...]) -> None:
        if len(chain) > _MOST_FORMULAS or len(found.keys() & by_name.keys()) > _MOST_FORMULAS:
            raise LithoscopeError(f"{formula.name} builds on more than {_MOST_FORMULAS} formulas. Use fewer.")
        for name in parse_expression(current.expression).names:
            key = name.casefold()
            if key in chain:
                raise LithoscopeError(
                    f"{name} is defined by itself. Give the formula another name, "
                    f"or write [{CURVE_PREFIX}{name}] for the curve."
                )
            if key in by_name and key not in found:
                visit(by_name[key], (*chain, key))
            found[key] = name

    visit(formula, (formula.name.casefold(),))
    return list(found.values())


def unknown_input(name: str, wells: Sequence[Well]) -> MissingCurve:
    if name.upper() == "FACIES":
        return MissingCurve(f"There is no curve called {name}. In a formula, the facies is {FINAL_FACIES}.")
    if name.upper() in VERTICAL_ROLES:
        return MissingCurve(f"No well can give {name.upper()}. Import surveys and reference elevations.")
    choices = list_first_few(list(available_inputs(wells[:50])), 30)
    return MissingCurve(f"There is no input or curve called {name}. Choose from {choices}.")


def _can_compute(well: Well, formula: Formula) -> bool:
    """A formula that allows for missing logs, with fill or missing, needs only one of them."""
    read = {name: formula_named(well, name) for name in names_read(formula, well.formulas)}
    has = {name: formula_can_read(well, name) for name, other in read.items() if other is None}
    if all(has.values()):
        return True
    expressions = [each.expression for each in (formula, *read.values()) if each]
    has_some = any(has[name] for name in has if not parameter_named(well, name))
    return has_some and any(map(_ALLOWS_FOR_MISSING.search, expressions))


class InputReader:
    """Reads one well's inputs, and works out each formula once however often it is used."""

    def __init__(self, well: Well) -> None:
        self.well = well
        self._computed: dict[str, Reading] = {}

    @cached_property
    def _typed_numbers(self) -> TypedNumbers:
        return typed_numbers_in(self.well)

    def read(self, name: str, unit: str = "") -> Floats | Categories:
        well, standard = self.well, standard_input(name)
        if formula := formula_named(well, name):
            name, values = formula.name, self._compute_once(formula).values
        elif standard and standard.name == ZONE:
            return _zone_categories(well)
        elif standard:
            name, values = standard.name, _standard_values(well, standard)
        elif is_final_facies(name):
            return FaciesCategories.of(well)
        elif (curve := curve_for(well, name)) is None:
            is_depth = name.casefold() in DEPTH_NAMES
            return _depth_in(well, unit) if is_depth else np.full(well.row_count, np.nan)
        elif well.values(curve).dtype.kind != "f":
            return _as_categories(curve_values(well, curve))
        elif members := group_members(well, name):
            values = _group_values(well, members, unit or curve_unit(well, curve))
        else:
            values = curve_in_unit(well, curve, unit)
        for normalisation in well.settings.normalisations:
            if normalisation.input == name:
                is_logarithmic = bool(standard and standard.scale == "log")
                values = apply_normalisation(well, values, normalisation, is_logarithmic)
        return values

    def read_input(self, name: str, quantity: str = "") -> Reading:
        reading = self.judge(name, quantity)
        return reading._replace(values=_as_numbers(reading.values))

    def judge(self, name: str, quantity: str = "") -> Reading:
        """The input in its own unit."""
        well = self.well
        if formula := formula_named(well, name):
            reading = self._compute_once(formula)
            if reading.quantity or quantity not in (POROSITY, SHARE):
                return reading
            return _judge_formula(formula, reading.values, quantity)
        if name.casefold() in DEPTH_NAMES:
            return Reading(well.depth, well.depth_unit)
        values: Any = self.read(name)
        if standard := standard_input(name):
            is_porosity = standard.name in POROSITY_ROLES
            return Reading(values, standard.unit, POROSITY if is_porosity else quantity_of("", standard.unit))
        curve = curve_for(well, name)
        if curve is None or isinstance(values, Categories):
            return Reading(values)
        return judge_curve(well, curve, values, quantity)

    def judge_in_formula(self, name: str, quantity: str = "") -> Reading:
        """As `judge`, for any name that a formula can read."""
        well = self.well
        source = source_in_formula(well, name)
        if source == "depth":
            return Reading(
                vertical_depth(well, name.upper() if name.upper() in VERTICAL_ROLES else "MD"),
                well.depth_unit,
            )
        if source == "well":
            values: Any = _WellName((well.name,), np.zeros(well.row_count, int))
            return Reading(values)
        if source == "parameter" and (column := parameter_named(well, name)):
            return read_parameter(well, column, quantity)
        if source == "plugs" and (measured := measurement_named(well, name)):
            own = quantity_of(name.removeprefix(PLUGS), measured.unit) or quantity
            reading = judge_values(measured.values, measured.unit, own)
            return reading._replace(values=plugs_at_samples(well, reading.values, own == PERMEABILITY))
        return self.judge(name, quantity)

    def compute(self, formula: Formula) -> Reading:
        well, expression = self.well, parse_expression(formula.expression)
        names_read(formula, well.formulas)  # which refuses loops, and chains without end

        def recorded_unit(name: str) -> str:
            if formula_named(well, name) or standard_input(name):
                return ""
            if name.casefold() in formula.curve_units:
                return formula.curve_units[name.casefold()]
            return (formula.depth_unit or well.depth_unit) if is_depth_in_formula(well, name) else ""

        if formula.as_written:
            inputs: list[Any] = [
                self._read_as_written(name, recorded_unit(name)) for name in expression.names
            ]
            return Reading(evaluate_expression(expression, inputs, well.row_count), formula.unit)
        plan = UnitPlan(
            expression,
            cache(self.judge_in_formula),
            recorded_unit,
            self._typed_numbers,
            gives_fraction(formula),
        )
        inputs = [self._read_use(use, plan.unit_of(use)) for use in plan.uses]
        values = evaluate_expression(expression._replace(tree=plan.tree), inputs, well.row_count)
        if plan.unit and (stated := spell_fraction(formula.unit or plan.unit)):
            reading = Reading(values, plan.unit, plan.quantity).in_unit(stated, formula.name, well)
        else:
            reading = _judge_formula(formula, values, quantity_of(formula.name, formula.unit))
        if quantity_of(formula.name, formula.unit) != POROSITY or not reading.unit:
            return reading
        # From a density under that of water. It would pass every cut-off.
        is_impossible = reading.values > (100 if reading.unit == PER_CENT else 1)
        return reading._replace(values=np.where(is_impossible, np.nan, reading.values))

    def _read_as_written(self, name: str, unit: str) -> Floats | Categories:
        is_depth = name.casefold() in DEPTH_NAMES and not formula_named(self.well, name)
        return _depth_in(self.well, unit) if is_depth else self.read(name, unit)

    def _read_use(self, use: Use, unit: str) -> Floats:
        if is_depth_in_formula(self.well, use.name):
            return use.reading.values * (_metres_in(use.reading.unit) / _metres_in(unit))
        return use.reading.in_unit(unit, use.name, self.well).values

    def _compute_once(self, formula: Formula) -> Reading:
        if formula.name not in self._computed:
            self._computed[formula.name] = self.compute(formula)
        return self._computed[formula.name]


def gives_fraction(formula: Formula) -> bool:
    """By its unit or, if it states none, by a name such as SW."""
    if formula.unit:
        return spell_fraction(formula.unit) == FRACTION
    return quantity_of(formula.name, "") == SHARE


def _judge_formula(formula: Formula, values: Floats, quantity: str) -> Reading:
    """The user's own word on a formula's unit is final."""
    if quantity in (POROSITY, SHARE) and (stated := spell_fraction(formula.unit)):
        return Reading(values, stated, quantity)
    return judge_values(values, formula.unit, quantity)


def _group_values(well: Well, curves: Sequence[str], unit: str) -> Floats:
    curves = [curve for curve in curves if well.values(curve).dtype.kind == "f"]
    columns = [curve_in_unit(well, curve, unit) for curve in curves]
    return splice_values(well, Splice(tuple(map(LoggingRun, curves))), columns)


def _standard_values(well: Well, standard: Input) -> Floats:
    if has_role(well, standard.name):
        return role_values(well, standard.name)
    match standard.name:
        case "PHI" | "N-D":
            return mix_porosities(standard.name, role_values(well, "NPHI"), role_values(well, "DPHI"))
        case "NM-M":
            return marine_indicator(well)
        case "RPos":
            return relative_position(well)
    return role_values(well, standard.requires[0])


def is_depth_in_formula(well: Well, name: str) -> bool:
    """Whether it is MD, TVD, TVDSS, or a parameter in m or ft, such as a contact."""
    source, column = source_in_formula(well, name), parameter_named(well, name)
    return source == "depth" or bool(source == "parameter" and column and column.unit.lower() in ("m", "ft"))


def typed_numbers_in(well: Well) -> TypedNumbers:
    """Gives the values of a parameter that states no unit, or of such a formula that is all numbers."""

    @cache
    def typed_numbers(name: str) -> Sequence[float]:
        if formula := formula_named(well, name):
            expression = parse_expression(formula.expression)
            return () if formula.unit else tuple(set(find_typed_numbers(expression, typed_numbers)))
        column = parameter_named(well, name)
        return column.values if column and not column.unit and not standard_input(name) else ()

    return typed_numbers


def _depth_in(well: Well, unit: str) -> Floats:
    return well.depth * (well.metres / _metres_in(unit) if unit else 1.0)


def _metres_in(unit: str) -> float:
    if not (metres := METRES.get(unit) or metres_in(unit)):
        raise LithoscopeError(f"Depth cannot be in {unit}. Write m or ft.")
    return metres


class _WellName(Categories):
    def find(self, name: str) -> list[str]:
        return [own for own in self.names if well_key(own) == well_key(name)]


def _zone_categories(well: Well) -> Categories:
    zones = zones_of(well)
    return Categories(tuple(zone.label for zone in zones), zones.index_at(well.depth))


def _as_categories(values: np.ndarray) -> Categories:
    found, index = np.unique(values, return_inverse=True)
    names = [label_of(value) for value in found]
    return Categories(tuple(names), np.where(np.array(names, str)[index] == "", -1, index))


def _as_numbers(values: Floats | Categories) -> Floats:
    if isinstance(values, FaciesCategories):
        return values.codes
    if isinstance(values, Categories):
        return np.where(values.positions < 0, np.nan, values.positions)
    return values


def suggest_scale(unit: str, values: np.ndarray, categories: bool) -> Scale:
    """Logarithmic for resistivity, permeability, and whatever else spans decades."""
    kind = kind_of(values)
    if kind == "text":
        return "categories"
    values = values[:: len(values) // 5000 + 1]
    known = values[~np.isnan(values)]
    if categories and kind == "discrete" and len(np.unique(known)) <= _MOST_SUGGESTED_CATEGORIES:
        return "categories"
    if not len(known):
        return "linear"
    low, middle, high = np.percentile(known, [5, 50, 95])
    if _LOGARITHMIC_UNITS.fullmatch(name_key(unit)) and low >= 0:
        return "log"
    is_fraction = known.max() <= 1
    spans_decades = low > 0 and high > _LOGARITHMIC_SPREAD * low and high > 5 * middle
    return "log" if spans_decades and not is_fraction else "linear"
