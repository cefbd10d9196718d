"""What is done to the logs of several wells at once, as they are opened or afterwards."""

from collections.abc import Sequence
from dataclasses import replace

from lithoscope.engine.base.errors import LithoscopeError, MissingCurve
from lithoscope.engine.logs.aliases import group_curves, inherit_aliases, kept_aliases, with_alias
from lithoscope.engine.logs.editing import edit_log, parse_edit
from lithoscope.engine.logs.inputs import measured_values
from lithoscope.engine.logs.normalisation import normalisation_to
from lithoscope.engine.logs.selections import Selection
from lithoscope.engine.logs.splicing import find_runs_in_file
from lithoscope.engine.logs.standard_inputs import standard_input
from lithoscope.engine.wells.log_steps import Alias
from lithoscope.engine.wells.matching import WellFinder
from lithoscope.engine.wells.well import Well


def prepare_logs(well: Well) -> Well:
    """A well that has just been read, with its runs spliced and the user's kept aliases applied."""
    return inherit_aliases(find_runs_in_file(well), kept_aliases())


def apply_aliases(wells: list[Well], aliases: Sequence[Alias], are_all: bool) -> list[Well]:
    """If these are all the wells, an alias that suits none of them is refused."""
    for alias in aliases:
        wells = group_curves(wells, *alias) if are_all else [with_alias(well, alias) for well in wells]
    return wells


def apply_edit_texts(wells: list[Well], texts: Sequence[str], are_all: bool) -> list[Well]:
    """Each edit goes to the well that it names, or else to every well that has its log."""
    for text in [texts] if isinstance(texts, str) else texts:
        name, log, kind, numbers = parse_edit(text)
        edited, absences = {}, []
        for well in WellFinder(wells).find(name) if name else wells:
            try:
                edited[well.key] = edit_log(well, log, kind, **numbers)
            except MissingCurve as absence:
                absences.append(absence)
        if absences and not edited and (are_all or name):
            raise absences[0]
        if are_all and wells and not edited:
            raise LithoscopeError(f"There is no well called {name} to edit. Check its spelling.")
        wells = [edited.get(well.key, well) for well in wells]
    return wells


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
        replace(well, normalisations=(*(old for old in well.normalisations if old.input != new.input), new))
        for well in wells
    ]
