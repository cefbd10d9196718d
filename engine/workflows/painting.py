"""Painting facies over a model's prediction."""

from dataclasses import replace

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.learning.model import Model
from lithoscope.engine.wells.paint import Paint, add_paint, painted_on
from lithoscope.engine.wells.well import Well


def paint_facies(well: Well, model: Model | None, top: float, base: float, facies: str) -> Well:
    """The well with a facies, by name, painted over the model's between two measured depths.

    An empty name erases, and takes with it what was painted before there was a model.
    """
    if base < top:
        raise LithoscopeError(f"The base, {base:g}, is above the top, {top:g}. Give the top first.")
    if model and facies and model.scheme.unknown([facies]):
        names = ", ".join(each.name for each in model.scheme.facies)
        raise LithoscopeError(f"{model.name} has no facies called {facies}. Choose from {names}.")
    if model and facies:
        facies = model.scheme[model.scheme.code_of(facies)].name
    layers = {model.id: model.from_core} if model else {"": True}
    if not facies:
        layers = {"": True} | layers
    paint = well.paint
    for model_id, can_train in layers.items():
        beds = painted_on(paint, model_id).paint(top, base, facies)
        paint = add_paint(paint, Paint(model_id, beds, can_train))
    return replace(well, paint=paint)
