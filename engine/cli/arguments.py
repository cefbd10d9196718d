"""Groups of options that several commands share."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from lithoscope.engine.base.names import split_list
from lithoscope.engine.methods.registry import CURVE_METHODS, DEFAULT_METHOD, METHODS


def add_wells(command: ArgumentParser) -> None:
    help = "a log file, a folder, a table of logs or a project"
    command.add_argument("wells", nargs="+", type=Path, metavar="WELL", help=help)
    add_reading(command)


def add_reading(command: ArgumentParser) -> None:
    """For every command that reads wells. Each option's name is a field of `Opening`."""
    help = "a table of formation tops; may be repeated"
    command.add_argument("--tops", action="append", type=Path, metavar="F", help=help)
    help = "the unit of depth in files of logs that state none"
    command.add_argument("--depth-unit", default="", metavar="m|ft", help=help)
    help = "the encoding of text files, such as cp1251 or gbk (detected)"
    command.add_argument("--encoding", default="", metavar="NAME", help=help)
    help = "the frames or channels to read from DLIS and LIS, such as 60B,10B/GR (all)"
    command.add_argument("--channels", default="", metavar="A,B", help=help)
    add_tables(command)
    help = 'a computed curve, such as "VSH=(GR-20)/100"; may be repeated'
    command.add_argument("--define", action="append", default=[], metavar="NAME=FORMULA", help=help)
    add_preparing(command)


def add_preparing(command: ArgumentParser) -> None:
    group = command.add_argument_group("preparing the logs")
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


def add_tables(command: ArgumentParser) -> None:
    group = command.add_argument_group("more tables, and how to read them")
    help = "a table of deviation surveys; may be repeated"
    group.add_argument("--survey", action="append", type=Path, metavar="F", help=help)
    group.add_argument("--elevations", type=Path, metavar="F", help="a table of reference elevations (KB)")
    group.add_argument("--locations", type=Path, metavar="F", help="a table of where the wells are")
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


def add_output(command: ArgumentParser, what: str) -> None:
    command.add_argument("-o", "--output", type=Path, required=True, metavar=what)


def add_json(command: ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help="print JSON")


def add_model(command: ArgumentParser) -> None:
    help = "a model, or a project, whose run in use is taken"
    command.add_argument("model", type=Path, metavar="MODEL", help=help)
    command.add_argument("--jobs", type=int, metavar="N", help="the most cores to use (all)")


def add_everywhere(command: ArgumentParser) -> None:
    help = "also classify outside the zones and depths in which the model's core lay"
    command.add_argument("--everywhere", action="store_true", help=help)


def add_selection(command: ArgumentParser) -> None:
    group = command.add_argument_group("which samples")
    group.add_argument("--only-wells", action="append", default=[], metavar="A,B", help="only these wells")
    group.add_argument("--only-zones", action="append", default=[], metavar="A,B", help="only these zones")
    group.add_argument("--only-depths", default="", metavar="TOP-BASE", help="only these measured depths")
    help = 'only samples that pass a cut-off, such as "PHI < 40"; may be repeated'
    group.add_argument("--where", action="append", default=[], metavar="CONDITION", help=help)


def add_export(command: ArgumentParser) -> None:
    """Each option's name is a field of `ExportOptions`."""
    group = command.add_argument_group("what is written")
    help = (
        "original, confidence, probabilities, core, zones, computed, and any curve or formula by name "
        "(original,confidence)"
    )
    group.add_argument(
        "--curves", type=split_list, default=("original", "confidence"), metavar="A,B", help=help
    )
    help = "a pattern with {file}, {well}, {uwi} and {model} ({file})"
    group.add_argument("--file-name", default="{file}", metavar="PATTERN", help=help)
    help = "keep mnemonics distinct when they are cut to 10 characters"
    group.add_argument("--short-names", action="store_true", help=help)


def add_pay(command: ArgumentParser) -> None:
    """Each option's name is a field of `PayOptions`. Cut-offs are the selection's --where."""
    group = command.add_argument_group("what is summed", "A project's saved choices are the defaults.")
    help = "the facies that are net, by name or code, or all (the scheme's key facies)"
    group.add_argument("--net", type=split_list, metavar="A,B", help=help)
    group.add_argument("--porosity", metavar="CURVE", help="(PHIE, PHIF, PHIT or PHI)")
    group.add_argument("--permeability", metavar="CURVE", help="(PERM, KLOGH or the like)")
    help = "MD for thickness along hole, or TVD or TVDSS for vertical thickness (MD)"
    group.add_argument("--depth", metavar="MD|TVD|TVDSS", help=help)
    help = "cut wells into zones so thick, in place of those of their tops"
    group.add_argument("--zone-thickness", type=float, metavar="METRES", help=help)
    group.add_argument("--totals", action="store_true", help="add a row for all of each well's zones")


def add_settings(command: ArgumentParser) -> None:
    help = "a setting, as NAME=VALUE or METHOD.NAME=VALUE; `methods` lists them"
    command.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help=help)


def add_method(command: ArgumentParser, several: bool) -> None:
    help = f"{', '.join(METHODS)} ({DEFAULT_METHOD})" + ("; may be repeated" if several else "")
    action = "append" if several else "store"
    command.add_argument("--method", action=action, type=str.lower, metavar="M", help=help)
    command.add_argument("--equalise", action="store_true", help="train on as many samples of each facies")
    help = "the thinnest bed to predict"
    command.add_argument("--min-bed", type=float, default=0.0, metavar="METRES", help=help)
    deciding = command.add_mutually_exclusive_group()
    help = "predict the likeliest facies, or count a near miss as half a mistake (likeliest)"
    deciding.add_argument("--decision", choices=("likeliest", "neighbours"), default="likeliest", help=help)
    deciding.add_argument("--costs", metavar="F", help="predict the facies of least cost by this table")
    add_settings(command)
    add_everywhere(command)


def add_inputs(command: ArgumentParser) -> None:
    """For every command that makes a model."""
    add_wells(command)
    add_selection(command)
    command.add_argument("--zones", type=Path, metavar="F", help="a table of which zones are marine")
    help = "roles, curves, formulas and Zone; or a preset: dubois-2004, aliouane-2013 (the recognised logs)"
    command.add_argument("--inputs", default="", metavar="A,B", help=help)
    help = "linear, log or categories, in place of the scale suggested for an input; may be repeated"
    command.add_argument("--scale", action="append", default=[], metavar="INPUT=SCALE", help=help)
    help = 'match a log to a reference well, such as "GR=NOLAN", or by zone "GR=NOLAN:A,B"; may be repeated'
    command.add_argument("--normalise", action="append", default=[], metavar="LOG=WELL", help=help)
    command.add_argument("--no-log10", action="store_true", help="use GR and resistivity as they are")
    command.add_argument("--seed", type=int, default=0, metavar="N")


def add_core(command: ArgumentParser) -> None:
    labels = command.add_mutually_exclusive_group()
    help = "a table of core facies; may be repeated"
    labels.add_argument("--core", action="append", type=Path, metavar="F", help=help)
    labels.add_argument("--label", metavar="CURVE", help="the curve that holds core facies")
    command.add_argument("--core-shifts", type=Path, metavar="F", help="a table of shifts by cored interval")


def add_labels(command: ArgumentParser) -> None:
    add_core(command)
    help = "first shift each cored interval for which the logs make that sure"
    command.add_argument("--match-core", action="store_true", help=help)
    command.add_argument("--scheme", metavar="NAME|F", help="a built-in scheme or a table (from the labels)")


def add_target(command: ArgumentParser) -> None:
    group = command.add_argument_group("predicting a curve in place of facies")
    help = f"a curve, a formula or a plug measurement; the methods are then {', '.join(CURVE_METHODS)}"
    group.add_argument("--target", default="", metavar="CURVE", help=help)
    help = "how the target is modelled (by its unit and values)"
    group.add_argument("--target-scale", choices=("linear", "log", "fraction"), default="", help=help)


def add_scoring(command: ArgumentParser, split: str) -> None:
    add_json(command)
    help = f"hold out whole wells, or a random third, which is optimistic ({split})"
    command.add_argument("--split", choices=("wells", "random"), default=split, help=help)
    help = "never hold this well out"
    command.add_argument("--train-only", action="append", default=[], metavar="WELL", help=help)
    help = "repeat with N seeds, and print the means"
    command.add_argument("--seeds", type=int, default=1, metavar="N", help=help)
