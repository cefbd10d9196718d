"""Which samples are held out. A fold has one mask per well, true where its labels are kept from the fit."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import compress

import numpy as np

from lithoscope.engine.base.arrays import Mask
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.learning.examples import Example
from lithoscope.engine.learning.preparation import Preparation
from lithoscope.engine.logs.depth_matching import fitted_shift_note
from lithoscope.engine.wells.matching import well_key
from lithoscope.engine.wells.well import Well

Fold = list[Mask]

_FOLDS = 5
_MOST_IN_TURN = 12


def outer_folds(
    examples: Sequence[Example], split: str, seed: int, untested: Collection[str]
) -> tuple[str, list[Fold]]:
    """The split that could be made, and its folds. Wells whose keys are `untested` are not to be scored.

    Such a well is still held out along with another well of its borehole.
    """
    free = [example.well.key not in untested for example in examples]
    if split == "none" or not any(free):
        return "none", []
    if split == "random":
        return split, [_random_third(examples, free, seed)]
    boreholes = [example.borehole for example in examples]
    tested = _boreholes_among(boreholes, free)
    varied = _boreholes_among(boreholes, [_has_varied_labels(example) for example in examples])
    if len(tested) == 1 and len(varied) <= 1:
        return "blocks", _hold_out_blocks(examples, [each in tested for each in boreholes], _FOLDS, _FOLDS)
    count = len(tested) if len(tested) <= _MOST_IN_TURN else _FOLDS
    return "wells", _hold_out_boreholes(examples, boreholes, tested, count)


def inner_folds(examples: Sequence[Example], count: int) -> list[Fold]:
    """Folds within the training data: whole boreholes, or depth blocks if there is only one."""
    boreholes = [example.borehole for example in examples]
    tested = _boreholes_among(boreholes, [_has_varied_labels(example) for example in examples])
    if len(tested) > 1:
        return _hold_out_boreholes(examples, boreholes, tested, min(count, len(tested)))
    return _hold_out_blocks(examples, [each in tested for each in boreholes], count, 3 * count)


def _has_varied_labels(example: Example) -> bool:
    labels = example.labels[example.labelled]
    return bool(len(labels) and labels.min() < labels.max())


def _boreholes_among(boreholes: Sequence[int], chosen: Sequence[bool]) -> list[int]:
    return list(dict.fromkeys(compress(boreholes, chosen)))


def _hold_out_boreholes(
    examples: Sequence[Example], boreholes: Sequence[int], tested: Sequence[int], count: int
) -> list[Fold]:
    fold_of = {borehole: position % count for position, borehole in enumerate(tested)}
    folds = [fold_of.get(borehole) for borehole in boreholes]
    return [
        [np.full(len(example.labels), own == fold) for example, own in zip(examples, folds, strict=True)]
        for fold in range(count)
    ]


def _hold_out_blocks(
    examples: Sequence[Example], free: Sequence[bool], count: int, blocks: int
) -> list[Fold]:
    """The free wells are one borehole, so they are cut at the same depths."""
    depths = [example.logs.depth[example.labelled] for example in compress(examples, free)]
    labelled = np.sort(np.concatenate([[], *depths]))
    folds: list[Fold] = [[] for _ in range(count)]
    for example, is_free in zip(examples, free, strict=True):
        above = (np.searchsorted(labelled, example.logs.depth, side="right") - 1).clip(0)
        block = above * blocks // max(len(labelled), 1)
        for number, fold in enumerate(folds):
            fold.append((block % count == number) & is_free)
    return folds


def _random_third(examples: Sequence[Example], free: Sequence[bool], seed: int) -> Fold:
    pool = np.concatenate([e.labelled & ~e.painted & f for e, f in zip(examples, free, strict=True)])
    held = np.zeros(len(pool), bool)
    held[np.random.default_rng(seed).permutation(np.flatnonzero(pool))[: round(pool.sum() / 3)]] = True
    return np.split(held, np.cumsum([len(example.labels) for example in examples])[:-1])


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
    references = {well_key(normalisation.reference) for normalisation in preparation.settings.normalisations}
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
