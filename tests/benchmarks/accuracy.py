"""The default method beside three peers on six fields, with whole wells held out.

    LITHOSCOPE_DATA=... python tests/benchmarks/accuracy.py [--seeds 3] [--field NAME] [--method NAME]

Lithoscope runs as a user would run it: `evaluate` on the opened wells, with the default recipe. The peers
get the same folds and are scored on the same samples. With --cache, the slow peers are run only once.
"""

import argparse
import json
import os
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from peers import Log, Predict, fit_force, fit_forest, fit_seg

from lithoscope.engine import LithoscopeWarning, Recipe, evaluate, load_costs, load_scheme, open_wells
from lithoscope.engine.evaluation.metrics import Comparison, six_metrics
from lithoscope.engine.learning.examples import Example
from lithoscope.engine.learning.folds import outer_folds
from lithoscope.engine.learning.training import gather_examples
from lithoscope.engine.wells.scheme import CostTable, Scheme
from lithoscope.engine.wells.well import Well

FIELDS = ("panoma", "north-sea", "q204", "songliao", "sergipe", "hugin")
PEERS: dict[str, Callable[..., Predict]] = {
    "seg-2016": fit_seg,
    "force-2020": fit_force,
    "forest": fit_forest,
}
_NOT_LOGS = ("FORCE_2020", "FACIES", "ZONE")


class Field(NamedTuple):
    name: str
    wells: list[Well]
    scheme: Scheme
    penalty: CostTable | None = None


def open_field(data: Path, name: str) -> Field:
    if name == "panoma":
        tables = {kind: data / "panoma" / f"{kind}.csv" for kind in ("tops", "zones", "core")}
        return Field(name, open_wells(data / "panoma/las", **tables), load_scheme("council-grove-9"))
    if name == "north-sea":
        wells = open_wells(data / "north-sea/las", label="FORCE_2020_LITHOFACIES_LITHOLOGY")
        return Field(name, wells, load_scheme("force-2020"), load_costs(data / "north-sea/penalty.csv"))
    folder = data / "fields" / name
    return Field(name, open_wells(folder / "logs.csv", label="FACIES"), load_scheme(folder / "facies.csv"))


def validate_lithoscope(field: Field, recipe: Recipe) -> Comparison:
    return evaluate(field.wells, recipe, field.scheme, scores_only=True).score()


def validate_peer(field: Field, peer: str, seed: int) -> Comparison:
    examples, *_ = gather_examples(field.wells, Recipe(), field.scheme)
    logs = (
        _every_curve(examples) if peer == "force-2020" else [(e.logs.depth, e.logs.values) for e in examples]
    )
    parts = []
    for held in outer_folds(examples, "wells", seed, ())[1]:
        kept = [number for number, rows in enumerate(held) if not rows.any()]
        labels = [np.where(examples[number].labels >= 0, examples[number].labels, np.nan) for number in kept]
        predict = PEERS[peer]([logs[number] for number in kept], labels, seed)
        for number in sorted(set(range(len(examples))) - set(kept)):
            choice, confidence = predict(*logs[number])
            by_class = np.repeat(confidence[:, None], len(field.scheme.facies), axis=1)
            depth, actual = examples[number].logs.depth, examples[number].labels
            parts.append(Comparison.of_well(number, depth, actual, choice.astype(int), by_class))
    return Comparison.join(parts)


def _every_curve(examples: list[Example]) -> list[Log]:
    """Depth, every curve of the files, and the inputs that come from tops."""
    names = sorted({name for e in examples for name in e.well.headings if not name.startswith(_NOT_LOGS)})
    found = []
    for well, logs, *_ in examples:
        absent = np.full(well.row_count, np.nan)
        curves = [well.values(name) if name in well.headings else absent for name in names]
        from_tops = logs.values[:, np.isin(logs.names, ["NM-M", "RPos"])]
        found.append((logs.depth, np.column_stack([logs.depth, *curves, from_tops])))
    return found


def measure(field: Field, samples: Comparison) -> dict[str, float]:
    metrics = six_metrics(samples.pivot, field.scheme)
    found = {
        "correct": metrics.correct,
        "macro F1": np.nanmean(samples.f1),
        "calibration error": samples.calibration_error,
        "within one facies": metrics.close,
        "SD of predicted/actual": metrics.ratio_sd,
    }
    if field.penalty:
        costs = field.penalty.in_order_of(field.scheme)
        found["penalty score"] = -(samples.pivot * costs).sum() / samples.pivot.sum()
    return {name: float(value) for name, value in found.items()}


def score(field: Field, method: str, seed: int, options: argparse.Namespace) -> dict[str, float]:
    saved = (
        options.cache / f"{field.name} {method} {seed}.json" if options.cache and method in PEERS else None
    )
    if saved and saved.exists():
        return json.loads(saved.read_text())
    start = time.process_time()
    if method in PEERS:
        samples = validate_peer(field, method, seed)
    else:
        settings = dict(each.split("=") for each in options.set)
        costs = field.penalty if options.decision == "costs" else None
        recipe = Recipe(method, settings, seed=seed, decision=options.decision, costs=costs)
        samples = validate_lithoscope(field, recipe)
    figures = measure(field, samples) | {"processor seconds": time.process_time() - start}
    if saved:
        saved.parent.mkdir(parents=True, exist_ok=True)
        saved.write_text(json.dumps(figures))
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--field", action="append", choices=FIELDS)
    parser.add_argument("--method", action="append", help=f"one of Lithoscope's, or {', '.join(PEERS)}")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--decision", default="likeliest", help="neighbours; or costs, for the North Sea")
    parser.add_argument("--cache", type=Path, metavar="FOLDER", help="where to keep the peers' figures")
    options = parser.parse_args()
    if not (data := os.environ.get("LITHOSCOPE_DATA")):
        parser.error("set LITHOSCOPE_DATA to the folder that holds panoma, north-sea and fields")
    warnings.simplefilter("ignore", LithoscopeWarning)
    rows = []
    for name in options.field or FIELDS:
        field = open_field(Path(data), name)
        for method in options.method or ["boosted", *PEERS]:
            for seed in range(options.seeds):
                figures = score(field, method, seed, options)
                print(f"{name}, {method}, seed {seed}: {figures['correct']:.3f} correct", flush=True)
                rows += [(figure, method, name, value) for figure, value in figures.items()]
    table = pd.DataFrame(rows, columns=["figure", "method", "field", "value"])
    means = table.pivot_table("value", ["figure", "method"], "field", sort=False)
    print(means.assign(mean=means.mean(axis=1, skipna=False)).round(3).to_string(na_rep=""))


if __name__ == "__main__":
    main()
