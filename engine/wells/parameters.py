"""What a file's header says of a well and its logging, such as the field, the elevation or the matrix."""

import math
from collections.abc import Iterable
from typing import NamedTuple


class Parameter(NamedTuple):
    """One item of a header. Its value stays text, so that 0012 is never 12."""

    mnemonic: str
    unit: str = ""
    value: str = ""
    description: str = ""

    @property
    def number(self) -> float:
        """The number with which the value starts, or NaN."""
        try:
            return float(self.value.split()[0].replace(",", "."))
        except (ValueError, IndexError):
            return math.nan


def find_parameter(parameters: Iterable[Parameter], *mnemonics: str) -> Parameter:
    """The first of the upper-case mnemonics that has a value; else an empty parameter."""
    known = {each.mnemonic.upper(): each for each in reversed(list(parameters)) if each.value}
    return next((known[mnemonic] for mnemonic in mnemonics if mnemonic in known), Parameter(""))
