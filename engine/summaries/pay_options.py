"""What counts as net, and which curves give porosity and permeability."""

from dataclasses import dataclass, field, replace

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import name_key
from lithoscope.engine.logs.conversions import unit_factor
from lithoscope.engine.logs.depth_matching import is_permeability
from lithoscope.engine.logs.inputs import formula_named, has_input, input_for, input_values
from lithoscope.engine.logs.selections import Selection
from lithoscope.engine.logs.vertical import DEPTH_REFERENCES
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well

EVERY_FACIES = "all"
_POROSITIES = ("PHIE", "PHIF", "PHIT", "PHI")  # best first
_PERMEABILITIES = ("PERM", "KLOGH", "KINT", "KTIM")


@dataclass(frozen=True)
class PayOptions:
    """The choices for a pay summary. Every function that sums up pay takes these as keywords."""

    net: tuple[str, ...] = ()
    """The facies that are net, by name or code, or "all". If empty, the key facies; failing those, all."""
    selection: Selection = field(default_factory=Selection)
    """Its wells, zones and depths are what is summed. Its cut-off and lasso must hold for rock to be net."""
    porosity: str = ""
    """A curve or formula. If empty, the first that a well has of PHIE, PHIF, PHIT and PHI."""
    permeability: str = ""
    """A curve or formula. If empty, a well's one curve with a name such as PERM or KLOGH."""
    depth: str = "MD"
    """MD for thickness along hole; TVD or TVDSS for vertical thickness."""
    zone_thickness: float = 0.0
    """In metres. If given, wells are cut into zones so thick, and tops are ignored."""

    def __post_init__(self) -> None:
        net = [self.net] if isinstance(self.net, str | int) else self.net
        object.__setattr__(self, "net", tuple(map(str, net)))
        object.__setattr__(self, "depth", self.depth.upper())
        if self.depth not in DEPTH_REFERENCES:
            raise LithoscopeError(f"There is no depth called {self.depth}. Choose MD, TVD or TVDSS.")
        if self.zone_thickness and not 1 <= self.zone_thickness < np.inf:
            raise LithoscopeError("Zones must be 1 m thick or more.")

    @property
    def cut_offs(self) -> Selection:
        return replace(self.selection, wells=(), zones=(), depths=())

    def net_facies(self, scheme: Scheme) -> Mask | None:
        """Which of the scheme's facies are net; None if nothing says what is."""
        if EVERY_FACIES in map(str.casefold, self.net):
            return np.ones(len(scheme.facies), bool)
        if unknown := scheme.unknown(self.net):
            names = ", ".join(facies.name for facies in scheme.facies)
            raise LithoscopeError(f"There is no facies {unknown[0]} to count as net. Choose from {names}.")
        if self.net:
            return np.isin(scheme.codes, [scheme.code_of(label) for label in self.net])
        if (key := np.array([facies.key for facies in scheme.facies])).any():
            return key
        return np.ones(len(scheme.facies), bool) if self.cut_offs else None

    def porosity_in(self, well: Well) -> tuple[str, Floats]:
        """The curve's name and its values as fractions; "" and NaN if the well has none."""
        choices = [self.porosity] if self.porosity else _POROSITIES
        name = next((each for each in choices if has_input(well, each)), "")
        if not (found := name and input_for(well, name)):
            return "", np.full(well.row_count, np.nan)
        values = input_values(well, name)
        says_percent = found.unit.strip() == "%" or name_key(found.unit) in ("pu", "percent", "pct")
        is_percent = np.count_nonzero(values > 1) > np.count_nonzero(~np.isnan(values)) / 10
        return found.name, values / 100 if says_percent or is_percent else values

    def permeability_in(self, well: Well) -> tuple[str, Floats]:
        """The curve's name and its values in mD; "" and NaN if the well has none."""
        names = [self.permeability] if self.permeability else _permeabilities_in(well)
        if len(names) != 1 or not has_input(well, names[0]):
            return "", np.full(well.row_count, np.nan)
        values = input_values(well, names[0], "mD")
        if formula := formula_named(well, names[0]):  # only a plain curve comes converted
            values = values * unit_factor(formula.unit, "mD", formula.name, well)
        return names[0], values


def _permeabilities_in(well: Well) -> list[str]:
    """Its curves and formulas that have a usual name for one, and its predicted permeabilities."""
    units = {name: heading.unit for name, heading in well.headings.items()}
    units |= {formula.name: formula.unit for formula in well.formulas}
    predicted = [name for name in units if name.upper().endswith("_PRED")]
    usual = [name for name in units if name.upper().removesuffix("_PRED") in _PERMEABILITIES]
    return list(dict.fromkeys(usual + [name for name in predicted if is_permeability(name, units[name])]))
