"""Inputs: the columns that a classifier sees. Each is a role, or is derived from roles or tops."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import name_key
from lithoscope.engine.logs.normalisation import apply_normalisation
from lithoscope.engine.logs.roles import has_role, role_values
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import ZONE_INPUTS, marine_indicator, relative_position


class Input(NamedTuple):
    description: str
    unit: str
    roles: tuple[str, ...]
    """What it is made from."""
    skewed: bool = False
    """Whether the log10 option applies."""
    usual: bool = True
    """Whether it is used by default when most training wells have it."""


INPUTS = {
    "GR": Input("Gamma ray", "API", ("GR",), skewed=True),
    "PHI": Input("Mean of neutron and density porosity", "%", ("NPHI", "DPHI")),
    "N-D": Input("Neutron minus density porosity", "%", ("NPHI", "DPHI")),
    "PE": Input("Photoelectric factor", "b/e", ("PE",)),
    "Rta": Input("Deep resistivity", "ohm.m", ("RT",), skewed=True),
    "DT": Input("Compressional slowness", "us/ft", ("DT",)),
    "RHOB": Input("Bulk density", "g/cm3", ("RHOB",)),
    "NPHI": Input("Neutron porosity, limestone matrix", "v/v", ("NPHI",)),
    "DPHI": Input("Density porosity, limestone matrix", "v/v", ("DPHI",), usual=False),
    "Th": Input("Thorium", "ppm", ("TH",)),
    "K": Input("Potassium", "%", ("K",)),
    "U": Input("Uranium", "ppm", ("U",)),
    "Rm": Input("Medium resistivity", "ohm.m", ("RM",), skewed=True, usual=False),
    "Rs": Input("Shallow resistivity", "ohm.m", ("RS",), skewed=True, usual=False),
    "DTS": Input("Shear slowness", "us/ft", ("DTS",), usual=False),
    "SP": Input("Spontaneous potential", "mV", ("SP",), usual=False),
    "CALI": Input("Caliper", "in", ("CALI",), usual=False),
    "DRHO": Input("Density correction", "g/cm3", ("DRHO",), usual=False),
    "NM-M": Input("1 in nonmarine zones, 2 in marine ones", "", ()),
    "RPos": Input("Position in the zone: 1 at its top, 0 at its base", "", ()),
}

PRESETS = {
    "Dubois 2004": ("GR", "PHI", "N-D", "PE", "Rta", "NM-M", "RPos"),
    "Aliouane 2013": ("GR", "Th", "K", "U", "DT", "RHOB", "NPHI", "PE"),
}


def input_named(text: str) -> str:
    """The input that a user means, whatever the case or punctuation."""
    known = {name_key(item.roles[0]): name for name, item in INPUTS.items() if len(item.roles) == 1}
    known |= {name_key(name): name for name in INPUTS}
    if name_key(text) not in known:
        raise LithoscopeError(f"There is no input called {text}. Choose from {', '.join(INPUTS)}.")
    return known[name_key(text)]


def has_input(well: Well, name: str) -> bool:
    """Whether the well can give the input. It loads no samples."""
    if has_role(well, name):
        return True
    if name == "NM-M":
        return any(name_key(top.name) in well.environments for top in well.tops)
    if name == "RPos":
        return len(well.tops) > 1
    return all(has_role(well, role) for role in INPUTS[name].roles)


def input_values(well: Well, name: str) -> Floats:
    """The input at every sample, in its fixed unit and normalised if asked; NaN where the well lacks it."""
    values = measured_values(well, name)
    for normalisation in well.normalisations:
        if normalisation.input == name:
            values = apply_normalisation(well, values, normalisation, INPUTS[name].unit == "ohm.m")
    return values


def measured_values(well: Well, name: str) -> Floats:
    """The input before any normalisation."""
    if has_role(well, name):
        return role_values(well, name)
    match name:
        case "PHI":
            return 50.0 * (role_values(well, "NPHI") + role_values(well, "DPHI"))
        case "N-D":
            return 100.0 * (role_values(well, "NPHI") - role_values(well, "DPHI"))
        case "NM-M":
            return marine_indicator(well)
        case "RPos":
            return relative_position(well)
    return role_values(well, INPUTS[name].roles[0])


def input_matrix(well: Well, names: Sequence[str], log10: bool) -> Floats:
    """One column per input, as a classifier sees them."""
    matrix = np.empty((well.row_count, len(names)), order="F")
    for column, name in enumerate(names):
        values = input_values(well, name)
        matrix[:, column] = np.log10(np.maximum(values, 0.01)) if log10 and INPUTS[name].skewed else values
    return matrix


def default_inputs(wells: Sequence[Well]) -> tuple[str, ...]:
    """The usual inputs that at least half of the wells have."""

    def logged(well: Well, name: str) -> bool:
        return has_input(well, name) and (name != "RHOB" or name in well.roles)  # not one computed from DPHI

    common = [
        name
        for name, item in INPUTS.items()
        if item.usual and 2 * sum(logged(well, name) for well in wells) >= max(len(wells), 1)
    ]
    # PHI and N-D already hold neutron porosity; beside RHOB it keeps samples that have only one of the two.
    if "PHI" in common and "RHOB" not in common and "NPHI" in common:
        common.remove("NPHI")
    return tuple(common)


def are_measured(names: Sequence[str]) -> Mask:
    """Which inputs come from logs, and not from tops."""
    return np.array([name not in ZONE_INPUTS for name in names])
