"""The command that matches core to log depth."""

from argparse import Namespace
from pathlib import Path

from lithoscope.engine.base.errors import BadFile, LithoscopeError
from lithoscope.engine.base.tables import rows_of, table_text
from lithoscope.engine.cli.choices import opening_of
from lithoscope.engine.cli.terminal import show
from lithoscope.engine.formats.spreadsheets import write_table
from lithoscope.engine.logs import depth_matching
from lithoscope.engine.project.project import Project
from lithoscope.engine.storage.project_file import save_project
from lithoscope.engine.workflows.core import add_core_photos, core_shift_table
from lithoscope.engine.workflows.opening import is_project, open_field


def match_core(options: Namespace) -> None:
    if options.output and is_project(options.output) and options.output.exists():
        raise BadFile(f"{options.output} exists, and the work in it would be lost. Name a new project.")
    opening = opening_of(options)
    wells = open_field(options.wells, opening)
    if options.photos:
        wells = add_core_photos(wells, *options.photos)
    table = core_shift_table(wells, options.reach)
    if table.empty:
        raise LithoscopeError("No well has core. Give it with --core, --label or --plugs.")
    read = [*options.wells, *opening.tables.values(), *options.photos, options.core_shifts]
    project = Project(tables=tuple(str(Path(path).resolve()) for path in read if path)).with_wells(wells)
    if options.output and is_project(options.output):
        matched = [depth_matching.match_core(well, options.reach) for well in wells]
        save_project(project.with_wells(matched), options.output)
    elif options.output:
        write_table(options.output, list(table.columns), rows_of(table), project.sources)
    show(table.to_json(orient="records", indent=2) if options.json else table_text(table))
