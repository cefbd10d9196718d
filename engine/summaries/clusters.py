"""What each electrofacies holds, and how it compares with core."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import steps
from lithoscope.engine.base.tables import Cell, make_table
from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.logs.inputs.values import are_measured
from lithoscope.engine.wells.cored_well import core_positions, scheme_from_core
from lithoscope.engine.wells.depths import sample_bases
from lithoscope.engine.wells.looks import choose_look, patterns_like, shades_of
from lithoscope.engine.wells.matching import well_key
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well

if TYPE_CHECKING:
    from pandas import DataFrame

_BINS = 32
_MOST_POOLED = 200_000


@dataclass(frozen=True, eq=False, repr=False)
class ClusterSummary:
    """Electrofacies are in the order of the model's scheme throughout."""

    model: Model
    wells: Sequence[Well]
    counts: Ints
    """Samples, by well and electrofacies."""
    thickness: Floats
    """Along hole, in the first well's depth unit."""
    logs: tuple[str, ...]
    medians: Floats
    """By electrofacies and log, in the log's own unit."""
    histograms: Floats
    """By electrofacies, log and bin, each scaled to its peak."""
    limits: Floats
    """By log, the two ends of its histograms, in its own unit."""
    core_scheme: Scheme | None
    against_core: Ints
    """Samples, by well, electrofacies and core facies."""

    @classmethod
    def of(
        cls,
        model: Model,
        wells: Collection[Well],
        core_scheme: Scheme | None = None,
        codes_of: Callable[[Well], Floats | None] | None = None,
    ) -> Self:
        """`codes_of` gives facies that are known already, and saves classifying again."""
        core_scheme = core_scheme or scheme_from_core(wells)
        size, core_size = len(model.scheme.codes), len(core_scheme.codes) if core_scheme else 0
        measured = are_measured(model.preparation.columns)
        every = sum(well.row_count for well in wells) // _MOST_POOLED + 1
        kept, counts, pairs, thickness = [], [], [], np.zeros(size)
        values, clusters = [np.empty((0, measured.sum()))], [np.empty(0, int)]
        for well in steps(wells):
            logs = model.preparation.logs(well)
            codes = codes_of(well) if codes_of else None
            found = model.predict(logs).choice if codes is None else model.scheme.positions(codes)
            if not len(rows := np.flatnonzero(found >= 0)):
                continue
            kept.append(well)
            counts.append(np.bincount(found[rows], minlength=size))
            thickness += np.bincount(found[rows], (sample_bases(logs.depth) - logs.depth)[rows], size)
            values.append(logs.values[rows[::every]][:, measured])
            clusters.append(found[rows[::every]])
            pairs.append(_count_pairs(well, found, size, core_scheme))
        names = tuple(np.compress(measured, model.preparation.columns).tolist())
        is_log = np.isin(names, model.preparation.logarithms)
        medians, histograms, limits = _distributions(np.concatenate(values), np.concatenate(clusters), size)
        medians[:, is_log], limits[is_log] = 10 ** medians[:, is_log], 10 ** limits[is_log]
        return cls(
            model,
            kept,
            np.array(counts, int).reshape(len(kept), size),
            thickness / (kept[0].metres if kept else 1.0),
            names,
            medians,
            histograms,
            limits,
            core_scheme,
            np.array(pairs, int).reshape(len(kept), size, core_size),
        )

    @property
    def has_core(self) -> bool:
        return bool(self.against_core.any())

    def table(self) -> DataFrame:
        """A row for each electrofacies: its samples, thickness and wells, and each log's median."""
        unit = self.wells[0].depth_unit if self.wells else ""
        rows: list[list[Cell]] = []
        for at, facies in enumerate(self.model.scheme.facies):
            counts = self.counts[:, at]
            amounts = int(counts.sum()), float(self.thickness[at]), int(np.count_nonzero(counts))
            rows.append([facies.code, facies.name, *amounts, *self.medians[at].tolist()])
        headings = ["Code", "Name", "Samples", f"Thickness ({unit})", "Wells", *self.logs]
        return make_table("Electrofacies, with the median of each log", headings, rows)

    def core_table(self) -> DataFrame:
        """Samples of each electrofacies in each core facies."""
        scheme, pairs = self._require_core(), self.against_core.sum(axis=0)
        rows: list[list[Cell]] = []
        for facies, counts in zip(self.model.scheme.facies, pairs, strict=True):
            purity = float(100 * counts.max() / counts.sum()) if counts.any() else np.nan
            rows.append([facies.name, *counts.tolist(), purity])
        headings = ["Electrofacies", *(facies.name for facies in scheme.facies), "Purity %"]
        return make_table("Electrofacies (rows) against core facies (columns)", headings, rows, 0)

    def naming_score(self) -> DataFrame:
        """How often naming from the other wells' core is right in each cored well, and in all of them."""
        self._require_core()
        boreholes = [well_key(well.name) for well in self.wells]
        rows: list[list[Cell]] = []
        totals = np.zeros(3)
        for well, borehole, own in zip(self.wells, boreholes, self.against_core, strict=True):
            others = self.against_core[[each != borehole for each in boreholes]].sum(axis=0)
            if own.any() and others.any():
                commonest = others.sum(axis=0).argmax()
                names = np.where(others.any(axis=1), others.argmax(axis=1), commonest)
                correct = own[np.arange(len(own)), names].sum()
                figures = np.array([own.sum(), correct, own[:, commonest].sum()])
                rows.append([well.name, int(figures[0]), *(figures[1:] / figures[0]).tolist()])
                totals += figures
        if rows:
            rows.append(["All wells", int(totals[0]), *(totals[1:] / totals[0]).tolist()])
        title = "Naming from core, with each well's core held out. Its logs did help to find the clusters"
        return make_table(title, ["Well", "Samples", "Correct", "Guessing the commonest"], rows)

    def name_from_core(self) -> Model:
        """The model with each electrofacies named and drawn as the commonest core facies in it."""
        core, pairs = self._require_core(), self.against_core.sum(axis=0)
        best = [core.facies[counts.argmax()] if counts.any() else None for counts in pairs]
        named, taken = [], [rock.look for rock in dict.fromkeys(best) if rock]
        for position, (facies, rock) in enumerate(zip(self.model.scheme.facies, best, strict=True)):
            if rock:
                name = rock.name if best.count(rock) == 1 else f"{rock.name} (E{facies.code})"
                look = rock.look
                if rock in best[:position]:
                    taken.append(
                        look := choose_look(shades_of(rock.colour), patterns_like(rock.pattern), taken)
                    )
                facies = replace(facies, name=name, colour=look.colour, pattern=look.pattern, key=rock.key)
            named.append(facies)
        return self.model.with_scheme(replace(self.model.scheme, facies=tuple(named)))

    def _require_core(self) -> Scheme:
        if not (self.core_scheme and self.has_core):
            raise LithoscopeError("None of these samples has core facies. Import core for some of the wells.")
        return self.core_scheme

    def __repr__(self) -> str:
        return f"<ClusterSummary of {self.model.name}, in {len(self.wells)} wells>"


def summarise_electrofacies(
    model: Model, wells: Collection[Well], scheme: Scheme | None = None
) -> ClusterSummary:
    """A summary with a `table` and, given core, a `core_table`, `naming_score` and `name_from_core`."""
    return ClusterSummary.of(model, wells, scheme)


def _count_pairs(well: Well, clusters: Ints, size: int, core_scheme: Scheme | None) -> Ints:
    if core_scheme is None:
        return np.zeros((size, 0), int)
    core, core_size = core_positions(well, core_scheme), len(core_scheme.codes)
    cells = (clusters * core_size + core)[(clusters >= 0) & (core >= 0)]
    return np.bincount(cells, minlength=size * core_size).reshape(size, core_size)


def _distributions(values: Floats, clusters: Ints, size: int) -> tuple[Floats, Floats, Floats]:
    """The medians, histograms and limits of a ClusterSummary."""
    import pandas as pd

    samples = pd.DataFrame(values)
    medians = samples.groupby(clusters).median().reindex(range(size)).to_numpy(copy=True)
    limits = samples.quantile([0.005, 0.995]).T.to_numpy(copy=True)
    histograms = np.zeros((size, len(limits), _BINS))
    for log, (low, high) in enumerate(limits):
        known = ~np.isnan(values[:, log])
        bins = ((values[known, log] - low) / (high - low or 1.0) * _BINS).clip(0, _BINS - 1).astype(int)
        counts = np.bincount(clusters[known] * _BINS + bins, minlength=size * _BINS)
        histograms[:, log] = counts.reshape(size, _BINS)
    return medians, histograms / histograms.max(axis=2, keepdims=True).clip(1), limits
