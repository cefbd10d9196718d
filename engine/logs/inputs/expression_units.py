"""The units that an expression means, so that it picks the same rock in every well.

Where the expression shows a unit, the curve is converted to it: `PHIT > 12` and `PHIT / 100` mean per cent,
`PHIT > 0.12` and `1 - VSH` mean fractions, and a function says what it wants. Elsewhere, as in `10 ^ PHIT`,
the unit is open, and a formula records the one that its wells had when it was defined. As a limit, a
parameter that states no unit shows one just as a number does.
"""

import ast
import inspect
from collections.abc import Callable, Sequence
from itertools import chain, pairwise
from math import log10
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.inputs.expressions import Expression, evaluate_expression
from lithoscope.engine.logs.inputs.formula_functions import ARGUMENT_UNITS, FUNCTIONS, RESULT_QUANTITIES
from lithoscope.engine.logs.inputs.standard import standard_input
from lithoscope.engine.logs.roles.curve_units import (
    DENSITY,
    FRACTION,
    PER_CENT,
    PERMEABILITY,
    POROSITY,
    SHARE,
    Reading,
    spell_fraction,
)

Read = Callable[[str, str], Reading]
"""From an input's name, and the quantity that it is used as or "", to its values in their own unit."""
TypedNumbers = Callable[[str], Sequence[float]]
"""From a name to all its values, if it stands for typed numbers, as a parameter with no unit does."""

_POWERS = {FRACTION: 0.0, PER_CENT: 1.0}
_LEAST_DOUBTFUL_POROSITY = 0.5  # from here up to 1, a number may be a fraction or a tight rock's per cent
_USUAL_UNITS = {DENSITY: "g/cm3", PERMEABILITY: "mD"}
_RIVAL_UNITS = {FRACTION, PER_CENT}, {"g/cm3", "kg/m3"}
_KEEPING_UNIT = {
    **dict.fromkeys(["abs", "round", "min", "max", "clip", "fill"], slice(None)),
    "percentile": slice(1),
    "where": slice(1, None),
}
"""Functions whose result is in the unit of these of their arguments."""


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
    scaling: tuple[int, ...] = ()
    """The uses whose unit only scales it, and so does not matter once it has been rescaled."""


class UnitPlan:
    """An expression, rewritten to read each input in the unit that is meant there."""

    def __init__(
        self,
        expression: Expression,
        read: Read,
        open_unit: Callable[[str], str],
        typed_numbers: TypedNumbers,
        gives_fraction: bool,
    ) -> None:
        """`open_unit` gives the unit recorded for a name, or "" for the well's own.

        If it `gives_fraction`, as Archie's equation does, what it raises to a power or multiplies together is
        read as fractions, unless it has a factor of its own for per cent.
        """
        self._expression, self._read, self._open_unit = expression, read, open_unit
        self._typed_numbers = typed_numbers
        factors = {_number_in(node) for node in ast.walk(expression.tree) if isinstance(node, ast.Constant)}
        self._wants_fractions = gives_fraction and not factors & {1e4, 100, 0.01, 1e-4}
        self.uses: list[Use] = []
        """In `tree`, the first is `_0`, and so on."""
        self._rescaled: set[int] = set()
        self.tree, power, self.quantity, scaling = self._visit(expression.tree)
        units = {power: unit for unit, power in _POWERS.items()}
        self.unit = units.get(power, "") if self.quantity and power is not None else ""
        """Of the result, if that is a fraction or a percentage."""
        self._rescaled.update(scaling if self.unit else ())

    @property
    def names_in_doubt(self) -> set[str]:
        """The inputs whose unit is open, and changes what the expression means."""
        return {use.name for at, use in enumerate(self.uses) if not use.unit and at not in self._rescaled}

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
        return _Term(column, power, "" if power is None else reading.quantity, (len(self.uses) - 1,))

    def _visit_as(self, node: ast.expr, unit: str) -> _Term:
        """A lone porosity or share is read in this unit, if one is given."""
        if isinstance(node, ast.Name):
            return self._use(node, lambda reading: unit if reading.is_fraction else "")
        return self._visit(node)

    def _compare(self, sign: ast.cmpop, left: ast.expr, right: ast.expr) -> ast.expr:
        one = self._compared_with(left, right)
        other = self._compared_with(right, left)
        if one.quantity and other.quantity and other.power is not None:
            one = self._rescale(one, other.power)
            self._rescaled.update(other.scaling)
        return ast.Compare(one.node, [sign], [other.node])

    def _compared_with(self, node: ast.expr, limit: ast.expr) -> _Term:
        if not (numbers := self._numbers_in(limit)):
            are_names = isinstance(node, ast.Name) and isinstance(limit, ast.Name)
            return (
                self._visit_beside(node, lambda own: _USUAL_UNITS.get(own, ""))
                if are_names
                else self._visit(node)
            )

        def unit_for(quantity: str) -> str:
            least, most = (end(filter(None, numbers), key=abs) for end in (min, max))
            if {_unit_shown(least, quantity), _unit_shown(most, quantity)} in _RIVAL_UNITS:
                raise LithoscopeError(
                    f"{self._name_of(limit) or 'A limit'} is {least:g} in one place and {most:g} in "
                    "another, which are in different units. Write them all in one."
                )
            return _unit_shown(most, quantity)

        return self._visit_beside(node, unit_for, is_zero=not any(numbers))

    def _numbers_in(self, node: ast.expr) -> Sequence[float]:
        return find_typed_numbers(self._expression._replace(tree=node), self._typed_numbers)

    def _name_of(self, node: ast.expr) -> str:
        return self._expression.names[int(node.id[1:])] if isinstance(node, ast.Name) else ""

    def _visit_beside(self, node: ast.expr, unit_for: Callable[[str], str], is_zero: bool = False) -> _Term:
        """In the unit that a number beside it shows for its quantity. Zero is the same in any unit."""
        if isinstance(node, ast.Name):
            return self._use(node, lambda own: own.unit if is_zero else unit_for(own.quantity))
        term = self._visit(node)
        if is_zero:
            return term if term.power is None else self._rescale(term, term.power)
        unit = unit_for(term.quantity)
        is_plain = term.power in _POWERS.values()  # a product of percentages is in no unit that has a name
        return self._rescale(term, _POWERS[unit]) if unit == FRACTION or (unit and is_plain) else term

    def _visit_among(self, nodes: list[ast.expr], caps: float | None = None) -> list[_Term]:
        """Terms that stand in for one another, in the one unit that the numbers among them show.

        `caps` is a number that is an upper limit, for which up to 1 is a fraction even of porosity.
        """
        # A code for missing, such as -999, shows no unit.
        numbers = [each for node in nodes for each in self._numbers_in(node) if each and -1 < each <= 100]

        def unit_for(quantity: str) -> str:
            if quantity not in (POROSITY, SHARE):
                return ""
            largest = max(numbers, key=abs)
            return FRACTION if caps == largest <= 1 else _unit_shown(largest, quantity)

        return self._align(
            [self._visit_beside(node, unit_for) if numbers else self._visit(node) for node in nodes]
        )

    def _align(self, terms: list[_Term]) -> list[_Term]:
        """Fractions that are added, or stand in for one another, in the unit of the first."""
        powers = [term.power for term in terms if term.quantity and term.power is not None]
        return (
            [
                self._rescale(term, powers[0]) if term.quantity and term.power != powers[0] else term
                for term in terms
            ]
            if powers
            else terms
        )

    def _calculate(self, node: ast.BinOp) -> _Term:
        first, second = _number_in(node.left), _number_in(node.right)
        unit = ""
        if isinstance(node.op, ast.Mult):
            unit = {100.0: FRACTION, 0.01: PER_CENT}.get(first or second or 0, "")
        elif isinstance(node.op, ast.Div) and second == 100:
            unit = PER_CENT
        elif isinstance(node.op, ast.Sub):
            unit = {1.0: FRACTION, 100.0: PER_CENT}.get(first or 0, "")
        if self._wants_fractions and self._combines_fractions(node):
            unit = FRACTION
        is_sum = isinstance(node.op, ast.Add | ast.Sub)
        if is_sum and not unit and not any(map(self._is_role, (node.left, node.right))):
            left, right = self._visit_among([node.left, node.right])
        else:
            left, right = self._visit_as(node.left, unit), self._visit_as(node.right, unit)
            left, right = self._align([left, right]) if is_sum else (left, right)
        made = ast.BinOp(left.node, node.op, right.node)
        if is_sum:
            return _keep_unit(made, [left, right])
        if left.power is None and right.power is None:
            return _Term(made)
        if isinstance(node.op, ast.Pow):
            if left.power is None or second is None:
                return _Term(made)
            return left._replace(node=made, power=left.power * second)
        one, other = left.power or _hundreds(first), right.power or _hundreds(second)
        if _is_slope(first, node.right) or _is_slope(second, node.left):
            return _Term(made, one - other if isinstance(node.op, ast.Div) else one + other)
        if isinstance(node.op, ast.Div):
            return _Term(made, one - other) if second is None else left._replace(node=made, power=one - other)
        if (left.quantity or first is not None) and (right.quantity or second is not None):
            return _Term(made, one + other, _joint_quantity([left, right]), left.scaling + right.scaling)
        return _Term(made, one + other)

    def _combines_fractions(self, node: ast.BinOp) -> bool:
        """Whether it raises a fraction to a power, or multiplies two."""
        names = [self._name_of(side) for side in (node.left, node.right)]
        left, right = (bool(name) and self._read(name, "").is_fraction for name in names)
        return left and (isinstance(node.op, ast.Pow) or (right and isinstance(node.op, ast.Mult)))

    def _is_role(self, node: ast.expr) -> bool:
        """A role has one unit, in which `PHI - 0.3` is meant."""
        return isinstance(node, ast.Name) and bool(standard_input(self._name_of(node)))

    def _call(self, node: ast.Call) -> _Term:
        name, keywords = getattr(node.func, "id", ""), {str(each.arg): each.value for each in node.keywords}
        bound = inspect.signature(FUNCTIONS[name]).bind(*node.args, **keywords)
        if name in RESULT_QUANTITIES:
            passed = [
                ast.keyword(key, self._pass(value, *ARGUMENT_UNITS.get(key, ("", ""))))
                for key, value in bound.arguments.items()
            ]
            quantity = RESULT_QUANTITIES[name]
            return _Term(ast.Call(node.func, [], passed), 0.0 if quantity else None, quantity)
        nodes, alike = list(bound.args), _KEEPING_UNIT.get(name, slice(0))
        caps = _number_in(nodes[-1]) or _number_in(nodes[0]) if name in ("min", "clip") else None
        among = iter(self._visit_among(nodes[alike], caps))
        terms = [
            next(among) if at in range(len(nodes))[alike] else self._visit(each)
            for at, each in enumerate(nodes)
        ]
        made = ast.Call(node.func, [each.node for each in terms], [])
        if name == "sqrt" and terms[0].power is not None:
            return terms[0]._replace(node=made, power=terms[0].power / 2)
        kept = _keep_unit(made, terms[alike])
        return kept._replace(scaling=()) if name == "round" else kept

    def _pass(self, node: ast.expr, unit: str, quantity: str) -> ast.expr:
        """An argument, in the unit that its function wants."""
        if isinstance(node, ast.Name):
            return self._use(node, lambda _: unit, quantity).node
        if unit == FRACTION and (number := _number_in(node)) and number > 1:  # it can only be in per cent
            return ast.Constant(number / 100)
        term = self._visit(node)
        return self._rescale(term, 0.0).node if unit == FRACTION else term.node

    def _rescale(self, term: _Term, power: float) -> _Term:
        if term.power is None:
            return term
        self._rescaled.update(term.scaling)
        divisor = ast.Constant(100 ** (term.power - power))
        node = term.node if term.power == power else ast.BinOp(term.node, ast.Div(), divisor)
        return term._replace(node=node, power=power, scaling=())


def find_typed_numbers(expression: Expression, typed_numbers: TypedNumbers) -> Sequence[float]:
    """What it can come to, if it is made of typed numbers alone. Of a calculation, only the extremes."""

    def numbers_in(*nodes: ast.expr) -> list[list[float]]:
        found = [list(find_typed_numbers(expression._replace(tree=node), typed_numbers)) for node in nodes]
        return found if all(found) else []

    match expression.tree:
        case ast.Name(number):
            return typed_numbers(expression.names[int(number[1:])])
        case ast.IfExp(_, if_true, if_false):
            return list(chain(*numbers_in(if_true, if_false)))
        case ast.Call(ast.Name("where" | "min" | "max" | "fill" as function), arguments, []):
            return list(chain(*numbers_in(*arguments[_KEEPING_UNIT[function]])))
        case ast.BinOp(left, sign, right) if sides := numbers_in(left, right):
            first, second = np.meshgrid(*([min(side), max(side)] for side in sides))
            both = ast.BinOp(ast.Name("_0"), sign, ast.Name("_1"))
            results = evaluate_expression(expression._replace(tree=both), [first.ravel(), second.ravel()], 4)
            return results[~np.isnan(results)].tolist()
    return [] if (typed := _number_in(expression.tree)) is None else [typed]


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


def _is_slope(factor: float | None, scaled: ast.expr) -> bool:
    """Whether a factor makes something else of a fraction, as in `20 * PHIE - 2`, where 2 shows no unit.

    One near 1 only corrects it, 100 changes its unit, and any factor of a sum may be taking its mean.
    """
    is_sum = isinstance(scaled, ast.BinOp) and isinstance(scaled.op, ast.Add)
    return factor is not None and not (is_sum or 0.5 < factor < 2 or factor in (100, 0.01))


def _hundreds(factor: float | None) -> float:
    """1 for a factor that makes per cent, such as 100, or 50 on a sum of two; -1 for one that undoes it."""
    decades = log10(abs(factor)) if factor else 0.0
    return round(decades / 2) if abs(decades) >= 1.6 else 0.0


def _keep_unit(node: ast.expr, parts: list[_Term]) -> _Term:
    """What is added to a percentage, or stands in for one, is a percentage too."""
    known = [each for each in parts if each.power is not None]
    if len({each.power for each in known}) != 1:
        return _Term(node)
    quantity = _joint_quantity(known) if all(each.quantity for each in known) else ""
    # With anything but 0 beside it, or beside another open term, a term's unit matters.
    others = [each for each in parts if each is not known[0] and _number_in(each.node) != 0]
    return _Term(node, known[0].power, quantity, () if others else known[0].scaling)


def _joint_quantity(parts: list[_Term]) -> str:
    return POROSITY if any(each.quantity == POROSITY for each in parts) else SHARE
