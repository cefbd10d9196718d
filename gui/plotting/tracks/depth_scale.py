"""How a well's measured depths lie on a plot's axis, which may be MD, TVD or TVDSS."""

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask, equal_runs
from lithoscope.engine.logs.vertical import depth_references, vertical_depth
from lithoscope.engine.wells.well import Well

_MOST_KNOTS = 20_000
_LEAST_RISE_M = 0.1  # less is the rounding of a TVD curve
_FAR = 1e7


class DepthScale:
    """Each vertical depth shows the rock where the hole first reaches it, so what rises again is hidden."""

    def __init__(self, well: Well, wanted: str = "MD") -> None:
        self.wanted, self.reference, self._well = wanted, "MD", well
        self.known = -_FAR, _FAR
        """The measured depths between which the hole's path is known."""
        self.rising: Floats = np.empty(0)
        """The measured depths at which each hidden stretch starts and ends, in turn."""
        self._md = self._plotted = np.array(self.known)
        if wanted != "MD" and wanted in depth_references(well):
            self._follow_hole()

    def from_md(self, md: Floats | float) -> Floats:
        return np.asarray(md) if self.reference == "MD" else np.interp(md, self._md, self._plotted)

    def to_md(self, plotted: Floats | float) -> Floats:
        return np.asarray(plotted) if self.reference == "MD" else np.interp(plotted, self._plotted, self._md)

    def hides(self, md: Floats | float) -> Mask:
        return np.asarray(np.searchsorted(self.rising, md, side="right") % 2 == 1)

    @property
    def note(self) -> str:
        """What the reader must be told about this scale, if anything."""
        well = self._well
        if self.reference != self.wanted:
            needs = "a survey" if self.wanted == "TVD" else "a survey and an elevation"
            return f"{well.name} is drawn in MD: {self.wanted} needs {needs}, or a {self.wanted} curve."
        notes = []
        if len(self.rising):
            length = np.diff(self.rising)[::2].sum()
            notes.append(
                f"{well.name} rises again from {self.rising[0]:.0f} {well.depth_unit} MD: "
                f"{length:.0f} {well.depth_unit} of hole can be seen only in MD."
            )
        if self.known != (-_FAR, _FAR):
            first, last = np.clip(self.known, well.depth[0], well.depth[-1])
            notes.append(
                f"The {self.reference} of {well.name} is known only from {first:.0f} to {last:.0f} "
                f"{well.depth_unit} MD."
            )
        return " ".join(notes)

    def _follow_hole(self) -> None:
        well = self._well
        md = np.linspace(well.depth[0], well.depth[-1], min(max(well.row_count, 200), _MOST_KNOTS))
        vertical = vertical_depth(well, self.wanted, md)
        is_known = ~np.isnan(vertical)
        if is_known.sum() < 2:
            return
        md, vertical = md[is_known], vertical[is_known]
        self.known = -_FAR if is_known[0] else float(md[0]), _FAR if is_known[-1] else float(md[-1])
        deepest = np.maximum.accumulate(vertical)
        risen = deepest - vertical
        ends = []
        for start, stop in zip(*equal_runs(risen > 0), strict=True):
            if risen[start:stop].max() * well.metres > _LEAST_RISE_M:
                ends += [md[start], md[stop] if stop < len(md) else md[-1] + 1e-6]
        self.reference, self.rising = self.wanted, np.array(ends)
        # A slight slope keeps the scale invertible where the hole is level.
        deepest += 1e-9 * (md - md[0])
        self._md = np.concatenate([md[:1] - _FAR, md, md[-1:] + _FAR])
        self._plotted = np.concatenate([deepest[:1] - _FAR, deepest, deepest[-1:] + _FAR])
