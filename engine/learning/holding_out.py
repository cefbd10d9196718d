"""Which training wells may be tested on, whether the target is facies or a curve."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.learning.examples import Example
from lithoscope.engine.learning.preparation import Preparation
from lithoscope.engine.logs.depth_matching import fitted_shift_note
from lithoscope.engine.wells.matching import well_key
from lithoscope.engine.wells.well import Well


def check_split(split: str) -> None:
    if split not in ("wells", "random", "none"):
        raise LithoscopeError(f"There is no split called {split}. Choose wells, random or none.")


def find_untested_wells(
    wells: Sequence[Well], preparation: Preparation, train_only: Collection[str]
) -> dict[str, str]:
    """The wells that train but are never tested on: the reason, by well key."""
    names = {well_key(well.name) for well in wells}
    if unmatched := [name for name in train_only if well_key(name) not in names]:
        raise LithoscopeError(f"{unmatched[0]} is not among the training wells.")
    asked = set(map(well_key, train_only))
    references = {well_key(normalisation.reference) for normalisation in preparation.normalisations}
    reasons = {}
    for well in wells:
        if well_key(well.name) in asked:
            reasons[well.key] = "as asked"
        elif well_key(well.name) in references and len(wells) > 1:
            reasons[well.key] = "it is the reference for normalisation"
        elif preparation.lacks_tops(well):
            reasons[well.key] = "it has no tops"
    return reasons


def note_folds(examples: Sequence[Example], untested: Mapping[str, str]) -> list[str]:
    """The wells that are not held out each in its turn."""
    notes, boreholes = [], defaultdict(list)
    for example in examples:
        boreholes[example.borehole].append(example.well.name)
        if reason := untested.get(example.well.key):
            notes.append(f"{example.well.name} trains but is never tested on: {reason}.")
    for names in boreholes.values():
        if len(names) > 1:
            notes.append(f"{list_first_few(names)} share a name, a UWI or samples, so are held out together.")
    return notes


def name_shifted_wells(wells: Sequence[Well], untested: Collection[str]) -> tuple[str, ...]:
    """The tested wells whose core was shifted to fit their own logs, which flatters their scores."""
    return tuple(well.name for well in wells if well.key not in untested and fitted_shift_note(well))
