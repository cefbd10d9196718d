"""Core descriptions, grouped into facies by the rock that each names."""

from collections.abc import Collection
from contextlib import suppress

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.wells.labels import is_code
from lithoscope.engine.wells.rocks import group_by_rock, is_free_text
from lithoscope.engine.wells.scheme import Scheme


def suggest_groups(labels: Collection[str], chosen: Scheme | None) -> tuple[dict[str, str], Scheme | None]:
    """The name of a facies for each label, and the scheme whose codes and key facies the groups should keep.

    A label stays in the facies that the `chosen` scheme gives it. Any other joins the rock that it names.
    A label that names no rock stays a facies of its own, unless it is free text.
    """
    groups = group_by_rock(labels)
    if chosen and is_free_text([facies.name for facies in chosen.facies]):
        chosen = None
    is_wordy = is_free_text(labels)
    alone = [label for label, rock in groups.items() if not rock and (is_code(label) or not is_wordy)]
    present = chosen
    with suppress(LithoscopeError):  # there are none, or too many to be facies
        own = Scheme.from_labels(alone if is_wordy else labels)
        groups |= {label: own[own.code_of(label)].name for label in alone}
        present = chosen or own
    if chosen:
        known = set(labels) - set(chosen.unknown(labels))
        groups |= {label: chosen[chosen.code_of(label)].name for label in known}
    return groups, present
