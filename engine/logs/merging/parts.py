"""What a well holds: its parts, and how each is merged, split, reloaded and brought to another depth unit.

Every field of `Well` belongs to one of `PARTS`.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf
from typing import Any
from uuid import uuid4

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.inputs.lineage import CORE_FACIES
from lithoscope.engine.logs.merging.core import core_outside, describe_bed, merge_core, relabelled_beds
from lithoscope.engine.logs.merging.runs import (
    has_log,
    keep_log_sets,
    merge_edits,
    merge_exclusions,
    merge_runs,
    note_widened_rules,
    source_name,
)
from lithoscope.engine.logs.merging.tops import add_tops, without_ends_of_logs
from lithoscope.engine.logs.processing.aliases import inherit_aliases
from lithoscope.engine.logs.processing.edited_values import CURVE_PREFIX
from lithoscope.engine.logs.processing.splicing import splice_of, splice_runs
from lithoscope.engine.logs.roles.values import recognise_repaired_curves, with_role
from lithoscope.engine.wells.core import Core
from lithoscope.engine.wells.cored_well import (
    curve_intervals,
    lists_changes,
    shifts_without_core,
    with_core_facies,
)
from lithoscope.engine.wells.curve import Heading
from lithoscope.engine.wells.depths import METRES, SAME_DEPTH_M, TOLERANCE, logged_span
from lithoscope.engine.wells.intervals import Interval, Intervals, uncovered_parts
from lithoscope.engine.wells.matching import are_near, uwi_key
from lithoscope.engine.wells.paint import Paint
from lithoscope.engine.wells.parameters import MARINE
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import with_level

_SAME_HEIGHT_M = 0.2  # headers round elevations, and surveys their depths, to a whole foot


class Part:
    """Some of a well's fields. Only those, and any notes, are taken from the wells that it returns."""

    fields: tuple[str, ...]
    """Of `Well`. A dotted name is a field of one of them."""

    def merge(self, first: Well, second: Well) -> Well:
        """What both hold. Where they conflict, the first wins and a note says so.

        They are in one depth unit, and no two of their curves share a name.
        """
        raise NotImplementedError

    def split(self, well: Well, halves: Sequence[Well]) -> Sequence[Well]:
        """Each of the `halves`, which is the whole well with one file's logs, left with its own share."""
        return halves

    def reload(self, well: Well, fresh: Well) -> Well:
        """The well once a corrected file has been read. `fresh` is all its files as they now are."""
        return self.merge(well, fresh)

    def convert(self, well: Well, unit: str) -> Well:
        """With its depths in another unit."""
        return well


def assemble(before: Well, by_part: Sequence[Well]) -> Well:
    """One well from what each of `PARTS` made of a well, with the notes that they added to it."""
    fields: dict[str, Any] = {}
    for part, well in zip(PARTS, by_part, strict=True):
        fields |= {name: getattr(well, name) for name in part.fields if "." not in name}
    remarks = [note for well in by_part for note in well.notes if note not in before.notes]
    fields["notes"] = tuple(dict.fromkeys([*fields["notes"], *remarks]))
    return Well(**fields)


def note_conflicts(well: Well, second: Well, conflicts: Iterable[str]) -> Well:
    source = source_name(second)
    notes = [f"{source} differs in its {what}, so the well keeps its own there." for what in conflicts]
    return replace(well, notes=(*well.notes, *notes))


def _converted(depth: Any, well: Well, unit: str) -> Any:
    """A depth, or an array of them. It is rounded, so that what is converted back is as it was."""
    converted = np.round(depth * (well.metres / METRES[unit]), 6)
    return converted if isinstance(depth, np.ndarray) else float(converted)


def _converted_items(items: Iterable[Any], well: Well, unit: str, *lengths: str) -> tuple[Any, ...]:
    """Named tuples, with these of their fields converted."""
    return tuple(
        item._replace(**{name: _converted(getattr(item, name), well, unit) for name in lengths})
        for item in items
    )


def depth_in(well: Well, other: Well) -> Floats:
    """The other well's depths, in this well's unit."""
    same = other.depth_unit == well.depth_unit
    return other.depth if same else _converted(other.depth, other, well.depth_unit)


def _depths_of_others(half: Well, halves: Sequence[Well]) -> Intervals:
    """A depth belongs to the first half that was logged there or, if none was, to the first of all."""
    owners = Intervals((Interval(-inf, inf, "0"),))
    for number, each in reversed(list(enumerate(halves))):
        owners = owners.paint(*logged_span(each.depth), str(number))
    return Intervals(tuple(each for each in owners if each.label != str(halves.index(half))))


class _LogSets(Part):
    fields = "log_sets", "depth_unit", "depth_unit_guessed"

    def merge(self, first: Well, second: Well) -> Well:
        # A well names one curve as its core, so any other must say in its heading what it holds.
        further_core = [second.core.curve] if first.core.curve not in ("", second.core.curve) else []
        return _mark_as_core(_with_logs_of_both(first, second), further_core)

    def reload(self, well: Well, fresh: Well) -> Well:
        marked = [name for name, each in well.headings.items() if CORE_FACIES in each.lineage]
        return _mark_as_core(fresh, marked)

    def convert(self, well: Well, unit: str) -> Well:
        log_sets = []
        for log_set in well.log_sets:
            samples = log_set.data.load()
            data = replace(samples, depth=_converted(samples.depth, well, unit))
            log_sets.append(replace(log_set, index=log_set.index._replace(unit=unit), data=data))
        return replace(well, depth_unit=unit).with_log_sets(log_sets)


def _mark_as_core(well: Well, curves: Sequence[str]) -> Well:
    log_sets = []
    for log_set in well.log_sets:
        headings = {name: as_core(own) if name in curves else own for name, own in log_set.headings.items()}
        log_sets.append(replace(log_set, headings=headings) if set(curves) & set(headings) else log_set)
    return well.with_log_sets(log_sets)


def as_core(heading: Heading) -> Heading:
    """With a lineage that bars the curve as a model's input."""
    return heading._replace(lineage=tuple(sorted({*heading.lineage, CORE_FACIES})))


def _with_logs_of_both(first: Well, second: Well) -> Well:
    """A mere copy of the first has no curves left, and adds no log set."""
    return first.with_log_sets([*first.log_sets, *second.log_sets]) if second.headings else first


class _Processing(Part):
    fields = (
        *("roles", "splices", "log_edits", "aliases", "exclusions"),
        *("exclusions.zones", "exclusions.ranges", "exclusions.bit_sizes"),
        *("exclusions.washout", "exclusions.density_correction", "exclusions.screen"),
    )

    def merge(self, first: Well, second: Well) -> Well:
        well = merge_runs(_with_logs_of_both(first, second), first, second)
        edits, lost_edits = merge_edits(well, first, second)
        rules, lost_rules = merge_exclusions(first, second)
        well = inherit_aliases(replace(well, log_edits=edits, exclusions=rules), second.aliases)
        well = replace(well, notes=(*well.notes, *note_widened_rules(first, second)))
        return note_conflicts(well, second, lost_edits + lost_rules)

    def split(self, well: Well, halves: Sequence[Well]) -> Sequence[Well]:
        shares = []
        for half in halves:
            half, (top, base) = keep_log_sets(well, half.log_sets), logged_span(half.depth)
            edits = (e for e in well.log_edits if has_log(half, e.log) and e.top < base and e.base > top)
            ranges = tuple(each for each in well.exclusions.ranges if each[0] < base and each[1] > top)
            shares.append(
                replace(half, log_edits=tuple(edits), exclusions=replace(well.exclusions, ranges=ranges))
            )
        return shares

    def reload(self, well: Well, fresh: Well) -> Well:
        roles = {role: each for role, each in fresh.roles.items() if each.curve != well.core.curve}
        fresh = replace(fresh, roles=roles, aliases=well.aliases, exclusions=well.exclusions)
        for role, chosen in well.roles.items():
            if chosen.by_user and (not chosen.curve or chosen.curve in fresh.headings):
                is_same_heading = well.headings.get(chosen.curve) == fresh.headings.get(chosen.curve)
                reading = (chosen.unit, chosen.matrix) if is_same_heading else ()
                with suppress(LithoscopeError):  # the corrected curve may no longer suit the role
                    fresh = with_role(fresh, role, chosen.curve or None, *reading)
        for log in well.splices:
            if (splice := splice_of(well, log)).by_user:
                with suppress(LithoscopeError):  # or it may be gone
                    fresh = splice_runs(fresh, log, [run.curve for run in splice.runs], splice.depths)
        of_curves = tuple(
            e for e in well.log_edits if e.log.startswith(CURVE_PREFIX) and has_log(fresh, e.log)
        )
        fresh = recognise_repaired_curves(replace(fresh, log_edits=of_curves), of_curves)
        return replace(fresh, log_edits=tuple(edit for edit in well.log_edits if has_log(fresh, edit.log)))

    def convert(self, well: Well, unit: str) -> Well:
        def convert(*depths: float) -> Any:
            return tuple(_converted(depth, well, unit) for depth in depths)

        rules = well.exclusions
        return replace(
            well,
            splices={log: each._replace(depths=convert(*each.depths)) for log, each in well.splices.items()},
            log_edits=_converted_items(well.log_edits, well, unit, "top", "base", "shift", "window"),
            exclusions=replace(
                rules,
                ranges=tuple(convert(top, base) for top, base in rules.ranges),
                bit_sizes=tuple((_converted(top, well, unit), size) for top, size in rules.bit_sizes),
            ),
        )


class _Tops(Part):
    """Every half of a split keeps them all, since a zone may start above its logs and end below them."""

    fields = "tops", "levels", "level", "tops_unit_assumed", "tops_faults"

    def merge(self, first: Well, second: Well) -> Well:
        if not (second.tops or second.levels):
            return first
        if not (first.tops or first.levels):
            return replace(second, notes=first.notes)
        first, second = without_ends_of_logs(first, second), without_ends_of_logs(second, first)
        well, clash = add_tops(first, second)
        if clash:
            well, clash = add_tops(second, first, may_divide=False)
        well = replace(with_level(well, first.level or well.level), notes=first.notes)
        return note_conflicts(well, second, [f"tops ({clash})"] if clash else [])

    def reload(self, well: Well, fresh: Well) -> Well:
        # To merge would bring back the file's tops that the user has deleted, or replaced by a table's.
        return well if well.tops or well.levels else fresh

    def convert(self, well: Well, unit: str) -> Well:
        levels = {level: _converted_items(tops, well, unit, "depth") for level, tops in well.levels.items()}
        return replace(well, tops=_converted_items(well.tops, well, unit, "depth"), levels=levels)


class _Core(Part):
    fields = "core", "core.descriptions", "core.curve", "core.plugs", "core.shifts", "core.photos"

    def merge(self, first: Well, second: Well) -> Well:
        if Core() in (first.core, second.core):
            return replace(first, core=second.core) if first.core == Core() else first
        well, conflicts = merge_core(first, second)
        return note_conflicts(well, second, conflicts)

    def split(self, well: Well, halves: Sequence[Well]) -> Sequence[Well]:
        mnemonic = well.headings[well.core.curve].mnemonic if well.core.curve in well.headings else None

        def core_curve_in(half: Well) -> str:
            return next((name for name, each in half.headings.items() if each.mnemonic == mnemonic), "")

        # Where two files were logged, core belongs to the one that it came with.
        in_order = sorted(
            halves, key=lambda half: (well.core.curve not in half.headings, not core_curve_in(half))
        )
        shares = []
        for half in halves:
            core = core_outside(well.core, _depths_of_others(half, in_order))
            idle = shifts_without_core(replace(half, core=core), core.shifts)
            shifts = tuple(each for each in core.shifts if each not in idle)
            shares.append(replace(half, core=replace(core, curve=core_curve_in(half), shifts=shifts)))
        return shares

    def reload(self, well: Well, fresh: Well) -> Well:
        curve = well.core.curve
        if well.core == Core():
            return fresh
        if curve not in fresh.headings:
            return with_core_facies(well, well.core.descriptions)
        if not lists_changes(fresh) and well.core.descriptions == curve_intervals(well, curve):
            return with_core_facies(well, curve_intervals(fresh, curve), curve)
        return well

    def convert(self, well: Well, unit: str) -> Well:
        core = well.core
        converted = replace(
            core,
            descriptions=Intervals(_converted_items(core.descriptions, well, unit, "top", "base")),
            plugs=core.plugs and replace(core.plugs, depth=_converted(core.plugs.depth, well, unit)),
            shifts=_converted_items(core.shifts, well, unit, "top", "base", "shift"),
            photos=_converted_items(core.photos, well, unit, "top", "base"),
        )
        return replace(well, core=converted)


class _Trajectory(Part):
    fields = "location", "survey", "elevation"

    def merge(self, first: Well, second: Well) -> Well:
        location, survey = first.location or second.location, first.survey or second.survey
        elevation = second.elevation if first.elevation is None else first.elevation
        conflicts, slack = [], _SAME_HEIGHT_M / first.metres
        if are_near(location, second.location) is False:
            conflicts.append("location")
        if survey and (other := second.survey) and np.abs(survey.tvd_at(other.md) - other.tvd).max() > slack:
            conflicts.append("survey")
        if second.elevation is not None and abs((elevation or 0.0) - second.elevation) > slack:
            conflicts.append(f"elevation ({second.elevation:g} {first.depth_unit})")
        well = replace(first, location=location, survey=survey, elevation=elevation)
        return note_conflicts(well, second, conflicts)

    def convert(self, well: Well, unit: str) -> Well:
        survey = well.survey and well.survey.scale_by(well.metres / METRES[unit])
        elevation = well.elevation and _converted(well.elevation, well, unit)
        return replace(well, survey=survey, elevation=elevation)


class _Interpretation(Part):
    fields = "paint", "settings", "facies_in_use"

    def merge(self, first: Well, second: Well) -> Well:
        conflicts = [
            f"paint ({describe_bed(bed, first.depth_unit)})"
            for own in first.paint
            for other in second.paint
            if other.is_of(own.scheme)
            for bed in relabelled_beds(other.beds, own.beds, SAME_DEPTH_M / first.metres)[:1]
        ]
        # Where two layers of paint overlap, the later counts.
        paint = (*(each for each in second.paint if each not in first.paint), *first.paint)
        well = replace(first, paint=paint, settings=first.settings.over(second.settings))
        kept, other = well.settings, second.settings
        conflicts += [f"formula {each.name}" for each in other.formulas if each not in kept.formulas]
        conflicts += [
            f"normalisation of {n.input}" for n in other.normalisations if n not in kept.normalisations
        ]
        conflicts += [
            f"environment of {cell.zone}" if cell.name == MARINE else f"parameter {cell.name}"
            for cell in other.parameters.cells
            if kept.parameters.value_at(cell) != cell.value
        ]
        return note_conflicts(well, second, conflicts)

    def split(self, well: Well, halves: Sequence[Well]) -> Sequence[Well]:
        shares = []
        for half in halves:
            gone = _depths_of_others(half, halves)
            layers = [(scheme, uncovered_parts(beds, gone.items, TOLERANCE)) for scheme, beds in well.paint]
            paint = tuple(Paint(scheme, Intervals(beds)) for scheme, beds in layers if beds)
            shares.append(replace(half, paint=paint))
        return shares

    def convert(self, well: Well, unit: str) -> Well:
        """Formulas and normalisations record their own depth unit."""
        layers = [(scheme, _converted_items(beds, well, unit, "top", "base")) for scheme, beds in well.paint]
        return replace(well, paint=tuple(Paint(scheme, Intervals(beds)) for scheme, beds in layers))


class _Provenance(Part):
    fields = "name", "uwi", "key", "sources", "tables", "notes"

    def merge(self, first: Well, second: Well) -> Well:
        return replace(
            first,
            uwi=first.uwi if uwi_key(first.uwi) else second.uwi or first.uwi,
            sources=tuple(dict.fromkeys(first.sources + second.sources)),
            tables=tuple(dict.fromkeys(first.tables + second.tables)),
            notes=first.notes + second.notes,
        )

    def split(self, well: Well, halves: Sequence[Well]) -> Sequence[Well]:
        shares: list[Well] = []
        for half in halves:
            file = half.log_sets[0]
            half = replace(half, sources=(file.source,) if file.source else well.sources, notes=())
            shares.append(
                replace(half, name=f"{well.name} ({file.name})", key=uuid4().hex) if shares else half
            )
        return shares

    def reload(self, well: Well, fresh: Well) -> Well:
        return replace(self.merge(well, fresh), uwi=fresh.uwi or well.uwi, notes=fresh.notes)


PARTS = _LogSets(), _Processing(), _Tops(), _Core(), _Trajectory(), _Interpretation(), _Provenance()
