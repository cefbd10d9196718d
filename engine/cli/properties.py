"""The command that sets up shale volume, porosity, saturation and permeability."""

from argparse import Namespace

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.cli import arguments as shared
from lithoscope.engine.cli.arguments import command, flag, option, output
from lithoscope.engine.cli.terminal import remark, show

_METHODS = {
    "shale-volume": "linear, larionov-tertiary, larionov-older or clavier (linear)",
    "porosity": "density, neutron-density, gas, sonic or neutron (the first that half of the wells have)",
    "porosity-in-gaps": "another of those, for where the first lacks a log (none)",
    "saturation": "archie, simandoux or indonesia (archie)",
    "permeability": "plugs, predicted or timur (the first that the wells allow)",
    "matrix": "sandstone, limestone or dolomite (the plugs' grain density, or else sandstone)",
}


@command(
    "Set up VSH, PHIT, PHIE, SW and PERM as formulas, in a new project.",
    shared.add_wells,
    shared.add_selection,
    shared.add_labels,
    option("--rw", type=float, metavar="OHM.M", help="at formation temperature; SW is not made without one"),
    *(option(f"--{name}", default="", metavar="NAME", help=help) for name, help in _METHODS.items()),
    flag("--lines-by-well", "give each well clean and shale lines of its own"),
    flag("--start-again", "put starting values in place of the project's own for the whole field"),
    output("OUT.lithoscope"),
)
def properties(options: Namespace) -> None:
    from dataclasses import replace

    from lithoscope.engine.cli.choices import project_of, refuse_existing_project, selection_of, wells_of
    from lithoscope.engine.storage.project_file import save_project
    from lithoscope.engine.workflows.opening import is_project
    from lithoscope.engine.workflows.properties import set_up_properties

    if not is_project(options.output):
        raise BadFile(f"{options.output} is no name for a project. End it with .lithoscope.")
    refuse_existing_project(options.output)
    if len(projects := list(filter(is_project, options.wells))) > 1:
        raise BadFile(f"Only the runs and choices of {projects[0]} could be kept. Give one project.")
    made = set_up_properties(
        project_of(options, wells_of(options)),
        options.rw,
        selection=selection_of(options),
        lines_by_well=options.lines_by_well,
        start_again=options.start_again,
        **{key: getattr(options, key).lower() for key in (name.replace("-", "_") for name in _METHODS)},
    )
    save_project(made.project, options.output)
    show(replace(made, notes=()))
    for note in made.notes:
        remark(f"note: {note}")
