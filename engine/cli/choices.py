"""What the shared options mean to the engine."""

import warnings
from argparse import Namespace
from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lithoscope.engine.base.errors import BadFile, LithoscopeError, LithoscopeWarning
from lithoscope.engine.base.names import list_first_few, name_key, split_list
from lithoscope.engine.formats.atomic import refuse_other_kind, refuse_source
from lithoscope.engine.formats.costs import load_costs
from lithoscope.engine.formats.export.options import ExportOptions
from lithoscope.engine.formats.schemes import load_scheme
from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.learning.recipe import Recipe, Value
from lithoscope.engine.logs.inputs.selections import Selection, parse_depth_ranges
from lithoscope.engine.logs.inputs.standard import PRESETS
from lithoscope.engine.methods.registry import classifier_class, regressor_class
from lithoscope.engine.wells.matching import WellFinder
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.opening import Opening, find_project, is_project, open_field, open_model
from lithoscope.engine.workflows.preparing import normalise

if TYPE_CHECKING:
    from lithoscope.engine.project.project import Project


def opening_of(options: Namespace) -> Opening:
    return Opening.take_from(dict(vars(options)))


def wells_of(options: Namespace, problems: list[str] | None = None) -> list[Well]:
    return open_field(options.wells, opening_of(options), problems)


def sources_of(options: Namespace) -> list[Path]:
    """The wells and tables that were named, which an output must not overwrite."""
    return [*options.wells, *opening_of(options).tables.values()]


def model_of(options: Namespace) -> Model:
    model = open_model(options.model)
    return model.with_everywhere() if options.everywhere else model


def batch_keywords(options: Namespace) -> dict[str, Any]:
    """For `classify_files` and its like."""
    if options.jobs is not None and options.jobs < 1 and options.jobs != -1:
        raise LithoscopeError("--jobs must be 1 or more.")
    return {
        name: getattr(options, name)
        for name in ["jobs", *(each.name for each in fields(Opening))]
        if name in options
    }


def export_keywords(options: Namespace) -> dict[str, Any]:
    """Those of `ExportOptions`."""
    keywords = {
        each.name: getattr(options, each.name) for each in fields(ExportOptions) if each.name in options
    }
    limit = selection_of(options)
    keywords.update(only_zones=limit.zones, only_depths=limit.depths)
    if "lumps" in options:
        keywords["lump"] = lumps_of(options) or options.lumped
    return keywords


def lumps_of(options: Namespace) -> dict[str, list[str]]:
    lumps: dict[str, list[str]] = {}
    for text in options.lumps:
        for name, facies in parse_pairs([text], "NAME=A,B").items():
            lumps.setdefault(name, []).extend(split_list(facies))
    return lumps


def selection_of(options: Namespace) -> Selection:
    return Selection(
        wells=tuple(name for names in getattr(options, "only_wells", ()) for name in split_list(names)),
        zones=tuple(name for names in options.only_zones for name in split_list(names)),
        depths=parse_depth_ranges(options.only_depths),
        where=join_conditions(getattr(options, "where", ())),
    )


def join_conditions(conditions: Sequence[str]) -> str:
    """Those of an option that may be repeated. All must hold."""
    return conditions[0] if len(conditions) == 1 else " and ".join(f"({each})" for each in conditions)


def open_training_wells(options: Namespace) -> list[Well]:
    wells = wells_of(options)
    for log, text in parse_pairs(getattr(options, "normalise", []), "LOG=WELL").items():
        is_whole_name = ":" not in text or WellFinder(wells).find(text)
        reference, _, zones = (text, "", "") if is_whole_name else text.rpartition(":")
        wells = normalise(wells, log, reference, split_list(zones))
    if "output" in options:
        named = [getattr(options, kind, None) for kind in ("scheme", "costs", "core_shifts")]
        read = [path for well in wells for path in well.files_read]
        refuse_source(options.output, [*options.wells, *filter(None, named), *read])
        refuse_other_kind(options.output, "model")
    if noted := [well.name for well in wells if well.notes]:
        note = f"The reader has notes on {list_first_few(noted, 3)}; `inspect` shows them."
        warnings.warn(note, LithoscopeWarning, stacklevel=1)
    return wells


def scheme_of(options: Namespace) -> Scheme | None:
    """The one named, or else the one that a project among the wells reads its core with."""
    if options.scheme:
        return load_scheme(options.scheme)
    project = find_project(options.wells)
    return project.scheme if project else None


def project_of(options: Namespace, wells: Sequence[Well]) -> "Project":
    """The wells in the project that was named, or in a new one. It knows which files it must not replace."""
    from lithoscope.engine.project.project import Project  # a batch never needs projects

    project = find_project(options.wells) or Project()
    named = map(Path, filter(None, [*sources_of(options), options.core_shifts, options.scheme]))
    tables = [str(path.resolve()) for path in named if path.is_file() and not is_project(path)]
    project = replace(project, tables=tuple(dict.fromkeys([*project.tables, *tables])))
    return project.with_wells(wells).with_scheme(scheme_of(options))


def refuse_existing_project(path: Path) -> None:
    if is_project(path) and path.exists():
        raise BadFile(f"{path} exists, and the work in it would be lost. Name a new project.")


def recipe_of(options: Namespace) -> Recipe:
    presets = {name_key(name): inputs for name, inputs in PRESETS.items()}
    return Recipe(
        inputs=presets.get(name_key(options.inputs), split_list(options.inputs)),
        log10=not options.no_log10,
        equalise=getattr(options, "equalise", False),
        min_bed=getattr(options, "min_bed", 0.0),
        decision=getattr(options, "decision", "likeliest"),
        costs=load_costs(options.costs) if getattr(options, "costs", None) else None,
        everywhere=getattr(options, "everywhere", False),
        seed=options.seed,
        target=getattr(options, "target", "").strip(),
        target_scale=getattr(options, "target_scale", ""),
        scales={name: scale.lower() for name, scale in parse_pairs(options.scale, "INPUT=SCALE").items()},
        selection=selection_of(options),
    )


def recipes_of(options: Namespace, methods: Iterable[str]) -> list[Recipe]:
    """A setting goes to the method that it names, or else to each that has it."""
    settings: dict[str, dict[str, Value]] = {method: {} for method in methods}
    class_of = regressor_class if getattr(options, "target", "") else classifier_class
    for text in options.set:
        key, equals, value = map(str.strip, text.partition("="))
        only, _, name = key.rpartition(".")
        takers = [
            m for m in settings if only in ("", m) and any(s.name == name for s in class_of(m).settings)
        ]
        if not (equals and takers):
            raise LithoscopeError(
                f"{text} is no setting of {' or '.join(settings)}. `lithoscope-cli methods` lists them."
            )
        for method in takers:
            settings[method][name] = value
    recipes = [replace(recipe_of(options), method=method, settings=own) for method, own in settings.items()]
    for recipe in recipes:  # a bad method or setting is reported before any well is read
        recipe.any_method()
    return recipes


def parse_pairs(texts: list[str], form: str) -> dict[str, str]:
    """From options such as `GR=log`."""
    pairs = {}
    for text in texts:
        name, equals, value = map(str.strip, text.partition("="))
        if not (name and equals and value):
            raise LithoscopeError(f"Write {text} as {form}.")
        pairs[name] = value
    return pairs
