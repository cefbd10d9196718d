"""What an input is, and the standard ones: those that mean the same, in the same unit, in every well."""

from dataclasses import dataclass
from typing import Literal

from lithoscope.engine.base.names import name_key

Source = Literal["role", "tops", "curve", "formula"]
Scale = Literal["linear", "log", "categories"]

SCALES: tuple[Scale, ...] = ("linear", "log", "categories")
ZONE = "Zone"


@dataclass(frozen=True)
class Input:
    """What a model, a chart or a summary can use: a role, a curve, a formula or a zone attribute."""

    name: str
    source: Source
    description: str = ""
    unit: str = ""
    scale: Scale = "linear"
    requires: tuple[str, ...] = ()
    """The roles that it is made from."""
    floor: float = 0.01
    """On a log scale, lower values count as this."""
    categories: tuple[str, ...] = ()
    """Those met in training, once a model has it."""

    def __repr__(self) -> str:
        return f"<Input {self.name}: {self.source}, {self.unit or 'no unit'}, {self.scale}>"


def _of_role(name: str, role: str, description: str, unit: str, scale: Scale = "linear") -> Input:
    return Input(name, "role", description, unit, scale, (role,))


_STANDARD = (
    _of_role("GR", "GR", "Gamma ray", "API"),
    Input("PHI", "role", "Mean of neutron and density porosity", "%", requires=("NPHI", "DPHI")),
    Input("N-D", "role", "Neutron minus density porosity", "%", requires=("NPHI", "DPHI")),
    _of_role("PE", "PE", "Photoelectric factor", "b/e"),
    _of_role("Rta", "RT", "Deep resistivity", "ohm.m", "log"),
    _of_role("DT", "DT", "Compressional slowness", "us/ft"),
    _of_role("RHOB", "RHOB", "Bulk density", "g/cm3"),
    _of_role("NPHI", "NPHI", "Neutron porosity, limestone matrix", "v/v"),
    _of_role("DPHI", "DPHI", "Density porosity, limestone matrix", "v/v"),
    _of_role("Th", "TH", "Thorium", "ppm"),
    _of_role("K", "K", "Potassium", "%"),
    _of_role("U", "U", "Uranium", "ppm"),
    _of_role("Rm", "RM", "Medium resistivity", "ohm.m", "log"),
    _of_role("Rs", "RS", "Shallow resistivity", "ohm.m", "log"),
    _of_role("DTS", "DTS", "Shear slowness", "us/ft"),
    _of_role("SP", "SP", "Spontaneous potential", "mV"),
    _of_role("GRdose", "GRDOSE", "Gamma ray as a dose rate", "uR/h"),
    _of_role("Ngamma", "NGAMMA", "Neutron-gamma, in relative units", ""),
    _of_role("Rxo", "RXO", "Flushed-zone resistivity", "ohm.m", "log"),
    _of_role("RmicroN", "RMICRON", "Micro-normal resistivity", "ohm.m", "log"),
    _of_role("RmicroI", "RMICROI", "Micro-inverse resistivity", "ohm.m", "log"),
    _of_role("CALI", "CALI", "Caliper", "in"),
    _of_role("DRHO", "DRHO", "Density correction", "g/cm3"),
    Input("NM-M", "tops", "1 in nonmarine zones, 2 in marine ones"),
    Input("RPos", "tops", "Position in the zone: 1 at its top, 0 at its base"),
    Input(ZONE, "tops", "The zone that a sample lies in", scale="categories"),
)
INPUTS = {each.name: each for each in _STANDARD}

USUAL = (
    *("GR", "PHI", "N-D", "PE", "Rta", "DT", "RHOB", "NPHI", "Th", "K", "U", "GRdose", "Ngamma"),
    *("NM-M", "RPos"),
)
"""Used by default, where most of the training wells have them."""

NEVER_DEFAULT = ("DPHI", "DTS", "CALI", "DRHO")
"""They repeat another log, or tell of the hole. The rest are defaults where the usual logs are few."""

SKEWED = {"GR"}
"""Plotted on a linear scale, but modelled as logarithms, as Dubois and others (2004) did."""

PRESETS = {
    "Dubois 2004": ("GR", "PHI", "N-D", "PE", "Rta", "NM-M", "RPos"),
    "Aliouane 2013": ("GR", "Th", "K", "U", "DT", "RHOB", "NPHI", "PE"),
}

_BY_ROLE = {name_key(each.requires[0]): each for each in _STANDARD if len(each.requires) == 1}
_BY_KEY = _BY_ROLE | {name_key(each.name): each for each in _STANDARD}


def standard_input(text: str) -> Input | None:
    """The standard input with that name or role, whatever the case or punctuation."""
    return _BY_KEY.get(name_key(text))
