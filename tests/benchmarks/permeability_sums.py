"""Whether predicted permeability adds up: mean predicted over mean measured, on real plugs.

    LITHOSCOPE_DATA=... python tests/benchmarks/permeability_sums.py

Each cell is that ratio over all the plugs, then the factor by which the median well is out, then the lowest
and highest wells. "Average" gives every held-out well the mean of the other wells' plugs.
"""

import csv
import os
import tempfile
import warnings
from pathlib import Path

import numpy as np

from lithoscope.engine import LithoscopeWarning, Recipe, evaluate, open_wells


def open_q204(data):
    """The sheets name no well, and a few of their depths have a decimal comma."""
    lines = ["Well,Depth (m),KH (mD)"]
    for path in sorted(data.glob("core/q204-plugs/*.csv")):
        _, *rows = csv.reader(path.read_text("utf-8-sig").splitlines(keepends=True))
        well = path.stem.replace("_", "-")
        lines += [f"{well},{depth.replace(',', '.')},{kh}" for _, depth, kh, *_ in rows if kh.strip()]
    with tempfile.TemporaryDirectory() as folder:
        (plugs := Path(folder, "plugs.csv")).write_text("\n".join(lines))
        return open_wells(data / "fields/q204/logs.csv", plugs=plugs, label="FACIES")


def open_fields(data):
    yield "COSTA", open_wells(data / "core/costa"), "CORE_PERM"
    yield "q204", open_q204(data), "KH"
    stems = [data / f"core/volve/15-9-19-{name}" for name in ("A", "BT2")]
    yield "Volve", [open_wells(f"{stem}.las", plugs=f"{stem}_RCA.xls")[0] for stem in stems], "Kg, hor."
    logs, plugs = (
        data / "core/capelle/2571_cap01_1985_comp.las",
        data / "core/capelle/CAP-01_kernmetingen.csv",
    )
    yield "Capelle", open_wells(logs, plugs=plugs, columns="depth=deipte (m)"), "hor. Perm"


def describe(predicted, measured):
    """Each has an array for each well."""
    totals = np.array([[np.sum(values) for values in each] for each in (predicted, measured)])
    ratios = totals[0] / totals[1]
    median = np.exp(np.median(np.abs(np.log(ratios))))
    return f"{totals[0].sum() / totals[1].sum():.2f} {median:.2f} ({ratios.min():.2f}-{ratios.max():.2f})"


def describe_held_out(run):
    samples = run.held_out
    rows = [samples.well == number for number in samples.wells]
    geometric, means, measured = (
        [values[own] for own in rows]
        for values in (10.0**samples.predicted, samples.mean, 10.0**samples.measured)
    )
    cells = [describe(geometric, measured), describe(means, measured), ""]
    if len(rows) > 1:
        average = [np.full(own.sum(), np.mean(10.0 ** samples.measured[~own])) for own in rows]
        cells[2] = describe(average, measured)
    return cells


def describe_trained(model, wells):
    means, measured = [], []
    for well in filter(model.trained_on, wells):
        mean, plugs = model.predict(well).mean, model.subject.read_labels(well)
        means.append(mean[is_known := ~np.isnan(mean + plugs)])
        measured.append(plugs[is_known])
    return describe(means, measured)


def main():
    warnings.simplefilter("ignore", LithoscopeWarning)
    headings = "Held-out _PRED", "Held-out _MEAN", "Average", "_MEAN in training wells"
    print(" " * 20, *(f"{heading:<25}" for heading in headings))
    for field, wells, target in open_fields(Path(os.environ["LITHOSCOPE_DATA"])):
        for method in "boosted", "linear", "by-facies":
            run = evaluate(wells, Recipe(method, target=target))
            cells = *describe_held_out(run), describe_trained(run.model, wells)
            print(f"{field:<9}{method:<11}", *(f"{cell:<25}" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
