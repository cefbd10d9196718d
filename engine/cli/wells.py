"""The commands that inspect and convert wells, work on their core, and write small tables."""

import json
from argparse import Namespace
from pathlib import Path

from lithoscope.engine.base.errors import BadFile, LithoscopeError
from lithoscope.engine.base.tables import rows_of, table_text
from lithoscope.engine.cli import arguments as shared
from lithoscope.engine.cli.arguments import command, option, output
from lithoscope.engine.cli.terminal import remark, show


@command("Show each well's roles, and what the reader repaired.", shared.add_wells, shared.add_json)
def inspect(options: Namespace) -> int:
    from lithoscope.engine.base.parallel import allow_forking
    from lithoscope.engine.cli.choices import wells_of
    from lithoscope.engine.logs.roles.recognition import logs_without_role
    from lithoscope.engine.logs.roles.values import role_curves

    problems: list[str] = []
    allow_forking()  # so that dlisio's process starts at once
    wells = wells_of(options, problems)
    records = [
        {
            "well": well.name,
            "uwi": well.uwi,
            "rows": well.row_count,
            "depth_unit": well.depth_unit,
            "roles": {role: chosen.curve for role, chosen in well.roles.items()},
            "depth_unit_guessed": well.depth_unit_guessed,
            "runs": {role: role_curves(well, role) for role in well.roles},
            "logs_without_role": logs_without_role(well),
            "elevation": well.elevation,
            "notes": list(well.notes),
        }
        for well in wells
    ]
    if options.json and wells:
        show(json.dumps(records, indent=2))
    for well in [] if options.json else wells:
        show(f"{well.name}: {well.row_count} rows, {well.depth[0]:g} to {well.depth[-1]:g} {well.depth_unit}")
        for role, chosen in well.roles.items():
            show(f"  {role:<8}{chosen.curve:<14}{chosen.unit:<8}{chosen.matrix}".rstrip())
            if others := role_curves(well, role)[1:]:
                show(f"  {'':<8}spliced with {', '.join(others)}")
        for note in well.notes:
            show(f"  note: {note}")
    for problem in problems:
        remark(f"error: {problem}")
    return int(bool(problems))


@command(
    "Write a well as .csv, .xlsx or .las, with depth ascending.",
    option("file", type=Path, metavar="FILE"),
    shared.add_reading,
    shared.add_core,
    output("OUT"),
)
def convert(options: Namespace) -> None:
    from lithoscope.engine.base.parallel import allow_forking
    from lithoscope.engine.cli.choices import opening_of
    from lithoscope.engine.formats.export import files
    from lithoscope.engine.workflows.opening import open_field

    allow_forking()
    wells = open_field([options.file], opening_of(options))
    if len(wells) > 1:
        raise LithoscopeError(f"{options.file} holds {len(wells)} wells. Convert takes a file of one.")
    export_notes = files.convert(wells[0], options.output)
    for note in (*wells[0].notes, *export_notes):
        remark(f"note: {note}")


@command(
    "Suggest the shifts that bring core to log depth.",
    shared.add_wells,
    shared.add_core,
    shared.add_json,
    option(
        "--photos",
        type=Path,
        action="append",
        default=[],
        metavar="F",
        help="a folder or table of core photographs, for the project; may be repeated",
    ),
    option("--reach", type=float, default=6.0, metavar="METRES", help="how far to look (6)"),
    option(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help="the shifts as .csv or .xlsx, or a .lithoscope project with the sure ones applied",
    ),
)
def match_core(options: Namespace) -> None:
    from lithoscope.engine.cli.choices import sources_of, wells_of
    from lithoscope.engine.formats.spreadsheets import write_table
    from lithoscope.engine.logs import depth_matching
    from lithoscope.engine.project.project import Project
    from lithoscope.engine.storage.project_file import save_project
    from lithoscope.engine.workflows.core import add_core_photos, core_shift_table
    from lithoscope.engine.workflows.opening import is_project

    if options.output and is_project(options.output) and options.output.exists():
        raise BadFile(f"{options.output} exists, and the work in it would be lost. Name a new project.")
    wells = wells_of(options)
    if options.photos:
        wells = add_core_photos(wells, *options.photos)
    table = core_shift_table(wells, options.reach)
    if table.empty:
        raise LithoscopeError("No well has core. Give it with --core, --label or --plugs.")
    read = [*sources_of(options), *options.photos, options.core_shifts]
    project = Project(tables=tuple(str(Path(path).resolve()) for path in read if path)).with_wells(wells)
    if options.output and is_project(options.output):
        matched = [depth_matching.match_core(well, options.reach) for well in wells]
        save_project(project.with_wells(matched), options.output)
    elif options.output:
        write_table(options.output, list(table.columns), rows_of(table), project.sources)
    show(table.to_json(orient="records", indent=2) if options.json else table_text(table))


@command("Write tops as .csv or .xlsx, or as .txt for Petrel.", shared.add_wells, output("OUT"))
def tops(options: Namespace) -> None:
    from lithoscope.engine.cli.choices import sources_of, wells_of
    from lithoscope.engine.formats.export.tops import export_tops

    export_tops(wells_of(options), options.output, sources_of(options))


@command("Write a model's facies codes, names and colours as a table.", shared.add_model, output("OUT"))
def legend(options: Namespace) -> None:
    from lithoscope.engine.formats.export.tops import export_legend
    from lithoscope.engine.workflows.opening import open_model

    export_legend(open_model(options.model).scheme, options.output, [options.model])


@command(
    "Write a scheme that groups core descriptions by rock.",
    shared.add_wells,
    shared.add_core,
    output("SCHEME"),
)
def group_core(options: Namespace) -> None:
    from lithoscope.engine.cli.choices import sources_of, wells_of
    from lithoscope.engine.formats.schemes import write_scheme
    from lithoscope.engine.wells.cored_well import samples_by_label
    from lithoscope.engine.wells.scheme import Scheme, suggest_groups
    from lithoscope.engine.workflows.opening import find_project

    wells = wells_of(options)
    if not (counts := samples_by_label(wells)):
        raise LithoscopeError("No well has core descriptions. Give them with --core or --label.")
    project = find_project(options.wells)
    scheme = Scheme.from_groups(*suggest_groups(counts, project.scheme if project else None))
    sources = [*sources_of(options), *(Path(path) for well in wells for path in well.sources)]
    write_scheme(scheme, options.output, sources)
    for facies in scheme.facies:
        labels = [label for label in sorted(counts) if scheme.code_of(label) == facies.code]
        show(f"{facies.name}: {sum(counts[label] for label in labels):,} samples")
        for label in labels:
            show(f"  {counts[label]:>7,}  {label}")
