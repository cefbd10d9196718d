"""Which wells are one borehole, and which a model has seen, so that none is tested on rock that it knows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.digests import Digests
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.learning.examples import Example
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


class TrainingWell(NamedTuple):
    """What a model keeps of a well that it was trained on. None of it gives the samples back."""

    name: str
    uwi: str = ""
    digest: str = ""
    """Of its first log set, to know it under another name."""
    fingerprints: tuple[int, ...] = ()
    """Of the training samples, to know them in a copy or a sidetrack."""
    inputs: Digests = Digests()
    labels: Digests = Digests()


@dataclass(frozen=True, eq=False)
class TrainingWells:
    """The one record of which wells a model has seen, whatever it learnt from them."""

    items: tuple[TrainingWell, ...]

    def find(self, well: Well) -> int | None:
        """The well's place among them, by its content, its UWI or its name."""
        for content in well.log_sets[0].data.digest, well.digest:
            if content in self._by_digest:
                return self._by_digest[content]
        uwi = uwi_key(well.uwi) if well.uwi else ""
        if uwi in self._by_uwi:
            return self._by_uwi[uwi]
        namesakes = self._by_name.get(well_key(well.name), [])
        return next((number for number in namesakes if not (uwi and self.items[number].uwi)), None)

    def find_by_readings(self, logs: WellLogs) -> int | None:
        """The place of a well with which these logs share samples."""
        found = fingerprints(logs)
        return next((number for number, kept in enumerate(self._kept) if _shares_readings(kept, found)), None)

    @cached_property
    def _by_digest(self) -> dict[str, int]:
        return {each.digest: number for number, each in enumerate(self.items)}

    @cached_property
    def _by_uwi(self) -> dict[str, int]:
        return {uwi_key(each.uwi): number for number, each in enumerate(self.items) if each.uwi}

    @cached_property
    def _by_name(self) -> dict[tuple[str, ...], list[int]]:
        numbers = defaultdict(list)
        for number, each in enumerate(self.items):
            numbers[well_key(each.name)].append(number)
        return numbers

    @cached_property
    def _kept(self) -> list[Ints]:
        return [np.array(each.fingerprints, np.int64) for each in self.items]


def number_boreholes(examples: Sequence[Example]) -> list[Example]:
    """Each with a number, from 0. Wells that share a name, a UWI or samples share their number."""
    numbers = np.arange(len(examples))
    wells, logs = [example.well for example in examples], [example.logs for example in examples]
    for first, second in {*_same_names(wells), *_same_readings(examples), *_same_wiggles(logs)}:
        low, high = sorted((numbers[first], numbers[second]))
        numbers[numbers == high] = low
    boreholes = np.unique(numbers, return_inverse=True)[1].tolist()
    return [example._replace(borehole=number) for example, number in zip(examples, boreholes, strict=True)]


def keep_fingerprints(example: Example) -> Ints:
    """A few hashes of the labelled readings. They tell the same samples again, but cannot give them back."""
    # A plug is one sample, so the run of readings that follows each label counts too.
    is_near_label = np.convolve(example.labelled, np.ones(_RUN))[: len(example.labels)] > 0
    return fingerprints(example.logs.at(np.flatnonzero(is_near_label)))[:_FINGERPRINTS_KEPT]


def _shares_readings(kept: Ints, found: Ints) -> bool:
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


def _same_readings(examples: Sequence[Example]) -> Iterator[tuple[int, int]]:
    """Copies, whole or in part, at any depth."""
    kept = list(map(keep_fingerprints, examples))
    for first, example in enumerate(examples):
        checkpoint()
        found = fingerprints(example.logs)
        yield from ((first, second) for second, other in enumerate(kept) if _shares_readings(other, found))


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
