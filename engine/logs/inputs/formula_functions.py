"""The functions that a formula may call, and ready-made formulas that use them."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.roles.curve_units import FRACTION, POROSITY, SHARE
from lithoscope.engine.wells.settings import Formula

# Fresh mud: its density in g/cm3, and its slowness in us/ft.
_FLUID_DENSITY = 1.0
_FLUID_SLOWNESS = 189.0


def raise_to_power(base: Floats, power: Floats) -> Floats:
    """NumPy gives 1 for NaN ^ 0 and for 1 ^ NaN, where a missing log must stay missing."""
    if power.ndim == 0 and abs(power) > 0:
        return base ** float(power)
    return np.where(np.isnan(base + power), np.nan, np.power(base, power))


def choose(condition: Floats, if_true: Floats, if_false: Floats) -> Floats:
    return np.where(np.isnan(condition), np.nan, np.where(condition != 0, if_true, if_false))


def fill(values: Floats, stand_in: Floats) -> Floats:
    return np.where(np.isnan(values), stand_in, values)


def percentile(values: Floats, percent: Floats) -> Floats:
    """Of the whole well."""
    if not 0 <= float(percent) <= 100:
        raise LithoscopeError(f"A percentile runs from 0 to 100, and cannot be {float(percent):g}.")
    known = np.atleast_1d(values)[~np.isnan(np.atleast_1d(values))]
    return np.asarray(np.percentile(known, float(percent)) if len(known) else np.nan)


def vsh_linear(gamma: Floats, clean: Floats, shale: Floats) -> Floats:
    return np.clip((gamma - clean) / (shale - clean), 0, 1)


def vsh_larionov_tertiary(gamma: Floats, clean: Floats, shale: Floats) -> Floats:
    return 0.083 * (2 ** (3.7 * vsh_linear(gamma, clean, shale)) - 1)


def vsh_larionov_older(gamma: Floats, clean: Floats, shale: Floats) -> Floats:
    return 0.33 * (2 ** (2 * vsh_linear(gamma, clean, shale)) - 1)


def vsh_clavier(gamma: Floats, clean: Floats, shale: Floats) -> Floats:
    return 1.7 - np.sqrt(3.38 - (vsh_linear(gamma, clean, shale) + 0.7) ** 2)


def density_porosity(density: Floats, matrix: Floats, fluid: Any = _FLUID_DENSITY) -> Floats:
    return (matrix - density) / (matrix - fluid)


def effective_porosity(porosity: Floats, shale_volume: Floats, shale_porosity: Floats) -> Floats:
    return np.maximum(porosity - shale_volume * shale_porosity, 0)


def archie(resistivity: Floats, porosity: Floats, rw: Floats, a: Any = 1, m: Any = 2, n: Any = 2) -> Floats:
    """Water saturation, at most 1. Rock without pores counts as wet."""
    return np.minimum((a * rw / (np.maximum(porosity, 0) ** m * resistivity)) ** (1 / n), 1)


def lithology_m(slowness: Floats, density: Floats) -> Floats:
    return 0.01 * (_FLUID_SLOWNESS - slowness) / (density - _FLUID_DENSITY)


def lithology_n(neutron: Floats, density: Floats) -> Floats:
    return (1 - neutron) / (density - _FLUID_DENSITY)


def rhomaa(density: Floats, porosity: Floats) -> Floats:
    return (density - porosity * _FLUID_DENSITY) / (1 - porosity)


def umaa(photoelectric: Floats, density: Floats, porosity: Floats) -> Floats:
    electron_density, water_absorption = (density + 0.1883) / 1.0704, 0.398
    return (photoelectric * electron_density - porosity * water_absorption) / (1 - porosity)


def impedance(density: Floats, slowness: Floats) -> Floats:
    """In (m/s)(g/cm3), from slowness in us/ft."""
    return density * 304_800 / slowness


# NumPy's own functions would take one more argument as an array to overwrite, so each is wrapped.
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": lambda value: np.abs(value),
    "sqrt": lambda value: np.sqrt(value),
    "exp": lambda value: np.exp(value),
    "ln": lambda value: np.log(value),
    "log10": lambda value: np.log10(value),
    "round": lambda value: np.round(value),
    "min": lambda first, second, *more: reduce(np.minimum, more, np.minimum(first, second)),
    "max": lambda first, second, *more: reduce(np.maximum, more, np.maximum(first, second)),
    "clip": lambda value, low, high: np.clip(value, low, high),
    "missing": lambda value: np.isnan(value).astype(float),
    "where": choose,
    "fill": fill,
    "percentile": percentile,
    "vsh_linear": vsh_linear,
    "vsh_larionov_tertiary": vsh_larionov_tertiary,
    "vsh_larionov_older": vsh_larionov_older,
    "vsh_clavier": vsh_clavier,
    "density_porosity": density_porosity,
    "effective_porosity": effective_porosity,
    "archie": archie,
    "lithology_m": lithology_m,
    "lithology_n": lithology_n,
    "rhomaa": rhomaa,
    "umaa": umaa,
    "impedance": impedance,
}
ARGUMENT_UNITS = {
    **dict.fromkeys(["porosity", "shale_porosity", "neutron"], (FRACTION, POROSITY)),
    "shale_volume": (FRACTION, SHARE),
    **dict.fromkeys(["density", "matrix", "fluid"], ("g/cm3", "")),
    **dict.fromkeys(["resistivity", "rw"], ("ohm.m", "")),
    "slowness": ("us/ft", ""),
}
"""By the name of an argument: the unit that it is wanted in, and the quantity that a fraction must be."""

RESULT_QUANTITIES = {
    **{name: SHARE for name in FUNCTIONS if name.startswith("vsh_")},
    "archie": SHARE,
    **dict.fromkeys(["density_porosity", "effective_porosity"], POROSITY),
    **dict.fromkeys(["lithology_m", "lithology_n", "rhomaa", "umaa", "impedance"], ""),
}
"""The functions of petrophysics, and what each gives if that is a fraction."""

READY_MADE = {
    "Shale volume, linear": Formula("VSH", "vsh_linear(GR, clean=20, shale=120)", "v/v"),
    "Shale volume, Larionov (Tertiary)": Formula(
        "VSH", "vsh_larionov_tertiary(GR, clean=20, shale=120)", "v/v"
    ),
    "Shale volume, Larionov (older rocks)": Formula(
        "VSH", "vsh_larionov_older(GR, clean=20, shale=120)", "v/v"
    ),
    "Shale volume, Clavier": Formula("VSH", "vsh_clavier(GR, clean=20, shale=120)", "v/v"),
    "Density porosity": Formula("PHID", "density_porosity(RHOB, matrix=2.65, fluid=1.0)", "v/v"),
    "Effective porosity": Formula(
        "PHIE",
        "effective_porosity(density_porosity(RHOB, matrix=2.65), vsh_linear(GR, clean=20, shale=120), "
        "shale_porosity=0.1)",
        "v/v",
    ),
    "Water saturation, Archie": Formula("SW", "archie(RT, PHI / 100, rw=0.05, a=1, m=2, n=2)", "v/v"),
    "M": Formula("M", "lithology_m(DT, RHOB)"),
    "N": Formula("N", "lithology_n(NPHI, RHOB)"),
    "RHOmaa": Formula("RHOMAA", "rhomaa(RHOB, PHI / 100)", "g/cm3"),
    "Umaa": Formula("UMAA", "umaa(PE, RHOB, PHI / 100)", "b/cm3"),
    "Acoustic impedance": Formula("AI", "impedance(RHOB, DT)", "m/s*g/cm3"),
}
"""Starting points for the calculator. Their numbers are for the user to change."""
