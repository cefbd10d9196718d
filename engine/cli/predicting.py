"""The command that writes predicted curves."""

from argparse import Namespace
from typing import Any

from lithoscope.engine.base.parallel import allow_forking
from lithoscope.engine.cli.choices import batch_keywords
from lithoscope.engine.cli.classifying import report_batch
from lithoscope.engine.workflows.predicting import open_curve_model, predict_files


def predict(options: Namespace) -> int:
    keywords: dict[str, Any] = batch_keywords(options)
    model = open_curve_model(options.model)
    allow_forking()
    reviews = predict_files(model, options.wells, options.output, fill_gaps=options.fill, **keywords)
    return report_batch(reviews, options.output, f"Predicted {model.target.name} in")
