"""What a user can tell the readers, and the question that a reader asks when a file does not say."""

import codecs
from collections.abc import Mapping
from dataclasses import dataclass

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import BadFile, LithoscopeError
from lithoscope.engine.logs.roles.units import depth_unit_spelled


@dataclass(frozen=True)
class ReadingOptions:
    """Each field is also a field of `Opening`, a keyword of `open_wells` and a flag of the command line."""

    depth_unit: str = ""
    """The unit of depth in files that state none, such as m or ft. A stated unit stands."""
    encoding: str = ""
    """The encoding of text files, such as cp1251 or gbk. Otherwise it is detected."""
    channels: tuple[str, ...] = ()
    """What to read from DLIS and LIS files: each a FRAME, a CHANNEL or FRAME/CHANNEL. Otherwise all."""
    columns: tuple[tuple[str, str], ...] = ()
    """For a table of logs: fields such as well and depth, each with the heading of its column."""

    def __post_init__(self) -> None:
        if self.depth_unit and not depth_unit_spelled(self.depth_unit):
            raise LithoscopeError(f"{self.depth_unit} is not a unit of depth. Use m or ft.")
        object.__setattr__(self, "depth_unit", depth_unit_spelled(self.depth_unit))
        try:
            "".encode(codecs.lookup(self.encoding or "utf-8").name)
        except LookupError:
            raise LithoscopeError(
                f"There is no encoding called {self.encoding}. Use one such as utf-8, cp1251 or gbk."
            ) from None


DEFAULT_OPTIONS = ReadingOptions()


class Question(BadFile):
    """A file can be read in several ways. Read it again with `option` set to one of `choices`.

    `question` is for the window to ask, and `choices` gives the wording of each value.
    """

    def __init__(self, question: str, option: str, choices: Mapping[str, str]) -> None:
        super().__init__(question, option, choices)
        self.question, self.option, self.choices = question, option, choices

    def __str__(self) -> str:
        flag = "--" + self.option.replace("_", "-")
        return f"{self.question} Answer with {flag} {' or '.join(self.choices)} ({self.option}= in Python)."


def ask_depth_unit(source: str, depth: Floats) -> Question:
    return Question(
        f"{source} does not state the unit of its depths, which run from {depth[0]:g} to {depth[-1]:g}.",
        "depth_unit",
        {"m": "Metres", "ft": "Feet"},
    )
