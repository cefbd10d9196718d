"""Which wells are one borehole, so that no model is tested on rock that it was trained on."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.logs.inputs.values import are_measured
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.wells.matching import uwi_key, well_key
from lithoscope.engine.wells.well import Well

_RUN = 16  # consecutive readings in one fingerprint
_LEAST_CHANGES = 12  # within a run; a flat line is alike in any two wells
_FINGERPRINTS_KEPT = 256
_LEAST_MATCHES = 2

_GRID_STEP_M = 0.5
_BLOCK_STEPS = 40
_LEAST_STEPS = 75  # compared in a block, over all logs
_LEAST_AGREEMENT = 0.88  # of the rises and falls; different wells stay under 0.75


def group_boreholes(wells: Sequence[Well], logs: Sequence[WellLogs], labelled: Sequence[Mask]) -> list[int]:
    """A number for each well, from 0. Wells that share a name, a UWI or samples share their number."""
    numbers = np.arange(len(wells))
    for first, second in {*_same_names(wells), *_same_readings(logs, labelled), *_same_wiggles(logs)}:
        low, high = sorted((numbers[first], numbers[second]))
        numbers[numbers == high] = low
    return np.unique(numbers, return_inverse=True)[1].tolist()


def keep_fingerprints(logs: WellLogs, labelled: Mask) -> Ints:
    """A few hashes of the labelled readings. They tell the same samples again, but cannot give them back."""
    return fingerprints(logs.at(np.flatnonzero(labelled)))[:_FINGERPRINTS_KEPT]


def shares_readings(kept: Ints, found: Ints) -> bool:
    """Whether a well with the `found` fingerprints has samples of the one whose fingerprints were `kept`."""
    if not len(found):
        return False
    nearest = found[np.searchsorted(found, kept).clip(max=len(found) - 1)]
    return bool(np.count_nonzero(nearest == kept) >= _LEAST_MATCHES)


def fingerprints(logs: WellLogs) -> Ints:
    """The sorted hashes of every run of readings. They depend on neither depth nor the well's other logs."""
    values = logs.values[:, are_measured(logs.names)]
    hashes = np.nan_to_num(values * 1e4).clip(-1e18, 1e18).round().astype(np.int64)
    changes = (np.abs(np.diff(values, axis=0, prepend=np.nan)) > 1e-4).astype(np.int8)
    length = 1
    while length < _RUN:
        hashes = (hashes[:-length] ^ (hashes[:-length] >> 29)) * 0x2545F4914F6CDD1D + hashes[length:]
        changes = changes[:-length] + changes[length:]
        length *= 2
    return np.sort(hashes[changes >= _LEAST_CHANGES])


def _same_names(wells: Sequence[Well]) -> Iterator[tuple[int, int]]:
    first_with: dict[object, int] = {}
    for number, well in enumerate(wells):
        uwi = uwi_key(well.uwi) if well.uwi else ""
        wellhead = uwi[:10] if uwi.isdigit() and len(uwi) in (12, 14) else uwi  # the rest numbers sidetracks
        for key in filter(None, (well_key(well.name), wellhead)):
            yield first_with.setdefault(key, number), number


def _same_readings(logs: Sequence[WellLogs], labelled: Sequence[Mask]) -> Iterator[tuple[int, int]]:
    """Copies, whole or in part, at any depth."""
    kept = [keep_fingerprints(*each) for each in zip(logs, labelled, strict=True)]
    for first, own in enumerate(logs):
        checkpoint()
        found = fingerprints(own)
        yield from ((first, second) for second, other in enumerate(kept) if shares_readings(other, found))


def _same_wiggles(logs: Sequence[WellLogs]) -> Iterator[tuple[int, int]]:
    """Logs that rise and fall together at the same depths: resampled, rounded or rescaled copies."""
    by_block: dict[int, dict[int, Floats]] = defaultdict(dict)
    for number, own in enumerate(logs):
        checkpoint()
        for block, signs in _rises_and_falls(own):
            by_block[block][number] = signs
    for found in by_block.values():
        numbers, signs = list(found), np.array(list(found.values()))
        compared, balance = np.abs(signs) @ np.abs(signs).T, signs @ signs.T
        alike = (compared >= _LEAST_STEPS) & (compared + balance >= 2 * _LEAST_AGREEMENT * compared)
        yield from ((numbers[first], numbers[second]) for first, second in np.argwhere(np.triu(alike, 1)))


def _rises_and_falls(logs: WellLogs) -> Iterator[tuple[int, Floats]]:
    """For each block of a fixed depth grid: 1 where a log rises, -1 where it falls, and otherwise 0."""
    blocks = np.unique(logs.depth // (_GRID_STEP_M * _BLOCK_STEPS)).astype(int)
    grid = (blocks[:, None] * _BLOCK_STEPS + np.arange(_BLOCK_STEPS + 1)) * _GRID_STEP_M
    columns = logs.values[:, are_measured(logs.names)].T
    readings = np.stack([np.interp(grid, logs.depth, each, np.nan, np.nan) for each in columns], axis=1)
    signs = np.nan_to_num(np.sign(np.diff(readings))).astype(np.float32)
    turns = np.count_nonzero(signs[..., 1:] * signs[..., :-1] < 0, axis=-1)
    signs[turns < _BLOCK_STEPS // 5] = 0  # a steady trend is alike in any two wells
    return zip(blocks.tolist(), signs.reshape(len(blocks), -1), strict=True)
