"""The commands of `lithoscope-cli`, and the options of each."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from lithoscope.engine.cli import arguments as shared
from lithoscope.engine.methods.registry import CLUSTER_METHODS, DEFAULT_CLUSTER_METHOD


class Command(NamedTuple):
    module: str
    """It holds a function of the command's name, and is imported only if the command is run."""
    add_options: Callable[[ArgumentParser], None]
    help: str


COMMANDS: dict[str, Command] = {}


def _command(name: str, module: str, help: str) -> Callable[[Callable[[ArgumentParser], None]], None]:
    """List a command, whose options the function below it adds."""

    def register(add_options: Callable[[ArgumentParser], None]) -> None:
        COMMANDS[name] = Command(module, add_options, help)

    return register


def _add_model_or_project(command: ArgumentParser) -> None:
    command.add_argument("model", type=Path, metavar="MODEL", help="a model, or a project")


@_command("train", "learning", "Train a model of facies, or with --target of a curve.")
def _train_options(command: ArgumentParser) -> None:
    shared.add_inputs(command)
    shared.add_labels(command)
    shared.add_method(command, several=False)
    shared.add_target(command)
    help = "whether the file keeps any summary of the cored wells that the model uses (asked, or else kept)"
    command.add_argument("--core-summary", choices=("keep", "drop"), help=help)
    shared.add_output(command, "MODEL")


@_command("evaluate", "learning", "Score methods on held-out wells.")
def _evaluate_options(command: ArgumentParser) -> None:
    shared.add_inputs(command)
    shared.add_labels(command)
    shared.add_method(command, several=True)
    shared.add_target(command)
    shared.add_scoring(command, "wells")
    help = "what counts as a thin bed (1)"
    command.add_argument("--thin", type=float, default=1.0, metavar="METRES", help=help)


@_command("study", "learning", "Run the comparison study of Dubois and others (2004).")
def _study_options(command: ArgumentParser) -> None:
    shared.add_inputs(command)
    shared.add_labels(command)
    shared.add_scoring(command, "random")


@_command("electrofacies", "clustering", "Make a model of facies without core.")
def _electrofacies_options(command: ArgumentParser) -> None:
    shared.add_inputs(command)
    help = "how many facies to find (4)"
    command.add_argument("--groups", type=int, default=4, metavar="N", help=help)
    help = f"{', '.join(CLUSTER_METHODS)} ({DEFAULT_CLUSTER_METHOD})"
    command.add_argument("--method", type=str.lower, choices=CLUSTER_METHODS, metavar="M", help=help)
    shared.add_settings(command)
    shared.add_labels(command)
    for flag, help in (
        ("--suggest", "print the evidence for 2 to 20 electrofacies"),
        ("--describe", "print each one's thickness, wells and logs"),
        ("--name-from-core", "name each after the core facies that is commonest in it"),
    ):
        command.add_argument(flag, action="store_true", help=help)
    shared.add_output(command, "MODEL")


@_command("methods", "learning", "List the methods and their settings.")
def _methods_options(command: ArgumentParser) -> None:
    """It has no options."""


@_command("classify", "classifying", "Classify wells; write one LAS a well and a summary.")
def _classify_options(command: ArgumentParser) -> None:
    shared.add_model(command)
    shared.add_wells(command)
    shared.add_everywhere(command)
    shared.add_export(command)
    command.add_argument("--mnemonic", default="", metavar="NAME", help="of the facies curve (FACIES)")
    command.add_argument("--probabilities", action="store_true", help="add a curve for each facies")
    command.add_argument("--facies-only", action="store_true", help="leave out the original curves")
    help = "add N equally likely facies logs, as REAL_001 and so on"
    command.add_argument("--realisations", type=int, default=0, metavar="N", help=help)
    command.add_argument("--seed", type=int, default=0, metavar="N", help="of the realisations (0)")
    help = "the thinnest bed, in place of the model's"
    command.add_argument("--min-bed", type=float, metavar="METRES", help=help)
    shared.add_output(command, "FOLDER")


@_command("predict", "predicting", "Predict a curve; write one LAS a well and a summary.")
def _predict_options(command: ArgumentParser) -> None:
    shared.add_model(command)
    shared.add_wells(command)
    shared.add_export(command)
    command.add_argument("--fill", action="store_true", help="add the measured curve with its gaps filled")
    shared.add_output(command, "FOLDER")


@_command("summarise", "summarising", "Classify wells, and sum up pay by well and zone.")
def _summarise_options(command: ArgumentParser) -> None:
    shared.add_model(command)
    shared.add_wells(command)
    shared.add_selection(command)
    shared.add_pay(command)
    shared.add_everywhere(command)
    shared.add_output(command, "TABLE")


@_command("demo", "classifying", "Do the whole job on a synthetic field.")
def _demo_options(command: ArgumentParser) -> None:
    command.add_argument("--wells", type=int, default=14, metavar="N", help="the size of the field (14)")
    command.add_argument("--seed", type=int, default=0, metavar="N")
    shared.add_output(command, "FOLDER")


@_command("score", "trusting", "Score a model against wells' core, blind or in training.")
def _score_options(command: ArgumentParser) -> None:
    _add_model_or_project(command)
    shared.add_wells(command)
    shared.add_core(command)
    shared.add_everywhere(command)
    shared.add_json(command)


@_command("why", "trusting", "Say why one depth is given its facies.")
def _why_options(command: ArgumentParser) -> None:
    _add_model_or_project(command)
    shared.add_wells(command)
    shared.add_core(command)
    shared.add_everywhere(command)
    command.add_argument("--well", default="", metavar="NAME", help="which well, if several are given")
    command.add_argument("--depth", type=float, required=True, help="measured depth, in the well's unit")


@_command("inspect", "reading", "Show each well's roles, and what the reader repaired.")
def _inspect_options(command: ArgumentParser) -> None:
    shared.add_wells(command)
    shared.add_json(command)


@_command("plugs", "summarising", "Fit permeability to porosity, for each core facies.")
def _plugs_options(command: ArgumentParser) -> None:
    shared.add_wells(command)
    shared.add_selection(command)
    shared.add_labels(command)
    for name in "porosity", "permeability":
        command.add_argument(f"--{name}", default="", metavar="NAME", help="a plug measurement or a curve")


@_command("convert", "reading", "Write a well as .csv, .xlsx or .las, with depth ascending.")
def _convert_options(command: ArgumentParser) -> None:
    command.add_argument("file", type=Path, metavar="FILE")
    shared.add_reading(command)
    shared.add_output(command, "OUT")


@_command("match-core", "core", "Suggest the shifts that bring core to log depth.")
def _match_core_options(command: ArgumentParser) -> None:
    shared.add_wells(command)
    shared.add_core(command)
    shared.add_json(command)
    help = "a folder or table of core photographs, for the project; may be repeated"
    command.add_argument("--photos", type=Path, action="append", default=[], metavar="F", help=help)
    command.add_argument("--reach", type=float, default=6.0, metavar="METRES", help="how far to look (6)")
    help = "the shifts as .csv or .xlsx, or a .lithoscope project with the sure ones applied"
    command.add_argument("-o", "--output", type=Path, metavar="OUT", help=help)


@_command("tops", "tables", "Write tops as .csv or .xlsx, or as .txt for Petrel.")
def _tops_options(command: ArgumentParser) -> None:
    shared.add_wells(command)
    shared.add_output(command, "OUT")


@_command("legend", "tables", "Write a model's facies codes, names and colours as a table.")
def _legend_options(command: ArgumentParser) -> None:
    _add_model_or_project(command)
    shared.add_output(command, "OUT")


@_command("group-core", "tables", "Write a scheme that groups core descriptions by rock.")
def _group_core_options(command: ArgumentParser) -> None:
    shared.add_wells(command)
    shared.add_core(command)
    shared.add_output(command, "SCHEME")
