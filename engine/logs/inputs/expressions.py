"""The language of formulas and cut-offs. simpleeval evaluates it, so an expression can run no code.

Every value is a float or an array of them, so no operation can take long or grow. A condition is 1, 0, or
NaN where a log that it needs is missing.
"""

import ast
import inspect
import operator
import re
import threading
from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from simpleeval import SimpleEval

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import zone_key
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.logs.inputs.formula_functions import FUNCTIONS, choose, raise_to_power
from lithoscope.engine.wells.intervals import label_of
from lithoscope.engine.wells.labels import spelling_key

MOST_CHARACTERS = 2000
MOST_TERMS = 200
_MOST_NESTED = 60

_ARITHMETIC: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: raise_to_power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Not: lambda condition: choose(condition, np.asarray(0.0), np.asarray(1.0)),
}
_COMPARISONS: dict[type, Callable[..., Any]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_ALLOWED = (
    *(ast.Expression, ast.Name, ast.Load, ast.Constant, ast.Call, ast.keyword, ast.IfExp, ast.Tuple),
    *(ast.UnaryOp, ast.BinOp, ast.BoolOp, ast.And, ast.Or, ast.Compare, ast.In, ast.NotIn),
    *_ARITHMETIC,
    *_COMPARISONS,
)
_SPELLINGS = {
    **{"^": "**", "=": "==", "<>": "!=", "&&": " and ", "||": " or ", "&": " and ", "|": " or "},
    **{"−": "-", "×": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!="},
    "#": "?",  # no sign at all, where Python would take the rest for a comment
}
_KEYWORDS = {"and", "or", "not", "in", "if", "else"}
_TOKEN = re.compile(
    r"""(?P<text>"[^"]*"|'[^']*')
      | \[(?P<bracketed>[^\]]+)\]
      | (?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)
      | (?P<word>[^\W\d]\w*)(?P<after>\s*\(|\s*=(?!=))?
      | (?P<sign>[<>=!]=|\*\*|<>|&&|\|\||\S)""",
    re.VERBOSE,
)
_WITH_UNIT = re.compile(r"(?i)(\S+) in (\S+)")
_PARAMETERS = {name for function in FUNCTIONS.values() for name in inspect.signature(function).parameters}


class Categories(NamedTuple):
    """A name at each sample, such as its zone."""

    names: tuple[str, ...]
    positions: Ints
    """Into `names`, or -1 where there is none."""

    def equals(self, name: str) -> Floats:
        matches = self.find(name)
        return np.array([*(own in matches for own in self.names), np.nan], float)[self.positions]

    def find(self, name: str) -> list[str]:
        """Those of the names that a user means. Where there are both Sm and SM, the spelling counts."""
        found = [own for own in self.names if zone_key(own) == zone_key(name)]
        return [own for own in found if spelling_key(own) == spelling_key(name)] or found


class Expression(NamedTuple):
    text: str
    tree: ast.expr
    names: tuple[str, ...]
    """The curves that it reads, as they were typed. In the tree, the first is `_0`, and so on."""
    units: tuple[str, ...]
    """For each of those, the unit written beside it, as in `[PHIT in %]`; or ""."""


@lru_cache(maxsize=512)
def parse_expression(text: str) -> Expression:
    """Check an expression. The error says what is wrong with it."""
    if not text.strip():
        raise LithoscopeError("The formula is empty. Type one such as (GR - 20) / 100.")
    if len(text) > MOST_CHARACTERS:
        raise LithoscopeError(f"A formula may have {MOST_CHARACTERS:,} characters at most. Split it in two.")
    source, names = _translate(text)
    try:
        tree = ast.parse(source, mode="eval")
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        raise LithoscopeError(
            f"{_quote(text)} is not a complete formula. Check its brackets and signs, and write names such "
            "as [N-D] in square brackets."
        ) from None
    _check_tree(tree, text)
    return Expression(text, tree.body, tuple(name for name, _ in names), tuple(unit for _, unit in names))


def evaluate_expression(expression: Expression, inputs: Sequence[Any], count: int) -> Floats:
    """`inputs` are the values of `_0` and so on. What cannot be computed, such as 1 / 0, is NaN."""
    evaluator, values = _evaluator_of(threading.get_ident()), np.empty(count)
    evaluator.names = {f"_{number}": column for number, column in enumerate(inputs)}
    try:
        with np.errstate(all="ignore"):
            values[:] = _numbers(evaluator.eval(expression.text, expression.tree))
    except (TypeError, ValueError):
        raise LithoscopeError(
            f"{_quote(expression.text)} uses text or a curve where it needs a number. "
            'Text can only be compared, as in ZONE = "A1 SH".'
        ) from None
    finally:
        evaluator.names = {}
    values[np.isinf(values)] = np.nan
    return values


def check_kinds(expression: Expression, is_text: Callable[[str], bool]) -> None:
    """Refuse an expression that treats text as a number or a number as text. It reads no samples."""
    text, numbers = Categories(("",), np.zeros(2, int)), np.ones(2)
    evaluate_expression(expression, [text if is_text(name) else numbers for name in expression.names], 2)


def find_compared_texts(expression: Expression) -> set[tuple[str, str]]:
    """Each name and the text that it is compared with, as in `ZONE = "A1 SH"`."""
    found = set()
    for node in ast.walk(expression.tree):
        for pair in pairwise([node.left, *node.comparators]) if isinstance(node, ast.Compare) else ():
            names = [expression.names[int(each.id[1:])] for each in pair if isinstance(each, ast.Name)]
            values = [part for each in pair for part in getattr(each, "elts", [each])]
            texts = [each.value for each in values if isinstance(each, ast.Constant)]
            found |= {(name, text) for name in names for text in texts if isinstance(text, str)}
    return found


def rename_input(text: str, old: str, new: str) -> str:
    """The expression, reading `new` wherever it read `old`."""

    def rename(token: re.Match[str]) -> str:
        name, unit = _split_unit(token["bracketed"] or token["word"] or "")
        after = token["after"] or ""
        if name.casefold() != old.casefold() or "(" in after or (after and name in _PARAMETERS):
            return token[0]
        return f"[{new} in {unit}]" if unit else new + after

    return _TOKEN.sub(rename, text)


def split_conditions(text: str) -> list[str]:
    """The conditions that an expression joins with `and`, each of which must hold."""
    tree = parse_expression(text).tree
    if not (isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.And)):
        return [text.strip()]
    parts, start, depth = [], 0, 0
    for token in _TOKEN.finditer(text):
        word = token["word"] or token[0]
        if not depth and word.lower() in ("and", "&", "&&"):
            parts.append(text[start : token.start()])
            start = token.start() + len(word)
        if not (token["text"] or token["bracketed"]):
            depth += token[0].count("(") - token[0].count(")")
    parts = [*parts, text[start:]] if parts else [text.strip()[1:-1]]  # the whole of it is in brackets
    return [condition for part in parts for condition in split_conditions(part)]


def _split_unit(name: str) -> tuple[str, str]:
    found = _WITH_UNIT.fullmatch(name.strip())
    return (found[1], found[2]) if found else (name.strip(), "")


def _translate(text: str) -> tuple[str, list[tuple[str, str]]]:
    """As Python, with each curve's name replaced by its number; and the names, each with any unit."""
    names: dict[tuple[str, str], str] = {}
    open_brackets: list[bool] = []  # for each, whether it belongs to a function

    def number_name(name: str) -> str:
        return names.setdefault(_split_unit(name), f"_{len(names)}")

    def translate_word(word: str, after: str) -> str:
        lower = word.lower()
        if after == "(":
            is_call = lower not in _KEYWORDS or (lower == "if" and not re.search(r"(?i)\belse\b", text))
            open_brackets.append(is_call)
            return ("where" if is_call and lower == "if" else lower) + "("
        if after == "=" and word in _PARAMETERS and open_brackets[-1:] == [True]:
            return f"{word}="
        return (lower if lower in _KEYWORDS else number_name(word)) + (" ==" if after else "")

    pieces = []
    for token in _TOKEN.finditer(text):
        if token["bracketed"]:
            pieces.append(number_name(token["bracketed"].strip()))
        elif token["word"]:
            pieces.append(translate_word(token["word"], (token["after"] or "").strip()))
        elif token["number"]:
            pieces.append(repr(min(float(token["number"]), 1e308)))
        elif token["text"]:
            pieces.append(repr(token["text"][1:-1]))
        else:
            if token[0] == "(":
                open_brackets.append(False)
            elif token[0] == ")":
                del open_brackets[-1:]
            pieces.append(_SPELLINGS.get(token[0], token[0]))
    return " ".join(pieces).strip(), list(names)


def _check_tree(tree: ast.Expression, text: str) -> None:
    nodes = list(ast.walk(tree))
    if sum(isinstance(node, ast.expr) for node in nodes) > MOST_TERMS or _nesting(tree) > _MOST_NESTED:
        raise LithoscopeError(f"{_quote(text)} has too many terms. Split it into several formulas.")
    lists = [node.comparators[-1] for node in nodes if isinstance(node, ast.Compare)]
    for node in nodes:
        if isinstance(node, ast.Tuple) and node not in lists:
            raise LithoscopeError(f"{_quote(text)} has a stray comma. Write decimals with a point.")
        if not isinstance(node, _ALLOWED) or (isinstance(node, ast.Constant) and node.value is ...):
            raise LithoscopeError(
                f"{_quote(text)} has a sign that formulas do not use. They have + - * / ^, comparisons, "
                "and, or, not, and functions."
            )
        if isinstance(node, ast.Call):
            _check_call(node)


def _check_call(call: ast.Call) -> None:
    name = getattr(call.func, "id", "")
    if name not in FUNCTIONS:
        hint = "Write ln or log10." if name == "log" else f"Choose from {', '.join(FUNCTIONS)}."
        raise LithoscopeError(f"There is no function called {name or 'that'}. {hint}")
    signature = inspect.signature(FUNCTIONS[name])
    keywords = {str(keyword.arg): None for keyword in call.keywords}
    if len(keywords) < len(call.keywords):
        raise LithoscopeError(f"{name} is given one of its arguments twice. Keep one.")
    try:
        signature.bind(*call.args, **keywords)
    except TypeError:
        raise LithoscopeError(f"Write {name} as {name}({', '.join(signature.parameters)}).") from None


def _nesting(node: ast.AST) -> int:
    return 1 + max(map(_nesting, ast.iter_child_nodes(node)), default=0)


def _quote(text: str) -> str:
    one_line = " ".join(text.split())
    return f'"{one_line[:60]}{"..." if one_line[60:] else ""}"'


def _numbers(value: Any) -> Floats:
    if isinstance(value, str | tuple):
        raise TypeError("text is not a number")
    return np.asarray(value, float)


def _on_numbers(function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*values: Any, **named: Any) -> Any:
        checkpoint()
        return function(*map(_numbers, values), **{name: _numbers(value) for name, value in named.items()})

    return call


def both(first: Floats, second: Floats) -> Floats:
    """False if either is, even where the other is unknown."""
    unknown = np.isnan(first) | np.isnan(second)
    return np.where((first == 0) | (second == 0), 0.0, np.where(unknown, np.nan, 1.0))


def _either(first: Floats, second: Floats) -> Floats:
    return 1 - both(1 - np.sign(np.abs(first)), 1 - np.sign(np.abs(second)))


def _compare(kind: type, left: Any, right: Any) -> Floats:
    if kind in (ast.In, ast.NotIn):
        choices = right if type(right) is tuple else (right,)
        found = reduce(_either, (_compare(ast.Eq, left, choice) for choice in choices), np.asarray(0.0))
        return found if kind is ast.In else 1 - found
    if isinstance(right, Categories):
        left, right = right, left
    if isinstance(left, Categories) and kind in (ast.Eq, ast.NotEq):
        same = left.equals(right if isinstance(right, str) else label_of(float(right)))
        return same if kind is ast.Eq else 1 - same
    if isinstance(left, str):
        left, right = right, left
    if isinstance(right, str) and np.isnan(_numbers(left)).all():
        return _numbers(left)  # the well lacks the curve of text, or it is empty
    left, right = _numbers(left), _numbers(right)
    return np.where(np.isnan(left) | np.isnan(right), np.nan, _COMPARISONS[kind](left, right))


class _ArrayEvaluator(SimpleEval):
    """Conditions hold sample by sample, where Python's would ask for one answer."""

    def __init__(self) -> None:
        operators = {kind: _on_numbers(function) for kind, function in _ARITHMETIC.items()}
        functions = {name: _on_numbers(function) for name, function in FUNCTIONS.items()}
        super().__init__(operators, functions, {})
        self.nodes[ast.Tuple] = lambda node: tuple(map(self._eval, node.elts))

    def _eval_boolop(self, node: ast.BoolOp) -> Floats:
        join = both if isinstance(node.op, ast.And) else _either
        return reduce(join, (_numbers(self._eval(value)) for value in node.values))

    def _eval_compare(self, node: ast.Compare) -> Floats:
        pairs = pairwise(map(self._eval, [node.left, *node.comparators]))
        return reduce(both, (_compare(type(op), *pair) for op, pair in zip(node.ops, pairs, strict=True)))

    def _eval_ifexp(self, node: ast.IfExp) -> Floats:
        return choose(*(_numbers(self._eval(part)) for part in (node.test, node.body, node.orelse)))


@lru_cache(maxsize=16)
def _evaluator_of(thread: int) -> _ArrayEvaluator:
    """Making one for each formula took 6 % of the time to sum pay in short wells."""
    return _ArrayEvaluator()
