"""The commands that work on measurements of core plugs."""

from argparse import Namespace

from lithoscope.engine.cli import arguments as shared
from lithoscope.engine.cli.arguments import command, option
from lithoscope.engine.cli.terminal import show_table


@command(
    "Fit permeability to porosity, for each core facies.",
    shared.add_wells,
    shared.add_selection,
    shared.add_labels,
    option("--porosity", default="", metavar="NAME", help="a plug measurement or a curve"),
    option("--permeability", default="", metavar="NAME", help="a plug measurement or a curve"),
)
def plugs(options: Namespace) -> None:
    from lithoscope.engine.cli.choices import open_training_wells, scheme_of, selection_of
    from lithoscope.engine.summaries.plug_fits import permeability_fits

    wells, selection = open_training_wells(options), selection_of(options)
    selection.check(wells)
    show_table(
        permeability_fits(wells, options.porosity, options.permeability, scheme_of(options), selection)
    )
