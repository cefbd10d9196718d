"""The path of a hole: true vertical depth against measured depth, by minimum curvature."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.wells.depths import TOLERANCE

_POINTS_PER_ARC = 32  # at which an arc is searched for a vertical depth
_HALVINGS = 40


@dataclass(frozen=True, eq=False, repr=False)
class Survey:
    """Two or more stations in order of measured depth. Depths are in the well's unit, angles in degrees."""

    md: Floats
    tvd: Floats
    """Below the point from which `md` is measured."""
    inclination: Floats | None = None
    """Without angles, the hole runs straight from each station to the next."""
    azimuth: Floats | None = None

    @classmethod
    def from_angles(
        cls, md: Floats, inclination: Floats, azimuth: Floats, tie_in: float | None = None
    ) -> Self:
        """`tie_in` is the first station's TVD. Without one, the hole starts straight down from depth 0."""
        if tie_in is None and md[0] > TOLERANCE:
            md, inclination, azimuth = (np.append(0.0, values) for values in (md, inclination, azimuth))
        start = float(md[0]) if tie_in is None else tie_in
        untied = cls(md, np.zeros(len(md)), inclination, azimuth)
        drops = untied._drop_along(np.arange(len(md) - 1), np.ones(len(md) - 1))
        return replace(untied, tvd=start + np.append(0.0, np.cumsum(drops)))

    @cached_property
    def digest(self) -> str:
        """The same for surveys whose stations are the same."""
        columns = (self.md, self.tvd, self.inclination, self.azimuth)
        content = b"".join(values.tobytes() for values in columns if values is not None)
        return hashlib.sha1(content, usedforsecurity=False).hexdigest()

    def scale_by(self, factor: float) -> Self:
        """The same survey in another depth unit."""
        return replace(self, md=self.md * factor, tvd=self.tvd * factor)

    def tvd_at(self, md: Floats) -> Floats:
        """TVD at any measured depths. Beyond the first and last stations, the hole runs straight on."""
        inside = np.clip(md, self.md[0], self.md[-1])
        arc = np.clip(np.searchsorted(self.md, inside, side="right") - 1, 0, len(self.md) - 2)
        fraction = (inside - self.md[arc]) / (self.md[arc + 1] - self.md[arc])
        beyond = md - inside
        upper_slope, lower_slope = self._end_slopes
        extension = beyond * np.where(beyond < 0, upper_slope, lower_slope)
        return self.tvd[arc] + self._drop_along(arc, fraction) + extension

    def md_at(self, tvd: float) -> list[float]:
        """Every measured depth at which the hole, run straight on at both ends, meets a vertical depth."""
        md, drawn = self._outline
        sides = np.sign((drawn - tvd).round(6))
        touches = md[(sides == 0) & np.append(True, sides[:-1] != 0)]
        crossed = np.flatnonzero(sides[:-1] * sides[1:] < 0)
        above, below = md[crossed], md[crossed + 1]
        for _ in range(_HALVINGS):
            middle = (above + below) / 2
            is_above = np.sign(self.tvd_at(middle) - tvd) == sides[crossed]
            above, below = np.where(is_above, middle, above), np.where(is_above, below, middle)
        found = [*touches.tolist(), *above.tolist()]
        upper_slope, lower_slope = self._end_slopes
        if sides[0] > 0 and upper_slope > TOLERANCE:
            found.append(float(md[0] + (tvd - drawn[0]) / upper_slope))
        if sides[-1] < 0 and lower_slope > TOLERANCE:
            found.append(float(md[-1] + (tvd - drawn[-1]) / lower_slope))
        return sorted(round(depth, 6) for depth in found)

    @cached_property
    def _outline(self) -> tuple[Floats, Floats]:
        """Measured and vertical depths close enough together to show where an arc turns back up."""
        if self.inclination is None:
            return self.md, self.tvd
        positions = np.linspace(0, len(self.md) - 1, (len(self.md) - 1) * _POINTS_PER_ARC + 1)
        md = np.interp(positions, np.arange(len(self.md)), self.md)
        return md, self.tvd_at(md)

    @cached_property
    def _end_slopes(self) -> tuple[float, float]:
        """Vertical depth gained for each unit of measured depth, above the survey and below it."""
        if self.inclination is not None:
            return float(self._directions[0, 2]), float(self._directions[-1, 2])
        # A curve's values are rounded, so its slope is taken over several samples.
        span = min(10, len(self.md) - 1)
        slopes = (self.tvd[span:] - self.tvd[:-span]) / (self.md[span:] - self.md[:-span])
        return float(slopes[0]), float(slopes[-1])

    @cached_property
    def _directions(self) -> Floats:
        """At each station, the unit vector along the hole: north, east and down."""
        assert self.inclination is not None
        assert self.azimuth is not None
        tilt, bearing = np.radians(self.inclination), np.radians(self.azimuth)
        return np.column_stack([np.sin(tilt) * np.cos(bearing), np.sin(tilt) * np.sin(bearing), np.cos(tilt)])

    @cached_property
    def _doglegs(self) -> Floats:
        """The angle through which each arc turns, in radians. It is never quite 0, so it can divide."""
        chords = np.linalg.norm(np.diff(self._directions, axis=0), axis=1)
        return np.maximum(2 * np.arcsin(np.minimum(chords / 2, 1.0)), 1e-9)

    def _drop_along(self, arc: np.ndarray, fraction: Floats) -> Floats:
        """The vertical depth gained over a fraction of each arc: the integral of its direction."""
        if self.inclination is None:
            return fraction * (self.tvd[arc + 1] - self.tvd[arc])
        dogleg, down = self._doglegs[arc], self._directions[:, 2]
        half_turn = fraction * dogleg / 2
        radius = (self.md[arc + 1] - self.md[arc]) / dogleg
        blend = np.sin(dogleg - half_turn) * down[arc] + np.sin(half_turn) * down[arc + 1]
        return 2 * radius * np.sin(half_turn) * blend / np.sin(dogleg)

    def __repr__(self) -> str:
        return f"<Survey: {len(self.md)} stations from {self.md[0]:g} to {self.md[-1]:g}>"
