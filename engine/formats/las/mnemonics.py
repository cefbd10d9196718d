"""The mnemonics of an export, where those that the curves came with will not do."""

from collections.abc import Collection, Sequence
from itertools import count

from lithoscope.engine.formats.export.options import SHORT_NAME
from lithoscope.engine.wells.curve import Heading


def number_if_taken(name: str, taken: Collection[str]) -> str:
    """The name, or the first of NAME_2, NAME_3... that is free. `taken` is in upper case."""
    choices = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(choice for choice in choices if choice.upper() not in taken)


def rename_curve(curve: Heading, name: str) -> Heading:
    """Its description keeps the old name."""
    return curve._replace(mnemonic=name, description=f"{curve.description} (was {curve.mnemonic})".strip())


def distinct_when_cut(curves: Sequence[Heading]) -> list[Heading]:
    """Of curves whose mnemonics start with the same 10 characters, all but the first are renamed."""
    taken = {curve.mnemonic[:SHORT_NAME].upper() for curve in curves}
    seen, distinct = set(), []
    for curve in curves:
        if (cut := curve.mnemonic[:SHORT_NAME].upper()) in seen:
            choices = (f"{curve.mnemonic[: SHORT_NAME - len(str(n)) - 1].rstrip('_')}_{n}" for n in count(2))
            curve = rename_curve(curve, next(name for name in choices if name.upper() not in taken))
            taken.add(curve.mnemonic.upper())
        seen.add(cut)
        distinct.append(curve)
    return distinct
