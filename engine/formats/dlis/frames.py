"""What dlisio finds in a file, as plain data that can be sent between processes."""

import logging
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.formats.cells import clear_declared
from lithoscope.engine.formats.columns import MOST_CURVES, is_depth, is_time, is_vertical
from lithoscope.engine.wells.curve import Heading
from lithoscope.engine.wells.log_sets import Parameter

MOST_FRAMES = 1000
MOST_VALUES = 250_000_000
FILE_DATE = "When the file was made"


@dataclass
class Frame:
    """Channels that were recorded on one index."""

    name: str
    parameters: tuple[Parameter, ...]
    """Those of its logical file, with the origin's well, field and company."""
    index: Heading
    channels: list[Heading] = field(default_factory=list)
    """Those with one value at each depth."""
    arrays: list[str] = field(default_factory=list)
    """Images and waveforms, which are not read."""
    problem: str = ""
    """Why none of it can be read."""
    depth: np.ndarray = field(default_factory=lambda: np.empty(0))
    values: dict[int, np.ndarray] = field(default_factory=dict)
    """Of the channels that were wanted, by their place in `channels`."""

    def wanted(self, choices: Sequence[str]) -> list[int]:
        """The places of the channels that the choices name, or of all if there are none."""
        return [
            at
            for at, channel in enumerate(self.channels)
            if not choices or any(self.is_named_by(choice, channel) for choice in choices)
        ]

    def is_named_by(self, choice: str, channel: Heading) -> bool:
        names = self.name, channel.mnemonic, f"{self.name}/{channel.mnemonic}"
        return choice.casefold() in map(str.casefold, names)


def extract_frames(path: Path, choices: Sequence[str] | None, encoding: str) -> list[Frame]:
    """Every frame, with the values of the chosen channels. With None for `choices`, no values are read."""
    import dlisio

    dlisio.common.set_encodings([encoding or "latin-1"])
    logging.getLogger("dlisio").setLevel(logging.CRITICAL)
    is_lis = path.suffix.lower() == ".lis"
    frames: list[Frame] = []
    try:
        load = dlisio.lis.load if is_lis else dlisio.dlis.load
        with warnings.catch_warnings(action="ignore"), load(str(path)) as files:
            for number, file in enumerate(files, 1):
                prefix = f"{number}." if len(files) > 1 else ""
                for frame in (_lis_frames if is_lis else _dlis_frames)(file, prefix, choices):
                    frames.append(frame)
                    _refuse_too_much(frames, path.name)
    except (BadFile, MemoryError):
        raise
    except Exception as error:  # dlisio has no class of its own for a damaged file
        raise BadFile(
            f"{path.name} cannot be read as {'LIS' if is_lis else 'DLIS'}: {_summarise(error)}. "
            "Ask for another copy, or for the logs as LAS."
        ) from None
    return frames


def _refuse_too_much(frames: Sequence[Frame], file_name: str) -> None:
    if len(frames) > MOST_FRAMES:
        raise BadFile(f"{file_name} has more than {MOST_FRAMES:,} frames. Split it.")
    if sum(len(frame.depth) * len(frame.values) for frame in frames) > MOST_VALUES:
        raise BadFile(
            f"{file_name} has more than {MOST_VALUES:,} values. Choose some of its channels (--channels)."
        )


def _summarise(error: Exception) -> str:
    lines = str(error).strip().splitlines() or [type(error).__name__]
    return " ".join(lines[0].removeprefix("Problem:").split())[:120].rstrip(".")


def _text(value: object) -> str:
    if isinstance(value, float | np.floating):
        return f"{value:.7g}"
    return "" if value is None else " ".join(str(value).replace("\0", " ").split())


def _unit(value: object) -> str:
    """Some programs fill the field with dots where there is no unit."""
    return _text(value) if _text(value).strip(". ") else ""


def _index_problem(index: Heading, channel_count: int) -> str:
    if is_time(index):
        return "it is indexed by time"
    if is_vertical(index):
        return "it is indexed by vertical depth, and has no measured depth"
    if channel_count > MOST_CURVES:
        return f"it has more than {MOST_CURVES:,} channels"
    return ""


def _dlis_frames(file: Any, prefix: str, choices: Sequence[str] | None) -> Iterator[Frame]:
    parameters = tuple(_dlis_parameters(file))
    for source in file.frames:
        channels = source.channels
        if not channels:
            continue
        name = prefix + _text(source.name)
        if any(channel is None for channel in channels):
            yield Frame(name, parameters, Heading(""), problem="some of its channels are not defined")
            continue
        headings = [_dlis_heading(channel) for channel in channels]
        index_at, problem = _dlis_index(_text(source.index_type), headings)
        frame = Frame(name, parameters, headings[index_at], problem=problem)
        places = []
        for at, channel in enumerate(channels):
            if np.prod(channel.dimension or 1) > 1:
                frame.arrays.append(headings[at].mnemonic)
            elif at != index_at:
                frame.channels.append(headings[at])
                places.append(at)
        if choices is not None and not problem and (wanted := frame.wanted(choices)):
            table = source.curves(strict=False)
            columns = table.dtype.names[1:]  # the first is dlisio's frame number
            frame.depth = table[columns[index_at]].copy()
            _keep_values(frame, {at: table[columns[places[at]]] for at in wanted})
        yield frame


def _dlis_heading(channel: Any) -> Heading:
    description = getattr(channel.long_name, "name", channel.long_name)
    return Heading(_text(channel.name), _unit(channel.units), _text(description))


def _dlis_index(index_type: str, headings: list[Heading]) -> tuple[int, str]:
    """The place of measured depth among a frame's channels, and why the frame cannot be read."""
    first = headings[0]
    if "TIME" in index_type.upper():
        return 0, "it is indexed by time"
    if "VERTICAL" in index_type.upper() or is_vertical(first):
        measured = (
            at for at, each in enumerate(headings) if is_depth(each.mnemonic) and not is_vertical(each)
        )
        at = next(filter(None, measured), 0)
        return at, "" if at else "it is indexed by vertical depth, and has no measured depth"
    if "DEPTH" not in index_type.upper() and not is_depth(first.mnemonic):
        return 0, f"it is indexed by {first.mnemonic}, which is no depth"
    return 0, _index_problem(first, len(headings))


def _dlis_parameters(file: Any) -> Iterator[Parameter]:
    for origin in file.origins[:1]:
        items = (
            ("WELL", origin.well_name, "Well"),
            ("UWI", origin.well_id, "Unique well identifier"),
            ("FLD", origin.field_name, "Field"),
            ("COMP", origin.company, "Company"),
            ("SRVC", origin.producer_name, "Service company"),
            ("DATE", origin.creation_time, FILE_DATE),
        )
        yield from (Parameter(name, "", _text(value), text) for name, value, text in items if value)
    for each in file.parameters:
        try:
            attribute = each.attic["VALUES"]  # only this has the unit
        except KeyError:
            continue
        values = attribute.value or []
        if len(values) == 1 and (value := _text(values[0])):
            description = _text(getattr(each.long_name, "name", each.long_name))
            yield Parameter(_text(each.name), _text(attribute.units), value, description)


def _keep_values(frame: Frame, columns: dict[int, np.ndarray]) -> None:
    for at, values in columns.items():
        if values.dtype.kind in "fiub" and values.size == len(values):
            frame.values[at] = np.ascontiguousarray(values.ravel())
        elif values.ndim == 1 and all(isinstance(value, str) for value in values):
            frame.values[at] = np.array([_text(value) for value in values], str)
        else:
            frame.arrays.append(frame.channels[at].mnemonic)


def _lis_frames(file: Any, prefix: str, choices: Sequence[str] | None) -> Iterator[Frame]:
    """A fast channel has several samples a frame, so each sample rate is a frame of its own here."""
    from dlisio import lis

    parameters = tuple(_lis_parameters(file))
    for number, layout in enumerate(file.data_format_specs(), 1):
        index = Heading(_text(layout.index_mnem), _text(layout.index_units))
        specs = layout.specs[0 if layout.depth_mode == 1 else 1 :]
        for rate in sorted({spec.samples for spec in specs}):
            name = f"{prefix}{number}" + (f"x{rate}" if rate != 1 else "")
            frame = Frame(name, parameters, index, problem=_index_problem(index, len(specs)))
            try:
                table = None if frame.problem else lis.curves(file, layout, sample_rate=rate, strict=False)
            except (ValueError, NotImplementedError) as error:
                table, frame.problem = None, f"dlisio cannot decode it ({_summarise(error)})"
            own = [spec for spec in specs if spec.samples == rate and spec.reserved_size >= 0]
            frame.channels = [Heading(_text(spec.mnemonic), _unit(spec.units)) for spec in own]
            if table is None:
                yield frame
            elif len(table):
                _fill_lis_frame(frame, table, rate, layout.absent_value, choices)
                yield frame


def _fill_lis_frame(
    frame: Frame, table: np.ndarray, rate: int, absent: float | None, choices: Sequence[str] | None
) -> None:
    index, *columns = table.dtype.names or ()
    channels, frame.channels, kept = frame.channels, [], []
    for channel, column in zip(channels, columns, strict=True):  # by place, as a mnemonic may come twice
        if table[column].ndim > 1:
            frame.arrays.append(channel.mnemonic)
        else:
            frame.channels.append(channel)
            kept.append(table[column])
    if choices is None:
        return
    frame.depth = table[index].copy()
    if rate > 1 and len(table) > rate:
        # dlisio has no earlier frame from which to interpolate the first depths, and gives 0.
        depth = frame.depth.astype(float)
        depth[: rate - 1] = depth[rate - 1] - (depth[rate] - depth[rate - 1]) * np.arange(rate - 1, 0, -1)
        frame.depth = depth
    for values in kept:
        if values.dtype.kind == "f" and absent:
            clear_declared(values, absent)
    _keep_values(frame, {at: kept[at] for at in frame.wanted(choices)})


def _lis_parameters(file: Any) -> Iterator[Parameter]:
    for record in file.wellsite_data():
        row: dict[str, str] = {}
        rows: list[dict[str, str]] = []
        for component in record.components():
            key = _text(component.mnemonic)
            if key == "MNEM":
                rows.append(row := {})
            row[key] = _text(component.component)
            if key == "VALU":
                row["unit"] = _text(component.units)
        for row in rows:
            if row.get("VALU"):
                unit = row["unit"] or row.get("TUNI") or row.get("PUNI", "")
                yield Parameter(row["MNEM"], unit, row["VALU"], row.get("DEFI", ""))
