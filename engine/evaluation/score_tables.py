"""A run as tables: its scores, its recipe and its training samples."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from lithoscope.engine.base.arrays import Ints
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.tables import Cell, make_table
from lithoscope.engine.evaluation.metrics import (
    COMMONEST_WORDS,
    METRIC_NAMES,
    Comparison,
    as_record,
    ratio,
    six_metrics,
)
from lithoscope.engine.evaluation.pe_scoring import ALL, WITH_OPTIONAL
from lithoscope.engine.evaluation.run import Run
from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.wells.scheme import Scheme

if TYPE_CHECKING:
    from pandas import DataFrame

PIVOT_MODES = {
    "counts": "Counts",
    "rows": "% of row",
    "columns": "% of column",
}


def with_baseline(metrics: Sequence[Any], baseline: Cell) -> list[Any]:
    """The six metrics, or their names, with that of always guessing the commonest facies second."""
    return [metrics[0], baseline, *metrics[1:]]


_METRIC_NAMES = with_baseline(METRIC_NAMES, COMMONEST_WORDS[0])


def _figures(run: Run, set_: str, variant: str) -> list[float]:
    return with_baseline(run.metrics(set_, variant), run.baseline(set_, variant))


def _list_runs(runs: Run | Sequence[Run]) -> Sequence[Run]:
    return [runs] if isinstance(runs, Run) else runs


def score_records(run: Run) -> list[dict[str, Any]]:
    """Every score as plain data for JSON, with None for a metric that is not defined."""
    return [
        {
            "method": run.model.recipe.method,
            "name": run.name,
            "split": run.split,
            "seed": run.model.recipe.seed,
            "variant": variant,
            "set": set_,
            **as_record(run.metrics(set_, variant)),
            "commonest": None if np.isnan(baseline := run.baseline(set_, variant)) else baseline,
            "samples": len(score.row),
            "unclassified": score.unclassified,
            "codes": list(run.model.scheme.codes),
            "pivot": score.pivot.tolist(),
        }
        for set_, variants in run.scores.items()
        for variant, score in variants.items()
    ]


def metrics_table(
    runs: Run | Sequence[Run], set_: str = "test", variant: str = "all", against: Run | None = None
) -> DataFrame:
    """One row per run, with what its scores rest on, and whether they compare with `against` or the first."""
    runs = _list_runs(runs)
    against = against or runs[0]
    rows: list[list[Cell]] = []
    for run in runs:
        difference = run.differs_from(against)
        comparable = f"not with {against.name}: {difference}" if difference else ""
        rows.append([run.name, *_figures(run, set_, variant), run.describe_validation(set_), comparable])
    headings = ["Run", *_METRIC_NAMES, "Scored on", "Comparable"]
    return make_table(f"Six metrics: {set_} set, {variant} samples", headings, rows)


def summary_table(repeats: Run | Sequence[Run]) -> DataFrame:
    """A run's scores in training and test, with and without PE. Of several runs, their mean."""
    repeats = _list_runs(repeats)
    first = repeats[0]
    cases = [(set_, variant) for set_, variants in first.scores.items() for variant in variants]
    means = np.mean([[_figures(run, *case) for case in cases] for run in repeats], axis=0)
    means = means.reshape(len(cases), len(_METRIC_NAMES))
    rows: list[list[Cell]] = [[name, *row] for name, row in zip(_METRIC_NAMES, means.T.tolist(), strict=True)]
    title = f"{first.name}. Test: {first.describe_validation().lower()}"
    title += f"; mean of {len(repeats)} seeds" if len(repeats) > 1 else ""
    return make_table(title, ["Metric", *(f"{set_.title()} {variant}" for set_, variant in cases)], rows)


def pivot_table(score: Run | Comparison, scheme: Scheme | None = None, mode: str = "counts") -> DataFrame:
    """Core in rows against predictions in columns, with totals, percent correct and predicted over actual.

    It takes a run, for its test set, or else one of a run's scores and their scheme.
    """
    if isinstance(score, Run):
        if (tested := score.score()) is None:
            raise LithoscopeError(f"{score.name} was not validated, so it has no pivot table.")
        return pivot_table(tested, score.model.scheme, mode)
    if scheme is None or mode not in PIVOT_MODES:
        raise LithoscopeError(f"A pivot table needs a scheme, and a mode from {', '.join(PIVOT_MODES)}.")
    pivot = score.pivot
    actual, predicted = pivot.sum(axis=1), pivot.sum(axis=0)
    cells = {
        "counts": pivot,
        "rows": 100 * ratio(pivot, actual[:, None]),
        "columns": 100 * ratio(pivot, predicted),
    }
    right = 100 * ratio(np.diag(pivot), actual)
    rows: list[list[Cell]] = [
        [facies.name, *cells[mode][i].tolist(), int(actual[i]), float(right[i])]
        for i, facies in enumerate(scheme.facies)
    ]
    rows.append(
        ["Total samples", *predicted.tolist(), int(pivot.sum()), 100 * six_metrics(pivot, scheme).correct]
    )
    rows.append(["Predicted/actual %", *(100 * ratio(predicted, actual)).tolist(), "", ""])
    headings = ["Core \\ predicted", *(facies.name for facies in scheme.facies), "Total", "Correct %"]
    return make_table(
        f"Core (rows) against predicted (columns): {PIVOT_MODES[mode].lower()}", headings, rows, 0
    )


def shorten_name(name: str, letters: int) -> str:
    """The first three words of a facies' name, each cut to so many letters."""
    words = name.replace("-", " ").split() if len(name) > letters else [name]
    words = [word for word in words if word not in ("and", "with", "of", "or", "to")] or words
    return " ".join(word if len(word) <= letters + 1 else f"{word[:letters]}." for word in words[:3])


def with_short_names(pivot: DataFrame, letters: int = 4) -> DataFrame:
    """A pivot table for a terminal or a page. Its rows still name the facies in full, in the same order."""
    first, *names, total, correct = pivot.columns
    return pivot.set_axis([first, *(shorten_name(name, letters) for name in names), total, correct], axis=1)


def well_table(run: Run, set_: str = "test", variant: str = "all") -> DataFrame:
    """A run's scores, well by well."""
    rows: list[list[Cell]] = []
    if score := run.score(set_, variant):
        for number in np.unique(score.well):
            part = score.where(score.well == number)
            metrics = with_baseline(
                six_metrics(part.pivot, run.model.scheme), part.share_of(run.model.commonest)
            )
            name = run.model.wells[number]
            seen = "no" if set_ == "test" and run.split == "wells" else "yes"
            rows.append([name, len(part.row), *metrics, seen, "yes" if name in run.fitted_shifts else ""])
    headings = ["Well", "Samples", *_METRIC_NAMES, "Well in training", "Core shift fitted"]
    table = make_table(f"By well: {run.describe_validation(set_).lower()}", headings, rows)
    return table if run.fitted_shifts else table.iloc[:, :-1]


def facies_table(run: Run, set_: str = "test", variant: str = "all") -> DataFrame:
    """A run's scores, facies by facies."""
    headings = ["Facies", "In core", "Found", "Within one facies", "Right when predicted", "F1"]
    rows: list[list[Cell]] = []
    if score := run.score(set_, variant):
        pivot, scheme = score.pivot, run.model.scheme
        actual, predicted, right = pivot.sum(axis=1), pivot.sum(axis=0), np.diag(pivot)
        found, precision = ratio(right, actual), ratio(right, predicted)
        near = ratio((pivot * scheme.close).sum(axis=1), actual)
        figures = np.column_stack([found, near, precision, score.f1, ratio(predicted, actual)])
        for facies, count, row in zip(scheme.facies, actual.tolist(), figures.tolist(), strict=True):
            rows.append([facies.name, count, *row])
    return make_table(
        f"By facies: {run.describe_validation(set_).lower()}", [*headings, "Predicted/actual"], rows
    )


def thin_bed_table(
    runs: Sequence[Run], thinner_than: float, set_: str = "test", variant: str = "all"
) -> DataFrame:
    """Beds under a thickness in metres. A random split scatters a bed's samples, so it has no such score."""
    rows: list[list[Cell]] = [
        [run.name, *score.thin_beds(thinner_than), run.describe_validation(set_)]
        for run in runs
        if run.split != "random" and (score := run.score(set_, variant))
    ]
    headings = ["Run", "Thin beds in core", "Share found", "Thin beds predicted", "Share real", "Scored on"]
    return make_table(f"Beds thinner than {thinner_than:.3g} m", headings, rows)


def split_table(run: Run) -> DataFrame:
    """Samples by facies in each set, by variant: Table 2 of Dubois and others (2004)."""
    names = [facies.name for facies in run.model.scheme.facies]
    columns: dict[str, list[Cell]] = {"Facies": [*names, "Total"]}
    for set_ in run.scores:
        every = _count_by_facies(run.score(set_, ALL), len(names))
        having = _count_by_facies(run.score(set_, WITH_OPTIONAL), len(names))
        figures = {
            ALL: every,
            WITH_OPTIONAL: having,
            f"no {WITH_OPTIONAL}": every - having,
            f"ratio {WITH_OPTIONAL}": ratio(having, every),
        }
        columns |= {f"{set_.title()} {name}": values.tolist() for name, values in figures.items()}
    return make_table(
        f"Samples. Test: {run.describe_validation().lower()}",
        list(columns),
        list(zip(*columns.values(), strict=True)),
    )


def _count_by_facies(score: Comparison | None, classes: int) -> Ints:
    """The samples of each facies, and then their total."""
    counts = np.bincount(score.actual, minlength=classes) if score else np.zeros(classes, int)
    return np.append(counts, counts.sum())


def recipe_table(run: Run) -> DataFrame:
    """Every choice that made the run, and its notes."""
    model, recipe, preparation = run.model, run.model.recipe, run.model.preparation
    rows = [*_describe_method(model), ["Inputs", ", ".join(map(preparation.title_of, recipe.inputs))]]
    for each in preparation.definitions:
        if each.categories:
            rows.append(["Categories", f"{each.name}: {list_first_few(each.categories, 12)}"])
    rows += [["Formula", f"{each.name} = {each.expression}"] for each in preparation.settings.formulas]
    if model.unused_curves:
        rows.append(["Curves not used", list_first_few(model.unused_curves, 40)])
    labels = "core and painted facies" if recipe.use_edits else "core"
    rows += [
        ["Selection", str(recipe.selection)],
        *(
            ["Normalised", f"{each.input} to {each.reference}"]
            for each in preparation.settings.normalisations
        ),
        ["Zones", ", ".join(preparation.zones) or "any"],
        ["Scheme", model.scheme.name],
        ["Labels", labels if model.subject.is_on_core else "none"],
        ["Classes equalised", "yes" if recipe.equalise else "no"],
        ["Decision", recipe.decision],
        ["Minimum bed", f"{recipe.min_bed:.3g} m" if recipe.min_bed else "none"],
        ["Validation", run.describe_validation()],
        ["Seed", str(recipe.seed)],
        ["Wells", list_first_few(model.wells, 50)],
        ["Model identity", model.id],
        *(["Note", note] for note in run.notes),
    ]
    return make_table("Recipe", ["Choice", "Value"], rows)


def _describe_method(model: Model) -> list[list[str]]:
    """The settings that it was fitted with. Its recipe alone would give today's defaults for an old model."""
    method = model.recipe.any_method()
    values = method.get_params() | model.predictor.estimator.known_settings()
    settings = [[setting.label, str(values[setting.name])] for setting in method.settings]
    return [["Method", f"{method.title} ({model.recipe.method})"], *settings]


def training_table(run: Run) -> DataFrame:
    model = run.model
    counts = (model.class_counts @ model.merging).astype(int).tolist()
    rows: list[list[Cell]] = [[name, *row, sum(row)] for name, row in zip(model.wells, counts, strict=True)]
    return make_table(
        "Training samples by facies", ["Well", *(each.name for each in model.scheme.facies), "Total"], rows
    )


def scheme_table(scheme: Scheme) -> DataFrame:
    rows: list[list[Cell]] = []
    for facies, is_close in zip(scheme.facies, scheme.close, strict=True):
        neighbours = [str(code) for code in np.compress(is_close, scheme.codes) if code != facies.code]
        rows.append([facies.code, facies.name, ", ".join(neighbours), "yes" if facies.key else ""])
    return make_table(f"Scheme: {scheme.name}", ["Code", "Facies", "Neighbours", "Key"], rows)
