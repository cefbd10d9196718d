"""Correlation with the cored wells: a soft dynamic time warping that carries their facies across.

The logs are averaged in cells. A hidden Markov model walks down the cored wells' cells as it walks down the
new well's, and may linger, hurry, or jump to another well or depth. So a thick bed is known by the beds
above and below it, and a missing section or a fault does no lasting harm.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask, blocks
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.logs.inputs.values import are_measured
from lithoscope.engine.methods.boosted.context import has_any_log, means_and_spread
from lithoscope.engine.methods.fitted import CoredWell, WellLogs
from lithoscope.engine.methods.numerics.windows import Windows
from lithoscope.engine.wells.depths import usual_step

THINNEST_MEAN_BED_M = 5.0  # thinner beds do not carry from well to well
_CELLS_IN_A_BED = 8
_FEWEST_CELLS_IN_A_BED = 4
_MOST_CELLS = 4000
_FEWEST_WELLS = 8  # if not all the wells fit in those cells
_ADVANCE = np.array([0.45, 0.3, 0.15, 0.1], np.float32)  # the chance of moving 0, 1, 2 or 3 cells
_JUMP = 0.001
_PIECE = 800  # cells correlated at once
_OVERLAP = 150  # cells each side of a piece, in which a path finds its place
_VIEWS = 3


@dataclass(frozen=True, eq=False)
class Correlation:
    cell: float
    """Its thickness, in metres."""
    centre: Floats
    spread: Floats
    logs: Floats
    """(cells, views of each log) of the cored wells, one after another, as standard scores."""
    facies: Floats
    """(cells, classes): each facies' share of the cell, weighted as the committee favours it."""

    @classmethod
    def learn(cls, wells: Sequence[CoredWell], favour: Floats) -> Self | None:
        """None if the beds are too thin, or the core too long, to correlate."""
        cored = np.array([(labels >= 0).sum() * usual_step(logs.depth) for logs, labels in wells])
        beds = sum(np.count_nonzero(np.diff(labels[labels >= 0])) + 1 for _, labels in wells)
        mean_bed = cored.sum() / beds
        cell = np.clip(
            cored.sum() / _MOST_CELLS, mean_bed / _CELLS_IN_A_BED, mean_bed / _FEWEST_CELLS_IN_A_BED
        )
        if mean_bed < THINNEST_MEAN_BED_M:
            return None
        chosen = wells[:: int(np.ceil(cored.sum() / cell / _MOST_CELLS - 1e-6))]
        if len(chosen) < min(len(wells), _FEWEST_WELLS):
            return None
        views, facies = [], []
        for logs, labels in chosen:
            cell_of, own = _views_by_cell(logs, cell)
            counts, known = np.zeros((len(own), len(favour))), (labels >= 0) & (cell_of >= 0)
            np.add.at(counts, (cell_of[known], labels[known]), 1)
            has_core = counts.any(axis=1)
            views.append(own[has_core])
            facies.append(favour * counts[has_core] / counts[has_core].sum(axis=1, keepdims=True))
        masked = np.ma.masked_invalid(np.vstack(views))
        centre, spread = np.ma.median(masked, axis=0).filled(0.0), masked.std(axis=0).filled(0.0)
        spread = np.where(spread > 1e-9, spread, np.inf)
        scores = _standard_scores(np.vstack(views), centre, spread)
        return cls(float(cell), centre, spread, scores, np.vstack(facies).astype(np.float32))

    def probabilities(self, logs: WellLogs, wanted: Mask) -> tuple[Floats, Ints]:
        """Probabilities for each cell of the well, and each sample's cell. Only wanted samples have any."""
        cell_of, views = _views_by_cell(logs, self.cell)
        scores = _standard_scores(views, self.centre, self.spread)
        found = np.full((len(views), self.facies.shape[1]), np.nan, np.float32)
        is_wanted = np.bincount(cell_of[wanted], minlength=len(views)) > 0
        for piece in _pieces_to_correlate(is_wanted):
            if is_wanted[piece].any():
                start = max(piece.start - _OVERLAP, 0)
                facies = self._correlate(scores[start : piece.stop + _OVERLAP])
                found[piece] = facies[piece.start - start : piece.stop - start]
        return found, cell_of

    def _correlate(self, scores: Floats) -> Floats:
        """One correlation can go astray, so each view of the logs makes its own, and they are averaged."""
        found = []
        for view, cored_view in zip(np.hsplit(scores, _VIEWS), np.hsplit(self.logs, _VIEWS), strict=True):
            likeness = _likeness(view, cored_view)
            matches = _walk_down(likeness) * likeness
            matches *= _walk_down(likeness[::-1, ::-1])[::-1, ::-1]
            facies = matches @ self.facies
            found.append(facies / facies.sum(axis=1, keepdims=True))
        return np.mean(found, axis=0)


def _pieces_to_correlate(is_wanted: Mask) -> Iterable[slice]:
    """A few wanted cells, as when one depth is explained, need only their own surroundings."""
    wanted = np.flatnonzero(is_wanted)
    if len(wanted) and wanted[-1] - wanted[0] < _OVERLAP // 2:
        return [slice(wanted[0], wanted[-1] + 1)]
    return blocks(len(is_wanted), _PIECE)


def _views_by_cell(logs: WellLogs, cell: float) -> tuple[Ints, Floats]:
    """Each sample's cell, -1 if it has no log; and each cell's logs, as read and against their baselines."""
    columns = np.flatnonzero(are_measured(logs.names))
    rows = np.flatnonzero(has_any_log(logs))
    levels, own_cell = np.unique(np.floor(logs.depth[rows] / cell), return_inverse=True)
    means = np.empty((len(columns), len(levels)))
    for position, column in enumerate(columns):
        values = logs.values[rows, column]
        counts = np.bincount(own_cell, ~np.isnan(values))
        means[position] = np.bincount(own_cell, np.nan_to_num(values)) / np.where(counts, counts, np.nan)
    baseline, wide, spread = means_and_spread(Windows(levels * cell), means)
    cell_of = np.full(len(logs.depth), -1)
    cell_of[rows] = own_cell
    return cell_of, np.vstack([means, means - baseline, (means - wide) / spread]).T


def _standard_scores(views: Floats, centre: Floats, spread: Floats) -> Floats:
    return ((views - centre) / spread).clip(-3, 3).astype(np.float32)


def _likeness(cells: Floats, cored: Floats) -> Floats:
    """(cells, cored cells), from the mean squared difference over the logs that both have."""
    has, cored_has = (~np.isnan(cells)).astype(np.float32), (~np.isnan(cored)).astype(np.float32)
    cells, cored = np.nan_to_num(cells), np.nan_to_num(cored)
    squares = np.hstack([cells**2, has, -2 * cells]) @ np.hstack([cored_has, cored**2, cored]).T
    shared = has @ cored_has.T + 0.01
    # Cells with no log in common are as unlike as two drawn at random.
    return shared / (shared + 2 * (squares + 0.02))


def _walk_down(likeness: Floats) -> Floats:
    """For each cell, the chance of each cored cell being its match, given only the cells above it."""
    count = likeness.shape[1]
    chances = np.empty(likeness.shape, np.float32)
    chance = np.full(count, 1 / count, np.float32)
    for number, row in enumerate(likeness):
        if number % 256 == 0:
            checkpoint()
        chances[number] = chance
        matched = chance * row
        chance = np.convolve(matched, _ADVANCE / matched.sum())[:count] + np.float32(_JUMP / count)
    return chances
