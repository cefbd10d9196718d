"""The command that sums up pay."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lithoscope.engine.base.names import split_list
from lithoscope.engine.cli import arguments as shared
from lithoscope.engine.cli.arguments import command, output
from lithoscope.engine.cli.terminal import remark, show


def _add_levels(parser: ArgumentParser) -> None:
    """Each option's name is a field of `PayOptions`. The cut-off for net is the selection's --where."""
    group = parser.add_argument_group("what counts", "A project's saved choices are the defaults.")
    help = "the facies that are net, by name or code, or all (the scheme's key facies)"
    group.add_argument("--net", type=split_list, metavar="A,B", help=help)
    help = 'what net must also pass to be reservoir, such as "PHIE > 0.1"; may be repeated'
    group.add_argument("--reservoir", action="append", metavar="CUTOFF", help=help)
    help = 'what reservoir must also pass to be pay, such as "SW < SW_CUT"; may be repeated'
    group.add_argument("--pay", action="append", metavar="CUTOFF", help=help)
    help = 'below which there is no pay: a depth such as "2150 m", or a parameter'
    group.add_argument("--water-contact", metavar="TVDSS", help=help)
    group.add_argument("--gas-contact", metavar="TVDSS", help="above which pay is gas, and below which oil")
    help = "the thinnest bed of net, reservoir or pay that counts"
    group.add_argument("--min-bed", type=float, metavar="METRES", help=help)


def _add_sums(parser: ArgumentParser) -> None:
    """Each option's name is a field of `PayOptions`."""
    group = parser.add_argument_group("what is summed")
    group.add_argument("--porosity", metavar="CURVE", help="(PHIE, PHIF, PHIT or PHI)")
    group.add_argument("--permeability", metavar="CURVE", help="(PERM, KLOGH or the like)")
    group.add_argument("--saturation", metavar="CURVE", help="of water (SW, SWE or SWT)")
    group.add_argument("--shale", metavar="CURVE", help="its volume (VSH or VCL)")
    help = "MD for thickness along hole, or TVD or TVDSS for vertical thickness (MD)"
    group.add_argument("--depth", metavar="MD|TVD|TVDSS", help=help)
    help = "cut wells into zones so thick, in place of those of their tops"
    group.add_argument("--zone-thickness", type=float, metavar="METRES", help=help)


def _add_outputs(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("what is written", "A workbook also states what the table rests on.")
    group.add_argument("--totals", action="store_true", help="add a row for all of each well's zones")
    group.add_argument("--field", action="store_true", help="add a row for each zone in all wells together")
    group.add_argument("--by-facies", action="store_true", help="add a row for each facies in each zone")
    help = "also write a LAS file a well, with the flags and the curves that were summed"
    group.add_argument("--las", type=Path, metavar="FOLDER", help=help)
    help = "write instead how net, reservoir and pay change with the limit on this curve"
    group.add_argument("--vary", default="", metavar="CURVE", help=help)


@command(
    "Classify wells, and sum up pay by well and zone.",
    shared.add_batch,
    shared.add_selection,
    shared.add_core,
    _add_levels,
    _add_sums,
    _add_outputs,
    shared.add_everywhere,
    output("TABLE"),
)
def summarise(options: Namespace) -> int:
    from lithoscope.engine.base.parallel import allow_forking
    from lithoscope.engine.cli.choices import batch_keywords, join_conditions, selection_of
    from lithoscope.engine.formats.atomic import refuse_source
    from lithoscope.engine.workflows.opening import is_project, open_model, open_project_file
    from lithoscope.engine.workflows.pay import PayKeywords, summarise_files

    refuse_source(options.output, [options.model])
    keywords = batch_keywords(options)
    names = [*PayKeywords.__annotations__, "totals", "field", "by_facies", "las", "vary"]
    keywords |= {name: value for name in names if (value := getattr(options, name, None)) is not None}
    for level in keywords.keys() & {"reservoir", "pay"}:
        keywords[level] = join_conditions(keywords[level])
    model = open_project_file(options.model) if is_project(options.model) else open_model(options.model)
    allow_forking()
    before = options.output.stat().st_mtime_ns if options.output.exists() else None
    failures = summarise_files(
        model, options.wells, options.output, selection=selection_of(options), **keywords
    )
    for failure in failures:
        remark(f"error: {failure.problem}")
    if options.output.exists() and options.output.stat().st_mtime_ns != before:
        show(f"Saved {options.output}." + (f" Wells left out: {len(failures):,}." if failures else ""))
    return int(bool(failures))
