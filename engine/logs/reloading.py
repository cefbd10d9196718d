"""A file that was corrected after it was opened takes the place of its old curves."""

from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.combine import combine_wells
from lithoscope.engine.logs.curve_changes import keep_log_sets, name_log_sets, restore_mnemonics
from lithoscope.engine.logs.depth_units import in_unit_of
from lithoscope.engine.logs.edited_values import CURVE_PREFIX
from lithoscope.engine.logs.roles import recognise_repaired_curves, with_role
from lithoscope.engine.logs.splicing import splice_of, splice_runs
from lithoscope.engine.wells.core_curves import curve_intervals, lists_changes, with_core_facies
from lithoscope.engine.wells.log_sets import LogSet
from lithoscope.engine.wells.well import Well


def has_changed(known: Well, new: Well) -> bool:
    """Whether a file, read again as `new`, differs from what the known well holds of it."""
    old = [each for each in name_log_sets(known).log_sets if each.source in new.sources]
    is_export = any(heading.legend for heading in new.headings.values())
    if not old or (len(known.sources) > 1 and (is_export or lists_changes(new))):
        # Not all of such a file is kept as it came, so it has changed if it would add something.
        return combine_wells(known, new).digest != known.digest
    fresh = in_unit_of(known, new).log_sets
    return len(old) != len(fresh) or not all(map(_are_same, old, fresh))


def reload_file(known: Well, new: Well) -> Well:
    """The well with the file's new curves. Its tops, core, paint, edits and chosen roles are kept."""
    named = name_log_sets(known)
    if any(heading.legend for heading in new.headings.values()) and len(known.sources) > 1:
        return combine_wells(known, new)
    others = [each for each in named.log_sets if each.source not in new.sources]
    if any(each.source for each in others) or len(others) == len(named.log_sets):
        well = combine_wells(restore_mnemonics(keep_log_sets(replace(named, log_edits=()), others)), new)
    else:
        fresh = in_unit_of(known, name_log_sets(new))
        well = replace(known, log_sets=fresh.log_sets, roles=fresh.roles, splices=fresh.splices)
        well = replace(
            well, notes=new.notes, uwi=new.uwi or known.uwi, location=known.location or new.location
        )
    well = _restore_choices(known, well)
    note = f"Reloaded {PurePath(new.sources[0]).name}, which had changed."
    return replace(well, notes=tuple(dict.fromkeys([*well.notes, note])))


def _restore_choices(before: Well, well: Well) -> Well:
    if (curve := before.core.curve) in well.headings and not lists_changes(well):
        if before.core.descriptions == curve_intervals(before, curve):
            well = with_core_facies(well, curve_intervals(well, curve), curve)
        well = replace(well, roles={role: each for role, each in well.roles.items() if each.curve != curve})
    for role, chosen in before.roles.items():
        if chosen.by_user and (not chosen.curve or chosen.curve in well.headings):
            is_same_heading = before.headings.get(chosen.curve) == well.headings.get(chosen.curve)
            reading = (chosen.unit, chosen.matrix) if is_same_heading else ()
            with suppress(LithoscopeError):  # the corrected curve may no longer suit the role
                well = with_role(well, role, chosen.curve or None, *reading)
    for log in before.splices:
        if (splice := splice_of(before, log)).by_user:
            with suppress(LithoscopeError):  # or it may be gone
                well = splice_runs(well, log, [run.curve for run in splice.runs], splice.depths)
    curves = {CURVE_PREFIX + name for name in well.headings}
    edits = tuple(edit for edit in before.log_edits if edit.log in curves)
    well = recognise_repaired_curves(replace(well, log_edits=edits), edits)
    logs = {*well.roles, *curves}
    return replace(well, log_edits=tuple(edit for edit in before.log_edits if edit.log in logs))


def _are_same(old: LogSet, new: LogSet) -> bool:
    if list(old.headings.values()) != list(new.headings.values()):
        return False
    before, after = old.data.load(), new.data.load()
    pairs = zip(before.columns.values(), after.columns.values(), strict=True)
    return (
        before.header == after.header
        and np.array_equal(before.depth, after.depth)
        and all(first.tobytes() == second.tobytes() for first, second in pairs)
    )
