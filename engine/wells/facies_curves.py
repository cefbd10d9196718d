"""The names of the curves in which an export holds one facies log."""

import re
from collections.abc import Iterable
from itertools import count

CONFIDENCE, SECOND, UNFAMILIAR, VARIANT, EDITED = "_CONF", "_2ND", "_UNFAM", "_VAR", "_EDIT"
SECOND_CONFIDENCE = SECOND + CONFIDENCE
_ENDINGS = "|".join([CONFIDENCE, SECOND, SECOND_CONFIDENCE, UNFAMILIAR, VARIANT, EDITED, r"_P-?\d+", ""])


def probability_ending(code: int) -> str:
    return f"_P{code}"


def facies_family(name: str, names: Iterable[str]) -> list[str]:
    """Those of the names that belong to the facies curve of that name, itself included."""
    pattern = re.compile(f"{re.escape(name)}({_ENDINGS})(:\\d+)?", re.I)
    return list(filter(pattern.fullmatch, names))


def free_name(names: Iterable[str], wanted: str = "FACIES") -> str:
    """FACIES, or the first of FACIES_2, FACIES_3... whose family would replace none of the names."""
    names = list(names)
    choices = (wanted if number == 1 else f"{wanted}_{number}" for number in count(1))
    return next(name for name in choices if not facies_family(name, names))
