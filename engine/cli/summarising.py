"""The commands that sum up: summarise and plugs."""

from argparse import Namespace
from typing import Any

from lithoscope.engine.base.parallel import allow_forking
from lithoscope.engine.cli.choices import batch_keywords, selection_of
from lithoscope.engine.cli.terminal import remark, show, show_table
from lithoscope.engine.formats.atomic import refuse_source
from lithoscope.engine.workflows.opening import is_project, open_model, open_project_file
from lithoscope.engine.workflows.pay import summarise_files


def summarise(options: Namespace) -> int:
    refuse_source(options.output, [options.model])
    keywords: dict[str, Any] = batch_keywords(options)
    for name in "net", "porosity", "permeability", "depth", "zone_thickness", "totals", "everywhere":
        if getattr(options, name) is not None:
            keywords[name] = getattr(options, name)
    model = open_project_file(options.model) if is_project(options.model) else open_model(options.model)
    allow_forking()
    before = options.output.stat().st_mtime_ns if options.output.exists() else None
    failures = summarise_files(
        model, options.wells, options.output, selection=selection_of(options), **keywords
    )
    for failure in failures:
        remark(f"error: {failure.problem}")
    if options.output.exists() and options.output.stat().st_mtime_ns != before:
        show(f"Saved {options.output}." + (f" Wells left out: {len(failures):,}." if failures else ""))
    return int(bool(failures))


def plugs(options: Namespace) -> None:
    from lithoscope.engine.cli.learning import open_training_wells, scheme_of  # which loads scikit-learn
    from lithoscope.engine.summaries.plug_fits import permeability_fits

    wells, selection = open_training_wells(options), selection_of(options)
    selection.check(wells)
    show_table(
        permeability_fits(wells, options.porosity, options.permeability, scheme_of(options), selection)
    )
