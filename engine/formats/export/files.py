"""A well with its facies or a predicted curve as LAS, and any well as LAS or a table."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Unpack

import numpy as np

from lithoscope.engine.base.arrays import Mask, round_keeping_figures
from lithoscope.engine.base.errors import BadFile, LithoscopeError
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.formats.atomic import StrPath
from lithoscope.engine.formats.export.options import ExportKeywords, ExportOptions
from lithoscope.engine.formats.las.legend import facies_curves
from lithoscope.engine.formats.las.stamp import Stamp
from lithoscope.engine.formats.las.write import SURVEY_TVD, LasContents, write_las
from lithoscope.engine.formats.spreadsheets import write_table
from lithoscope.engine.logs.inputs.lineage import (
    CORE_FACIES,
    PREDICTED_CURVE,
    find_facies_read,
    lineage_of,
)
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.logs.inputs.values import curve_for, has_input, input_for, input_values
from lithoscope.engine.logs.processing.editing import edited_logs
from lithoscope.engine.logs.vertical import depth_references, vertical_depth
from lithoscope.engine.wells.curve import Heading
from lithoscope.engine.wells.final_facies import (
    FINAL_FACIES,
    FaciesSource,
    note_unused_labels,
    note_unused_paint,
)
from lithoscope.engine.wells.intervals import Intervals
from lithoscope.engine.wells.lumping import Lumping
from lithoscope.engine.wells.predictions import (
    FACIES_SOURCE,
    FINAL,
    FINAL_LOG,
    LUMPED,
    PREDICTED_FACIES,
    SOURCE,
    FaciesLog,
    PredictedCurve,
    curve_names,
    free_name,
    mnemonic_of,
    note_stale_predictions,
    without_prediction,
)
from lithoscope.engine.wells.well import Well, describe_depths
from lithoscope.engine.wells.zones import zones_of

_COMPUTED_DECIMALS = 6
_COMPUTED_FIGURES = 6

Curves = dict[Heading, np.ndarray]


class Export(NamedTuple):
    """A LAS file that is ready to be written."""

    contents: LasContents
    notes: list[str]


def export_las(well: Well, log: FaciesLog, path: StrPath, **options: Unpack[ExportKeywords]) -> list[str]:
    """Write LAS 2.0 with the well's curves unchanged, then its facies. Returns notes for the user.

    The options are those of `ExportOptions`, such as `probabilities=True` or `mnemonic="LITH"`.
    """
    chosen = ExportOptions(**options)
    if chosen.realisations:
        raise LithoscopeError("Realisations need the model. Use classify_files or export_wells.")
    if chosen.includes("net-flags"):
        raise LithoscopeError("Flags need a summation. Use summarise_files, classify_files or export_wells.")
    contents, notes = facies_export(well, log, chosen)
    return notes + write_las(contents, path)


def export_prediction(
    well: Well, curve: PredictedCurve, path: StrPath, **options: Unpack[ExportKeywords]
) -> list[str]:
    """Write LAS 2.0 with the well's curves unchanged, then the prediction. Returns notes for the user.

    The options are those of `ExportOptions`.
    """
    contents, notes = curve_export(well, curve, ExportOptions(**options))
    return notes + write_las(contents, path)


def curve_export(well: Well, curve: PredictedCurve, options: ExportOptions) -> Export:
    if not curve.belongs_to(well):
        raise LithoscopeError(f"This prediction is not on the depths of {well.name}. Predict it again.")
    stamp, added = Stamp.of(well, mnemonic_of(curve.target)), curve.curves()
    well = without_prediction(well, curve.target)
    taken = [heading.mnemonic for heading in added if heading.mnemonic in well.headings]
    notes = [f"{well.name} already has a {name} curve, so the new one is numbered." for name in taken]
    notes += note_absent_zones(well, options)
    contents = choose_contents(well, added, options, stamp)
    return Export(contents.with_remark(curve_names(curve.target).predicted, curve.why_outside), notes)


def note_absent_zones(well: Well, options: ExportOptions) -> list[str]:
    """A batch sees one well at a time, so it cannot refuse a misspelt zone."""
    absent = sorted(name for _, name in options.limit.find_absent_names(well))
    return [f"{well.name} has no zone {list_first_few(absent)}."] if absent else []


def facies_export(
    well: Well, log: FaciesLog, options: ExportOptions, held_out: FaciesLog | None = None
) -> Export:
    lumping, log = options.lumping_of(log.scheme), check_log(well, log).with_paint(well)
    well = replace(well, facies_in_use=log)
    wanted = options.facies_name
    taken = [well.index.mnemonic, *well.headings]
    name = free_name(taken, wanted)
    notes = [] if name == wanted else [f"{well.name} already has a {wanted} curve, so the new one is {name}."]
    note_unused = note_unused_labels if options.includes("final") else note_unused_paint
    notes += note_unused(well, log.scheme) + note_stale_predictions(well)
    added: Curves = facies_curves(
        lumping.lump_log(log), name, options.includes("probabilities"), options.includes("confidence")
    )
    if options.includes("final"):
        keys = set(map(str.upper, taken))
        stem = name if {(wanted + ending).upper() for ending in (FINAL, SOURCE)} & keys else wanted
        final = lumping.lump_log(log.as_final(well))
        added |= final_curves(final, Heading(free_name(taken, stem + FINAL)), stem + SOURCE, bool(lumping))
    if held_out and options.includes("held-out") and held_out.belongs_to(well):
        added |= facies_curves(lumping.lump_log(held_out), free_name([*taken, name], "HELD"), False, False)
    if options.includes("core") and well.core.facies:
        added |= _core_curve(well, lumping)
    stamp = Stamp.of(well, is_painted=log.edited is not None and bool(log.edited.any()))
    contents = choose_contents(well, added, options, stamp).with_remark(name, log.why_outside)
    return Export(contents, notes + note_absent_zones(well, options))


def choose_contents(well: Well, added: Curves, options: ExportOptions, stamp: Stamp | None) -> LasContents:
    """The well's curves that the options ask for, then the added ones, then zones and computed curves."""
    named = options.named_curves
    own = None if options.includes("original") else [c for name in named if (c := curve_for(well, name))]
    added = dict(added)
    if options.includes("zones") and well.tops:
        added[Heading("ZONE", "", "Zone")] = _labels_at(zones_of(well), well)
    if options.includes("computed"):
        added |= computed_curves(well)
    added |= input_curves(well, [name for name in named if not curve_for(well, name)])
    kept = rows_within(well, options.limit)
    return LasContents(well, added, own, stamp, options.short_names, _remarks_on_edits(well), kept)


def computed_curves(well: Well) -> Curves:
    """The formulas that the well can compute, its edited and spliced logs, and its TVD if it has a survey."""
    curves = input_curves(well, [formula.name for formula in well.formulas]) | _edited_curves(well)
    if well.survey and "TVD" in depth_references(well):
        curves[SURVEY_TVD] = vertical_depth(well, "TVD").round(4)
    return curves


def convert(well: Well, path: StrPath) -> list[str]:
    """Write the well as .las, .csv or .xlsx. Returns notes for the user.

    Depth comes first and ascends; then each curve as read, the formulas, edited logs such as GR_ED,
    and TVD if there is a survey.
    """
    suffix = Path(path).suffix.lower()
    contents = LasContents(well, computed_curves(well), remarks=_remarks_on_edits(well))
    if suffix == ".las":
        return _note_formulas(well) + write_las(contents, path)
    if suffix not in (".csv", ".xlsx"):
        raise BadFile(f"Cannot write {Path(path).name}. End the name with .las, .csv or .xlsx.")
    columns = contents.named_columns()
    write_table(path, [well.index.mnemonic, *columns], _sample_rows(well, columns), well.files_read)
    return _note_formulas(well) + _note_lost_lineage(contents)


def _note_formulas(well: Well) -> list[str]:
    lacking = [each.name for each in well.formulas if not has_input(well, each.name)]
    note = f"These are not written, as {well.name} lacks something that they read: {list_first_few(lacking)}."
    return ([note] if lacking else []) + _note_missing_facies(well)


def _note_missing_facies(well: Well) -> list[str]:
    names = [
        each.name
        for each in well.formulas
        if has_input(well, each.name) and find_facies_read(well, [each.name])
    ]
    if not names or not (is_missing := np.isnan(input_values(well, FINAL_FACIES))).any():
        return []
    return [
        f"These depend on the facies: {list_first_few(names)}. {well.name} has none at "
        f"{describe_depths(well, is_missing)}, so no row of a facies holds there. "
        "To use a model's facies, classify it."
    ]


def _note_lost_lineage(contents: LasContents) -> list[str]:
    """Read back from a table, a formula of a prediction would pass for a measured log."""
    names = [
        heading.mnemonic
        for heading in (*contents.well.headings.values(), *contents.added)
        if {PREDICTED_CURVE, PREDICTED_FACIES} & set(heading.lineage)
    ]
    note = (
        f"A table cannot record that these rest on a prediction: {list_first_few(names, 8)}. "
        "To train on them again, write LAS."
    )
    return [note] if names else []


def check_log(well: Well, log: FaciesLog) -> FaciesLog:
    if not log.belongs_to(well):
        raise LithoscopeError(
            f"These facies are another well's, or the depths of {well.name} have changed. Classify it again."
        )
    return log


def rows_within(well: Well, limit: Selection) -> Mask | None:
    """The samples to write, or None for all."""
    if limit and not (kept := limit.mask(well)).any():
        raise LithoscopeError(f"{well.name} has no samples {limit}. Check its tops and depths.")
    return kept if limit else None


def final_curves(final: FaciesLog, heading: Heading, source_name: str, is_lumped: bool) -> Curves:
    """The final facies log under that heading, and the source of each of its samples."""
    assert final.sources is not None
    lineage = (CORE_FACIES, PREDICTED_FACIES)
    sources = np.where(final.sources == FaciesSource.NONE, np.nan, final.sources)
    about = f"Source of {heading.mnemonic}. 1 is the prediction, 2 is core and 3 is paint"
    heading = heading._replace(
        description="Final facies. Paint, then shifted core, then the prediction",
        lineage=(*lineage, FINAL_LOG, *([LUMPED] if is_lumped else [])),
    )
    return {heading: final.codes, Heading(source_name, "", about, lineage=(*lineage, FACIES_SOURCE)): sources}


def input_curves(well: Well, names: Iterable[str]) -> Curves:
    found = (input_for(well, name) for name in names if has_input(well, name))
    return {
        Heading(
            each.name, each.unit, each.description, lineage=tuple(sorted(lineage_of(well, [each.name])))
        ): round_keeping_figures(input_values(well, each.name), _COMPUTED_DECIMALS, _COMPUTED_FIGURES)
        for each in found
        if each
    }


def _edited_curves(well: Well) -> Curves:
    """The logs that the user has edited or spliced, as the models read them."""
    curves: Curves = {}
    for heading, values in input_curves(well, edited_logs(well)).items():
        name = heading.mnemonic.removeprefix("curve:")
        curves[heading._replace(mnemonic=f"{name}_ED", description=f"{name}, as edited")] = values
    return curves


def _remarks_on_edits(well: Well) -> list[str]:
    """The well's own curves are written as delivered, so the file says where they were changed."""
    remarks = []
    if edited := ", ".join(dict.fromkeys(edit.log.removeprefix("curve:") for edit in well.log_edits)):
        remarks.append(
            f"Edited in Lithoscope, but written as delivered unless the name ends in _ED - {edited}"
        )
    if well.core.curve and any(each.shift for each in well.core.shifts):
        remarks.append(f"The core was moved in Lithoscope, but {well.core.curve} is at its delivered depths")
    return remarks


def _core_curve(well: Well, lumping: Lumping) -> Curves:
    """In the codes of the facies curve, unless the core has facies that its scheme lacks."""
    heading = Heading("CORE_FAC", "", "Core facies, at log depth", lineage=(CORE_FACIES,))
    core, scheme = well.core.facies, lumping.scheme
    if scheme.unknown(core.labels):
        return {heading: _labels_at(core, well)}
    return {heading: lumping.lump_codes(scheme.codes_at(core, well.depth))}


def _labels_at(intervals: Intervals, well: Well) -> np.ndarray:
    return np.array([*(item.label for item in intervals), ""])[intervals.index_at(well.depth)]


def _sample_rows(well: Well, curves: Mapping[str, np.ndarray]) -> Iterator[tuple[object, ...]]:
    columns = [well.depth, *curves.values()]
    for start in range(0, well.row_count, 1000):
        yield from zip(*(values[start : start + 1000].tolist() for values in columns), strict=True)
