"""Small changes to wells, which many tests need."""

from dataclasses import replace

from lithoscope.engine.wells.paint import Paint, add_paint


def with_columns(well, **columns):
    return well.with_samples(replace(well.samples, columns={**well.samples.columns, **columns}))


def with_paint(well, beds, model_id=""):
    return replace(well, paint=add_paint(well.paint, Paint(model_id, beds)))
