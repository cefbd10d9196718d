"""The commands that only read wells: inspect and convert."""

import json
from argparse import Namespace

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.parallel import allow_forking
from lithoscope.engine.cli.choices import opening_of
from lithoscope.engine.cli.terminal import remark, show
from lithoscope.engine.formats.export import files
from lithoscope.engine.logs.roles.recognition import logs_without_role
from lithoscope.engine.logs.roles.values import role_curves
from lithoscope.engine.workflows.opening import open_field


def inspect(options: Namespace) -> int:
    problems: list[str] = []
    allow_forking()  # so that dlisio's process starts at once
    wells = open_field(options.wells, opening_of(options), problems)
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


def convert(options: Namespace) -> None:
    allow_forking()
    wells = open_field([options.file], opening_of(options))
    if len(wells) > 1:
        raise LithoscopeError(f"{options.file} holds {len(wells)} wells. Convert takes a file of one.")
    export_notes = files.convert(wells[0], options.output)
    for note in (*wells[0].notes, *export_notes):
        remark(f"note: {note}")
