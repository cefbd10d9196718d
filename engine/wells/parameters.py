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


_EMPTY = Parameter("")


def find_parameter(parameters: Iterable[Parameter], *mnemonics: str) -> Parameter:
    """The first of the upper-case mnemonics that has a value; else an empty parameter."""
    found = [each for each in parameters if each.value and each.mnemonic.upper() in mnemonics]
    if len(found) < 2:
        return found[0] if found else _EMPTY
    return min(found, key=lambda each: mnemonics.index(each.mnemonic.upper()))
