"""A DLIS or LIS file as wells, with a log set for each frame."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from lithoscope.engine.base import parallel
from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.formats.cells import clear_undeclared
from lithoscope.engine.formats.columns import by_name, convert_depth, depth_order, well_unit_for
from lithoscope.engine.formats.dlis.frames import FILE_DATE, Frame, extract_frames
from lithoscope.engine.formats.dlis.isolation import Crashed, run_apart
from lithoscope.engine.formats.las.header import DEPTH_ITEMS, Item
from lithoscope.engine.formats.options import ReadingOptions, ask_depth_unit
from lithoscope.engine.formats.text import MEGABYTE, open_within_limit
from lithoscope.engine.formats.well_header import elevation_of, location_of, name_and_uwi
from lithoscope.engine.logs.roles.recognition import recognise_roles
from lithoscope.engine.logs.roles.units import depth_unit_spelled, metres_in
from lithoscope.engine.wells.curve import Samples
from lithoscope.engine.wells.log_sets import LogSet, Parameter, find_parameter, unique_names
from lithoscope.engine.wells.matching import well_key
from lithoscope.engine.wells.well import Well

MOST_BYTES = 2048 * MEGABYTE
_LEAST_SECONDS = 60
_SECONDS_PER_MEGABYTE = 2
_LEAST_MEMORY = 1024 * MEGABYTE
_MEMORY_PER_BYTE = 8
_POWERS_OF_TEN = 10.0 ** np.arange(23)  # all that double precision holds exactly
_WELL_ITEMS = ("WELL", "UWI", "FLD", "COMP", "SRVC", "DATE")
_LENGTH_ITEMS = ("TDL", "TDD", "BLI", "TLI", "EKB", "EDF", "ELZ", "EGL", "APD")
_RANGE_ITEMS = (*DEPTH_ITEMS, "VERS", "WRAP")


def list_frames(path: Path) -> list[Frame]:
    """The frames of a file and their channels, with no values."""
    return _load_frames(path, None, "")


def read_dlis(path: Path, options: ReadingOptions) -> list[Well]:
    """One well for each name in the file, which is nearly always one."""
    frames = _load_frames(path, options.channels, options.encoding)
    notes = [f"Frame {frame.name} was not read: {frame.problem}." for frame in frames if frame.problem]
    if arrays := list(dict.fromkeys(name for frame in frames if not frame.problem for name in frame.arrays)):
        notes.append(f"Array channels were not read: {list_first_few(arrays, 30)}.")
    filled = [frame for frame in frames if frame.values and len(frame.depth)]
    if not filled:
        raise BadFile(f"{path.name} {_why_no_logs(frames, options.channels, notes)}")
    for choice in options.channels:
        if not any(frame.is_named_by(choice, each) for frame in frames for each in frame.channels):
            notes.append(f"{path.name} has no frame or channel called {choice}.")
    by_well: dict[object, list[Frame]] = {}
    for frame in filled:
        by_well.setdefault(well_key(name_and_uwi(frame.parameters)[0]), []).append(frame)
    return [_well_of(path, own, options, list(notes)) for own in by_well.values()]


def _load_frames(path: Path, choices: Sequence[str] | None, encoding: str) -> list[Frame]:
    with open_within_limit(path, MOST_BYTES):
        size = path.stat().st_size
    seconds = _LEAST_SECONDS + _SECONDS_PER_MEGABYTE * size / MEGABYTE
    if parallel.may_fork:
        import dlisio  # noqa: F401 (once here, and not once in each forked process)
    try:
        work = partial(extract_frames, path.resolve(), choices, encoding)
        return run_apart(work, seconds, _LEAST_MEMORY + _MEMORY_PER_BYTE * size)
    except Crashed:
        raise BadFile(
            f"{path.name} is damaged, and stopped the reader. Ask for another copy, or for the logs as LAS."
        ) from None


def _why_no_logs(frames: list[Frame], choices: Sequence[str], notes: list[str]) -> str:
    readable = [frame for frame in frames if not frame.problem and frame.channels]
    if choices and readable:
        names = [f"{frame.name}/{channel.mnemonic}" for frame in readable for channel in frame.channels]
        return f"has no values in {', '.join(choices)}. Choose from {list_first_few(names, 30)}."
    return " ".join(["holds no logs that can be read against depth.", *notes[:5], "Ask for them as LAS."])


def _well_of(path: Path, frames: list[Frame], options: ReadingOptions, notes: list[str]) -> Well:
    for frame in frames:
        if not metres_in(frame.index.unit):
            if not options.depth_unit:
                raise ask_depth_unit(path.name, np.sort(frame.depth))
            frame.index = frame.index._replace(unit=options.depth_unit)
    # The main pass is longer than its repeat sections, and its curves keep their plain names.
    frames.sort(key=lambda frame: (-_length_in_metres(frame), -len(frame.values)))
    parameters = [each for frame in frames for each in frame.parameters]
    unit = _depth_unit(frames[0].index.unit, parameters)
    log_sets: list[LogSet] = []
    taken: set[str] = set()
    for frame in frames:
        log_set = _log_set_of(path, frame, unit, notes)
        log_sets.append(log_set.with_names(unique_names(log_set.headings, taken)))
        taken.update(log_sets[-1].headings)
    name, uwi = name_and_uwi(parameters)
    if not name and not uwi:
        notes.append("The file names no well, so it is named after the file.")
    well = Well.from_log_set(
        name or uwi or path.stem,
        unit,
        log_sets[0],
        uwi=uwi,
        location=location_of(parameters),
        elevation=elevation_of(parameters, unit),
        sources=(str(path.resolve()),),
        notes=tuple(notes),
    )
    return recognise_roles(well.with_log_sets(log_sets))


def _length_in_metres(frame: Frame) -> int:
    """To the nearest 10 m, so that the frames of one pass are as long as each other."""
    known = frame.depth[np.isfinite(frame.depth)].astype(float)
    return round(np.ptp(known) * metres_in(frame.index.unit) / 10) if len(known) else 0


def _depth_unit(spelled: str, parameters: Sequence[Parameter]) -> str:
    """Tools record tenths of an inch everywhere, so then the header shows what the operator works in."""
    if well_unit_for(spelled) != "0.1in":
        return well_unit_for(spelled)
    stated = (depth_unit_spelled(find_parameter(parameters, item).unit) for item in _LENGTH_ITEMS)
    return next((unit for unit in stated if unit in ("m", "ft")), "ft")


def _log_set_of(path: Path, frame: Frame, unit: str, notes: list[str]) -> LogSet:
    depth = _widen_to_double(np.where(np.isfinite(frame.depth), frame.depth, np.nan).ravel()).round(7)
    clear_undeclared(depth)
    depth = convert_depth(depth, frame.index.unit, unit)
    order, order_notes = depth_order(depth)
    if order is not None and not len(order):
        raise BadFile(f"{path.name} has no depths in frame {frame.name}. Leave that frame out.")
    notes += order_notes
    rows = slice(None) if order is None else order
    headings = by_name(frame.channels[at] for at in frame.values)
    columns = {}
    for name, values in zip(headings, frame.values.values(), strict=True):
        checkpoint()
        if values.dtype.kind != "U":
            values = _widen_to_double(values)
            clear_undeclared(values)
        columns[name] = values[rows]
    samples = Samples(depth[rows], columns, _header_text(frame.parameters))
    index = frame.index._replace(mnemonic="DEPT", unit=unit.upper())
    return LogSet(index, headings, samples, f"{path.name}, frame {frame.name}", parameters=frame.parameters)


def _widen_to_double(values: np.ndarray) -> Floats:
    """Single precision holds seven figures: its 2889.6001 stands for 2889.6."""
    with np.errstate(all="ignore"):  # some files mark a missing value with a signalling NaN
        wide = values.astype(float)
        if values.dtype.itemsize != 4 or values.dtype.kind != "f":
            return wide
        decimals = np.fmax(6 - np.floor(np.log10(np.abs(wide))), 0)
        scale = _POWERS_OF_TEN[np.minimum(decimals, len(_POWERS_OF_TEN) - 1).astype(int)]
        return np.rint(wide * scale) / scale


def _header_text(parameters: Sequence[Parameter]) -> str:
    """The parameters as a LAS header, which the window shows and exports carry."""
    items = [Item(*each) for each in dict.fromkeys(parameters) if each.mnemonic.upper() not in _RANGE_ITEMS]
    of_well = ""
    for mnemonic in _WELL_ITEMS:  # ~Well may hold each only once
        stated = [item for item in items if item.mnemonic == mnemonic]
        stated.sort(key=lambda item: item.description == FILE_DATE)  # the date of logging outranks it
        of_well += "".join(f"{'# ' if place else ''}{item.line}\n" for place, item in enumerate(stated))
    others = "".join(f"{item.line}\n" for item in items if item.mnemonic not in _WELL_ITEMS)
    return f"~Version\nVERS. 2.0 :\nWRAP. NO :\n~Well\n{of_well}~Parameter\n{others}"
