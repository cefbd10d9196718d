"""Which column of a LAS file is measured depth, and in which unit."""

import re
from pathlib import Path

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.formats.columns import is_depth, is_time, is_vertical
from lithoscope.engine.formats.las.header import Header
from lithoscope.engine.formats.options import ReadingOptions, ask_depth_unit
from lithoscope.engine.logs.roles.recognition import role_of
from lithoscope.engine.logs.roles.units import metres_in, words_of
from lithoscope.engine.wells.curve import Heading
from lithoscope.engine.wells.depths import usual_step

_INCH_STEPS_IN_METRES = (0.0254, 0.0508, 0.0762, 0.1524, 0.3048, 0.6096)
_DEEPEST_HOLE_M = 15_500
_UNIT_ITEMS = ("DUNI", "DUNIT", "DEPTH_UNIT", "DEPTHUNIT", "DEPTH_UNITS", "DEPU")
_TOTAL_DEPTHS = ("TDL", "TDD", "TD", "BLI")


def is_indexed_vertically(header: Header, index: Heading) -> bool:
    start = header["STRT"]
    return is_vertical(index) or (
        not _is_called_measured(index) and is_vertical(Heading("", start.unit, start.description))
    )


def find_depth_column(
    path: Path, header: Header, curves: list[Heading], numbers: Floats, notes: list[str]
) -> int:
    """Which column is measured depth. Where the data show ~Curve to be wrong, `curves` is corrected."""
    first = curves[0]
    named = [at for at, curve in enumerate(curves) if at and _may_be_measured_depth(curve)]
    ordered = [at for at in named if _is_ordered(numbers[at], header["NULL"].number)]
    if is_indexed_vertically(header, first):
        if not ordered:
            raise BadFile(
                f"{path.name} is indexed by vertical depth ({first.mnemonic}), and has no curve of measured "
                "depth. Export the logs against measured depth, or add an MD curve."
            )
        if is_depth(first.mnemonic):
            is_subsea = re.search(r"(?i)tvd.?ss|sub.?sea|msl", f"{first} {header['STRT']}")
            curves[0] = first._replace(mnemonic="TVDSS" if is_subsea else "TVD")
        notes.append(f"The file is indexed by vertical depth, so depth is {curves[ordered[0]].mnemonic}.")
        return ordered[0]
    if is_depth(first.mnemonic) or (metres_in(first.unit) and not role_of(first)):
        rivals = [at for at in ordered if _is_called_measured(curves[at]) and not _is_called_measured(first)]
        if rivals and _differ(first, numbers[0], curves[rivals[0]], numbers[rivals[0]]):
            notes.append(f"{first.mnemonic} differs from {curves[rivals[0]].mnemonic}, which is the depth.")
            curves[0] = first._replace(mnemonic=f"{first.mnemonic}_INDEX")
            return rivals[0]
        return 0
    if not named:
        is_log = role_of(first) not in ("", "X") or not _is_ordered(numbers[0], header["NULL"].number)
        if is_log and not is_time(first) and numbers[0][0] != header["STRT"].number:
            listed = ", ".join(curve.mnemonic for curve in curves[:20])
            raise BadFile(f"{path.name} has no curve of depth among {listed}. Name that curve DEPT.")
        return 0
    at = (ordered or named)[0]
    is_misplaced = _starts_at_strt(header, numbers[0]) and numbers[0][0] != numbers[at][0]
    if is_misplaced and not is_time(first):
        notes.append(f"{curves[at].mnemonic} is not listed first, but STRT shows it to be the first column.")
        curves.insert(0, curves.pop(at))
        return 0
    if not ordered:
        raise BadFile(
            f"{path.name} is indexed by {first.mnemonic}, and its {curves[at].mnemonic} goes up and down. "
            "Export the logs against depth."
        )
    notes.append(f"Depth was taken from {curves[at].mnemonic}, which is not the first column.")
    return at


def find_depth_unit(
    path: Path, header: Header, index: Heading, depth: Floats, options: ReadingOptions, notes: list[str]
) -> str:
    """The unit of depth, as the file spells it. It is asked for if nothing settles it."""
    range_units = [header[item].unit for item in ("STRT", "STOP", "STEP")]
    other = next(filter(metres_in, range_units), "")
    if metres_in(index.unit):
        if other and metres_in(other) != metres_in(index.unit):
            notes.append(
                f"{index.mnemonic} is in {index.unit} but STRT is in {other}; {index.unit} was used."
            )
        return index.unit
    if other and is_depth(index.mnemonic) and header["STRT"].number in (depth[0], depth[-1]):
        return other
    if is_time(index) or (any(map(str.isalpha, index.unit)) and not is_depth(index.mnemonic)):
        raise BadFile(
            f"{path.name} is indexed by {index.mnemonic} in {index.unit or 'no unit'}. "
            "Export the logs against depth in metres or feet."
        )
    described = [word for word in words_of(index.description) if word not in ("in", "f")]
    stated = next(filter(metres_in, [other, *described, *(header[item].value for item in _UNIT_ITEMS)]), "")
    if stated or options.depth_unit:
        return stated or options.depth_unit
    unit, evidence = _unit_shown(header, depth)
    if not unit:
        raise ask_depth_unit(path.name, depth)
    notes.append(f"No depth unit is stated; {evidence} shows it to be {unit}.")
    return unit


def _unit_shown(header: Header, depth: Floats) -> tuple[str, str]:
    """The one unit that the file leaves possible, and the evidence. A step of 0.5 suits either."""
    step = usual_step(depth)
    if np.isclose(step, _INCH_STEPS_IN_METRES, rtol=0.002).any():
        return "m", f"the step of {step:.4g}"
    if _DEEPEST_HOLE_M < depth[-1] < _DEEPEST_HOLE_M / 0.3048 and step <= 2:
        return "ft", f"a depth of {depth[-1]:g}"
    for item in map(header.__getitem__, _TOTAL_DEPTHS):
        if metres_in(item.unit) and abs(depth[-1] - item.number) < 0.03 * item.number:
            return item.unit, f"the total depth, {item.mnemonic},"
    return "", ""


def _is_called_measured(curve: Heading) -> bool:
    return bool(re.search(r"(?i)(\b|_)md(\b|_)|dmea|measured depth", f"{curve.mnemonic} {curve.description}"))


def _may_be_measured_depth(curve: Heading) -> bool:
    is_length = bool(metres_in(curve.unit))
    is_described = is_length and curve.description.casefold().startswith("measured depth")
    is_named = is_depth(curve.mnemonic) and (is_length or not curve.unit)
    return (is_named or is_described) and not is_vertical(curve)


def _is_ordered(values: Floats, null: float) -> bool:
    known = values[(values != null) & (values > -999)]
    steps = np.diff(known)
    is_filled = 2 * len(known) > len(values) and (steps.any() or len(values) == 1)
    return bool(is_filled) and not ((steps > 0).any() and (steps < 0).any())


def _differ(first: Heading, index: Floats, other: Heading, measured: Floats) -> bool:
    """Whether two columns of depth are over a metre apart. One that states no unit may be in either."""
    own, theirs = metres_in(first.unit), metres_in(other.unit)
    ratios = [theirs / own] if own and theirs else [1.0, 0.3048, 1 / 0.3048]
    known = measured > -999
    return all(np.nanmax(np.abs(measured * ratio - index)[known]) * (own or 1) > 1 for ratio in ratios)


def _starts_at_strt(header: Header, values: Floats) -> bool:
    start = header["STRT"]
    return bool(metres_in(start.unit)) and values[0] == start.number
