"""How often the range for net holds the truth in held-out wells, and how realistic realisations are.

LITHOSCOPE_DATA=... python tests/benchmarks/pay.py
"""

import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
from timing import LABEL, data

from lithoscope import engine
from lithoscope.engine.summaries.pay import PaySummer, pay_table


def fields():
    """Each field's wells, scheme, number of folds and thickness of zones."""
    tables = {kind: data() / "panoma" / f"{kind}.csv" for kind in ("tops", "zones", "core")}
    yield (
        "Panoma, its own zones",
        engine.open_wells(data() / "panoma" / "las", **tables),
        "council-grove-9",
        9,
        0,
    )
    yield "North Sea, 100 m zones", engine.open_wells(data() / "north-sea", label=LABEL), "force-2020", 5, 100


def held_out_zones(model, well, zone_thickness):
    """The well's pay summary where it has both core and a prediction, beside the core's own net."""
    log, core = model.classify(well), model.scheme.codes_at(well.core.facies, well.depth)
    is_compared = ~np.isnan(log.codes + core)
    blanks = np.where(is_compared, 0, np.nan)
    log = replace(log, codes=log.codes + blanks, probabilities=log.probabilities + blanks[:, None])
    summer = PaySummer.for_model(model, engine.PayOptions(zone_thickness=zone_thickness))
    ours, truth = (
        pay_table(summer.sum_well(well, facies)[1:], model.scheme) for facies in (log, core + blanks)
    )
    drawn = engine.realisations(model, well, 5).to_numpy()[is_compared]
    changes = [np.count_nonzero(np.diff(codes[is_compared])) for codes in (core, log.codes)]
    return ours.assign(Truth=truth["Net"]), [*changes, np.count_nonzero(np.diff(drawn, axis=0)) / 5]


def main():
    for name, wells, scheme, folds, zone_thickness in fields():
        found = []
        for fold in range(folds):
            training = [well for number, well in enumerate(wells) if number % folds != fold]
            model = engine.train(training, scheme=engine.load_scheme(scheme))
            found += [held_out_zones(model, well, zone_thickness) for well in wells[fold::folds]]
        zones = pd.concat([table for table, _ in found]).query("Truth > 0")
        inside = zones["Truth"].between(zones["Net low"] - 1e-6, zones["Net high"] + 1e-6).mean()
        classified = zones["Gross"] - zones["Unlogged"] - zones["Unclassified"]
        width = ((zones["Net high"] - zones["Net low"]) / classified).mean()
        in_core, predicted, drawn = np.sum([changes for _, changes in found], axis=0)
        print(
            f"{name}: {len(zones)} zones with pay, {inside:.2f} inside a range {width:.2f} of the zone wide"
        )
        print(
            f"  bed thickness over core's: predicted {in_core / predicted:.2f}, drawn {in_core / drawn:.2f}"
        )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main()
