"""The commands that write small tables: tops, legends, and schemes that group core descriptions."""

from argparse import Namespace

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.cli.choices import opening_of
from lithoscope.engine.cli.terminal import show
from lithoscope.engine.formats.export.tops import export_legend, export_tops
from lithoscope.engine.formats.schemes import write_scheme
from lithoscope.engine.wells.cored_well import samples_by_label
from lithoscope.engine.wells.scheme import Scheme, suggest_groups
from lithoscope.engine.workflows.opening import (
    find_project,
    open_field,
    open_model,
)


def tops(options: Namespace) -> None:
    opening = opening_of(options)
    wells = open_field(options.wells, opening)
    export_tops(wells, options.output, [*options.wells, *opening.tables.values()])


def legend(options: Namespace) -> None:
    export_legend(open_model(options.model).scheme, options.output, [options.model])


def group_core(options: Namespace) -> None:
    opening = opening_of(options)
    wells = open_field(options.wells, opening)
    if not (counts := samples_by_label(wells)):
        raise LithoscopeError("No well has core descriptions. Give them with --core or --label.")
    project = find_project(options.wells)
    scheme = Scheme.from_groups(*suggest_groups(counts, project.scheme if project else None))
    sources = [*opening.tables.values(), *options.wells, *(path for well in wells for path in well.sources)]
    write_scheme(scheme, options.output, sources)
    for facies in scheme.facies:
        labels = [label for label in sorted(counts) if scheme.code_of(label) == facies.code]
        show(f"{facies.name}: {sum(counts[label] for label in labels):,} samples")
        for label in labels:
            show(f"  {counts[label]:>7,}  {label}")
