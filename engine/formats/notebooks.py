"""Wells to and from the forms that notebook users hold: DataFrames and lasio's LASFile."""

import copy
import io
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import lasio
import numpy as np
import pandas as pd

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.formats.cells import clear_undeclared
from lithoscope.engine.formats.columns import by_name, depth_order, is_depth, repeats_depths
from lithoscope.engine.formats.export.files import computed_curves
from lithoscope.engine.formats.las.write import LasContents, write_las_to
from lithoscope.engine.formats.well_files import read_wells
from lithoscope.engine.logs.inputs.values import (
    has_input,
    input_categories,
    input_for,
    input_values,
    unknown_input,
)
from lithoscope.engine.logs.processing.splicing import find_runs_in_file
from lithoscope.engine.logs.roles.recognition import recognise_roles
from lithoscope.engine.logs.roles.units import depth_unit_spelled
from lithoscope.engine.wells.cored_well import with_core_curve
from lithoscope.engine.wells.curve import Heading, Samples
from lithoscope.engine.wells.intervals import label_of
from lithoscope.engine.wells.log_sets import LogSet
from lithoscope.engine.wells.well import Top, Well
from lithoscope.engine.wells.zones import with_tops


def well_from_dataframe(
    frame: pd.DataFrame,
    name: str,
    depth_unit: str,
    depth: str,
    units: Mapping[str, str],
    label: str,
    tops: Mapping[str, float],
) -> Well:
    name, units = name or frame.attrs.get("well", ""), {**frame.attrs.get("units", {}), **units}
    if not name:
        raise LithoscopeError('Name the well, as in Well.from_dataframe(frame, "SMITH 1", "ft").')
    if not (unit := depth_unit_spelled(depth_unit or frame.attrs.get("depth_unit", ""))):
        raise LithoscopeError(f'Say what the depths of {name} are in: depth_unit="m" or "ft".')
    depths, curves = _split_off_depth(frame, depth, name)
    order, notes = depth_order(depths)
    if not len(depths if order is None else order):
        raise LithoscopeError(f"The DataFrame of {name} has no row with a depth.")
    rows = slice(None) if order is None else order
    if order is not None and repeats_depths(depths[order]):
        raise LithoscopeError(f"The DataFrame of {name} repeats its depths. Give one well at a time.")
    headings = by_name(Heading(str(column), units.get(str(column), "")) for column in curves.columns)
    columns = {
        own: _as_curve(column)[rows] for own, (_, column) in zip(headings, curves.items(), strict=True)
    }
    log_set = LogSet(Heading("DEPT", unit.upper()), headings, Samples(depths[rows], columns), "DataFrame")
    well = Well.from_log_set(name, unit, log_set, notes=tuple(notes))
    well = find_runs_in_file(recognise_roles(with_core_curve(well, label) if label else well))
    return with_tops(well, [Top(zone, float(top)) for zone, top in tops.items()]) if tops else well


def well_to_dataframe(well: Well, inputs: Sequence[str]) -> pd.DataFrame:
    columns, units = dict(well.samples.columns), {name: each.unit for name, each in well.headings.items()}
    if inputs:
        columns, units = {}, {}
    for name in inputs:
        if not (has_input(well, name) and (found := input_for(well, name))):
            raise unknown_input(name, [well])
        if found.source == "tops" and found.scale == "categories":
            names, positions = input_categories(well, name)
            columns[name] = np.array([*names, ""])[positions]
        else:
            columns[name], units[name] = input_values(well, name), found.unit
    frame = pd.DataFrame(columns, pd.Index(well.depth, name="DEPTH"), copy=True).replace("", np.nan)
    frame.attrs.update(well=well.name, depth_unit=well.depth_unit, units=units)
    return frame


def well_from_lasio(las: lasio.LASFile, name: str, depth_unit: str) -> Well:
    """It goes through the reader of files, so that both are understood in the same way."""
    las = copy.deepcopy(las)  # writing changes its header
    if name:
        las.well["WELL"] = lasio.HeaderItem("WELL", value=name)
    if depth_unit:
        las.curves[0].unit = las.well["STRT"].unit = depth_unit
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "LASFile.las")
        with path.open("w", encoding="utf-8") as file:
            las.write(file, version=2.0, wrap=False, fmt="%s")
        return replace(read_wells(path)[0], sources=())


def well_to_lasio(well: Well) -> lasio.LASFile:
    buffer = io.BytesIO()
    write_las_to(buffer, LasContents(well, computed_curves(well)))
    return lasio.read(
        io.StringIO(buffer.getvalue().decode("utf-8-sig"), newline=None), mnemonic_case="preserve"
    )


def _split_off_depth(frame: pd.DataFrame, depth: str, name: str) -> tuple[np.ndarray, pd.DataFrame]:
    """The column named, or else the index if it can be depth, or else the one column that is called so."""
    index_name = str(frame.index.name or "")
    could_be_depth = is_depth(index_name) or (not index_name and frame.index.dtype.kind == "f")
    if depth == index_name != "" or (not depth and could_be_depth):
        return np.array(frame.index, float), frame
    named = [column for column in frame.columns if (column == depth if depth else is_depth(str(column)))]
    if len(named) != 1:
        choices = ", ".join(map(str, frame.columns))
        raise LithoscopeError(f"Name the measured depth of {name} with depth=. Choose from {choices}.")
    return np.array(pd.to_numeric(frame[named[0]], errors="coerce"), float), frame.drop(columns=named)


def _as_curve(column: pd.Series) -> np.ndarray:
    column = column.infer_objects()
    if not pd.api.types.is_numeric_dtype(column):
        return np.array(["" if pd.isna(cell) else label_of(cell) for cell in column], str)
    values = column.to_numpy(float, na_value=np.nan, copy=True)
    values[np.isinf(values)] = np.nan
    clear_undeclared(values)
    return values
