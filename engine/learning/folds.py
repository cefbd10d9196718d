"""Which samples are held out. A fold has one mask per well, true where its labels are kept from the fit."""

from collections.abc import Collection, Sequence

import numpy as np

from lithoscope.engine.base.arrays import Mask
from lithoscope.engine.base.names import name_key
from lithoscope.engine.learning.examples import Example

Fold = list[Mask]

_FOLDS = 5
_MOST_IN_TURN = 12


def outer_folds(
    examples: Sequence[Example], split: str, seed: int, fixed: Collection[str]
) -> tuple[str, list[Fold]]:
    """The split that could be made, and its folds. Wells whose keys are `fixed` only ever train."""
    free = [example.well.key not in fixed for example in examples]
    if split == "none" or not any(free):
        return "none", []
    if split == "random":
        return split, [_random_third(examples, free, seed)]
    count = len(_names(examples, free))
    if count == 1 and len(_names(examples, [_varied(example) for example in examples])) <= 1:
        return "blocks", _by_blocks(examples, free, _FOLDS, _FOLDS)
    return "wells", _by_wells(examples, free, count if count <= _MOST_IN_TURN else _FOLDS)


def inner_folds(examples: Sequence[Example], count: int) -> list[Fold]:
    """Folds within the training data, for calibration: whole wells, or depth blocks if there is one well."""
    free = [_varied(example) for example in examples]
    wells = len(_names(examples, free))
    return (
        _by_wells(examples, free, min(count, wells))
        if wells > 1
        else _by_blocks(examples, free, count, 3 * count)
    )


def _varied(example: Example) -> bool:
    labels = example.labels[example.labels >= 0]
    return bool(len(labels) and labels.min() < labels.max())


def _names(examples: Sequence[Example], free: Sequence[bool]) -> list[str]:
    # Wells of one name may be one borehole opened twice, so they are held out together.
    return list(
        dict.fromkeys(name_key(e.well.name) for e, is_free in zip(examples, free, strict=True) if is_free)
    )


def _by_wells(examples: Sequence[Example], free: Sequence[bool], count: int) -> list[Fold]:
    fold_of = {name: index % count for index, name in enumerate(_names(examples, free))}
    return [
        [np.full(len(e.labels), fold_of.get(name_key(e.well.name)) == fold) for e in examples]
        for fold in range(count)
    ]


def _by_blocks(examples: Sequence[Example], free: Sequence[bool], count: int, blocks: int) -> list[Fold]:
    folds: list[Fold] = [[] for _ in range(count)]
    for example, is_free in zip(examples, free, strict=True):
        labelled = example.labels >= 0
        block = (np.cumsum(labelled) - 1).clip(0) * blocks // max(labelled.sum(), 1)
        for number, fold in enumerate(folds):
            fold.append((block % count == number) & is_free)
    return folds


def _random_third(examples: Sequence[Example], free: Sequence[bool], seed: int) -> Fold:
    pool = np.concatenate([(e.labels >= 0) & ~e.painted & f for e, f in zip(examples, free, strict=True)])
    held = np.zeros(len(pool), bool)
    held[np.random.default_rng(seed).permutation(np.flatnonzero(pool))[: round(pool.sum() / 3)]] = True
    return np.split(held, np.cumsum([len(example.labels) for example in examples])[:-1])
