"""Facies as depth intervals: core descriptions, painted edits, and beds of a facies log."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Self, TypeVar

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, equal_runs
from lithoscope.engine.wells.depths import TOLERANCE, sample_bases

if TYPE_CHECKING:
    from lithoscope.engine.wells.core import CoreShift

_Span = TypeVar("_Span", "Interval", "CoreShift")
_PLAIN_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?([eE][-+]\d+)?|\d*\.\d+([eE]\d+)?)")


class Interval(NamedTuple):
    """Top included, base excluded. The label is a facies code or name; a scheme says what it means."""

    top: float
    base: float
    label: str


def label_of(value: object) -> str:
    """The one spelling of a cell or sample as a label: 3.0 is "3", and missing is ""."""
    is_missing = value is None or (isinstance(value, float | np.floating) and np.isnan(value))
    text = "" if is_missing else str(value).strip()
    # Not all that Python takes for a number is a code: 1_2 and 1E2 are names.
    is_whole = _PLAIN_NUMBER.fullmatch(text) and float(text).is_integer()
    return str(int(float(text))) if is_whole else text


@dataclass(frozen=True)
class Intervals:
    """Intervals in depth order that do not overlap."""

    items: tuple[Interval, ...] = ()

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Interval]:
        return iter(self.items)

    @classmethod
    def from_samples(cls, depth: Floats, values: np.ndarray, bases: Floats | None = None) -> Self:
        """Beds of equal codes or names. A sample reaches down to its base, by default never across a gap."""
        bases = sample_bases(depth) if bases is None else bases
        starts = np.union1d(equal_runs(values)[0], np.flatnonzero(bases[:-1] < depth[1:]) + 1).astype(int)
        ends = np.append(starts[1:], len(depth))[: len(starts)] - 1
        beds = zip(depth[starts].tolist(), bases[ends].tolist(), map(label_of, values[starts]), strict=True)
        return cls(tuple(Interval(*bed) for bed in beds if bed[2] and bed[1] > bed[0]))

    @cached_property
    def tops(self) -> Floats:
        return np.array([item.top for item in self.items], dtype=float)

    @cached_property
    def bases(self) -> Floats:
        return np.array([item.base for item in self.items], dtype=float)

    @cached_property
    def labels(self) -> frozenset[str]:
        return frozenset(item.label for item in self.items)

    def index_at(self, depth: Floats) -> Ints:
        """The interval that holds each depth, or -1."""
        if not self.items:
            return np.full(len(depth), -1)
        nudged = depth + TOLERANCE
        index = np.searchsorted(self.tops, nudged, side="right") - 1
        return np.where(nudged < self.bases[index], index, -1)

    def paint(self, top: float, base: float, label: str) -> Self:
        """These intervals with a new one laid over them. An empty label erases."""
        above = [item._replace(base=min(item.base, top)) for item in self.items if item.top < top]
        below = [item._replace(top=max(item.top, base)) for item in self.items if item.base > base]
        return type(self)((*above, *([Interval(top, base, label)] if label and base > top else []), *below))


def lay_over(own: Iterable[_Span], added: Sequence[_Span], slack: float = 0.0) -> tuple[_Span, ...]:
    """The added beds or shifts, and the parts of the others that they leave uncovered."""
    return tuple(sorted(uncovered_parts(own, added, slack) + tuple(added)))


def uncovered_parts(spans: Iterable[_Span], covers: Sequence[_Span], slack: float) -> tuple[_Span, ...]:
    """What the covers leave of the spans. What is left only by rounding, within `slack`, is no part."""
    parts: list[_Span] = []
    for span in spans:
        over: Sequence[_Span] = spans_between(covers, span.top, span.base)
        tops, bases = [span.top, *(each.base for each in over)], [*(each.top for each in over), span.base]
        gaps = zip(tops, bases, strict=True)
        parts += [span._replace(top=top, base=base) for top, base in gaps if base - top > slack or not over]
    return tuple(parts)


def spans_between(spans: Sequence[_Span], top: float, base: float) -> Sequence[_Span]:
    """Those that reach between two depths. They must be in depth order, and not overlap."""
    first = bisect_right(spans, top, key=lambda span: span.base)
    return spans[first : bisect_left(spans, base, key=lambda span: span.top)]
