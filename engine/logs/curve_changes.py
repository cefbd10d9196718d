"""Curves renamed or dropped, with the roles, splices and edits that refer to them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import PurePath

from lithoscope.engine.logs.edited_values import CURVE_PREFIX
from lithoscope.engine.logs.splicing import splice_of, with_splice
from lithoscope.engine.wells.log_sets import LogSet
from lithoscope.engine.wells.log_steps import Splice
from lithoscope.engine.wells.well import Well


def name_log_sets(well: Well) -> Well:
    """The well with each log set marked with its file, while that is still plain."""
    if len(well.sources) != 1 or all(each.source for each in well.log_sets):
        return well
    source = well.sources[0]
    return well.with_log_sets(
        each
        if each.source or is_predicted(each)
        else replace(each, source=source, name=each.name or PurePath(source).name)
        for each in well.log_sets
    )


def keep_log_sets(well: Well, log_sets: Iterable[LogSet]) -> Well:
    """With only these of its log sets, and the roles, splices and edits of their curves."""
    kept = replace(well.with_log_sets(log_sets), splices={})
    kept = replace(kept, roles={role: chosen for role, chosen in well.roles.items() if not chosen.curve})
    for log in dict.fromkeys([*well.roles, *well.splices]):
        splice = splice_of(well, log)
        if runs := tuple(run for run in splice.runs if run.curve in kept.headings):
            by_user = log in well.roles and well.roles[log].by_user
            kept = with_splice(kept, log, splice if runs == splice.runs else Splice(runs), by_user)
    logs = {*kept.roles, *(CURVE_PREFIX + curve for curve in kept.headings)}
    return replace(kept, log_edits=tuple(edit for edit in well.log_edits if edit.log in logs))


def restore_mnemonics(well: Well) -> Well:
    """GR:2 becomes GR again, if the well has no other."""
    names: dict[str, str] = {}
    for name, heading in well.headings.items():
        is_free = heading.mnemonic not in well.headings and heading.mnemonic not in names.values()
        names[name] = heading.mnemonic if is_free and name.startswith(f"{heading.mnemonic}:") else name
    return rename_curves(well, names)


def rename_curves(well: Well, names: Mapping[str, str]) -> Well:
    """With its curves, and all that refers to them, called as the mapping says."""
    logs = {CURVE_PREFIX + old: CURVE_PREFIX + new for old, new in names.items()}
    return replace(
        well.with_log_sets(
            each.with_names({old: names[old] for old in each.headings}) for each in well.log_sets
        ),
        roles={role: each._replace(curve=names.get(each.curve, "")) for role, each in well.roles.items()},
        splices={
            logs.get(log, log): each._replace(
                runs=tuple(r._replace(curve=names.get(r.curve, "")) for r in each.runs)
            )
            for log, each in well.splices.items()
        },
        log_edits=tuple(edit._replace(log=logs.get(edit.log, edit.log)) for edit in well.log_edits),
        core=replace(well.core, curve=names.get(well.core.curve, "")),
    )


def is_predicted(log_set: LogSet) -> bool:
    return all(heading.origin == "model" for heading in log_set.headings.values())
