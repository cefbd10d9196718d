"""What stands between the curves as delivered and the values that are used: splices, edits and aliases."""

from math import inf
from typing import NamedTuple


class LoggingRun(NamedTuple):
    """One curve of a splice. For a role, it says how the curve is read."""

    curve: str
    unit: str = ""
    matrix: str = ""


class Splice(NamedTuple):
    """Curves that together make one log. At each depth, the first that has a value is used."""

    runs: tuple[LoggingRun, ...]
    depths: tuple[float, ...] = ()
    """If given, where each run hands over to the next. The others still fill what a run lacks."""
    by_user: bool = False


class LogEdit(NamedTuple):
    """One stored step. It acts from `top` down to `base`, in the well's depth unit."""

    log: str
    """A role, or `curve:` and a curve's name."""
    kind: str
    """shift, despike, blank or gain."""
    top: float = -inf
    base: float = inf
    shift: float = 0.0
    """Added to depth."""
    gain: float = 1.0
    offset: float = 0.0
    """In the role's fixed unit, or else in the curve's own."""
    window: float = 0.0
    """The length of log against whose median a spike is judged."""


class Alias(NamedTuple):
    """One name for a log that wells call by several mnemonics. If the name is a role, they play it."""

    name: str
    curves: tuple[str, ...]
    """In order of preference."""
    unit: str = ""
    matrix: str = ""
