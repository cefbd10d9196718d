"""How well Review tells which wells to trust, and catches a miscalibrated log. Whole wells are held out.

    LITHOSCOPE_DATA=... python tests/benchmarks/trust.py [--field NAME] [--method NAME] [--cache FOLDER]

Each field's wells are dealt into five folds. A model trained on four reviews the wells of the fifth, without
their core. `--cache` keeps those models for the next run.
"""

import argparse
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from timing import data, north_sea, panoma

from lithoscope import engine
from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.wells.core import Core
from lithoscope.engine.wells.well import Well

FIELDS = "panoma", "north-sea", "q204", "songliao", "sergipe", "hugin"
FOLDS = 5
FAULTS = {
    "GR halved": ("GR", 0.5, 0.0),
    "GR raised by 40 API": ("GR", 1.0, 40.0),
    "Neutron 8 units high": ("NPHI", 1.0, 0.08),
    "Neutron 8 units low": ("NPHI", 1.0, -0.08),
}
PIECE_M = 60.0


def open_field(name: str) -> list[Well]:
    if name in ("panoma", "north-sea"):
        return panoma() if name == "panoma" else north_sea()
    return engine.open_wells(data() / "fields" / name / "logs.csv", label="FACIES")


def hold_out_wells(name: str, method: str, cache: Path | None) -> Iterator[tuple[Model, Well]]:
    """Each well, with a model that has not seen it."""
    wells = sorted(open_field(name), key=lambda well: well.name)
    scheme = engine.Project().with_wells(wells).core_scheme
    for fold in range(FOLDS):
        held, path = wells[fold::FOLDS], cache and cache / f"{name}-{method}-{fold}.lithomodel"
        if path and path.exists():
            model = engine.load_model(path)
        else:
            model = engine.train([well for well in wells if well not in held], engine.Recipe(method), scheme)
            if path:
                engine.save_model(model, path)
        yield from ((model, well) for well in held)


def review_without_core(model: Model, well: Well):
    return engine.review_well(model, replace(well, core=Core(curve=well.core.curve)))


def expected_shares(pairs: list[tuple[Model, Well]]) -> dict[str, float]:
    rows = []
    for model, well in pairs:
        review, true = review_without_core(model, well), engine.score_well(model, well).metrics.correct
        is_inside = review.expected_low <= true <= review.expected_high
        rows.append((true, review.expected, review.confidence, is_inside, review.correction is not None))
    wells = pd.DataFrame(rows, columns=["true", "expected", "confidence", "inside", "corrected"])
    ranks = wells.corr("spearman")["true"]
    return {
        "wells": len(wells),
        "rank correlation": ranks["expected"],
        "of confidence alone": ranks["confidence"],
        "mean error": (wells["expected"] - wells["true"]).abs().mean(),
        "within the range": wells["inside"].mean(),
        "offered a correction": wells["corrected"].mean(),
    }


def with_fault(well: Well, role: str, gain: float, offset: float) -> Well:
    """The North Sea's gamma ray is in API, and its neutron in v/v."""
    curve = well.roles[role].curve
    columns = {**well.samples.columns, curve: gain * well.values(curve) + offset}
    return well.with_samples(replace(well.samples, columns=columns))


def miscalibrations(pairs: list[tuple[Model, Well]]) -> Iterator[str]:
    def find_correction(model: Model, well: Well, rows=slice(None)):
        logs = model.preparation.logs(well).at(rows)
        concern, correction = model.log_checks.find_worst(logs, well.location, model.preparation.logarithms)
        return correction.role if concern >= 1 else ""

    untouched = [find_correction(*pair) for pair in pairs]
    for fault, (role, gain, offset) in FAULTS.items():
        found = [find_correction(model, with_fault(well, role, gain, offset)) for model, well in pairs]
        yield f"{fault:22} caught in {found.count(role)} of {len(pairs)}; untouched, {untouched.count(role)}"
    yield f"Untouched wells with any correction: {np.count_nonzero(untouched)} of {len(pairs)}"
    pieces = []
    for model, well in pairs:
        cored = np.flatnonzero(well.core.facies.index_at(well.depth) >= 0)
        piece = well.depth[cored] * well.metres // PIECE_M
        pieces += [find_correction(model, well, cored[piece == each]) for each in np.unique(piece)]
    yield f"Untouched {PIECE_M:.0f} m pieces with any correction: {np.count_nonzero(pieces)} of {len(pieces)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--field", action="append", choices=FIELDS)
    parser.add_argument("--method", default="boosted")
    parser.add_argument("--cache", type=Path)
    options = parser.parse_args()
    warnings.simplefilter("ignore", engine.LithoscopeWarning)
    figures = {}
    for name in options.field or FIELDS:
        pairs = list(hold_out_wells(name, options.method, options.cache))
        figures[name] = expected_shares(pairs)
        if name == "north-sea":
            print(*miscalibrations(pairs), sep="\n", flush=True)
    table = pd.DataFrame(figures)
    print(table.assign(mean=table.mean(axis=1)).round(2).to_string())


if __name__ == "__main__":
    main()
