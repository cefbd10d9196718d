"""What counts as net, and which curves give porosity and permeability."""

from dataclasses import dataclass, field, replace
from typing import TypedDict

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.base.errors import LithoscopeError, MissingCurve
from lithoscope.engine.logs.depth_matching import is_permeability
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.logs.inputs.values import has_input, read_input
from lithoscope.engine.logs.roles.curve_units import FRACTION, POROSITY
from lithoscope.engine.logs.vertical import DEPTH_REFERENCES
from lithoscope.engine.wells.predictions import PREDICTED
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well

EVERY_FACIES = "all"
_POROSITIES = ("PHIE", "PHIF", "PHIT", "PHI")  # best first
_LOWEST_POROSITY = -0.15
_PERMEABILITIES = ("PERM", "KLOGH", "KINT", "KTIM")


class PayChoices(TypedDict, total=False):
    """The fields of `PayOptions` but `net`, as keywords, so that editors complete and check them."""

    selection: Selection
    porosity: str
    permeability: str
    depth: str
    zone_thickness: float


@dataclass(frozen=True)
class PayOptions:
    """The choices for a pay summary. Every function that sums up pay takes these as keywords."""

    net: tuple[str, ...] = ()
    """The facies that are net, by name or code, or "all". If empty, the key facies; failing those, all."""
    selection: Selection = field(default_factory=Selection)
    """Its wells, zones and depths are what is summed. Its cut-off and lasso must hold for rock to be net."""
    porosity: str = ""
    """A curve or formula. If empty, the first of PHIE, PHIF, PHIT and PHI that covers a zone's net."""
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

    @property
    def input_names(self) -> list[str]:
        """The curves and formulas that the summary may read."""
        porosities = [self.porosity] if self.porosity else _POROSITIES
        permeabilities = [self.permeability] if self.permeability else _PERMEABILITIES
        return [*self.selection.input_names, *porosities, *permeabilities]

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

    def porosities_in(self, well: Well) -> dict[str, Floats]:
        """The curves that could give porosity, best first, as fractions. Empty ones are left out."""
        found = {}
        for name in [self.porosity] if self.porosity else _POROSITIES:
            if has_input(well, name):
                values = read_input(well, name, POROSITY).in_unit(FRACTION, name, well).values
                # A computed porosity may stray a little below 0 in rock that has none.
                values = np.where((values >= _LOWEST_POROSITY) & (values < 1), values.clip(0), np.nan)
                if self.porosity or (values > 0).any():
                    found[name] = values
        return found

    def permeabilities_in(self, well: Well) -> dict[str, Floats]:
        """The curve that gives permeability, in mD, if the well has one."""
        found = {}
        for name in [self.permeability] if self.permeability else _permeabilities_in(well):
            if has_input(well, name):
                values = read_input(well, name).in_unit("mD", name, well).values
                if self.permeability or (values > 0).any():
                    found[name] = np.where(values < 0, np.nan, values)
        if len(found) > 1:
            raise MissingCurve(f"Permeability could be {' or '.join(found)}. Choose one.")
        return found


def _permeabilities_in(well: Well) -> list[str]:
    """Its curves and formulas that have a usual name for one, and its predicted permeabilities."""
    units = {name: heading.unit for name, heading in well.headings.items()}
    units |= {formula.name: formula.unit for formula in well.formulas}
    predicted = [name for name in units if name.upper().endswith(PREDICTED)]
    usual = [name for name in units if name.upper().removesuffix(PREDICTED) in _PERMEABILITIES]
    return list(dict.fromkeys(usual + [name for name in predicted if is_permeability(name, units[name])]))
