"""The curves that a pay summary averages: porosity, permeability, saturation and shale volume."""

import ast
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.base.errors import LithoscopeError, MissingCurve
from lithoscope.engine.logs.depth_matching import is_permeability
from lithoscope.engine.logs.inputs.expressions import parse_expression
from lithoscope.engine.logs.inputs.formulas import formulas_needed, note_stale_fits, refuse_hidden_curve
from lithoscope.engine.logs.inputs.lineage import curves_read
from lithoscope.engine.logs.inputs.values import InputReader, curve_for, formula_named, has_input
from lithoscope.engine.logs.roles.curve_units import FRACTION, POROSITY, SHARE
from lithoscope.engine.summaries.pay_options import PayOptions
from lithoscope.engine.wells.predictions import PREDICTED, curve_names, predicted_targets
from lithoscope.engine.wells.well import Well

# The names that are tried where the user gives none, best first.
_POROSITIES = ("PHIE", "PHIF", "PHIT", "PHI")
_PERMEABILITIES = ("PERM", "KLOGH", "KINT", "KTIM")
_SATURATIONS = ("SWE", "SWT", "SW")
_SHALE_VOLUMES = ("VSH", "VSHALE", "VCL", "VCLAY")
USUAL_CURVES = (*_POROSITIES, *_PERMEABILITIES, *_SATURATIONS, *_SHALE_VOLUMES)

_LOWEST_FRACTION = -0.15  # a computed one may stray a little below 0

Curves = dict[str, Floats]


class PayCurves(NamedTuple):
    """Each is the curves that could give it, by name, best first. Permeability is in mD, the rest in v/v."""

    porosity: Curves
    permeability: Curves
    """What is added up for K-h."""
    typical_permeability: Curves
    """For the geometric mean. It differs only for a predicted curve, and is under the same name."""
    saturation: Curves
    shale: Curves
    remarks: list[str]

    @classmethod
    def read(cls, reader: InputReader, options: PayOptions, is_sound: Mask) -> "PayCurves":
        """Without the samples that are left out. A curve that is in doubt gives way to a remark."""
        well, remarks = reader.well, list[str]()

        def read_kind(find: Callable[[InputReader, str], Curves], named: str) -> Curves:
            try:
                found = find(reader, named)
                formulas = formulas_needed(found, well.formulas)
                for formula in formulas:
                    refuse_hidden_curve(well, formula)
                remarks.extend(note_stale_fits(formulas, well.settings))
                if named and not found:
                    remarks.append(f"It has no {named}.")
                return {name: np.where(is_sound, values, np.nan) for name, values in found.items()}
            except LithoscopeError as doubt:  # net does not depend on it
                remarks.append(str(doubt))
                return {}

        porosity = read_kind(porosities_in, options.porosity)
        permeability = read_kind(permeabilities_in, options.permeability)
        typical = dict(permeability)
        for names in map(curve_names, predicted_targets(well) if permeability else ()):
            if names.mean in permeability:
                (typical[names.mean],) = read_kind(_read_permeabilities, names.predicted).values()
            elif names.predicted in permeability:
                remarks.append(f"There is no {names.mean}, so K-h may be too low.")
            elif (
                names.predicted in (read := curves_read(well, list(permeability))) and names.mean not in read
            ):
                remarks.append(f"{names.predicted} is a geometric mean, so K-h from it is too low.")
            elif names.mean in well.headings and not options.permeability and names.mean not in read:
                remarks.append(f"{names.mean} is not summed, unless you choose it.")
        saturation, shale = (
            read_kind(_saturations_in, options.saturation),
            read_kind(_shales_in, options.shale),
        )
        return cls(porosity, permeability, typical, saturation, shale, remarks)


def suits_porosity(saturation: str, porosity: str) -> bool:
    """A total saturation goes only with total porosity, and an effective one only with any other."""
    return saturation != ("SWE" if porosity.upper().startswith("PHIT") else "SWT")


def permeabilities_in(reader: InputReader, named: str = "") -> Curves:
    """The curve that gives permeability, if the well has one. Of a prediction, that is its expected value."""
    well = reader.well
    means = {
        names.predicted.upper(): names.mean
        for names in map(curve_names, predicted_targets(well))
        if names.mean in well.headings
    }
    means |= {name.upper(): name for name in means.values()}
    found: Curves = {}
    for name in map(partial(_behind_alias, well), [named] if named else _likely_permeabilities(well)):
        curves = _read_permeabilities(reader, means.get(name.upper(), name))
        found |= {name: values for name, values in curves.items() if named or (values > 0).any()}
    if len(found) > 1:
        raise MissingCurve(f"Permeability could be {' or '.join(found)}. Choose one.")
    return found


def _behind_alias(well: Well, name: str) -> str:
    """The predicted curve that a formula merely repeats, or else the name itself."""
    formula = formula_named(well, name)
    expression = parse_expression(formula.expression) if formula else None
    if expression and isinstance(expression.tree, ast.Name):
        for names in map(curve_names, predicted_targets(well)):
            if curve_for(well, expression.names[0]) in (names.predicted, names.mean):
                return names.predicted
    return name


def _read_permeabilities(reader: InputReader, name: str) -> Curves:
    if not has_input(reader.well, name):
        return {}
    values = reader.read_input(name).in_unit("mD", name, reader.well).values
    return {name: np.where(values < 0, np.nan, values)}


def _likely_permeabilities(well: Well) -> list[str]:
    """A formula called PERM; or else all that have a usual name for one, and its predicted permeabilities."""
    if (formula := formula_named(well, "PERM")) and has_input(well, formula.name):
        return [formula.name]
    units = {name: heading.unit for name, heading in well.headings.items()}
    units |= {formula.name: formula.unit for formula in well.formulas}
    predicted = [name for name in units if name.upper().endswith(PREDICTED)]
    usual = [name for name in units if name.upper().removesuffix(PREDICTED) in _PERMEABILITIES]
    return list(dict.fromkeys(usual + [name for name in predicted if is_permeability(name, units[name])]))


def porosities_in(reader: InputReader, named: str) -> Curves:
    """An empty one is passed over, unless it was named."""
    found = _read_fractions(reader, [named] if named else _POROSITIES, POROSITY)
    found = {name: np.where(values < 1, values, np.nan) for name, values in found.items()}
    return {name: values for name, values in found.items() if named or (values > 0).any()}


def _saturations_in(reader: InputReader, named: str) -> Curves:
    """Over 1, which an equation gives in wet rock unless it is clipped, counts as 1."""
    found = _read_fractions(reader, [named] if named else _SATURATIONS, SHARE)
    return {name: np.minimum(values, 1) for name, values in found.items()}


def _shales_in(reader: InputReader, named: str) -> Curves:
    found = _read_fractions(reader, [named] if named else _SHALE_VOLUMES, SHARE)
    return {name: np.minimum(values, 1) for name, values in found.items()}


def _read_fractions(reader: InputReader, names: list[str] | tuple[str, ...], quantity: str) -> Curves:
    found = {}
    for name in names:
        if has_input(reader.well, name):
            values = reader.read_input(name, quantity).in_unit(FRACTION, name, reader.well).values
            found[name] = np.where(values >= _LOWEST_FRACTION, values.clip(0), np.nan)
    return found
