"""Painting facies over a model's prediction."""

from dataclasses import replace

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.wells.intervals import Interval
from lithoscope.engine.wells.paint import add_paint
from lithoscope.engine.wells.well import Well


def paint_facies(well: Well, model: Model | None, top: float, base: float, facies: str) -> Well:
    """The well with a facies, by name, painted between two measured depths. An empty name erases.

    The paint holds for every model of this model's scheme.
    """
    if base < top:
        raise LithoscopeError(f"The base, {base:g}, is above the top, {top:g}. Give the top first.")
    if model and facies and model.scheme.unknown([facies]):
        names = ", ".join(each.name for each in model.scheme.facies)
        raise LithoscopeError(f"{model.name} has no facies called {facies}. Choose from {names}.")
    if model and facies not in ("", *(each.name for each in model.scheme.facies)):
        facies = model.scheme[model.scheme.code_of(facies)].name
    scheme = model.scheme if model else None
    return replace(well, paint=add_paint(well.paint, scheme, Interval(top, base, facies)))
