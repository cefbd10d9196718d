"""How often the range for net holds the truth in held-out wells, and how realistic realisations are.

    LITHOSCOPE_DATA=... python tests/benchmarks/pay.py [--field NAME] [--shuffles 3] [--min-bed METRES]

Zones are sorted by what the user sees, their predicted net, and every zone counts, whatever its true net.
A barren zone's range starts at 0, so it holds the truth at least as often as the truth is 0.
"""

import argparse
import warnings
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from accuracy import open_field
from timing import data

from lithoscope import engine
from lithoscope.engine.summaries.pay import PaySummer
from lithoscope.engine.summaries.zone_pay import pay_table
from lithoscope.engine.wells.core import Core

NEARLY_BARREN_M = 1.0


class Case(NamedTuple):
    net: tuple[str, ...]
    """Names or codes; the key facies if empty."""
    zone_thickness: float
    """In metres; 0 for the field's own zones."""

    def __str__(self):
        zones = f"{self.zone_thickness:g} m zones" if self.zone_thickness else "its own zones"
        return f"{' + '.join(self.net) or 'key facies'}, {zones}"


# Each field's number of folds, and its cases. The North Sea's one key facies is Sandstone.
FIELDS = {
    "north-sea": (
        5,
        [
            *(Case((), thickness) for thickness in (100, 25, 300)),
            Case(("Sandstone", "Sandstone/Shale"), 100),
            Case(("Limestone", "Chalk"), 100),
        ],
    ),
    "panoma": (9, [Case((), 0)]),
    "songliao": (4, [Case(("SA (sandstone)",), 25)]),
    "sergipe": (4, [Case(("sandstone (ARENITO)",), 50)]),
    "q204": (4, [Case(("sandstone", "oil-stained sandstone"), 10)]),
}


def classify_where_cored(model, well):
    """The prediction and the core's codes, each blank wherever the other is."""
    log, core = model.classify(well), model.scheme.codes_at(well.core.facies, well.depth)
    blanks = np.where(np.isnan(log.codes + core), np.nan, 0)
    log = replace(log, codes=log.codes + blanks, probabilities=log.probabilities + blanks[:, None])
    return log, core + blanks


def sum_zones(summer, well, log, core):
    """Each zone that has a range, in metres, beside the core's own net."""
    uncored = replace(well, core=Core())
    ours, truth = (pay_table(summer.sum_well(uncored, facies)[1:], summer.scheme) for facies in (log, core))
    zones = ours[["Net", "Net low", "Net high"]].assign(
        # A mostly uncored zone with no net is summed as unknown, and dropping it would pick by the truth.
        Truth=truth["Net"].fillna(0),
        Classified=ours["Gross"] - ours["Unlogged"] - ours["Unclassified"],
    )
    return zones.dropna() * well.metres


def count_changes(model, well, log, core):
    """How often the facies changes in the core, in the prediction and in a realisation."""
    is_compared = ~np.isnan(core)
    drawn = engine.realisations(model, well, 5).to_numpy()[is_compared]
    changes = [np.count_nonzero(np.diff(codes[is_compared])) for codes in (core, log.codes)]
    return [*changes, np.count_nonzero(np.diff(drawn, axis=0)) / 5]


def describe(zones):
    if zones.empty:
        return "no zones"
    too_low, too_high = zones["Truth"] < zones["Net low"] - 1e-3, zones["Truth"] > zones["Net high"] + 1e-3
    has_none = zones["Truth"] == 0
    width = (zones["Net high"] - zones["Net low"]).sum() / zones["Classified"].sum()
    return (
        f"{len(zones):4} zones, truth inside {(~too_low & ~too_high).mean():4.0%}, "
        f"below {too_low.mean():3.0%}, above {too_high.mean():3.0%}, none {has_none.mean():4.0%}; "
        f"width {width:.2f} of the rock, median high {zones['Net high'].median():.1f} m"
    )


def held_out_wells(field, folds, shuffles, min_bed):
    """Each fold's model, with the wells that neither fitted nor calibrated it."""
    for shuffle in range(shuffles):
        order = np.random.default_rng(shuffle).permutation(len(field.wells))
        wells = [field.wells[number] for number in order] if shuffle else field.wells
        for fold in range(folds):
            training = [well for number, well in enumerate(wells) if number % folds != fold]
            yield engine.train(training, engine.Recipe(min_bed=min_bed), field.scheme), wells[fold::folds]


def report(name, shuffles, min_bed):
    folds, cases = FIELDS[name]
    found, changes = {case: [] for case in cases}, []
    for model, wells in held_out_wells(open_field(data(), name), folds, shuffles, min_bed):
        classified = [(well, *classify_where_cored(model, well)) for well in wells]
        changes += [count_changes(model, *each) for each in classified]
        for case in cases:
            options = engine.PayOptions(case.net, zone_thickness=case.zone_thickness)
            summer = PaySummer.for_model(model, options)
            found[case] += [sum_zones(summer, *each) for each in classified]
    for case, tables in found.items():
        zones = pd.concat(tables)
        has_net = zones["Net"] > 0
        print(f"{name}, {case}")
        print(f"  predicted to have net    {describe(zones[has_net])}")
        print(f"    of those, nearly barren{describe(zones[has_net & (zones['Net'] <= NEARLY_BARREN_M)])}")
        print(f"  predicted barren         {describe(zones[~has_net])}")
    in_core, predicted, drawn = np.sum(changes, axis=0)
    print(
        f"{name}, bed thickness over core's: predicted {in_core / predicted:.2f}, drawn {in_core / drawn:.2f}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--field", action="append", choices=FIELDS)
    parser.add_argument("--shuffles", type=int, default=1, help="ways of dealing the wells into folds")
    parser.add_argument("--min-bed", type=float, default=0.0)
    options = parser.parse_args()
    for name in options.field or FIELDS:
        report(name, options.shuffles, options.min_bed)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main()
