"""A curve that is computed from others."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Formula:
    """A named expression over curves, roles, zones and other formulas, such as `(GR - 20) / 100`."""

    name: str
    expression: str
    unit: str = ""
    depth_unit: str = ""
    """The unit in which the expression reads depths. If empty, each well's own."""
    curve_units: Mapping[str, str] = field(default_factory=dict)
    """The unit in which it reads each plain curve. A model fixes these, so that new wells are read alike."""

    def __repr__(self) -> str:
        return f"<Formula {self.name} = {self.expression}>"
