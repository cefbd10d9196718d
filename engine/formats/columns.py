"""What a LAS file and a table of logs share: names and types of columns, depth order, and the depth unit."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.logs.roles.recognition import role_of
from lithoscope.engine.logs.roles.units import depth_unit_spelled, metres_in
from lithoscope.engine.wells.curve import Heading
from lithoscope.engine.wells.depths import METRES, usual_step

MOST_CURVES = 5000
_DEPTH = re.compile(
    r"(?i)dept?h?|md|tdep|dpth|dmea|md_?depth?|m?depth?_?(md|c?m|ft?)?|md_(m|ft|r?kb)|глубина|глуб|深度"
)
_VERTICAL_NAME = re.compile(
    r"(?i).*t\.?v\.?d.*|z|z_?(loc|coord)|elev(ation)?|sub_?sea|dver|depth?_?ss|tvt|tst|абс.*"
)
_VERTICAL = re.compile(r"(?i)t\.?v\.?d|vertical|sub.?sea|^elevation|вертикал|абсолютн|垂深")
_MEASURED = re.compile(r"(?i)\bmd\b|measured|along.?hole")
_TIME_NAME = re.compile(r"(?i)time|^(etim|tim|date|twt|owt)$")
_TIME_UNIT = re.compile(r"(?i)[\d. ]*(m?s|m?sec|seconds?|min|minutes?|h|hrs?|d|days?)")
_STEPS_IN_FEET = (0.5, 1.0, 2.0)


def by_name(curves: Iterable[Heading]) -> dict[str, Heading]:
    """Curves by mnemonic, with GR:2 for a second GR."""
    named: dict[str, Heading] = {}
    seen: Counter[str] = Counter()
    for curve in curves:
        name = curve.mnemonic
        while name in named:
            seen[curve.mnemonic] += 1
            name = f"{curve.mnemonic}:{seen[curve.mnemonic] + 1}"
        named[name] = curve
    return named


def text_column(texts: Iterable[str]) -> np.ndarray:
    """Texts as an array, a batch at a time so that the window never waits for it."""
    texts, parts = iter(texts), []
    while batch := list(islice(texts, 20_000)):
        checkpoint()
        parts.append(np.array(batch))
    return np.concatenate(parts)


def is_measurement(curve: Heading, values: Floats, words: int) -> bool:
    """Whether a column with that many cells of text is numbers with some spoilt, rather than a text curve."""
    numbers = values[~np.isnan(values)]
    return len(numbers) > 0 and bool(role_of(curve) or (len(numbers) > words and (numbers % 1).any()))


def depth_order(depth: Floats) -> tuple[np.ndarray | None, list[str]]:
    """The rows that have a depth, from the top down, or None if that is all of them as they stand."""
    notes, order = [], None
    steps = np.diff(depth)
    if np.isnan(depth[:1]).any() or not (steps >= 0).all():
        order = np.flatnonzero(~np.isnan(depth))
        if len(order) < len(depth):
            notes.append(f"{len(depth) - len(order):,} rows have no depth, and were left out.")
        steps = np.diff(depth[order])
        if (steps < 0).any() and (steps <= 0).all():
            order = order[::-1]
            notes.append("Depth runs upward in the file; the rows were reversed.")
        elif (steps < 0).any():
            astray = steps < 0 if np.median(steps) >= 0 else steps > 0
            first = depth[order[astray.argmax() + 1]]
            notes.append(f"Depths are out of order, first at {first:.10g}; the rows were sorted.")
            order = order[np.argsort(depth[order], kind="stable")]
        depth = depth[order]
        steps = np.diff(depth)
    if repeats := np.count_nonzero(steps == 0):
        first = depth[steps.argmin()]
        notes.append(f"Repeated depths: {repeats:,}, the first at {first:.10g}. Every row was kept.")
    return order, notes


def repeats_depths(depth: Floats) -> bool:
    """Whether sorted depths repeat as often as those of several wells in one table would."""
    return 10 * int(np.count_nonzero(np.diff(depth) == 0)) > len(depth)


def unit_from_step(depth: Floats) -> tuple[str, str]:
    """A depth unit for a file that states none, and a note that says so."""
    step = usual_step(depth)
    feet = bool(np.isclose(step, _STEPS_IN_FEET).any()) or depth[-1] > 9000
    unit, word = ("ft", "feet") if feet else ("m", "metres")
    return unit, f"No depth unit is stated; from the step of {step:.6g} it is taken as {word}."


def is_depth(mnemonic: str) -> bool:
    return bool(_DEPTH.fullmatch(mnemonic))


def is_vertical(curve: Heading) -> bool:
    """Whether a curve's name, unit or description says that it is a vertical depth or an elevation."""
    if _VERTICAL_NAME.fullmatch(curve.mnemonic) or re.fullmatch(r"(?i)(m|ft?)[-_ ]?(tvd\w*|ss)", curve.unit):
        return True
    vertical, measured = _VERTICAL.search(curve.description), _MEASURED.search(curve.description)
    return bool(vertical and not (measured and measured.start() < vertical.start()))


def is_time(curve: Heading) -> bool:
    return bool(_TIME_NAME.search(curve.mnemonic) or _TIME_UNIT.fullmatch(curve.unit))


def convert_depth(depth: Floats, spelled: str, unit: str) -> Floats:
    """Depths in a unit as a header spells it, brought to one of a well's units."""
    factor = metres_in(spelled) / METRES[unit]
    return depth if factor == 1 else np.round(depth * factor, 7)


def well_unit_for(spelled: str) -> str:
    """The depth unit of a well whose file is in that unit: centimetres give metres, and inches feet."""
    return depth_unit_spelled(spelled) or ("ft" if metres_in(spelled) == 0.0254 else "m")
