"""The command that matches core to log depth."""

from argparse import Namespace

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.tables import rows_of, table_text
from lithoscope.engine.cli.terminal import show
from lithoscope.engine.formats.spreadsheets import write_table
from lithoscope.engine.logs import depth_matching
from lithoscope.engine.project.project import Project
from lithoscope.engine.storage.project_file import save_project
from lithoscope.engine.workflows.core import add_core_photos, core_shift_table, load_core_shifts
from lithoscope.engine.workflows.opening import open_wells


def match_core(options: Namespace) -> None:
    tables = {kind: path for kind in ("core", "plugs") if (path := getattr(options, kind))}
    wells = open_wells(*options.wells, label=options.label, **tables)
    if options.photos:
        wells = add_core_photos(wells, *options.photos)
    if options.core_shifts:
        wells = load_core_shifts(wells, options.core_shifts)
    table = core_shift_table(wells, options.reach)
    if table.empty:
        raise LithoscopeError("No well has core. Give it with --core, --label or --plugs.")
    read = [*tables.values(), *options.photos, options.core_shifts]
    project = Project(tables=tuple(str(path.resolve()) for path in read if path)).with_wells(wells)
    if options.output and options.output.suffix.lower() == ".lithoscope":
        matched = [depth_matching.match_core(well, options.reach) for well in wells]
        save_project(project.with_wells(matched), options.output)
    elif options.output:
        write_table(options.output, list(table.columns), rows_of(table), project.sources)
    show(table.to_json(orient="records", indent=2) if options.json else table_text(table))
