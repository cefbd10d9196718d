"""How a command declares its options, and the options that several commands share.

Every command's file is loaded for `--help`, and `classify` must not wait for pandas or scikit-learn. A
command therefore imports the engine inside its function.
"""

from argparse import Action, ArgumentError, ArgumentParser, Namespace, _ArgumentGroup
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from lithoscope.engine.base.names import split_list
from lithoscope.engine.methods.registry import CURVE_METHODS

AddOptions = Callable[[ArgumentParser], object]
Work = Callable[[Namespace], int | None]
"""It returns the exit status, or None for success."""


class Command(NamedTuple):
    name: str
    help: str
    options: tuple[AddOptions, ...]
    run: Work


def command(help: str, *options: AddOptions) -> Callable[[Work], Command]:
    """Make the function below a command of the same name, with hyphens for its underscores."""
    return lambda run: Command(run.__name__.replace("_", "-"), help, options, run)


def option(*names: str, **keywords: Any) -> AddOptions:
    """One option, as `ArgumentParser.add_argument` takes it."""
    return lambda parser: parser.add_argument(*names, **keywords)


def flag(name: str, help: str) -> AddOptions:
    return option(name, action="store_true", help=help)


def output(what: str) -> AddOptions:
    return option("-o", "--output", type=Path, required=True, metavar=what)


class _OneTable(Action):
    """Refuses a second table, which argparse would silently put in place of the first."""

    def __call__(self, parser: ArgumentParser, options: Namespace, table: Any, _: str | None = None) -> None:
        if (first := getattr(options, self.dest)) is not None:
            raise ArgumentError(self, f"takes one table, but was given {first} and {table}. Give it once")
        setattr(options, self.dest, table)


add_model = option("model", type=Path, metavar="MODEL", help="a model, or a project")
add_json = flag("--json", "print JSON")
add_everywhere = flag(
    "--everywhere", "also predict outside the zones and depths in which the model's core lay"
)


def add_wells(parser: ArgumentParser) -> None:
    help = "a log file, a folder, a table of logs or a project"
    parser.add_argument("wells", nargs="+", type=Path, metavar="WELL", help=help)
    add_reading(parser)


def add_reading(parser: ArgumentParser) -> None:
    """For every command that reads wells. Each option's name is a field of `Opening`."""
    help = "a table of formation tops; may be repeated"
    parser.add_argument("--tops", action="append", type=Path, metavar="F", help=help)
    help = "the unit of depth in files of logs that state none"
    parser.add_argument("--depth-unit", default="", metavar="m|ft", help=help)
    help = "the encoding of text files, such as cp1251 or gbk (detected)"
    parser.add_argument("--encoding", default="", metavar="NAME", help=help)
    help = "the frames or channels to read from DLIS and LIS, such as 60B,10B/GR (all)"
    parser.add_argument("--channels", default="", metavar="A,B", help=help)
    add_tables(parser)
    help = "a table of numbers by well, zone and facies, which formulas and cut-offs read by name"
    parser.add_argument("--parameters", action=_OneTable, type=Path, metavar="F", help=help)
    help = 'a computed curve, such as "VSH=(GR-20)/100"; may be repeated'
    parser.add_argument("--define", action="append", default=[], metavar="NAME=FORMULA", help=help)
    add_preparing(parser)


def add_preparing(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("preparing the logs")
    help = "curves that play a role, or go by one name, such as GR=GAMMA or SIGMA=SIGM,SIGF; may be repeated"
    group.add_argument("--role", action="append", default=[], metavar="ROLE=CURVE", help=help)
    help = 'where runs hand over, or their order: "GR at=2850 well=A-1" or "GR=GR:2,GR"; may be repeated'
    group.add_argument("--splice", action="append", default=[], metavar="SPLICE", help=help)
    help = 'such as "GR shift=1.5 well=A-1", "RHOB despike" or "DT blank top=80 base=95"; may be repeated'
    group.add_argument("--edit", action="append", default=[], metavar="EDIT", help=help)
    group.add_argument("--washout", type=float, metavar="INCHES", help="leave out hole so far over gauge")
    help = "leave out samples whose DRHO is larger"
    group.add_argument("--density-correction", type=float, metavar="G/CM3", help=help)
    help = 'in inches, such as "12.25; 8.5 from 1575" (the BS curve, or else from the caliper)'
    group.add_argument("--bit-sizes", default="", metavar="SIZES", help=help)
    group.add_argument("--no-screening", action="store_true", help="take casing and flat-lined logs as rock")


def add_tables(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("more tables, and how to read them")
    help = "a table of deviation surveys; may be repeated"
    group.add_argument("--survey", action="append", type=Path, metavar="F", help=help)
    help = "a table of reference elevations (KB)"
    group.add_argument("--elevations", action=_OneTable, type=Path, metavar="F", help=help)
    help = "a table of where the wells are"
    group.add_argument("--locations", action=_OneTable, type=Path, metavar="F", help=help)
    help = "a table of measurements on core plugs; may be repeated"
    group.add_argument("--plugs", action="append", type=Path, metavar="F", help=help)
    kinds: dict[str, Any] = {
        "action": "extend",
        "type": split_list,
        "default": [],
        "metavar": "tops,core,plugs",
    }
    group.add_argument("--add", help="let these tables overwrite a well's own where they overlap", **kinds)
    group.add_argument("--replace", help="let these tables take the place of all a well's own", **kinds)
    help = "the tables' columns, by heading or number, such as zone=Unit,top=3"
    group.add_argument("--columns", default="", metavar="FIELD=HEADING,...", help=help)
    help = "the level of tops, such as group or formation (the finest at each depth)"
    group.add_argument("--level", default="", metavar="NAME", help=help)
    group.add_argument("--tops-unit", default="", metavar="m|ft", help="the unit of the tops (as stated)")
    help = "MD, TVD, TVDSS or elevation (as stated)"
    group.add_argument("--tops-reference", default="", metavar="NAME", help=help)
    help = "which is meant, where a hole meets a vertical depth twice"
    group.add_argument("--crossing", default="", metavar="first|last", help=help)
    help = "which set to read, from a table of core that holds several"
    group.add_argument("--core-set", default="", metavar="NAME", help=help)


def add_batch(parser: ArgumentParser) -> None:
    help = "a model, or a project, whose run in use is taken"
    parser.add_argument("model", type=Path, metavar="MODEL", help=help)
    parser.add_argument("--jobs", type=int, metavar="N", help="the most cores to use (all)")
    add_wells(parser)


def add_places(parser: ArgumentParser) -> _ArgumentGroup:
    group = parser.add_argument_group("which samples")
    group.add_argument("--only-wells", action="append", default=[], metavar="A,B", help="only these wells")
    _add_limits(group)
    return group


def _add_limits(group: _ArgumentGroup) -> None:
    group.add_argument("--only-zones", action="append", default=[], metavar="A,B", help="only these zones")
    group.add_argument("--only-depths", default="", metavar="TOP-BASE", help="only these measured depths")


def add_selection(parser: ArgumentParser) -> None:
    group = add_places(parser)
    help = 'only samples that pass a cut-off, such as "PHI < 40"; may be repeated'
    group.add_argument("--where", action="append", default=[], metavar="CONDITION", help=help)


def add_export(parser: ArgumentParser) -> None:
    """Each option's name is a field of `ExportOptions`."""
    group = parser.add_argument_group("what is written")
    help = (
        "original, final, confidence, probabilities, core, zones, computed, net-flags, and any curve or "
        "formula by name "
        "(original,confidence)"
    )
    group.add_argument(
        "--curves", type=split_list, default=("original", "confidence"), metavar="A,B", help=help
    )
    help = "a pattern with {file}, {well}, {uwi} and {model} ({file})"
    group.add_argument("--file-name", default="{file}", metavar="PATTERN", help=help)
    help = "keep mnemonics distinct when they are cut to 10 characters"
    group.add_argument("--short-names", action="store_true", help=help)
    _add_limits(group)


def add_lumps(parser: ArgumentParser) -> None:
    help = 'deliver these facies as one, such as "Sand=1,2,3"; may be repeated'
    parser.add_argument("--lump", dest="lumps", action="append", default=[], metavar="NAME=A,B", help=help)


def add_settings(parser: ArgumentParser) -> None:
    help = "a setting, as NAME=VALUE or METHOD.NAME=VALUE; `methods` lists them"
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help=help)


def add_training(parser: ArgumentParser) -> None:
    parser.add_argument("--equalise", action="store_true", help="train on as many samples of each facies")
    help = "the thinnest bed to predict"
    parser.add_argument("--min-bed", type=float, default=0.0, metavar="METRES", help=help)
    deciding = parser.add_mutually_exclusive_group()
    help = "predict the likeliest facies, or count a near miss as half a mistake (likeliest)"
    deciding.add_argument("--decision", choices=("likeliest", "neighbours"), default="likeliest", help=help)
    help = "predict the facies of least cost by this table"
    deciding.add_argument("--costs", action=_OneTable, metavar="F", help=help)
    add_settings(parser)
    add_everywhere(parser)


def add_inputs(parser: ArgumentParser) -> None:
    """For every command that makes a model."""
    add_wells(parser)
    add_selection(parser)
    help = "a table of which zones are marine"
    parser.add_argument("--zones", action=_OneTable, type=Path, metavar="F", help=help)
    help = "roles, curves, formulas and Zone; or a preset: dubois-2004, aliouane-2013 (the recognised logs)"
    parser.add_argument("--inputs", default="", metavar="A,B", help=help)
    help = "linear, log or categories, in place of the scale suggested for an input; may be repeated"
    parser.add_argument("--scale", action="append", default=[], metavar="INPUT=SCALE", help=help)
    help = 'match a log to a reference well, such as "GR=NOLAN", or by zone "GR=NOLAN:A,B"; may be repeated'
    parser.add_argument("--normalise", action="append", default=[], metavar="LOG=WELL", help=help)
    parser.add_argument("--no-log10", action="store_true", help="use GR and resistivity as they are")
    parser.add_argument("--seed", type=int, default=0, metavar="N")


def add_core(parser: ArgumentParser) -> None:
    labels = parser.add_mutually_exclusive_group()
    help = "a table of core facies; may be repeated"
    labels.add_argument("--core", action="append", type=Path, metavar="F", help=help)
    labels.add_argument("--label", metavar="CURVE", help="the curve that holds core facies")
    help = "a table of shifts by cored interval"
    parser.add_argument("--core-shifts", action=_OneTable, type=Path, metavar="F", help=help)


def add_labels(parser: ArgumentParser) -> None:
    add_core(parser)
    help = "first shift each cored interval for which the logs make that sure"
    parser.add_argument("--match-core", action="store_true", help=help)
    help = "a built-in scheme or a table (from the labels)"
    parser.add_argument("--scheme", action=_OneTable, metavar="NAME|F", help=help)


def add_target(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("predicting a curve in place of facies")
    help = f"a curve, a formula or a plug measurement; the methods are then {', '.join(CURVE_METHODS)}"
    group.add_argument("--target", default="", metavar="CURVE", help=help)
    help = "how the target is modelled (by its unit and values)"
    group.add_argument("--target-scale", choices=("linear", "log", "fraction"), default="", help=help)


def add_scoring(parser: ArgumentParser, split: str) -> None:
    add_json(parser)
    help = f"hold out whole wells, or a random third, which is optimistic ({split})"
    parser.add_argument("--split", choices=("wells", "random"), default=split, help=help)
    help = "never hold this well out"
    parser.add_argument("--train-only", action="append", default=[], metavar="WELL", help=help)
    help = "repeat with N seeds, and print the means"
    parser.add_argument("--seeds", type=int, default=1, metavar="N", help=help)
