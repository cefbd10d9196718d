"""`lithoscope-cli`: how a command is run, with its progress bar and its errors."""

import argparse
import gc
import os
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from lithoscope.engine.base.errors import LithoscopeError, LithoscopeWarning
from lithoscope.engine.cli import applying, handing_over, pay, plugs, properties, training, wells
from lithoscope.engine.cli.arguments import Command
from lithoscope.engine.cli.terminal import progress_bar, remark

# In the order in which --help lists them.
COMMANDS = [
    each
    for module in (training, applying, pay, handing_over, wells, plugs, properties)
    for each in vars(module).values()
    if isinstance(each, Command)
]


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
            status = options.run(options)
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
    for command in COMMANDS:
        subparser = commands.add_parser(
            command.name, help=command.help, description=command.help, allow_abbrev=False
        )
        subparser.set_defaults(run=command.run)
        for add_options in command.options:
            add_options(subparser)
    return top
