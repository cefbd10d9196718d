"""`lithoscope-cli`: its arguments, its progress bar and its errors."""

import argparse
import os
import pkgutil
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from lithoscope.engine.base.errors import LithoscopeError, LithoscopeWarning
from lithoscope.engine.cli.terminal import progress_bar, remark
from lithoscope.engine.methods.registry import DEFAULT_METHOD, METHODS


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {message}. See {self.prog} --help.\n")


def main(arguments: Sequence[str] | None = None) -> int:
    # Wells are shared among processes, and idle BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    options = parser().parse_args(arguments)
    try:
        with warnings.catch_warnings(record=True) as notes, progress_bar():
            warnings.simplefilter("always", LithoscopeWarning)
            status = pkgutil.resolve_name(f"lithoscope.engine.cli.{options.target}")(options)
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

    def command(name: str, module: str, help: str) -> argparse.ArgumentParser:
        made = commands.add_parser(name, help=help, description=help)
        made.set_defaults(target=f"{module}:{name}")
        return made

    train = _learning(command("train", "learning", "Train a model on the wells that have core."))
    _with_method(train, "store")
    _with_output(train, "MODEL")

    evaluate = _scoring(command("evaluate", "learning", "Score methods on held-out wells."), "wells")
    _with_method(evaluate, "append")
    evaluate.add_argument(
        "--thin", type=float, default=1.0, metavar="METRES", help="what counts as a thin bed (1)"
    )

    _scoring(command("study", "learning", "Run the comparison study of Dubois and others (2004)."), "random")

    electrofacies = _with_inputs(command("electrofacies", "learning", "Make a model of facies without core."))
    electrofacies.add_argument(
        "--groups", type=int, default=4, metavar="N", help="how many facies to find (4)"
    )
    _with_settings(electrofacies)
    _with_output(electrofacies, "MODEL")

    classify = command("classify", "classifying", "Classify wells, and write one LAS a well and a summary.")
    classify.add_argument("model", type=Path, metavar="MODEL")
    _with_tops(_with_wells(classify))
    classify.add_argument(
        "--probabilities", action="store_true", help="add a probability curve for each facies"
    )
    classify.add_argument("--facies-only", action="store_true", help="leave out the original curves")
    classify.add_argument(
        "--min-bed", type=float, metavar="METRES", help="the thinnest bed, in place of the model's"
    )
    classify.add_argument("--jobs", type=int, metavar="N", help="the most cores to use (all)")
    _with_output(classify, "FOLDER")

    demo = command("demo", "classifying", "Do the whole job on a synthetic field.")
    demo.add_argument("--wells", type=int, default=14, metavar="N", help="the size of the field (14)")
    demo.add_argument("--seed", type=int, default=0, metavar="N")
    _with_output(demo, "FOLDER")

    _with_json(
        _with_wells(command("inspect", "reading", "Show each well's roles, and what the reader repaired."))
    )

    convert = command("convert", "reading", "Write a well as .csv, .xlsx or .las, with depth ascending.")
    convert.add_argument("file", type=Path, metavar="FILE")
    _with_output(convert, "OUT")

    command("methods", "learning", "List the methods and their settings.")
    return top


def _with_wells(made: argparse.ArgumentParser) -> argparse.ArgumentParser:
    made.add_argument(
        "wells", nargs="+", type=Path, metavar="WELL", help="a LAS file, a folder, or a table of logs"
    )
    return made


def _with_tops(made: argparse.ArgumentParser) -> None:
    made.add_argument("--tops", type=Path, metavar="F", help="a table of formation tops")


def _with_output(made: argparse.ArgumentParser, what: str) -> None:
    made.add_argument("-o", "--output", type=Path, required=True, metavar=what)


def _with_json(made: argparse.ArgumentParser) -> None:
    made.add_argument("--json", action="store_true", help="print JSON")


def _with_settings(made: argparse.ArgumentParser) -> None:
    help = "a setting, as NAME=VALUE or METHOD.NAME=VALUE; `methods` lists them"
    made.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help=help)


def _with_method(made: argparse.ArgumentParser, action: str) -> None:
    help = f"{', '.join(METHODS)} ({DEFAULT_METHOD})" + ("; may be repeated" if action == "append" else "")
    made.add_argument("--method", action=action, type=str.lower, metavar="M", help=help)
    made.add_argument("--equalise", action="store_true", help="train on as many samples of each facies")
    made.add_argument(
        "--min-bed", type=float, default=0.0, metavar="METRES", help="the thinnest bed to predict"
    )
    deciding = made.add_mutually_exclusive_group()
    deciding.add_argument(
        "--decision",
        choices=("likeliest", "neighbours"),
        default="likeliest",
        help="predict the likeliest facies, or count a near miss as half a mistake (likeliest)",
    )
    deciding.add_argument("--costs", metavar="FILE", help="predict the facies of least cost by this table")
    _with_settings(made)


def _with_inputs(made: argparse.ArgumentParser) -> argparse.ArgumentParser:
    _with_tops(_with_wells(made))
    made.add_argument("--zones", type=Path, metavar="F", help="a table of which zones are marine")
    made.add_argument(
        "--inputs", default="", metavar="A,B", help="inputs, or a preset: dubois-2004, aliouane-2013"
    )
    made.add_argument("--no-log10", action="store_true", help="use GR and resistivity as they are")
    made.add_argument("--seed", type=int, default=0, metavar="N")
    return made


def _learning(made: argparse.ArgumentParser) -> argparse.ArgumentParser:
    labels = _with_inputs(made).add_mutually_exclusive_group()
    labels.add_argument("--core", type=Path, metavar="F", help="a table of core facies")
    labels.add_argument("--label", metavar="CURVE", help="the curve that holds core facies")
    made.add_argument("--scheme", metavar="NAME|F", help="a built-in scheme or a table (from the labels)")
    return made


def _scoring(made: argparse.ArgumentParser, split: str) -> argparse.ArgumentParser:
    _with_json(_learning(made))
    help = f"hold out whole wells, or a random third, which is optimistic ({split})"
    made.add_argument("--split", choices=("wells", "random"), default=split, help=help)
    made.add_argument(
        "--train-only", action="append", default=[], metavar="WELL", help="never hold this well out"
    )
    made.add_argument(
        "--seeds", type=int, default=1, metavar="N", help="repeat with N seeds, and print the means"
    )
    return made
