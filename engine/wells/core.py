"""What was learnt from a well's core, and the shifts that bring it to log depth."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.wells.depths import TOLERANCE, in_ranges
from lithoscope.engine.wells.intervals import Interval, Intervals


class CoreShift(NamedTuple):
    """How far one cored interval moves. Its top and base are core depths."""

    top: float
    base: float
    shift: float
    """Added to core depths to give log depths."""
    fitted: bool = False
    """Whether it was fitted to this well's own core, which flatters the well's score."""


class Measurement(NamedTuple):
    """One property of every plug."""

    unit: str
    values: Floats
    """NaN where it was not measured."""
    is_limit: Mask
    """Where the value is only a limit of detection, as in <0.01."""


@dataclass(frozen=True, eq=False)
class Plugs:
    """Laboratory measurements, in order of core depth."""

    depth: Floats
    measurements: Mapping[str, Measurement]
    is_left_out: Mask | None = None
    """Which plugs the user has left out of fits, training and formulas. None if there are none."""

    @property
    def is_used(self) -> Mask:
        return np.ones(len(self.depth), bool) if self.is_left_out is None else ~self.is_left_out

    def with_left_out(self, is_left_out: Mask) -> "Plugs":
        """With these left out, and no others."""
        return replace(self, is_left_out=is_left_out if is_left_out.any() else None)

    def at_depths(self, depth: Floats) -> "Plugs":
        """The same plugs, each at its new depth."""
        return replace(self, depth=depth).take(np.argsort(depth, kind="stable"))

    def take(self, rows: Ints | Mask) -> "Plugs":
        measurements = {
            name: Measurement(each.unit, each.values[rows], each.is_limit[rows])
            for name, each in self.measurements.items()
        }
        return Plugs(self.depth[rows], measurements).with_left_out(~self.is_used[rows])


class ImageSource(Protocol):
    """A JPEG image, kept on disk until it is needed."""

    def read_bytes(self) -> bytes: ...
    def __hash__(self) -> int: ...


class Photo(NamedTuple):
    """A photograph of one length of core, upright. Its top and base are core depths."""

    top: float
    base: float
    name: str
    image: ImageSource
    thumbnail: ImageSource


@dataclass(frozen=True, repr=False)
class Core:
    """Depths are the core's own, in the well's depth unit, unless a name says otherwise."""

    descriptions: Intervals = field(default_factory=Intervals)
    curve: str = ""
    """The curve that the descriptions were taken from, which is then never an input."""
    plugs: Plugs | None = None
    shifts: tuple[CoreShift, ...] = ()
    """In depth order, without overlaps. Core outside them all stays where it is."""
    photos: tuple[Photo, ...] = ()
    """In depth order."""

    def __repr__(self) -> str:
        plugs = len(self.plugs.depth) if self.plugs else 0
        return f"<Core: {len(self.descriptions)} beds, {plugs} plugs, {len(self.photos)} photographs>"

    def to_log_depth(self, core_depth: Floats) -> Floats:
        log_depth = np.array(core_depth, float)
        for top, base, shift, _ in self.shifts:
            log_depth[in_ranges(core_depth, [(top, base)])] += shift
        return log_depth

    def at_log_depth(self) -> "Core":
        """The same core with its shifts applied to all its parts, and so with no shift left to apply."""
        if not self.shifts:
            return self
        tops = np.array([photo.top for photo in self.photos])
        moves = (self.to_log_depth(tops) - tops).round(9).tolist()
        photos = [
            photo._replace(top=photo.top + move, base=photo.base + move)
            for photo, move in zip(self.photos, moves, strict=True)
        ]
        plugs = self.plugs and self.plugs.at_depths(self.to_log_depth(self.plugs.depth))
        return Core(self.facies, self.curve, plugs, (), tuple(sorted(photos, key=lambda photo: photo.top)))

    @cached_property
    def facies(self) -> Intervals:
        """The descriptions at log depth. Where shifted core overlaps, the deeper core is cut short."""
        if not any(each.shift for each in self.shifts):
            return self.descriptions
        edges = sorted({edge for each in self.shifts for edge in (each.top, each.base)})
        pieces = []
        for top, base, label in self.descriptions:
            cuts = [top, *(edge for edge in edges if top + TOLERANCE < edge < base - TOLERANCE), base]
            pieces += [Interval(above, below, label) for above, below in pairwise(cuts)]
        tops = np.array([piece.top for piece in pieces])
        shifts = (self.to_log_depth(tops) - tops).round(9).tolist()
        moved = [Interval(p.top + by, p.base + by, p.label) for p, by in zip(pieces, shifts, strict=True)]
        beds, reached = [], -np.inf
        for bed in sorted(moved):
            if bed.base > reached + TOLERANCE:
                beds.append(bed._replace(top=max(bed.top, reached)))
                reached = bed.base
        return Intervals(tuple(beds))
