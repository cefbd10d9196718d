"""What is done to the logs of several wells at once, as they are opened or afterwards."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from lithoscope.engine.base.errors import LithoscopeError, MissingCurve
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.logs.inputs.standard import standard_input
from lithoscope.engine.logs.inputs.values import measured_values
from lithoscope.engine.logs.processing.aliases import group_curves, inherit_aliases, kept_aliases, with_alias
from lithoscope.engine.logs.processing.editing import edit_log, parse_edit
from lithoscope.engine.logs.processing.normalisation import normalisation_to
from lithoscope.engine.logs.processing.splicing import (
    find_log,
    find_runs_in_file,
    parse_splice,
    splice_of,
    splice_runs,
)
from lithoscope.engine.wells.matching import WellFinder
from lithoscope.engine.wells.settings import FieldSettings
from lithoscope.engine.wells.well import Alias, Well


def prepare_logs(well: Well) -> Well:
    """A well that has just been read, with its runs spliced and the user's kept aliases applied."""
    return inherit_aliases(find_runs_in_file(well), kept_aliases())


def apply_aliases(wells: list[Well], aliases: Sequence[Alias], are_all: bool) -> list[Well]:
    """If these are all the wells, an alias that suits none of them is refused."""
    for alias in aliases:
        wells = group_curves(wells, *alias) if are_all else [with_alias(well, alias) for well in wells]
    return wells


def apply_splice_texts(wells: list[Well], texts: Sequence[str], are_all: bool) -> list[Well]:
    """Each splice goes to the well that it names, or else to every well with several runs of its log."""
    for text in [texts] if isinstance(texts, str) else texts:
        name, log, curves, depths = parse_splice(text)
        wells = _change_wells(wells, name, partial(_splice_log, log, curves, depths), are_all)
    return wells


def apply_edit_texts(wells: list[Well], texts: Sequence[str], are_all: bool) -> list[Well]:
    """Each edit goes to the well that it names, or else to every well that has its log."""
    for text in [texts] if isinstance(texts, str) else texts:
        name, log, kind, numbers = parse_edit(text)
        wells = _change_wells(wells, name, partial(_edit_log, log, kind, numbers), are_all)
    return wells


def _edit_log(log: str, kind: str, numbers: dict[str, float], well: Well) -> Well:
    return edit_log(well, log, kind, **numbers)


def _splice_log(log: str, curves: Sequence[str], depths: Sequence[float], well: Well) -> Well:
    """With no `curves`, the runs keep their order."""
    runs = [run.curve for run in splice_of(well, find_log(well, log)).runs]
    if len(runs) < 2:
        raise MissingCurve(f"{well.name} has only one run of {log}. Open the other with it.")
    try:
        return splice_runs(well, log, curves or runs, depths)
    except MissingCurve as error:  # a well with other runs than those named must not be passed over
        raise LithoscopeError(str(error)) from None


def _change_wells(wells: list[Well], name: str, change: Callable[[Well], Well], are_all: bool) -> list[Well]:
    """Change the well of that name or, with no name, every well that has the curves for it."""
    changed, absences = {}, []
    for well in WellFinder(wells).find(name) if name else wells:
        try:
            changed[well.key] = change(well)
        except MissingCurve as absence:
            absences.append(absence)
    if absences and not changed and (are_all or name):
        raise absences[0]
    if are_all and wells and not changed:
        raise LithoscopeError(f"There is no well called {name} to edit. Check its spelling.")
    return [changed.get(well.key, well) for well in wells]


def normalise(wells: Sequence[Well], log: str, reference: str, zones: Sequence[str] = ()) -> list[Well]:
    """The wells with a log such as "GR" matched to the well named `reference`, whole or zone by zone."""
    found, standard = WellFinder(wells).find(reference), standard_input(log)
    if len(found) != 1:
        raise LithoscopeError(f"{len(found)} wells are called {reference}. Name one as the reference.")
    if standard is None or standard.source == "tops":
        raise LithoscopeError(f"{log} cannot be normalised. Choose a recognised log, such as GR.")
    zones = (zones,) if isinstance(zones, str) else tuple(zones)
    Selection(zones=zones).check(found)
    new = normalisation_to(found[0], standard.name, measured_values(found[0], standard.name), zones)
    return [
        replace(well, settings=FieldSettings(normalisations=(new,)).over(well.settings)) for well in wells
    ]
