"""Facies that Lithoscope predicted are not core. A model scored against them only agrees with itself."""

import re
from collections.abc import Sequence

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import name_key
from lithoscope.engine.wells import facies_curves
from lithoscope.engine.wells.well import Well

INTERVAL_HEADINGS = ("Well", "Top", "Base", "Facies", "Code", "Unit", "UWI")
"""Those of an export of predicted beds."""

_COMPANIONS = facies_curves.SECOND_CONFIDENCE, facies_curves.UNFAMILIAR, facies_curves.VARIANT
_REALISATION = re.compile(r"REAL_\d{3,}(:\d+)?")
_CAUSE = "and not core: a model that learns from predictions is only scored against itself."


def predicted_curves(well: Well) -> set[str]:
    """The well's facies predictions, companions and realisations. A table keeps only their names."""
    names = list(well.headings)
    accompanied = set(_names_with_companions(names))
    facies = [name for name in names if well.headings[name].legend or name in accompanied]
    found = {member for name in facies for member in facies_curves.facies_family(name, names)}
    return found | set(filter(_REALISATION.fullmatch, names if facies else ()))


def refuse_own_prediction(well: Well, curve: str) -> None:
    """Raise if the curve, which is about to serve as core, is a model's output."""
    if curve in well.headings and (well.headings[curve].origin == "model" or curve in predicted_curves(well)):
        raise LithoscopeError(
            f"{curve} in {well.name} is Lithoscope's own prediction, {_CAUSE} "
            "Use the core descriptions, or paint the beds that you have checked and train with edits."
        )


def refuse_predicted_table(headings: Sequence[str], file_name: str) -> None:
    """Raise if a table, which is about to be read as core, is an export of predictions."""
    keys = [name_key(heading) for heading in headings]
    if keys[: len(INTERVAL_HEADINGS)] == [name_key(heading) for heading in INTERVAL_HEADINGS]:
        raise LithoscopeError(
            f"{file_name} is an export of Lithoscope's own predictions, {_CAUSE} "
            "If you have replaced its beds with core descriptions, delete its Code column."
        )
    if predicted := _names_with_companions(headings):
        raise LithoscopeError(
            f"{predicted[0]} in {file_name} is Lithoscope's own prediction, {_CAUSE} "
            "Import a table that holds only core descriptions."
        )


def _names_with_companions(names: Sequence[str]) -> list[str]:
    keys = {name.strip().upper() for name in names}
    return [name for name in names if _has_companions(name.strip().upper(), keys)]


def _has_companions(name: str, others: set[str]) -> bool:
    """Whether curves that only an export has stand beside it. Other programs write a confidence too."""
    if any(name + ending in others for ending in _COMPANIONS):
        return True
    is_default_name = name.rstrip("_0123456789") == "FACIES"
    return name + facies_curves.CONFIDENCE in others and (
        is_default_name or name + facies_curves.SECOND in others
    )
