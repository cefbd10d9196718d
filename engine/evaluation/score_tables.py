"""A run's scores as tables."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from lithoscope.engine.base.tables import (
    Cell,
    make_table,
)
from lithoscope.engine.evaluation.metrics import METRIC_WORDS, Comparison, ratio, six_metrics
from lithoscope.engine.evaluation.run import Run
from lithoscope.engine.wells.scheme import Scheme

if TYPE_CHECKING:
    from pandas import DataFrame

PIVOT_MODES = {
    "counts": "Counts",
    "rows": "% of row",
    "columns": "% of column",
}
_METRIC_NAMES = [name for name, _ in METRIC_WORDS.values()]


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
            **{
                name: None if np.isnan(value) else value
                for name, value in run.metrics(set_, variant)._asdict().items()
            },
            "samples": len(score.row),
            "unclassified": score.unclassified,
            "codes": list(run.model.scheme.codes),
            "pivot": score.pivot.tolist(),
        }
        for set_, variants in run.scores.items()
        for variant, score in variants.items()
    ]


def metrics_table(runs: Sequence[Run], set_: str = "test", variant: str = "all") -> DataFrame:
    """One row per run, with what its scores rest on."""
    rows: list[list[Cell]] = [[run.name, *run.metrics(set_, variant), run.basis(set_)] for run in runs]
    return make_table(
        f"Six metrics: {set_} set, {variant} samples", ["Run", *_METRIC_NAMES, "Scored on"], rows
    )


def summary_table(repeats: Sequence[Run]) -> DataFrame:
    """Every set and variant of one recipe, as the report's Tables 4, 6 and 8; of several runs, the mean."""
    first = repeats[0]
    cases = [(set_, variant) for set_, variants in first.scores.items() for variant in variants]
    means = np.mean([[run.metrics(*case) for case in cases] for run in repeats], axis=0)
    rows: list[list[Cell]] = [[name, *row] for name, row in zip(_METRIC_NAMES, means.T.tolist(), strict=True)]
    title = f"{first.name}. Test: {first.basis('test').lower()}"
    title += f"; mean of {len(repeats)} seeds" if len(repeats) > 1 else ""
    return make_table(title, ["Metric", *(f"{set_.title()} {variant}" for set_, variant in cases)], rows)


def pivot_table(score: Comparison, scheme: Scheme, mode: str = "counts") -> DataFrame:
    """Core in rows against predictions in columns, with totals, percent correct and predicted over actual."""
    pivot = score.pivot
    actual, predicted = pivot.sum(axis=1), pivot.sum(axis=0)
    cells = {
        "counts": pivot,
        "rows": 100 * ratio(pivot, actual[:, None]),
        "columns": 100 * ratio(pivot, predicted),
    }
    right = 100 * ratio(np.diag(pivot), actual)
    rows: list[list[Cell]] = [
        [facies.label, *cells[mode][i].tolist(), int(actual[i]), float(right[i])]
        for i, facies in enumerate(scheme.facies)
    ]
    rows.append(
        ["Total samples", *predicted.tolist(), int(pivot.sum()), 100 * six_metrics(pivot, scheme).correct]
    )
    rows.append(["Predicted/actual %", *(100 * ratio(predicted, actual)).tolist(), "", ""])
    headings = ["Core \\ predicted", *map(str, scheme.codes), "Total", "Correct %"]
    return make_table(
        f"Core (rows) against predicted (columns): {PIVOT_MODES[mode].lower()}", headings, rows, 0
    )


def well_table(run: Run, set_: str = "test", variant: str = "all") -> DataFrame:
    rows: list[list[Cell]] = []
    if score := run.score(set_, variant):
        for number in np.unique(score.well):
            part = score.where(score.well == number)
            metrics = six_metrics(part.pivot, run.model.scheme)
            seen = "no" if set_ == "test" and run.split == "wells" else "yes"
            rows.append([run.model.wells[number], len(part.row), *metrics, seen])
    return make_table(
        f"By well: {run.basis(set_).lower()}", ["Well", "Samples", *_METRIC_NAMES, "Well in training"], rows
    )


def facies_table(run: Run, set_: str = "test", variant: str = "all") -> DataFrame:
    rows: list[list[Cell]] = []
    if score := run.score(set_, variant):
        pivot, scheme = score.pivot, run.model.scheme
        actual, predicted, right = pivot.sum(axis=1), pivot.sum(axis=0), np.diag(pivot)
        near = (pivot * scheme.close).sum(axis=1)
        figures = np.array(
            [
                ratio(right, actual),
                ratio(near, actual),
                ratio(right, predicted),
                score.f1,
                ratio(predicted, actual),
            ]
        )
        rows = [
            [f.name, int(n), *row]
            for f, n, row in zip(scheme.facies, actual, figures.T.tolist(), strict=True)
        ]
    headings = [
        "Facies",
        "In core",
        "Found",
        "Within one facies",
        "Right when predicted",
        "F1",
        "Predicted/actual",
    ]
    return make_table(f"By facies: {run.basis(set_).lower()}", headings, rows)


def thin_bed_table(
    runs: Sequence[Run], thinner_than: float, set_: str = "test", variant: str = "all"
) -> DataFrame:
    """Beds under a thickness in metres. A random split scatters a bed's samples, so it has no such score."""
    rows: list[list[Cell]] = [
        [run.name, *score.thin_beds(thinner_than), run.basis(set_)]
        for run in runs
        if run.split != "random" and (score := run.score(set_, variant))
    ]
    headings = ["Run", "Thin beds in core", "Share found", "Thin beds predicted", "Share real", "Scored on"]
    return make_table(f"Beds thinner than {thinner_than:.3g} m", headings, rows)


def split_table(run: Run) -> DataFrame:
    """Samples by facies in each set, with and without PE: the report's Table 2."""
    names = [facies.name for facies in run.model.scheme.facies]
    columns: dict[str, list[Cell]] = {"Facies": [*names, "Total"]}
    for set_ in run.scores:
        every, with_pe = (
            np.append(np.bincount(score.actual, minlength=len(names)), len(score.row))
            if (score := run.score(set_, variant))
            else np.zeros(len(names) + 1, int)
            for variant in ("all", "PE")
        )
        figures = {"all": every, "PE": with_pe, "no PE": every - with_pe, "ratio PE": ratio(with_pe, every)}
        columns |= {f"{set_.title()} {name}": values.tolist() for name, values in figures.items()}
    return make_table(
        f"Samples. Test: {run.basis('test').lower()}",
        list(columns),
        list(zip(*columns.values(), strict=True)),
    )


def recipe_table(run: Run) -> DataFrame:
    model, recipe = run.model, run.model.recipe
    estimator = recipe.estimator()
    rows: list[list[str]] = [
        ["Method", f"{estimator.title} ({recipe.method})"],
        *([setting.label, str(getattr(estimator, setting.name))] for setting in estimator.settings),
        ["Inputs", ", ".join(map(model.preparation.title_of, recipe.inputs))],
        *(["Normalised", f"{each.input} to {each.reference}"] for each in model.preparation.normalisations),
        ["Zones", ", ".join(model.preparation.zones) or "any"],
        ["Scheme", model.scheme.name],
        [
            "Labels",
            ("core and painted facies" if recipe.use_edits else "core") if model.from_core else "none",
        ],
        ["Classes equalised", "yes" if recipe.equalise else "no"],
        ["Minimum bed", f"{recipe.min_bed:.3g} m" if recipe.min_bed else "none"],
        ["Validation", run.basis("test")],
        ["Seed", str(recipe.seed)],
        [
            "Wells",
            ", ".join(model.wells[:50]) + (f" and {len(model.wells) - 50} more" if model.wells[50:] else ""),
        ],
        ["Model identity", model.id],
        *(["Note", note] for note in run.notes),
    ]
    return make_table("Recipe", ["Choice", "Value"], rows)


def training_table(run: Run) -> DataFrame:
    model = run.model
    counts = (model.class_counts @ model.merging).astype(int).tolist()
    rows: list[list[Cell]] = [[name, *row, sum(row)] for name, row in zip(model.wells, counts, strict=True)]
    return make_table("Training samples by facies", ["Well", *map(str, model.scheme.codes), "Total"], rows)


def scheme_table(scheme: Scheme) -> DataFrame:
    rows: list[list[Cell]] = [
        [
            facies.code,
            facies.name,
            ", ".join(map(str, np.compress(close, scheme.codes))),
            "yes" if facies.key else "",
        ]
        for facies, close in zip(
            scheme.facies, scheme.close & ~np.eye(len(scheme.codes), dtype=bool), strict=True
        )
    ]
    return make_table(f"Scheme: {scheme.name}", ["Code", "Facies", "Neighbours", "Key"], rows)
