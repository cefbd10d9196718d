"""A well in the depth unit of another."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.wells.core import Core
from lithoscope.engine.wells.intervals import Interval, Intervals
from lithoscope.engine.wells.well import Top, Well


def depth_in(well: Well, other: Well) -> Floats:
    """The other well's depths, in this well's unit."""
    same = other.depth_unit == well.depth_unit
    return other.depth if same else np.round(other.depth * (other.metres / well.metres), 6)


def in_unit_of(known: Well, well: Well) -> Well:
    """The well with its depths in the other's unit."""
    if known.depth_unit == well.depth_unit:
        return well
    scale, rules = well.metres / known.metres, well.exclusions
    log_sets = []
    for log_set in well.log_sets:
        samples = log_set.data.load()
        data = replace(samples, depth=np.round(samples.depth * scale, 6))
        log_sets.append(replace(log_set, index=known.index, data=data))

    def scale_tops(tops: Iterable[Top]) -> tuple[Top, ...]:
        return tuple(Top(top.name, top.depth * scale) for top in tops)

    return replace(
        replace(well, depth_unit=known.depth_unit).with_log_sets(log_sets),
        tops=scale_tops(well.tops),
        levels={level: scale_tops(tops) for level, tops in well.levels.items()},
        core=_scale_core(well.core, scale),
        paint=tuple(each._replace(beds=_scale_beds(each.beds, scale)) for each in well.paint),
        survey=well.survey and well.survey.scale_by(scale),
        elevation=well.elevation and well.elevation * scale,
        splices={
            log: s._replace(depths=tuple(d * scale for d in s.depths)) for log, s in well.splices.items()
        },
        log_edits=tuple(
            e._replace(top=e.top * scale, base=e.base * scale, shift=e.shift * scale, window=e.window * scale)
            for e in well.log_edits
        ),
        exclusions=replace(
            rules,
            ranges=tuple((top * scale, base * scale) for top, base in rules.ranges),
            bit_sizes=tuple((top * scale, size) for top, size in rules.bit_sizes),
        ),
    )


def _scale_core(core: Core, scale: float) -> Core:
    return replace(
        core,
        descriptions=_scale_beds(core.descriptions, scale),
        plugs=core.plugs and replace(core.plugs, depth=core.plugs.depth * scale),
        shifts=tuple(
            s._replace(top=s.top * scale, base=s.base * scale, shift=s.shift * scale) for s in core.shifts
        ),
        photos=tuple(photo._replace(top=photo.top * scale, base=photo.base * scale) for photo in core.photos),
    )


def _scale_beds(beds: Intervals, scale: float) -> Intervals:
    return Intervals(tuple(Interval(top * scale, base * scale, label) for top, base, label in beds))
