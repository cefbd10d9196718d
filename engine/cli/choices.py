"""What the shared options mean to the engine."""

from argparse import Namespace
from dataclasses import fields

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import split_list
from lithoscope.engine.formats.export.options import ExportOptions
from lithoscope.engine.learning.model import Model
from lithoscope.engine.logs.inputs.selections import Selection, parse_depth_ranges
from lithoscope.engine.workflows.opening import Opening, open_model


def opening_of(options: Namespace) -> Opening:
    return Opening.take_from(dict(vars(options)))


def model_of(options: Namespace) -> Model:
    model = open_model(options.model)
    return model.with_everywhere() if options.everywhere else model


def batch_keywords(options: Namespace) -> dict[str, object]:
    """For `classify_files` and its like."""
    if options.jobs is not None and options.jobs < 1 and options.jobs != -1:
        raise LithoscopeError("--jobs must be 1 or more.")
    names = ["jobs", *(each.name for kind in (Opening, ExportOptions) for each in fields(kind))]
    return {name: getattr(options, name) for name in names if name in options}


def selection_of(options: Namespace) -> Selection:
    conditions = options.where if len(options.where) == 1 else [f"({each})" for each in options.where]
    return Selection(
        wells=tuple(name for names in options.only_wells for name in split_list(names)),
        zones=tuple(name for names in options.only_zones for name in split_list(names)),
        depths=parse_depth_ranges(options.only_depths),
        where=" and ".join(conditions),
    )


def parse_pairs(texts: list[str], form: str) -> dict[str, str]:
    """From options such as `GR=log`."""
    pairs = {}
    for text in texts:
        name, equals, value = map(str.strip, text.partition("="))
        if not (name and equals and value):
            raise LithoscopeError(f"Write {text} as {form}.")
        pairs[name] = value
    return pairs
