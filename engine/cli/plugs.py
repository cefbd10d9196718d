"""The commands that work on measurements of core plugs."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.cli import arguments as shared
from lithoscope.engine.cli.arguments import AddOptions, command, flag, option
from lithoscope.engine.cli.terminal import remark, show, show_table

if TYPE_CHECKING:
    from lithoscope.engine.project.project import Project
    from lithoscope.engine.wells.well import Well


def _add_plugs(parser: ArgumentParser) -> None:
    shared.add_wells(parser)
    shared.add_selection(parser)
    shared.add_labels(parser)
    help = 'plugs by core depth, as "A-1 at 2851.25; 2860 to 2861", or by a condition; may be repeated'
    parser.add_argument("--leave-out", action="append", default=[], metavar="PLUGS", help=help)
    help = 'plugs that a project leaves out, named in the same way or as "all"; may be repeated'
    parser.add_argument("--bring-back", action="append", default=[], metavar="PLUGS", help=help)
    parser.add_argument("--porosity", default="", metavar="NAME", help="a plug measurement or a curve")


def _add_output(help: str) -> AddOptions:
    """Not under the name `output`, which `open_training_wells` takes for a model's."""
    return option("-o", "--output", dest="out", type=Path, metavar="OUT", help=help)


_add_permeability = option("--permeability", default="", metavar="NAME", help="a plug measurement or a curve")
_add_log_porosity = option("--log-porosity", default="PHIE", metavar="NAME", help="a log or a formula (PHIE)")


@command(
    "Fit permeability to porosity for each facies, and make a curve from the fits.",
    _add_plugs,
    _add_permeability,
    _add_log_porosity,
    option("--name", default="PERM", metavar="NAME", help="of the curve (PERM)"),
    flag("--no-curve", "write the project only to keep which plugs are left out"),
    _add_output("a .lithoscope project with the curve, or its parameters as .csv or .xlsx"),
)
def plugs(options: Namespace) -> None:
    from lithoscope.engine.summaries.plug_fits import permeability_fits
    from lithoscope.engine.workflows.opening import is_project

    if options.no_curve and not (options.out and is_project(options.out)):
        raise LithoscopeError("--no-curve writes a project. Name one, as in -o field.lithoscope.")
    project, selected = _open_project(options)
    if options.no_curve:
        _save(project, options.out)
    elif options.out:
        _write_curve(project, selected, options)
    else:
        wells, names = list(project.wells.values()), (options.porosity, options.permeability)
        show_table(permeability_fits(wells, *names, project.scheme, selected.selection))


@command("Compare log porosity with that of plugs, by facies and by well.", _add_plugs, _add_log_porosity)
def core_porosity(options: Namespace) -> None:
    from lithoscope.engine.summaries.plug_porosity import compare_porosity

    _, project = _open_project(options)
    wells, names = list(project.wells.values()), (options.porosity, options.log_porosity)
    show_table(compare_porosity(wells, *names, project.scheme, project.selection))


@command(
    "Make rock types from plugs, by limits on FZI or R35, to train on as core facies.",
    _add_plugs,
    _add_permeability,
    option("--index", default="FZI", type=str.upper, choices=("FZI", "R35"), help="(FZI)"),
    option("--limits", default="", metavar="A,B", help="in microns, such as 0.5,2,10 (suggested)"),
    _add_output("a .lithoscope project, or a table of core as .csv or .xlsx, with its scheme beside it"),
)
def rock_types(options: Namespace) -> None:
    from lithoscope.engine.summaries.plug_fits import note_impossible_porosity, warn_of
    from lithoscope.engine.summaries.rock_types import parse_limits
    from lithoscope.engine.workflows.opening import is_project
    from lithoscope.engine.workflows.plugs import described_wells, find_rock_types, with_rock_types

    project, selected = _open_project(options)
    names = options.porosity, options.permeability
    types, found = find_rock_types(selected, options.index, parse_limits(options.limits), *names)
    if options.out:
        may_replace = "core" in options.replace or not is_project(options.out)
        typed = with_rock_types(project, types.index, types.limits, *names, replace=may_replace)
        if is_project(options.out):
            _save(typed, options.out)
        else:
            _write_core(typed, options.out, described_wells(list(project.wells.values())))
    warn_of([*found.remarks, note_impossible_porosity(found)])
    show_table(types.table(found))


def _open_project(options: Namespace) -> tuple["Project", "Project"]:
    """The wells in the project that was named, or in a new one; and the same with the options' selection."""
    from lithoscope.engine.cli.choices import (
        open_training_wells,
        project_of,
        refuse_existing_project,
        selection_of,
    )

    if out := getattr(options, "out", None):
        refuse_existing_project(out)
    wells = open_training_wells(options)
    for text in options.bring_back:
        wells = _mark_plugs(wells, "" if text.strip().lower() == "all" else text, is_left_out=False)
    for text in options.leave_out:
        wells = _mark_plugs(wells, text, is_left_out=True)
    project = project_of(options, wells)
    return project, project.with_selection(selection_of(options))


def _mark_plugs(wells: list["Well"], text: str, is_left_out: bool) -> list["Well"]:
    from lithoscope.engine.logs.inputs.plug_choice import bring_back_plugs, leave_out_plugs, parse_plugs

    def count_used(wells: list["Well"]) -> int:
        return sum(int(well.core.plugs.is_used.sum()) for well in wells if well.core.plugs)

    marked = (leave_out_plugs if is_left_out else bring_back_plugs)(wells, *parse_plugs(text))
    count = abs(count_used(wells) - count_used(marked))
    remark(f"Plugs {'left out' if is_left_out else 'brought back'}: {count:,} ({text or 'all'}).")
    return marked


def _write_curve(project: "Project", selected: "Project", options: Namespace) -> None:
    from lithoscope.engine.formats.atomic import refuse_source
    from lithoscope.engine.formats.parameters import save_parameters
    from lithoscope.engine.summaries.plug_fits import warn_of
    from lithoscope.engine.wells.parameters import ParameterTable
    from lithoscope.engine.workflows.opening import is_project
    from lithoscope.engine.workflows.plugs import fit_permeability_curve, with_permeability_curve

    curve = fit_permeability_curve(selected, options.porosity, options.permeability, options.log_porosity)
    project = with_permeability_curve(project, curve, options.name)
    if is_project(options.out):
        _save(project, options.out)
    else:
        refuse_source(options.out, project.sources)
        save_parameters(ParameterTable(tuple(curve.cells(options.name))), options.out)
    show_table(curve.table())
    show(f"{options.name} [mD] = {curve.formula(options.name).expression}")
    warn_of(curve.remarks)


def _save(project: "Project", path: Path) -> None:
    from lithoscope.engine.storage.project_file import save_project

    save_project(project, path)


def _write_core(project: "Project", path: Path, described: list[str]) -> None:
    """At core depth, and so with the shifts beside it. The `described` wells have other core facies too."""
    from lithoscope.engine.formats.atomic import refuse_source
    from lithoscope.engine.formats.schemes import write_scheme
    from lithoscope.engine.formats.spreadsheets import write_table
    from lithoscope.engine.wells.depths import METRES

    assert project.scheme
    wells = [well for well in project.wells.values() if well.core.descriptions]
    unit = "ft" if all(well.depth_unit == "ft" for well in wells) else "m"

    def convert(well: "Well", *depths: float) -> list[float]:
        return [round(depth * well.metres / METRES[unit], 6) for depth in depths]

    beds = [[w.name, *convert(w, bed.top, bed.base), bed.label] for w in wells for bed in w.core.descriptions]
    shifts = [
        [well.name, *convert(well, *each[:3]), "yes" if each.fitted else "no"]
        for well in wells
        for each in well.core.shifts
        if each.shift
    ]
    paths = {"core": path, "scheme": path.with_stem(f"{path.stem}-scheme")}
    if shifts:
        paths["core-shifts"] = path.with_stem(f"{path.stem}-shifts")
    for each in paths.values():
        refuse_source(each, project.sources)
    headings = ["Well", f"Top ({unit})", f"Base ({unit})"]
    write_table(path, [*headings, "Facies"], beds)
    write_scheme(project.scheme, paths["scheme"])
    if shifts:
        write_table(paths["core-shifts"], [*headings, f"Shift ({unit})", "Fitted"], shifts)
    needed = [f'--{name} "{each}"' for name, each in paths.items()]
    needed += ["--replace core"] if described else []
    if set(described) - {well.name for well in wells}:
        needed.append(f'--only-wells "{",".join(well.name for well in wells)}"')
    remark(f"To train on them, give {' '.join(needed)}")
