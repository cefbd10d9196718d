"""The units that an expression means, so that it picks the same rock in every well.

Where the expression shows a unit, the curve is converted to it: `PHIT > 12` and `PHIT / 100` mean per cent,
`PHIT > 0.12` and `1 - VSH` mean fractions, and a function says what it wants. Elsewhere, as in `PHIT - 0.02`,
the unit is open, and a formula records the one that its wells had when it was defined.
"""

import ast
import inspect
from collections.abc import Callable
from itertools import pairwise
from math import log10
from typing import Any, NamedTuple

from lithoscope.engine.logs.curve_units import (
    DENSITY,
    FRACTION,
    PER_CENT,
    PERMEABILITY,
    POROSITY,
    SHARE,
    Reading,
    spell_fraction,
)
from lithoscope.engine.logs.expressions import Expression
from lithoscope.engine.logs.formula_functions import ARGUMENT_UNITS, FUNCTIONS, RESULT_QUANTITIES

Read = Callable[[str, str], Reading]
"""From an input's name, and the quantity that it is used as or "", to its values in their own unit."""

_POWERS = {FRACTION: 0.0, PER_CENT: 1.0}
_LEAST_DOUBTFUL_POROSITY = 0.5  # from here up to 1, a number may be a fraction or a tight rock's per cent
_KEEPING_UNIT = {"abs": 0, "round": 0, "min": 0, "max": 0, "clip": 0, "fill": 0, "percentile": 0, "where": 1}
"""Functions whose result is in the unit of their arguments, from this position on."""


class Use(NamedTuple):
    """One place in which an expression reads an input."""

    name: str
    unit: str
    """Empty if it is open."""
    reading: Reading


class _Term(NamedTuple):
    node: ast.expr
    power: float | None = None
    """For what is made from fractions, the power of 100 that it is scaled by: 1 for per cent."""
    quantity: str = ""
    """Empty if it has been multiplied by something unknown."""


class UnitPlan:
    """An expression, rewritten to read each input in the unit that is meant there."""

    def __init__(self, expression: Expression, read: Read, open_unit: Callable[[str], str]) -> None:
        """`open_unit` gives the unit recorded for a name, or "" for the well's own."""
        self._expression, self._read, self._open_unit = expression, read, open_unit
        self.uses: list[Use] = []
        """In `tree`, the first is `_0`, and so on."""
        self.tree, power, self.quantity = self._visit(expression.tree)
        units = {power: unit for unit, power in _POWERS.items()}
        self.unit = units.get(power, "") if self.quantity and power is not None else ""
        """Of the result, if that is a fraction or a percentage."""

    def unit_of(self, use: Use) -> str:
        """What the reading must be converted to, or "" if it is taken as it is."""
        return use.unit or self._open_unit(use.name)

    def _visit(self, node: ast.expr) -> _Term:
        match node:
            case ast.Name():
                return self._use(node)
            case ast.Compare():
                pairs = zip(node.ops, pairwise([node.left, *node.comparators]), strict=True)
                return _Term(ast.BoolOp(ast.And(), [self._compare(op, *pair) for op, pair in pairs]))
            case ast.BinOp():
                return self._calculate(node)
            case ast.Call():
                return self._call(node)
            case ast.IfExp():
                return self._call(ast.Call(ast.Name("where"), [node.test, node.body, node.orelse], []))
            case ast.UnaryOp():
                return _Term(ast.UnaryOp(node.op, self._visit(node.operand).node))
            case ast.BoolOp():
                return _Term(ast.BoolOp(node.op, [self._visit(each).node for each in node.values]))
            case ast.Tuple():
                return _Term(ast.Tuple([self._visit(each).node for each in node.elts]))
        return _Term(node)

    def _use(
        self, node: ast.Name, choose_unit: Callable[[Reading], str] | None = None, quantity: str = ""
    ) -> _Term:
        number = int(node.id[1:])
        name, written = self._expression.names[number], self._expression.units[number]
        reading = self._read(name, quantity)
        use = Use(name, written or (choose_unit(reading) if choose_unit else ""), reading)
        self.uses.append(use)
        column = ast.Name(f"_{len(self.uses) - 1}")
        if not reading.is_fraction:
            return _Term(column)
        power = _POWERS.get(spell_fraction(self.unit_of(use) or reading.unit))
        return _Term(column, power, "" if power is None else reading.quantity)

    def _visit_as(self, node: ast.expr, unit: str) -> _Term:
        """A lone porosity or share is read in this unit, if one is given."""
        if isinstance(node, ast.Name):
            return self._use(node, lambda reading: unit if reading.is_fraction else "")
        return self._visit(node)

    def _compare(self, sign: ast.cmpop, left: ast.expr, right: ast.expr) -> ast.expr:
        one, other = (
            self._compared_with(left, _number_in(right)),
            self._compared_with(right, _number_in(left)),
        )
        if one.quantity and other.quantity and other.power is not None:
            one = _rescale(one, other.power)
        return ast.Compare(one.node, [sign], [other.node])

    def _compared_with(self, node: ast.expr, number: float | None) -> _Term:
        if number is None:
            return self._visit(node)
        if isinstance(node, ast.Name):
            # Zero is the same in any unit, so that is no reason to leave the unit open.
            return self._use(node, lambda own: _unit_shown(number, own.quantity) if number else own.unit)
        term = self._visit(node)
        unit = _unit_shown(number, term.quantity)
        is_plain = term.power in _POWERS.values()  # a product of percentages is in no unit that has a name
        return _rescale(term, _POWERS[unit]) if unit == FRACTION or (unit and is_plain) else term

    def _calculate(self, node: ast.BinOp) -> _Term:
        first, second = _number_in(node.left), _number_in(node.right)
        unit = ""
        if isinstance(node.op, ast.Mult):
            unit = {100.0: FRACTION, 0.01: PER_CENT}.get(first or second or 0, "")
        elif isinstance(node.op, ast.Div) and second == 100:
            unit = PER_CENT
        elif isinstance(node.op, ast.Sub):
            unit = {1.0: FRACTION, 100.0: PER_CENT}.get(first or 0, "")
        left, right = self._visit_as(node.left, unit), self._visit_as(node.right, unit)
        made = ast.BinOp(left.node, node.op, right.node)
        if isinstance(node.op, ast.Add | ast.Sub):
            return _keep_unit(made, [left, right])
        if left.power is None and right.power is None:
            return _Term(made)
        if isinstance(node.op, ast.Pow):
            is_known = left.power is not None and second is not None
            return _Term(made, (left.power or 0) * (second or 0), left.quantity) if is_known else _Term(made)
        one, other = left.power or _hundreds(first), right.power or _hundreds(second)
        if isinstance(node.op, ast.Div):
            return _Term(made, one - other, "" if second is None else left.quantity)
        is_known = bool((left.quantity or first is not None) and (right.quantity or second is not None))
        return _Term(made, one + other, _joint_quantity([left, right]) if is_known else "")

    def _call(self, node: ast.Call) -> _Term:
        name = getattr(node.func, "id", "")
        if name in RESULT_QUANTITIES:
            keywords: dict[Any, ast.expr] = {each.arg: each.value for each in node.keywords}
            given = inspect.signature(FUNCTIONS[name]).bind(*node.args, **keywords).arguments
            passed = [
                ast.keyword(key, self._pass(value, *ARGUMENT_UNITS.get(key, ("", ""))))
                for key, value in given.items()
            ]
            quantity = RESULT_QUANTITIES[name]
            return _Term(ast.Call(node.func, [], passed), 0.0 if quantity else None, quantity)
        terms = [self._visit(each) for each in (*node.args, *(each.value for each in node.keywords))]
        nodes, count = [each.node for each in terms], len(node.args)
        named = [
            ast.keyword(each.arg, value) for each, value in zip(node.keywords, nodes[count:], strict=True)
        ]
        made = ast.Call(node.func, nodes[:count], named)
        if name == "sqrt" and terms[0].power is not None:
            return _Term(made, terms[0].power / 2, terms[0].quantity)
        return _keep_unit(made, terms[_KEEPING_UNIT[name] :]) if name in _KEEPING_UNIT else _Term(made)

    def _pass(self, node: ast.expr, unit: str, quantity: str) -> ast.expr:
        """An argument, in the unit that its function wants."""
        if isinstance(node, ast.Name):
            return self._use(node, lambda _: unit, quantity).node
        term = self._visit(node)
        return _rescale(term, 0.0).node if unit == FRACTION else term.node


def _unit_shown(number: float, quantity: str) -> str:
    """The unit that a number must be in to be a limit of the quantity, or "" if it could be in several."""
    size = abs(number)
    if quantity == PERMEABILITY:
        return "mD"
    if quantity == DENSITY:
        return "kg/m3" if size > 10 else "g/cm3"
    if not quantity or (quantity == POROSITY and _LEAST_DOUBTFUL_POROSITY <= size <= 1):
        return ""
    return PER_CENT if size > (2 if quantity == SHARE else 1) else FRACTION


def _number_in(node: ast.expr) -> float | None:
    match node:
        case ast.Constant(float(number)):
            return number
        case ast.UnaryOp(ast.USub(), ast.Constant(float(number))):
            return -number
    return None


def _hundreds(factor: float | None) -> float:
    """1 for a factor that makes per cent, such as 100, or 50 on a sum of two; -1 for one that undoes it."""
    decades = log10(abs(factor)) if factor else 0.0
    return round(decades / 2) if abs(decades) >= 1.6 else 0.0


def _rescale(term: _Term, power: float) -> _Term:
    if term.power is None or term.power == power:
        return term
    return term._replace(
        node=ast.BinOp(term.node, ast.Div(), ast.Constant(100 ** (term.power - power))), power=power
    )


def _keep_unit(node: ast.expr, parts: list[_Term]) -> _Term:
    """What is added to a percentage, or stands in for one, is a percentage too."""
    known = [each for each in parts if each.power is not None]
    if len({each.power for each in known}) != 1:
        return _Term(node)
    return _Term(node, known[0].power, _joint_quantity(known) if all(each.quantity for each in known) else "")


def _joint_quantity(parts: list[_Term]) -> str:
    return POROSITY if any(each.quantity == POROSITY for each in parts) else SHARE
