"""The report's tables of the wells, of what was done to them, and of pay at the width of a page."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from math import nan
from typing import TYPE_CHECKING

from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.tables import Cell, cell_text, make_table, with_title
from lithoscope.engine.evaluation.metrics import Comparison
from lithoscope.engine.evaluation.score_tables import pivot_table
from lithoscope.engine.formats.export.wells import core_shift_rows
from lithoscope.engine.formats.parameters import KEYS, parameter_rows
from lithoscope.engine.logs.inputs.selections import format_depth_ranges
from lithoscope.engine.logs.processing.bad_hole import format_bit_sizes
from lithoscope.engine.logs.processing.editing import describe_edit
from lithoscope.engine.logs.vertical import depth_references
from lithoscope.engine.summaries.pay import PaySummer
from lithoscope.engine.summaries.zone_pay import GAS_FIGURES, ZonePay, pay_table
from lithoscope.engine.wells.paint import painted_in
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.pay import spelled_parameters

if TYPE_CHECKING:
    from pandas import DataFrame

_PLACES = ("X", "Y", "TVD", "TVDSS")
NET = ("Gross", "Net", "Net low", "Net high", "Net to gross", "Net unknown")
NET_QUALITY = ("Mean porosity", "Geometric permeability")
PAY = ("Net reservoir", "Net pay", "Pay unknown", "Pay porosity", "Mean Sw", "HCPT", "Pay k-h", *GAS_FIGURES)
_WITH_UNITS = {"Geometric permeability": "Geometric k (mD)", "Pay k-h": "Pay k-h (k in mD)"}
_DECIMALS = dict.fromkeys(["Mean porosity", "Pay porosity", "Mean Sw", "Net to gross"], 3) | {"Pay k-h": 1}


def well_table(wells: Sequence[Well]) -> DataFrame:
    rows = [
        [
            well.name,
            float(well.depth[0]),
            float(well.depth[-1]),
            f"{well.depth_unit} (guessed)" if well.depth_unit_guessed else well.depth_unit,
            ", ".join(role for role, chosen in well.roles.items() if chosen.curve and role not in _PLACES),
            len(well.tops),
            float((well.core.descriptions.bases - well.core.descriptions.tops).sum()) or nan,
            len(well.core.plugs.depth) if well.core.plugs else nan,
            ", ".join(depth_references(well)[1:]),
        ]
        for well in wells
    ]
    headings = ["Well", "From", "To", "Unit", "Logs", "Tops", "Core described", "Plugs", "Vertical depth"]
    return without_empty_columns(make_table("The wells, in measured depth", headings, rows, decimals=1))


def shift_table(wells: Sequence[Well]) -> DataFrame:
    title = "Cored intervals at core depth, and their shifts to log depth. A fitted one suits the logs"
    return make_table(title, *core_shift_rows(wells))


def parameter_table(wells: Sequence[Well]) -> DataFrame:
    """Values keep the figures that were typed."""
    headings, rows = parameter_rows(spelled_parameters(wells))
    texts = ([cell if isinstance(cell, str) else f"{cell:.6g}" for cell in row] for row in rows)
    table = without_empty_columns(make_table("Parameters", headings, texts))
    return table.replace({key: {"": "All"} for key in KEYS if key in table})


def narrow_pay_table(
    title: str, rows: Sequence[ZonePay], summer: PaySummer, keys: Sequence[str], figures: Sequence[str]
) -> DataFrame:
    """Those of the figures that any row has."""
    table = pay_table(rows, summer.scheme)
    table = table[[*keys, "Unit", *(name for name in figures if name in table)]].copy()
    for name in _DECIMALS.keys() & set(table):
        table[name] = [cell_text(value, _DECIMALS[name]) for value in table[name]]
    return with_title(without_empty_columns(table).rename(columns=_WITH_UNITS), title)


def pivot_by_code(score: Comparison, scheme: Scheme) -> DataFrame:
    """Its columns are headed by code, so that it fits a page."""
    table = pivot_table(score, scheme).drop(columns="Correct %")
    table.iloc[: len(scheme.facies), 0] = [facies.label for facies in scheme.facies]
    return table.set_axis([table.columns[0], *map(str, scheme.codes), table.columns[-1]], axis=1)


def remark_table(rows: Sequence[ZonePay]) -> DataFrame:
    """Each remark once, with the wells that it is made of."""
    wells_of: dict[str, dict[str, None]] = {}
    for row in rows:
        for sentence in filter(None, re.split(r"(?<=\.) (?=[A-Z\d])", row.remarks)):
            wells_of.setdefault(sentence, {})[row.well] = None
    count = len({row.well for row in rows})
    remarks = [
        [sentence, name_wells(list(wells), count)]
        for sentence, wells in sorted(wells_of.items(), key=lambda item: -len(item[1]))
    ]
    return make_table("Remarks on the wells' sums", ["Remark", "Wells"], remarks)


def paint_table(wells: Sequence[Well], scheme: Scheme) -> DataFrame:
    rows: list[list[Cell]] = [
        [well.name, float(top), float(base), well.depth_unit, name]
        for well in wells
        for top, base, name in painted_in(well.paint, scheme)
    ]
    return make_table("Facies painted by the interpreter", ["Well", "Top", "Base", "Unit", "Facies"], rows)


def edit_table(wells: Sequence[Well]) -> DataFrame:
    """Each edit once, with the wells that have it."""
    wells_of: dict[str, list[str]] = {}
    for well in wells:
        for text in _describe_edits(well):
            wells_of.setdefault(text, []).append(well.name)
    rows = [[text, name_wells(names, len(wells))] for text, names in wells_of.items()]
    return make_table("Edits to the logs, and rock that is left out", ["Edit", "Wells"], rows)


def _describe_edits(well: Well) -> Iterator[str]:
    unit, rules = well.depth_unit, well.exclusions
    yield from (describe_edit(edit, unit) for edit in well.log_edits)
    for log, splice in well.splices.items():
        at = f" at {', '.join(f'{depth:g}' for depth in splice.depths)} {unit}" if splice.depths else ""
        yield f"{log.removeprefix('curve:')}: spliced from {', '.join(run.curve for run in splice.runs)}{at}"
    yield from (f"{each.input}: normalised to {each.reference}" for each in well.settings.normalisations)
    left_out = {
        f"the zones {', '.join(rules.zones)}": rules.zones,
        f"{format_depth_ranges(rules.ranges)} {unit}": rules.ranges,
        f"hole more than {rules.washout} in over gauge": rules.washout is not None,
        f"samples whose DRHO exceeds {rules.density_correction} g/cm3": rules.density_correction is not None,
        "casing and flat-lined logs, wherever they are found": rules.screen,
    }
    yield from (f"Left out: {text}" for text, applies in left_out.items() if applies)
    if rules.bit_sizes:
        yield f"Bit sizes: {format_bit_sizes(rules.bit_sizes)}"


def name_wells(names: Sequence[str], total: int) -> str:
    return "All" if len(names) == total > 1 else list_first_few(names)


def without_empty_columns(table: DataFrame) -> DataFrame:
    return table.loc[:, (table.notna() & (table != "")).any().to_numpy()]
