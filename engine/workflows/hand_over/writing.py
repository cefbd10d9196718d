"""Writing a hand-over, or its report alone."""

import pkgutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, Unpack

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.base.progress import steps
from lithoscope.engine.base.tables import Cell, rows_of
from lithoscope.engine.formats.atomic import StrPath, refuse_other_kind, refuse_source
from lithoscope.engine.formats.export.beds import BED_HEADINGS, facies_intervals
from lithoscope.engine.formats.export.options import ExportOptions
from lithoscope.engine.formats.export.tops import export_legend, export_tops
from lithoscope.engine.formats.export.wells import Rows, core_shift_rows, survey_rows, well_head_rows
from lithoscope.engine.formats.las.stamp import Stamp
from lithoscope.engine.formats.las.write import write_las_draft
from lithoscope.engine.formats.parameters import parameter_rows
from lithoscope.engine.formats.spreadsheets import write_table, write_workbook
from lithoscope.engine.project.hand_over_options import HandOverKeywords
from lithoscope.engine.project.project import Project
from lithoscope.engine.wells.zones import zones_in_order
from lithoscope.engine.workflows.geomodel import ABOUT, wells_to_hand_over
from lithoscope.engine.workflows.hand_over.checks import FAILED, Finding, finding_table, run_to_hand_over
from lithoscope.engine.workflows.hand_over.folder import HandOverFolder
from lithoscope.engine.workflows.hand_over.las import hand_over_contents
from lithoscope.engine.workflows.hand_over.readme import write_readme
from lithoscope.engine.workflows.hand_over.study import StudiedWell, Study, study_project
from lithoscope.engine.workflows.pay import choose_rows, pay_sheets, spelled_parameters

PrintReport = Callable[[Path, Study], None]

_PRINTER = "lithoscope.gui.report.printing:print_without_window"
"""The report's plots are the window's own, so Qt is loaded when one is printed, and only then."""
_BY_WELL_NAME = ExportOptions(file_name="{well}")


class HandedOver(NamedTuple):
    """What `hand_over` wrote."""

    files: list[Path]
    wells: list[str]
    """Those that have a LAS file."""
    findings: list[Finding]
    """What is still stale, failed or not checked. The report and the folder's README.txt say so too."""
    notes: list[str]
    """On files that took another name, or were set aside."""


def hand_over(project: Project, folder: StrPath, **options: Unpack[HandOverKeywords]) -> HandedOver:
    """Write all that a geomodeller needs to one folder, or bring that folder up to date.

    The options take the place of the project's saved `HandOverOptions`. Wells whose facies are missing or
    stale are classified for it. `check_hand_over` lists beforehand what should be seen to.
    """
    return write_hand_over(project.with_hand_over_options(**options), folder, _print_without_window)


def write_report(project: Project, path: StrPath, **options: Unpack[HandOverKeywords]) -> list[Finding]:
    """Write the report of `hand_over` alone, as PDF. Returns what is stale, failed or not checked."""
    return save_report(project.with_hand_over_options(**options), Path(path), _print_without_window)


def save_report(project: Project, path: Path, print_report: PrintReport) -> list[Finding]:
    if path.suffix.lower() != ".pdf":
        raise BadFile(f"Cannot write a report as {path.name}. End the name with .pdf.")
    refuse_source(path, project.sources)
    refuse_other_kind(path, "PDF")
    study = study_project(project)
    print_report(path, study)
    return study.findings


def write_hand_over(project: Project, path: StrPath, print_report: PrintReport) -> HandedOver:
    model, options = run_to_hand_over(project).model, project.hand_over_options
    zones = zones_in_order(wells_to_hand_over(project))
    files, curves, beds = {"las/": "las/"}, set[str](), list[Sequence[Cell]]()
    with HandOverFolder.writing(path, project.sources) as folder:
        folder.recognise([Stamp.of(well) for well in project.wells.values()])

        def write_well(studied: StudiedWell) -> None:
            well, contents = studied.well, hand_over_contents(studied, zones, options)
            beds.extend(facies_intervals(well, studied.final, options.selection))
            _, draft = folder.draft(f"las/{_BY_WELL_NAME.name_for(well, model.name)}", contents.stamp)
            write_las_draft(contents, draft)
            curves.update(heading.mnemonic for heading in contents.added)

        study = study_project(project, write_well)
        writers = _table_writers(study, zones, beds)
        for usual in steps(writers, lambda name: f"Writing {name}"):
            files[usual], draft = folder.draft(usual)
            writers[usual](draft)
        files["report.pdf"], draft = folder.draft("report.pdf")
        print_report(draft, study)
        _, draft = folder.draft("README.txt")
        draft.write_bytes(write_readme(study, files, curves, folder.notes).encode())
        written = folder.publish()
    return HandedOver(written, [well.name for well in study.wells], study.findings, folder.notes)


def _table_writers(
    study: Study, zones: Sequence[str], beds: list[Sequence[Cell]]
) -> dict[str, Callable[[Path], None]]:
    """By the usual name of each file that there is something to put in."""
    wells = study.wells
    tables: dict[str, Rows] = {
        "intervals.csv": (BED_HEADINGS, beds),
        "zones.csv": (("Code", "Zone"), [[code, name] for code, name in enumerate(zones, 1)]),
        "well_heads.csv": well_head_rows(wells),
        "surveys.csv": survey_rows(wells),
        "core_shifts.csv": core_shift_rows(wells),
        "parameters.csv": parameter_rows(spelled_parameters(wells)),
    }
    writers: dict[str, Callable[[Path], None]] = {
        name: partial(write_table, headings=headings, rows=rows)
        for name, (headings, rows) in tables.items()
        if rows
    }
    if any(well.tops for well in wells):
        writers |= dict.fromkeys(["tops.csv", "tops_petrel.txt"], partial(export_tops, wells))
    writers["legend.csv"] = partial(export_legend, study.lumping.lumped)
    writers["tables.xlsx"] = partial(write_workbook, sheets=_workbook_sheets(study))
    return writers


def _workbook_sheets(study: Study) -> dict[str, list[Sequence[Cell]]]:
    sheets = {}
    if study.summer and study.pay:
        problems = [f"{each.subject}: {each.text}" for each in study.findings if each.kind == FAILED]
        rows = choose_rows(study.pay, totals=True, field=False)
        sheets = pay_sheets(rows, study.pay, study.summer, study.run.model, study.wells, problems)
    names = "Fractions", "Vertical proportions", "Beds", "Properties", "Checks"
    for name, table in zip(names, [*study.tables[:4], finding_table(study.findings)], strict=True):
        sheets[name] = [list(table.columns), *rows_of(table)]
    return sheets | {
        "About the tables": [["Note"], *([note] for note in [*ABOUT.values(), *study.tables.notes])]
    }


def _print_without_window(path: Path, study: Study) -> None:
    pkgutil.resolve_name(_PRINTER)(path, study)
