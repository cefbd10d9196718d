"""`lithoscope-cli`: its commands, its progress bar and its errors."""

import argparse
import gc
import os
import pkgutil
import sys
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from lithoscope.engine.base.errors import LithoscopeError, LithoscopeWarning
from lithoscope.engine.cli import arguments as shared
from lithoscope.engine.cli.terminal import progress_bar, remark
from lithoscope.engine.methods.registry import CLUSTER_METHODS, DEFAULT_CLUSTER_METHOD

AddCommand = Callable[[str, str, str], argparse.ArgumentParser]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {message}. See {self.prog} --help.\n")


def main(arguments: Sequence[str] | None = None) -> int:
    # Wells are shared among processes, and idle BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # a command makes many objects and little garbage
    options = parser().parse_args(arguments)
    try:
        with warnings.catch_warnings(record=True) as notes, progress_bar():
            warnings.simplefilter("always", LithoscopeWarning)
            status = pkgutil.resolve_name(f"lithoscope.engine.cli.{options.function}")(options)
        sys.stdout.flush()
    except LithoscopeError as error:
        remark(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        remark("Cancelled.")
        return 130
    except BrokenPipeError:  # the reader of our output, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    for note in dict.fromkeys(str(note.message) for note in notes):
        remark(f"note: {note}")
    return status or 0


def parser() -> argparse.ArgumentParser:
    top = _Parser(prog="lithoscope-cli", description="Classify facies from well logs, without a window.")
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    def add_command(name: str, module: str, help: str) -> argparse.ArgumentParser:
        """The function of that name, in that module, is imported only if the command is run."""
        command = commands.add_parser(name, help=help, description=help)
        command.set_defaults(function=f"{module}:{name.replace('-', '_')}")
        return command

    _add_learning_commands(add_command)
    _add_batch_commands(add_command)
    _add_trust_commands(add_command)
    _add_reading_commands(add_command)
    _add_core_command(add_command)
    _add_table_commands(add_command)
    return top


def _add_learning_commands(add_command: AddCommand) -> None:
    train = add_command("train", "learning", "Train a model of facies, or with --target of a curve.")
    evaluate = add_command("evaluate", "learning", "Score methods on held-out wells.")
    study = add_command("study", "learning", "Run the comparison study of Dubois and others (2004).")
    for command in train, evaluate, study:
        shared.add_inputs(command)
        shared.add_labels(command)

    shared.add_method(train, several=False)
    shared.add_target(train)
    shared.add_output(train, "MODEL")

    shared.add_method(evaluate, several=True)
    shared.add_target(evaluate)
    shared.add_scoring(evaluate, "wells")
    help = "what counts as a thin bed (1)"
    evaluate.add_argument("--thin", type=float, default=1.0, metavar="METRES", help=help)

    shared.add_scoring(study, "random")

    electrofacies = add_command("electrofacies", "clustering", "Make a model of facies without core.")
    shared.add_inputs(electrofacies)
    help = "how many facies to find (4)"
    electrofacies.add_argument("--groups", type=int, default=4, metavar="N", help=help)
    help = f"{', '.join(CLUSTER_METHODS)} ({DEFAULT_CLUSTER_METHOD})"
    electrofacies.add_argument("--method", type=str.lower, choices=CLUSTER_METHODS, metavar="M", help=help)
    shared.add_settings(electrofacies)
    shared.add_labels(electrofacies)
    for flag, help in (
        ("--suggest", "print the evidence for 2 to 20 electrofacies"),
        ("--describe", "print each one's thickness, wells and logs"),
        ("--name-from-core", "name each after the core facies that is commonest in it"),
    ):
        electrofacies.add_argument(flag, action="store_true", help=help)
    shared.add_output(electrofacies, "MODEL")

    add_command("methods", "learning", "List the methods and their settings.")


def _add_batch_commands(add_command: AddCommand) -> None:
    classify = add_command("classify", "classifying", "Classify wells; write one LAS a well and a summary.")
    shared.add_model(classify)
    shared.add_wells(classify)
    shared.add_export(classify)
    classify.add_argument("--mnemonic", default="", metavar="NAME", help="of the facies curve (FACIES)")
    classify.add_argument("--probabilities", action="store_true", help="add a curve for each facies")
    classify.add_argument("--facies-only", action="store_true", help="leave out the original curves")
    help = "add N equally likely facies logs, as REAL_001 and so on"
    classify.add_argument("--realisations", type=int, default=0, metavar="N", help=help)
    classify.add_argument("--seed", type=int, default=0, metavar="N", help="of the realisations (0)")
    help = "the thinnest bed, in place of the model's"
    classify.add_argument("--min-bed", type=float, metavar="METRES", help=help)
    shared.add_output(classify, "FOLDER")

    predict = add_command("predict", "predicting", "Predict a curve; write one LAS a well and a summary.")
    shared.add_model(predict)
    shared.add_wells(predict)
    shared.add_export(predict)
    predict.add_argument("--fill", action="store_true", help="add the measured curve with its gaps filled")
    shared.add_output(predict, "FOLDER")

    summarise = add_command("summarise", "summarising", "Classify wells, and sum up pay by well and zone.")
    shared.add_model(summarise)
    shared.add_wells(summarise)
    shared.add_selection(summarise)
    shared.add_pay(summarise)
    shared.add_output(summarise, "TABLE")

    demo = add_command("demo", "classifying", "Do the whole job on a synthetic field.")
    demo.add_argument("--wells", type=int, default=14, metavar="N", help="the size of the field (14)")
    demo.add_argument("--seed", type=int, default=0, metavar="N")
    shared.add_output(demo, "FOLDER")


def _add_core_command(add_command: AddCommand) -> None:
    match = add_command("match-core", "core", "Suggest the shifts that bring core to log depth.")
    shared.add_wells(match)
    shared.add_core(match)
    shared.add_json(match)
    help = "a folder or table of core photographs, for the project; may be repeated"
    match.add_argument("--photos", type=Path, action="append", default=[], metavar="F", help=help)
    match.add_argument("--reach", type=float, default=6.0, metavar="METRES", help="how far to look (6)")
    help = "the shifts as .csv or .xlsx, or a .lithoscope project with the sure ones applied"
    match.add_argument("-o", "--output", type=Path, metavar="OUT", help=help)


def _add_table_commands(add_command: AddCommand) -> None:
    tops = add_command("tops", "tables", "Write tops as .csv or .xlsx, or as .txt for Petrel.")
    shared.add_wells(tops)
    shared.add_output(tops, "OUT")

    legend = add_command("legend", "tables", "Write a model's facies codes, names and colours as a table.")
    legend.add_argument("model", type=Path, metavar="MODEL", help="a model, or a project")
    shared.add_output(legend, "OUT")

    group = add_command("group-core", "tables", "Write a scheme that groups core descriptions by rock.")
    shared.add_wells(group)
    shared.add_core(group)
    shared.add_output(group, "SCHEME")


def _add_trust_commands(add_command: AddCommand) -> None:
    score = add_command("score", "trusting", "Score a model against wells' core, blind or in training.")
    why = add_command("why", "trusting", "Say why one depth is given its facies.")
    for command in score, why:
        command.add_argument("model", type=Path, metavar="MODEL", help="a model, or a project")
        shared.add_wells(command)
        shared.add_core(command)
    shared.add_json(score)
    why.add_argument("--well", default="", metavar="NAME", help="which well, if several are given")
    why.add_argument("--depth", type=float, required=True, help="measured depth, in the well's unit")


def _add_reading_commands(add_command: AddCommand) -> None:
    inspect = add_command("inspect", "reading", "Show each well's roles, and what the reader repaired.")
    shared.add_wells(inspect)
    shared.add_json(inspect)

    plugs = add_command("plugs", "summarising", "Fit permeability to porosity, for each core facies.")
    shared.add_wells(plugs)
    shared.add_selection(plugs)
    shared.add_labels(plugs)
    for name in "porosity", "permeability":
        plugs.add_argument(f"--{name}", default="", metavar="NAME", help="a plug measurement or a curve")

    convert = add_command("convert", "reading", "Write a well as .csv, .xlsx or .las, with depth ascending.")
    convert.add_argument("file", type=Path, metavar="FILE")
    shared.add_reading(convert)
    shared.add_output(convert, "OUT")
