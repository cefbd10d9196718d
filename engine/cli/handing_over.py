"""The commands that hand a project over: as one folder, or as its report alone."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.base.names import split_list
from lithoscope.engine.cli import arguments as shared
from lithoscope.engine.cli.arguments import command, flag, option, output
from lithoscope.engine.cli.terminal import remark, show

if TYPE_CHECKING:
    from lithoscope.engine.project.project import Project
    from lithoscope.engine.workflows.hand_over.checks import Finding

_MOST_FINDINGS = 40


def _add_report(parser: ArgumentParser) -> None:
    """Each option's name is a field of `HandOverOptions`."""
    parser.add_argument("project", type=Path, metavar="PROJECT", help="its saved choices are the defaults")
    group = parser.add_argument_group("the report")
    group.add_argument("--title", metavar="TEXT")
    group.add_argument("--author", metavar="NAME")
    group.add_argument("--date", metavar="TEXT", help="(today)")
    help = "any of summary, data, facies, parameters, summation, proportions, cpi, edits and model"
    group.add_argument("--leave-out", action="extend", type=split_list, metavar="A,B", help=help)
    help = "of every CPI, as 500 for 1:500 (that at which a usual well takes a page or two)"
    group.add_argument("--scale", type=int, metavar="N", help=help)
    help = "into how many each zone is cut, for its vertical proportion curve (10)"
    group.add_argument("--layers", type=int, metavar="N", help=help)
    shared.add_places(parser)
    shared.add_lumps(parser)
    parser.add_argument("--no-lumping", action="store_true", help="pass over the project's saved lumping")


@command(
    "Write all that a geomodeller needs to one folder, or update it.",
    _add_report,
    option("--curves", type=split_list, metavar="A,B", help="further logs or formulas for the LAS files"),
    option(
        "--name",
        action="append",
        default=[],
        metavar="OLD=NEW",
        help="another name for a curve, such as FACIES=LITH; may be repeated",
    ),
    flag(
        "--check", "only list what is stale, failed or not yet checked, and end with status 1 if anything is"
    ),
    option("-o", "--output", type=Path, metavar="FOLDER"),
)
def hand_over(options: Namespace) -> int:
    from lithoscope.engine.workflows.hand_over import writing
    from lithoscope.engine.workflows.hand_over.checks import FAILED, check_hand_over, count_findings

    if not (options.output or options.check):
        raise BadFile("Name the folder to write, with -o FOLDER.")
    project = _open_with_choices(options)
    before = check_hand_over(project)
    if options.check:
        show("\n".join([*map(str, before), count_findings(before)]))
        return int(bool(before))
    _list_findings(before)
    listed = set(before)
    handed = writing.hand_over(project, options.output)
    _list_findings([finding for finding in handed.findings if finding not in listed])
    for note in handed.notes:
        remark(f"note: {note}")
    wells = f"{len(handed.wells):,} of {len(project.wells):,} wells"
    show(f"Handed over {wells} in {options.output}. {count_findings(handed.findings)}")
    return int(any(finding.kind == FAILED for finding in handed.findings))


@command("Write a project's report, to be signed.", _add_report, output("PDF"))
def report(options: Namespace) -> None:
    from lithoscope.engine.workflows.hand_over.writing import write_report

    _list_findings(write_report(_open_with_choices(options), options.output))
    show(f"Saved {options.output}.")


def _open_with_choices(options: Namespace) -> Project:
    from lithoscope.engine.cli.choices import lumps_of, parse_pairs, selection_of
    from lithoscope.engine.storage.project_file import load_project

    project = load_project(options.project)
    saved = project.hand_over_options
    given = {name: getattr(options, name, None) for name in vars(saved)}
    choices: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    choices["names"] = {**saved.names, **parse_pairs(getattr(options, "name", []), "OLD=NEW")}
    choices["selection"] = saved.selection.updated_by(selection_of(options))
    if options.lumps or options.no_lumping:
        project = project.with_lumping(lumps_of(options))
    return project.with_hand_over_options(**choices)


def _list_findings(findings: Sequence[Finding]) -> None:
    for finding in findings[:_MOST_FINDINGS]:
        remark(str(finding))
    if more := len(findings[_MOST_FINDINGS:]):
        remark(f"And {more:,} more. `hand-over --check` lists them all.")
