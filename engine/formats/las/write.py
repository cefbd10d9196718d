"""A well as LAS 2.0: which curves it holds, under what names, and with what null."""

from collections.abc import Collection, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Mask
from lithoscope.engine.formats.atomic import StrPath, atomic_write, cannot_write
from lithoscope.engine.formats.columns import by_name
from lithoscope.engine.formats.export.options import SHORT_NAME
from lithoscope.engine.formats.las.header import Header
from lithoscope.engine.formats.las.header_text import DEPTH_UNITS, export_depths, header_text
from lithoscope.engine.formats.las.legend import encode_text_curve, legend_lines
from lithoscope.engine.formats.las.rows import data_lines, has_exponents, plain_number
from lithoscope.engine.formats.las.stamp import Stamp, write_with_checksum
from lithoscope.engine.logs.processing.splicing import splice_of
from lithoscope.engine.logs.roles.matrix import curve_matrix
from lithoscope.engine.logs.roles.units import depth_unit_spelled, unit_key
from lithoscope.engine.wells.curve import Heading, has_value
from lithoscope.engine.wells.well import Well

_NULLS = "-999.25", "-9999.25", "-99999.25", "-999999.25", "-9999999"
_INDEX_NAMES = "DEPT", "DEPTH"
SURVEY_TVD = Heading("TVD", "", "True vertical depth, from the survey")
"""As an added curve, it keeps its name, and takes the unit of the export's depths."""


class LasContents(NamedTuple):
    """What a LAS file is to hold."""

    well: Well
    added: Mapping[Heading, np.ndarray]
    """Curves that follow the well's own."""
    own: Sequence[str] | None = None
    """Which of the well's own curves to write, or None for all."""
    stamp: Stamp | None = None
    short_names: bool = False
    remarks: Sequence[str] = ()
    """Lines for ~Other."""
    kept: Mask | None = None
    """If given, the file runs from the first of these samples to the last, and any others are null."""

    def curves(self) -> list[tuple[Heading, np.ndarray]]:
        """Without depth. An added curve is numbered if the well has one of its name."""
        well = self.well
        own = (
            joined_curves(well)
            if self.own is None
            else [(well.headings[n], well.values(n)) for n in self.own]
        )
        taken = {well.index.mnemonic.upper(), *_INDEX_NAMES, *(curve.mnemonic.upper() for curve, _ in own)}
        if SURVEY_TVD in self.added:
            for at, (heading, values) in enumerate(own):
                if heading.mnemonic.upper() == SURVEY_TVD.mnemonic:
                    name = _number_if_taken("TVD_ORIG", taken)
                    taken.add(name)
                    own[at] = _rename_curve(heading, name), values
            taken.add(SURVEY_TVD.mnemonic)
        added = []
        for heading, values in self.added.items():
            if heading != SURVEY_TVD:
                heading = heading._replace(mnemonic=_number_if_taken(heading.mnemonic, taken))
                taken.add(heading.mnemonic.upper())
            added.append((heading, values))
        return own + added

    def with_remark(self, curve: str, remark: str) -> Self:
        return self._replace(remarks=[*self.remarks, f"{curve} - {remark}"]) if remark else self

    def named_columns(self) -> dict[str, np.ndarray]:
        headings, columns = zip(*self.curves(), strict=True) if self.well.headings or self.added else ((), ())
        return dict(zip(by_name(headings), columns, strict=True))


def joined_curves(well: Well) -> list[tuple[Heading, np.ndarray]]:
    """Each curve as it was logged. Runs of one mnemonic share a column, unless they differ at some depth."""
    if len(well.log_sets) == 1:
        return [(heading, well.values(name)) for name, heading in well.headings.items()]
    runs = {run.curve: run for role in well.roles for run in splice_of(well, role).runs}
    columns: list[tuple[Heading, np.ndarray]] = []
    places: dict[object, list[int]] = {}
    # A reader takes the first of two namesakes, so the preferred run comes first.
    rank = {name: place for place, name in enumerate(runs)}
    first = {heading.mnemonic: at for at, heading in reversed(list(enumerate(well.headings.values())))}
    for name in sorted(
        well.headings, key=lambda each: (first[well.headings[each].mnemonic], rank.get(each, 0))
    ):
        heading, values, run = well.headings[name], well.values(name), runs.get(name)
        if run and run.matrix and curve_matrix(heading) != run.matrix:
            # The header that gave the matrix may stay behind, so the curve must say it.
            heading = heading._replace(description=f"{heading.description} ({run.matrix} matrix)".strip())
        reading = run[1:] if run else unit_key(heading.unit)
        alike = places.setdefault((heading.mnemonic.casefold(), reading, values.dtype.kind), [])
        place = next((place for place in alike if not _conflict(columns[place][1], values)), None)
        if place is None:
            alike.append(len(columns))
            columns.append((heading, values))
        else:
            columns[place] = columns[place][0], np.where(has_value(values), values, columns[place][1])
    return columns


def _conflict(first: np.ndarray, second: np.ndarray) -> bool:
    return bool((has_value(first) & has_value(second) & (first != second)).any())


def write_las(contents: LasContents, path: StrPath) -> list[str]:
    """Write the file whole or not at all. Returns notes for the user."""
    with atomic_write(path, contents.well.files_read, durable=False, kind="LAS file") as file:
        return write_las_to(file, contents)


def write_las_draft(contents: LasContents, draft: Path) -> list[str]:
    """Write to a hidden name, which the caller will change."""
    try:
        with draft.open("wb") as file:
            return write_las_to(file, contents)
    except OSError as error:
        raise cannot_write(draft.parent, error) from error


def write_las_to(file: BinaryIO, contents: LasContents) -> list[str]:
    well, samples = contents.well, contents.well.samples
    header = Header([samples.header.encode()])
    index, depth, kept = _index_of(well), export_depths(well, samples.depth), contents.kept
    rows = slice(None) if kept is None else slice(kept.argmax(), len(kept) - kept[::-1].argmax())
    depth = depth[rows]
    notes, parameters, curves, columns = _depth_notes(well), [], [index], [depth]
    for position, (heading, values) in enumerate(contents.curves(), 1):
        if heading == SURVEY_TVD:
            heading, values = heading._replace(unit=index.unit), export_depths(well, values)
        if values.dtype.kind != "f":
            values, table = encode_text_curve(position, values)
            parameters += table
            notes.append(f"{heading.mnemonic} holds text, so it is written as codes, which ~Parameter names.")
        curves.append(heading)
        columns.append(values if kept is None else np.where(kept, values, np.nan)[rows])
    curves = _make_names_distinct(curves, contents, notes)
    parameters += [line for curve in curves for line in legend_lines(curve)]

    added = columns[len(columns) - len(contents.added) :]
    is_whole = contents.own is None and kept is None
    keeps_rows = is_whole and well.depth_unit in DEPTH_UNITS and not has_exponents(samples.rows)
    source = samples.rows if keeps_rows else b""
    # A NULL such as 0 would swallow facies codes and flags, and one such as **** is no number.
    own_null = header["NULL"].number
    keeps_null = 999 <= abs(own_null) < np.inf and not _holds(columns, own_null)
    if keeps_null:
        null = header["NULL"].value.split()[0].replace(",", ".")
    else:
        null = next((each for each in _NULLS if not _holds(columns, float(each))), _NULLS[-1])
    if has_exponents(null.encode()):
        null = plain_number(own_null)
    source = source if keeps_null else b""
    text = header_text(well, depth, header, curves, null, parameters, contents.remarks, contents.stamp)
    write_with_checksum(file, text, data_lines(added if source else columns, null, source))
    return notes


def _holds(columns: Sequence[np.ndarray], number: float) -> bool:
    return any((values == number).any() for values in columns)


def _index_of(well: Well) -> Heading:
    """DEPT or DEPTH, in M, F or FT. A unit that is only a guess is left out."""
    name, unit = well.index.mnemonic.upper(), well.index.unit.upper()
    if well.depth_unit_guessed:
        unit = ""
    elif unit not in ("M", "F", "FT") or depth_unit_spelled(unit) != well.depth_unit:
        unit = DEPTH_UNITS.get(well.depth_unit, "FT")
    return Heading(name if name in _INDEX_NAMES else "DEPT", unit, well.index.description)


def _depth_notes(well: Well) -> list[str]:
    if well.depth_unit_guessed:
        return [
            f"The depth unit of {well.name} was only guessed, so the export states none. "
            "State it with --depth-unit, or when importing."
        ]
    if well.depth_unit not in DEPTH_UNITS:
        return [f"The depths of {well.name} are written in feet, as LAS 2.0 has no {well.depth_unit}."]
    return []


def _make_names_distinct(curves: Sequence[Heading], contents: LasContents, notes: list[str]) -> list[Heading]:
    """No curve shares the index's name, nor with short names the start of another's."""
    index, distinct = curves[0], [curves[0]]
    taken = {curve.mnemonic.upper() for curve in curves}
    for curve in curves[1:]:
        if curve.mnemonic.upper() == index.mnemonic:
            curve = _rename_curve(curve, _number_if_taken(curve.mnemonic, taken))
            taken.add(curve.mnemonic.upper())
        distinct.append(curve)
    if contents.short_names:
        # Added curves have the first choice, since their names tie a facies log together.
        added_count = len(contents.added)
        first_added = len(curves) - added_count
        cut = _distinct_when_cut([index, *distinct[first_added:], *distinct[1:first_added]])
        distinct = [index, *cut[1 + added_count :], *cut[1 : 1 + added_count]]
    pairs = zip(curves, distinct, strict=True)
    if renamed := ", ".join(f"{old.mnemonic} is {new.mnemonic}" for old, new in pairs if old != new):
        notes.append(f"To keep the mnemonics of {contents.well.name} distinct, {renamed}.")
    return distinct


def _number_if_taken(name: str, taken: Collection[str]) -> str:
    """The name, or the first of NAME_2, NAME_3... that is free. `taken` is in upper case."""
    choices = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(choice for choice in choices if choice.upper() not in taken)


def _rename_curve(curve: Heading, name: str) -> Heading:
    """Its description keeps the old name."""
    return curve._replace(mnemonic=name, description=f"{curve.description} (was {curve.mnemonic})".strip())


def _distinct_when_cut(curves: Sequence[Heading]) -> list[Heading]:
    """Of curves whose mnemonics start with the same 10 characters, all but the first are renamed."""
    taken = {curve.mnemonic[:SHORT_NAME].upper() for curve in curves}
    seen, distinct = set(), []
    for curve in curves:
        if (cut := curve.mnemonic[:SHORT_NAME].upper()) in seen:
            choices = (f"{curve.mnemonic[: SHORT_NAME - len(str(n)) - 1].rstrip('_')}_{n}" for n in count(2))
            curve = _rename_curve(curve, next(name for name in choices if name.upper() not in taken))
            taken.add(curve.mnemonic.upper())
        seen.add(cut)
        distinct.append(curve)
    return distinct
