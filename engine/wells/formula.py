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
    """The unit in which it reads each plain curve, where the expression itself does not show one."""
    as_written: bool = False
    """Whether it converts no unit that it has not recorded, as in a model saved in format 2."""

    def __repr__(self) -> str:
        return f"<Formula {self.name} = {self.expression}>"
