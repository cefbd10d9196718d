"""A normalisation follows its reference well."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.inputs import measured_values
from lithoscope.engine.logs.normalisation import normalisation_to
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
            if (
                old
                and old.name == each.reference
                and any(getattr(old, s) != getattr(well, s) for s in _SETTINGS)
            ):
                zones = [zone for zone, *_ in each.targets if zone]
                with suppress(LithoscopeError):  # too little of it is left, so the old targets stand
                    updated[place] = normalisation_to(
                        well, each.input, measured_values(well, each.input), zones
                    )
    return tuple(updated)
