"""A table of core facies: intervals, tops that each hold down to the next, or samples."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import ClassVar

import numpy as np

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import name_key
from lithoscope.engine.formats.tables.beds import Bed, rows_of_one_set, sort_beds
from lithoscope.engine.formats.tables.depths import DepthReader
from lithoscope.engine.formats.tables.guess import ColumnGuess, has_fields, holds_codes
from lithoscope.engine.formats.tables.headings import columns_for, is_known, rank_as
from lithoscope.engine.formats.tables.kinds.contract import AddableKind
from lithoscope.engine.formats.tables.kinds.logs import may_list_beds
from lithoscope.engine.formats.tables.layout import Layout
from lithoscope.engine.formats.tables.table import RowsByWell, Table, Unusable, once_per_table
from lithoscope.engine.logs.merging.core import add_descriptions
from lithoscope.engine.wells.cored_well import with_core_facies
from lithoscope.engine.wells.depths import TOLERANCE, sample_bases, usual_step
from lithoscope.engine.wells.final_facies import FaciesSource
from lithoscope.engine.wells.intervals import Interval, Intervals, label_of
from lithoscope.engine.wells.labels import describe_twins, find_twins, spelling_key
from lithoscope.engine.wells.predictions import refuse_predicted_table, source_name_of
from lithoscope.engine.wells.well import Well

_CLOSELY_SAMPLED_M = 1.0  # evenly spaced samples this close describe the rock between them


class CoreKind(AddableKind):
    name = "core"
    fields = ("well", "uwi", "top", "base", "facies", "set")
    needed = (("top", "facies"),)
    brings_core_labels = True
    keywords: ClassVar = {"level": "core_set"}
    las_sections = ("lith", "facies", "core")
    las_sign = "lith|facies"

    def recognises(self, layout: Layout) -> bool:
        if not may_list_beds(layout):
            return False
        if has_fields(layout, "top", "zone"):
            return has_fields(layout, "facies") and "facies" in " ".join(layout.headings).casefold()
        return has_fields(layout, "facies") or has_fields(layout, "base", "description")

    def guess_columns(self, guess: ColumnGuess) -> None:
        layout = guess.layout
        described = [at for at in columns_for("description", layout.headings) if at in guess.free_texts()]
        guess.fill("facies", described[:1])
        guess.fill("facies", [at for at in guess.free_texts() if not is_known(layout.headings[at])])
        unknown = guess.find_intervals(must_touch=False)
        if len(unknown) == 1 or guess.columns["top"] is None:
            guess.fill("facies", [at for at in unknown if holds_codes(layout, at)])
        guess.fill("top", [at for at in unknown if at != guess.columns["facies"]])

    def check(self, table: Table) -> None:
        if (others := _rows_not_from_core(table)) is not None:
            if name_key(table.heading("facies")) == "source":
                raise Unusable("its Source column holds no facies. Choose the column that does")
            if len(others) == len(table.body):
                raise Unusable(
                    "it holds Lithoscope's own predictions or paint, and no row has core as its source. "
                    "Import the core descriptions"
                )
            return
        try:
            refuse_predicted_table(table.headings, "it")
        except LithoscopeError as error:
            raise Unusable(str(error).rstrip(".")) from None

    def read_wells(self, table: Table, rows: RowsByWell) -> list[Well]:
        rows = rows_of_one_set(table, rows, "--core-set", usual="facies")
        is_tops = bool(re.search("(?i)top|from", table.heading("top")))
        form = "intervals" if table.has("base") else "tops" if is_tops else "samples"
        beds: dict[Well, list[Bed]] = {}
        skipped, not_core = [], _rows_not_from_core(table) or set()
        if not_core:
            table.assumptions.append("It is a final facies log, so only the rows from core are read.")
        for well, depths in DepthReader(table, ("top", "base")).read(rows).items():
            for row, (top, base) in zip(rows[well], depths.measured.tolist(), strict=True):
                label = label_of(re.sub(r"^(-?\d+),0+$", r"\1", table.text(row, "facies")))
                has_no_thickness = form == "intervals" and (math.isnan(base) or base == top)
                if row in not_core:
                    label = ""  # it still ends the bed above
                elif math.isnan(top) or has_no_thickness or not label:
                    skipped.append(row)
                if not math.isnan(top) and not has_no_thickness:
                    beds.setdefault(well, []).append(Bed(top, base, label, table.row_number(row)))
        table.note_rows("Rows left out for lack of a depth, a thickness or a name", skipped)
        if len(skipped) == sum(map(len, rows.values())):
            raise Unusable("no row has both its depths and its name. Check the columns")
        if rank_as("description", table.heading("facies")) is not None:
            table.assumptions.append(
                f"Facies are taken from {table.heading('facies')}, so each different wording is a facies "
                "of its own until they are grouped by rock."
            )
        if form != "intervals":
            how = "holds down to the next row" if form == "tops" else "is taken as a sample at its depth"
            table.assumptions.append(f"There is no base column, so each facies {how}.")
        cores = {well: _descriptions(well, own, form) for well, own in beds.items()}
        if twins := find_twins({label for core in cores.values() for label in core.labels}):
            table.assumptions.append(
                f"{describe_twins(twins)} are separate facies, unless a scheme merges them."
            )
        return [
            with_core_facies(well, core)
            for well, core in cores.items()
            if core and core != well.core.descriptions
        ]

    def is_held_by(self, well: Well) -> bool:
        return bool(well.core.descriptions)

    def add(self, old: Well, new: Well) -> tuple[Well, str]:
        return add_descriptions(old, new)


KIND = CoreKind()


@once_per_table
def _rows_not_from_core(table: Table) -> set[int] | None:
    """None unless the table is a final facies log, which gives each row's source in words or as a code."""
    coded = source_name_of(table.heading("facies"), table.headings)
    for at, heading in enumerate(table.headings):
        if heading == coded or name_key(heading) == "source":
            sources = [label_of(cells[at]).lower() for _, cells in table.body]
            known = {
                str(each.value) if heading == coded else each.name.lower(): each for each in FaciesSource
            }
            if any(sources) and set(sources) <= {"", *known}:
                return {row for row, source in enumerate(sources) if known.get(source) != FaciesSource.CORE}
    return None


def _descriptions(well: Well, beds: Sequence[Bed], form: str) -> Intervals:
    beds = sort_beds(well, beds)
    if form != "intervals":
        beds = _fill_missing_bases(well, beds, form)
    items: list[Interval] = []
    reaching = beds[0]
    for bed in (bed for bed in beds if bed.label and bed.base > bed.top):
        above = items[-1] if items else Interval(-math.inf, -math.inf, "")
        same = spelling_key(bed.label) == spelling_key(above.label)
        if bed.top < above.base - TOLERANCE and not same:
            raise Unusable(f"in {well.name}, {reaching} overlaps {bed} with another facies. Correct one")
        if same and bed.top < above.base + (-TOLERANCE if form == "intervals" else TOLERANCE):
            items[-1] = above._replace(base=max(above.base, bed.base))
        else:
            items.append(Interval(max(bed.top, above.base), bed.base, bed.label))
        reaching = bed if bed.base >= items[-1].base else reaching
    return Intervals(tuple(items))


def _fill_missing_bases(well: Well, beds: list[Bed], form: str) -> list[Bed]:
    for above, below in pairwise(beds):
        if above.top == below.top and spelling_key(above.label) != spelling_key(below.label):
            raise Unusable(f"in {well.name}, {above} and {below} give one depth two facies. Correct one")
    beds = list({bed.top: bed for bed in beds}.values())
    tops = np.array([bed.top for bed in beds])
    step, log_step = usual_step(tops), usual_step(well.depth) or 4 * TOLERANCE
    is_even = len(tops) > 2 and np.isclose(np.diff(tops), step, rtol=0.05).mean() > 0.7
    if form == "tops":
        bases = np.append(tops[1:], tops[-1] + log_step)
    elif is_even and step * well.metres <= _CLOSELY_SAMPLED_M:
        bases = sample_bases(tops)
    else:  # a plug speaks only for the log sample nearest to it
        middles = (tops[1:] + tops[:-1]) / 2
        bases = np.minimum(tops + log_step / 2, np.append(middles, np.inf))
        tops = np.maximum(tops - log_step / 2, np.append(-np.inf, middles))
    limits = zip(beds, tops.tolist(), bases.tolist(), strict=True)
    return [bed._replace(top=top, base=base) for bed, top, base in limits]
