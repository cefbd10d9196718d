"""`lithoscope-cli`: how a command is run, with its progress bar and its errors."""

import argparse
import gc
import os
import pkgutil
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from lithoscope.engine.base.errors import LithoscopeError, LithoscopeWarning
from lithoscope.engine.cli.commands import COMMANDS
from lithoscope.engine.cli.terminal import progress_bar, remark


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {message}. See {self.prog} --help.\n")


def main(arguments: Sequence[str] | None = None) -> int:
    # Wells are shared among processes, and idle BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # a command makes many objects and little garbage
    arguments = sys.argv[1:] if arguments is None else arguments
    options = parser(*arguments[:1]).parse_args(arguments)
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


def parser(first_argument: str = "") -> argparse.ArgumentParser:
    """If the first argument is a command, the other commands are left out, which starts it sooner."""
    top = _Parser(prog="lithoscope-cli", description="Classify facies from well logs, without a window.")
    commands = top.add_subparsers(required=True, metavar="COMMAND")
    for name in [first_argument] if first_argument in COMMANDS else COMMANDS:
        module, add_options, help = COMMANDS[name]
        command = commands.add_parser(name, help=help, description=help)
        command.set_defaults(function=f"{module}:{name.replace('-', '_')}")
        add_options(command)
    return top
