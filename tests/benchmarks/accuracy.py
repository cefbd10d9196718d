"""The default method beside the SEG 2016 and FORCE 2020 winners, with whole wells held out.

    LITHOSCOPE_DATA=... python tests/benchmarks/accuracy.py [--seeds 3] [--field NAME] [--method NAME]

Each figure is over all held-out samples, as a mean over seeds; then come its standard deviations
between wells and between seeds.
"""

import argparse
import os
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from peers import Log, Predict, Predicted, fit_force, fit_seg

from lithoscope.engine import LithoscopeWarning, Recipe, load_scheme, open_wells, train
from lithoscope.engine.evaluation.metrics import Comparison, six_metrics
from lithoscope.engine.logs.inputs import default_inputs, input_matrix
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well

Classify = Callable[[Well], Predicted]


class Field(NamedTuple):
    wells: list[Well]
    scheme: Scheme
    folds: int
    curves: list[str]
    """What the FORCE recipe reads, besides depth; if empty, the usual inputs."""
    penalty: np.ndarray | None = None

    def core(self, well: Well) -> np.ndarray:
        return self.scheme.codes_at(well.core.facies, well.depth)

    def held_out(self) -> list[list[Well]]:
        """Wells sorted by name and dealt in turn. One whose core is a single facies only ever trains."""
        wells = sorted(
            (well for well in self.wells if len(well.core.descriptions.labels) > 1),
            key=lambda well: well.name,
        )
        return [wells[fold :: self.folds] for fold in range(self.folds)]


def panoma_las(data: Path) -> Field:
    tables = {name: data / "panoma" / f"{name}.csv" for name in ("tops", "zones", "core")}
    return Field(open_wells(data / "panoma/las", **tables), load_scheme("council-grove-9"), 9, [])


def panoma_table(data: Path) -> Field:
    wells = open_wells(data / "panoma/facies_vectors.csv", label="Facies")
    return Field(wells, load_scheme("council-grove-9"), 9, [])


def north_sea(data: Path) -> Field:
    wells = open_wells(data / "north-sea/las", label="FORCE_2020_LITHOFACIES_LITHOLOGY")
    scheme = load_scheme("force-2020")
    curves = sorted({name for well in wells for name in well.headings if not name.startswith("FORCE_2020")})
    penalty = pd.read_csv(data / "north-sea/penalty.csv", index_col=0)
    return Field(wells, scheme, 5, curves, penalty.loc[list(scheme.codes), map(str, scheme.codes)].to_numpy())


def boosted(field: Field, wells: Sequence[Well], seed: int) -> Classify:
    model = train(wells, Recipe(seed=seed), field.scheme)

    def classify(well: Well) -> Predicted:
        log = model.classify(well)
        return Predicted(log.codes, log.confidence)

    return classify


def peer(fit: Callable[..., Predict], field: Field, wells: Sequence[Well], seed: int) -> Classify:
    inputs = default_inputs(wells)

    def read(well: Well) -> Log:
        values = input_matrix(well, inputs, log10=True)
        if fit is fit_seg:
            return well.depth, values
        absent = np.full(len(well.depth), np.nan)
        columns = [well.samples.columns.get(name, absent) for name in field.headings] or list(values.T)
        return well.depth, np.column_stack([well.depth, *columns])

    predict = fit([read(well) for well in wells], [field.core(well) for well in wells], seed)
    return lambda well: predict(*read(well))


FIELDS = {"panoma-las": panoma_las, "panoma-table": panoma_table, "north-sea": north_sea}
METHODS = {"boosted": boosted, "seg-2016": partial(peer, fit_seg), "force-2020": partial(peer, fit_force)}


def validated(field: Field, method: str, seed: int) -> tuple[Comparison, np.ndarray]:
    """Every held-out sample, and the mean seconds to train a fold by the clock and on the processor."""
    parts, seconds = [], []
    for held in field.held_out():
        start = np.array([time.perf_counter(), time.process_time()])
        classify = METHODS[method](field, [well for well in field.wells if well not in held], seed)
        seconds.append([time.perf_counter(), time.process_time()] - start)
        for well in held:
            core, (codes, confidence) = field.core(well), classify(well)
            rows = np.flatnonzero(~np.isnan(core))
            actual, predicted = field.scheme.positions(core[rows]), field.scheme.positions(codes[rows])
            parts.append(
                (0 * rows + len(parts), rows, np.ones(len(rows)), actual, predicted, confidence[rows])
            )
    samples = Comparison(len(field.scheme.facies), *map(np.concatenate, zip(*parts, strict=True)))
    return samples, np.mean(seconds, axis=0)


def figures(field: Field, samples: Comparison) -> dict[str, float]:
    metrics = six_metrics(samples.pivot, field.scheme)
    found = {
        "correct": metrics.correct,
        "within one facies": metrics.close,
        "SD of predicted/actual": metrics.ratio_sd,
        "calibration error": samples.calibration_error,
        "macro F1": float(np.nanmean(samples.f1)),
    }
    if field.penalty is not None:
        found["penalty score"] = -(samples.pivot * field.penalty).sum() / samples.pivot.sum()
    return found


def report(field: Field, method: str, seeds: int) -> Iterator[str]:
    runs, seconds = zip(*(validated(field, method, seed) for seed in range(seeds)), strict=True)
    by_seed = pd.DataFrame([figures(field, run) for run in runs])
    by_well = pd.concat(
        pd.DataFrame([figures(field, run.where(run.well == well)) for well in np.unique(run.well)])
        for run in runs
    )
    between_wells = by_well.groupby(level=0).mean().std()
    for name, values in by_seed.items():
        over_seeds = f"  seeds ±{values.std():.3f}" if seeds > 1 else ""
        yield f"{name:24}{values.mean():7.3f}  wells ±{between_wells[name]:.3f}{over_seeds}"
    yield f"{'not classified':24}{runs[0].unclassified:7} of {len(runs[0].row)} samples"
    yield "{:24}{:7.2f} s, {:.2f} s of processor time".format("training a fold", *np.mean(seconds, axis=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--field", action="append", choices=FIELDS)
    parser.add_argument("--method", action="append", choices=METHODS)
    options = parser.parse_args()
    if not (data := os.environ.get("LITHOSCOPE_DATA")):
        parser.error("set LITHOSCOPE_DATA to the folder that holds panoma and north-sea")
    warnings.simplefilter("ignore", LithoscopeWarning)
    for name in options.field or FIELDS:
        field = FIELDS[name](Path(data))
        for method in options.method or METHODS:
            print(f"{name}: {method}", *report(field, method, options.seeds), sep="\n  ", flush=True)


if __name__ == "__main__":
    main()
