"""A normalisation follows its reference well."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.inputs.values import measured_values
from lithoscope.engine.logs.processing.normalisation import normalisation_to
from lithoscope.engine.wells.well import Normalisation, Well

_SETTINGS = ["name", "digest", "roles", "splices", "log_edits", "exclusions", "tops"]


def follow_references(
    normalisations: tuple[Normalisation, ...], before: Mapping[str, Well], changed: Iterable[Well]
) -> tuple[Normalisation, ...]:
    """With new targets where the reference has been edited, reloaded, renamed or partly left out."""
    updated = list(normalisations)
    for well in changed if normalisations else ():
        old = before.get(well.key)
        for place, each in enumerate(normalisations):
            if old and old.name == each.reference and _settings_differ(old, well):
                zones = [zone for zone, *_ in each.targets if zone]
                with suppress(LithoscopeError):  # too little of it is left, so the old targets stand
                    values = measured_values(well, each.input)
                    updated[place] = normalisation_to(well, each.input, values, zones)
    return tuple(updated)


def _settings_differ(old: Well, new: Well) -> bool:
    return any(getattr(old, setting) != getattr(new, setting) for setting in _SETTINGS)
