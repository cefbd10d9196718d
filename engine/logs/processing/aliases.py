"""One name, or one role, for a log that wells call by different mnemonics."""

import csv
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lithoscope.engine.base.errors import BadFile, LithoscopeError, MissingCurve
from lithoscope.engine.base.names import split_list
from lithoscope.engine.base.progress import steps
from lithoscope.engine.logs.processing.edited_values import CURVE_PREFIX
from lithoscope.engine.logs.processing.splicing import splice_of, with_splice
from lithoscope.engine.logs.roles.units import ROLES
from lithoscope.engine.logs.roles.values import judge_run, with_auto_role
from lithoscope.engine.wells.curve import has_value
from lithoscope.engine.wells.well import Alias, Splice, Well

Wanted = str | Sequence[str | Alias] | Mapping[str, str]


def group_curves(
    wells: Iterable[Well], name: str, curves: Sequence[str], unit: str = "", matrix: str = ""
) -> list[Well]:
    """The wells with these mnemonics under one name: `group_curves(wells, "SIGMA", ["SIGM", "SIGF"])`.

    If the name is a role, the curves play it. A model that is trained afterwards does the same to new wells.
    """
    wells, alias = list(wells), make_alias(name, curves, unit, matrix)
    if wells and not any(find_members(well, alias) for well in wells):
        raise MissingCurve(f"No well has a curve called {' or '.join(alias.curves)}. Check its spelling.")
    return [with_alias(well, alias) for well in steps(wells)]


def make_alias(name: str, curves: Sequence[str], unit: str = "", matrix: str = "") -> Alias:
    names = tuple(dict.fromkeys(split_list(curves)))
    if not name.strip() or not names:
        raise LithoscopeError("Give a role or a name, and its curves, as in GR=GAMMA or SIGMA=SIGM,SIGF.")
    role = next((role for role in ROLES if role.casefold() == name.strip().casefold()), None)
    return Alias(role or name.strip(), names, unit, matrix)


def parse_aliases(wanted: Wanted) -> list[Alias]:
    """From `GR=GAMMA`, a list of such texts, or a dictionary. The curves of a repeated name add up."""
    if isinstance(wanted, Mapping):
        return [make_alias(name, curves) for name, curves in wanted.items()]
    aliases: dict[str, Alias] = {}
    for each in [wanted] if isinstance(wanted, str) else wanted:
        alias = each if isinstance(each, Alias) else make_alias(*each.partition("=")[::2])
        earlier = aliases[alias.name].curves if alias.name in aliases else ()
        aliases[alias.name] = alias._replace(curves=earlier + alias.curves)
    return list(aliases.values())


def with_alias(well: Well, alias: Alias) -> Well:
    """The well remembers the alias even if it has none of the curves, so that a model learns it."""
    others = (each for each in well.aliases if each.name.casefold() != alias.name.casefold())
    well = replace(well, aliases=(*others, alias))
    if alias.name in ROLES and (curves := find_members(well, alias)):
        runs, refusals = [], []
        for curve in curves:
            try:
                runs.append(judge_run(well, alias.name, curve, alias.unit, alias.matrix))
            except LithoscopeError as refusal:
                refusals += [refusal] if has_value(well.values(curve)).any() else []
        if runs:
            return with_splice(well, alias.name, Splice(tuple(runs)), by_user=True)
        if refusals:
            raise refusals[0]
    return well


def without_alias(well: Well, name: str) -> Well:
    alias = alias_named(well, name)
    well = replace(well, aliases=tuple(each for each in well.aliases if each != alias))
    if alias and alias.name in well.roles and well.roles[alias.name].curve in find_members(well, alias):
        return with_auto_role(well, alias.name)
    return well


def inherit_aliases(well: Well, aliases: Iterable[Alias]) -> Well:
    """With the aliases of a project, a model or the user, except where the well has a choice of its own."""
    for alias in aliases:
        chosen = well.roles.get(alias.name)
        if not alias_named(well, alias.name) and not (chosen and chosen.by_user):
            with suppress(LithoscopeError):  # here the mnemonic means something else
                well = with_alias(well, alias)
    return well


def aliases_of(wells: Iterable[Well]) -> tuple[Alias, ...]:
    return tuple({alias.name.casefold(): alias for well in wells for alias in well.aliases}.values())


def alias_named(well: Well, name: str) -> Alias | None:
    return next((alias for alias in well.aliases if alias.name.casefold() == name.casefold()), None)


def find_members(well: Well, alias: Alias) -> list[str]:
    """The well's curves that the alias names, with their further runs, in order of preference."""
    by_case = {name.casefold(): name for name in reversed(list(well.headings))}
    names = alias.curves if alias.name in ROLES else (*alias.curves, alias.name)
    found = (by_case[name.casefold()] for name in names if name.casefold() in by_case)
    runs = (run for curve in found for run in splice_of(well, CURVE_PREFIX + curve).runs)
    return list(dict.fromkeys(run.curve for run in runs))


def kept_aliases_path() -> Path:
    """The table of the aliases that the user keeps for later projects."""
    shared = os.environ.get("XDG_CONFIG_HOME") or os.environ.get("APPDATA")
    folder = os.environ.get("LITHOSCOPE_CONFIG") or Path(shared or Path.home() / ".config", "lithoscope")
    return Path(folder, "aliases.csv")


def kept_aliases() -> list[Alias]:
    """Each row of the table is a name, a unit, a matrix, and then the curves."""
    path = kept_aliases_path()
    if not path.is_file():
        return []
    try:
        rows = csv.reader(path.read_text("utf-8-sig").splitlines())
        return [make_alias(name, curves, unit, matrix) for name, unit, matrix, *curves in filter(any, rows)]
    except (OSError, ValueError, csv.Error, LithoscopeError) as error:
        raise BadFile(f"The kept aliases in {path} cannot be read. Mend or delete that file.") from error


def keep_alias(name: str, curves: Sequence[str] = (), unit: str = "", matrix: str = "") -> None:
    """Apply an alias to every well that is opened from now on. With no curves, it is forgotten."""
    aliases = [each for each in kept_aliases() if each.name.casefold() != name.casefold()]
    if curves:
        aliases.append(make_alias(name, curves, unit, matrix))
    path = kept_aliases_path()
    draft = path.with_suffix(".new")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([each.name, each.unit, each.matrix, *each.curves] for each in aliases)
        draft.replace(path)
    except OSError as error:
        raise BadFile(f"Cannot write {path}: {error.strerror}. Check its folder.") from error
