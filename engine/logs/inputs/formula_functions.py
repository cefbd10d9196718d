"""The functions that a formula may call, and ready-made formulas that use them."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.roles.curve_units import FRACTION, PERMEABILITY, POROSITY, SHARE
from lithoscope.engine.logs.roles.matrix import MATRICES, from_limestone
from lithoscope.engine.logs.roles.units import TABLE
from lithoscope.engine.wells.settings import Formula

# Fresh mud: its density in g/cm3, and its slowness in us/ft.
_FLUID_DENSITY = 1.0
_FLUID_SLOWNESS = 189.0
_NEWTON_STEPS = 6  # which solve Simandoux to 1e-9, for any n from 0.5 to 8

GRAIN_DENSITIES: dict[str, float] = {name: TABLE["matrices"][name]["density"] for name in MATRICES}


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
    matrix, fluid = _in_grams(matrix), _in_grams(fluid)
    return (matrix - density) / (matrix - fluid)


def _in_grams(density: Any) -> Floats:
    """A typed density of 2650 can only be in kg/m3."""
    return np.where(density > 100, density / 1000, density)


def neutron_porosity(neutron: Floats, matrix: Floats) -> Floats:
    """From a reading on limestone. Between sandstone, limestone and dolomite, it goes by grain density."""
    names = sorted(GRAIN_DENSITIES, key=GRAIN_DENSITIES.__getitem__)
    densities = [GRAIN_DENSITIES[name] for name in names]
    shares = [np.interp(_in_grams(matrix), densities, row) for row in np.eye(len(names))]
    return np.sum([from_limestone("NPHI", neutron, name) * shares[at] for at, name in enumerate(names)], 0)


def neutron_density_porosity(
    neutron: Floats, density: Floats, matrix: Floats, fluid: Any = _FLUID_DENSITY
) -> Floats:
    """The mean of the two, each on that matrix. The neutron is given on limestone, as NPHI always is."""
    return (neutron_porosity(neutron, matrix) + density_porosity(density, matrix, fluid)) / 2


def neutron_density_gas_porosity(
    neutron: Floats, density: Floats, matrix: Floats, fluid: Any = _FLUID_DENSITY
) -> Floats:
    """Their root mean square. One that is under 0 counts as 0, or squaring would make pores of anhydrite."""
    both = neutron_porosity(neutron, matrix), density_porosity(density, matrix, fluid)
    return np.hypot(*(np.maximum(each, 0) for each in both)) / np.sqrt(2)


def sonic_porosity(
    slowness: Floats, matrix_slowness: Floats, fluid_slowness: Any = _FLUID_SLOWNESS
) -> Floats:
    """Wyllie's time average."""
    return (slowness - matrix_slowness) / (fluid_slowness - matrix_slowness)


def effective_porosity(porosity: Floats, shale_volume: Floats, shale_porosity: Floats) -> Floats:
    return np.maximum(porosity - shale_volume * shale_porosity, 0)


def archie(resistivity: Floats, porosity: Floats, rw: Floats, a: Any = 1, m: Any = 2, n: Any = 2) -> Floats:
    """Water saturation, at most 1. Rock without pores counts as wet."""
    return np.minimum((a * rw / (np.maximum(porosity, 0) ** m * resistivity)) ** (1 / n), 1)


def simandoux(
    resistivity: Floats,
    porosity: Floats,
    shale_volume: Floats,
    rw: Floats,
    shale_resistivity: Floats,
    a: Any = 1,
    m: Any = 2,
    n: Any = 2,
) -> Floats:
    """The Sw, at most 1, for which 1 / Rt = porosity^m Sw^n / (a Rw) + Vsh Sw / Rsh."""
    sand = resistivity * np.maximum(porosity, 0) ** m / (a * rw)
    shale = resistivity * np.maximum(shale_volume, 0) / shale_resistivity
    # The usual quadratic holds only for n = 2. This is Newton's method on logarithms, from above the root.
    saturation = np.minimum(sand ** (-1 / n), 1 / shale)
    for _ in range(_NEWTON_STEPS):
        in_sand, in_shale = sand * saturation**n, shale * saturation
        total = in_sand + in_shale
        saturation = saturation * total ** (-total / (n * in_sand + in_shale))
    return np.where((sand == 0) & ~np.isnan(shale + n), 1, np.minimum(saturation, 1))


def indonesia(
    resistivity: Floats,
    porosity: Floats,
    shale_volume: Floats,
    rw: Floats,
    shale_resistivity: Floats,
    a: Any = 1,
    m: Any = 2,
    n: Any = 2,
) -> Floats:
    """Poupon and Leveaux: 1 / √Rt = (Vsh^(1 - Vsh / 2) / √Rsh + √(porosity^m / (a Rw))) Sw^(n / 2)."""
    sand = np.sqrt(resistivity * np.maximum(porosity, 0) ** m / (a * rw))
    shale = np.maximum(shale_volume, 0) ** (1 - shale_volume / 2) * np.sqrt(resistivity / shale_resistivity)
    return np.where((sand == 0) & ~np.isnan(shale + n), 1, np.minimum((sand + shale) ** (-2 / n), 1))


# A typed temperature shows no unit, so each function has its unit in its name.
def rw_at_celsius(rw: Floats, from_celsius: Floats, to_celsius: Floats) -> Floats:
    """Arps."""
    measured, wanted = (_of_brine(each, -5, 250, "°C") for each in (from_celsius, to_celsius))
    return rw * (measured + 21.5) / (wanted + 21.5)


def rw_at_fahrenheit(rw: Floats, from_fahrenheit: Floats, to_fahrenheit: Floats) -> Floats:
    """Arps."""
    measured, wanted = (_of_brine(each, 32, 482, "°F") for each in (from_fahrenheit, to_fahrenheit))
    return rw * (measured + 6.77) / (wanted + 6.77)


def _of_brine(temperature: Floats, lowest: float, highest: float, unit: str) -> Floats:
    """A typed temperature beyond the limits is refused, and a curve is missing there."""
    is_impossible = (temperature < lowest) | (temperature > highest)
    if temperature.ndim == 0 and is_impossible:
        raise LithoscopeError(
            f"Rw can be corrected between {lowest:g} and {highest:g} {unit}, and not at {temperature:g}. "
            "Check the unit: there are both rw_at_celsius and rw_at_fahrenheit."
        )
    return np.where(is_impossible, np.nan, temperature)


def timur(porosity: Floats, irreducible_saturation: Floats) -> Floats:
    """Permeability in mD, as Timur (1968) found it in North American sandstones."""
    return 0.136 * (100 * np.maximum(porosity, 0)) ** 4.4 / (100 * irreducible_saturation) ** 2


def fzi(permeability: Floats, porosity: Floats) -> Floats:
    """The flow zone indicator of Amaefule and others (1993), in microns, from mD and a fraction."""
    porosity = _of_porous_rock(porosity)
    return 0.0314 * np.sqrt(permeability / porosity) * (1 - porosity) / porosity


def winland_r35(permeability: Floats, porosity: Floats) -> Floats:
    """The radius of pore throats at 35 % mercury saturation, in microns, from mD and a fraction."""
    return 10**0.732 * np.power(permeability, 0.588) / (100 * _of_porous_rock(porosity)) ** 0.864


def _of_porous_rock(porosity: Floats) -> Floats:
    return np.where((porosity > 0) & (porosity < 1), porosity, np.nan)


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
    "neutron_porosity": neutron_porosity,
    "neutron_density_porosity": neutron_density_porosity,
    "neutron_density_gas_porosity": neutron_density_gas_porosity,
    "sonic_porosity": sonic_porosity,
    "effective_porosity": effective_porosity,
    "archie": archie,
    "simandoux": simandoux,
    "indonesia": indonesia,
    "rw_at_celsius": rw_at_celsius,
    "rw_at_fahrenheit": rw_at_fahrenheit,
    "timur": timur,
    "fzi": fzi,
    "winland_r35": winland_r35,
    "lithology_m": lithology_m,
    "lithology_n": lithology_n,
    "rhomaa": rhomaa,
    "umaa": umaa,
    "impedance": impedance,
}
ARGUMENT_UNITS = {
    **dict.fromkeys(["porosity", "shale_porosity", "neutron"], (FRACTION, POROSITY)),
    **dict.fromkeys(["shale_volume", "irreducible_saturation"], (FRACTION, SHARE)),
    "permeability": ("mD", PERMEABILITY),
    **dict.fromkeys(["density", "matrix", "fluid"], ("g/cm3", "")),
    **dict.fromkeys(["resistivity", "rw", "shale_resistivity"], ("ohm.m", "")),
    **dict.fromkeys(["slowness", "matrix_slowness", "fluid_slowness"], ("us/ft", "")),
    **dict.fromkeys(["from_celsius", "to_celsius"], ("degC", "")),
    **dict.fromkeys(["from_fahrenheit", "to_fahrenheit"], ("degF", "")),
}
"""By the name of an argument: the unit that it is wanted in, and the quantity that a fraction must be."""

RESULT_QUANTITIES = {
    **{name: SHARE for name in FUNCTIONS if name.startswith("vsh_")},
    **dict.fromkeys(["archie", "simandoux", "indonesia"], SHARE),
    **{name: POROSITY for name in FUNCTIONS if name.endswith("_porosity")},
    **dict.fromkeys(["rw_at_celsius", "rw_at_fahrenheit", "timur", "fzi", "winland_r35"], ""),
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
    "Neutron-density porosity": Formula(
        "PHI_ND", "neutron_density_porosity(NPHI, RHOB, matrix=2.65, fluid=1.0)", "v/v"
    ),
    "Neutron-density porosity in gas": Formula(
        "PHI_ND", "neutron_density_gas_porosity(NPHI, RHOB, matrix=2.65, fluid=1.0)", "v/v"
    ),
    "Sonic porosity, Wyllie": Formula(
        "PHIS", "sonic_porosity(DT, matrix_slowness=55.5, fluid_slowness=189)", "v/v"
    ),
    "Effective porosity": Formula(
        "PHIE",
        "effective_porosity(density_porosity(RHOB, matrix=2.65), vsh_linear(GR, clean=20, shale=120), "
        "shale_porosity=0.1)",
        "v/v",
    ),
    "Water saturation, Archie": Formula("SW", "archie(RT, PHI / 100, rw=0.05, a=1, m=2, n=2)", "v/v"),
    "Water saturation, Simandoux": Formula(
        "SW", "simandoux(RT, PHIE, VSH, rw=0.05, shale_resistivity=2, a=1, m=2, n=2)", "v/v"
    ),
    "Water saturation, Indonesia": Formula(
        "SW", "indonesia(RT, PHIE, VSH, rw=0.05, shale_resistivity=2, a=1, m=2, n=2)", "v/v"
    ),
    "Rw at formation temperature, °C": Formula(
        "RW_FM", "rw_at_celsius(rw=0.1, from_celsius=25, to_celsius=10 + 0.03 * [TVD in m])", "ohm.m"
    ),
    "Rw at formation temperature, °F": Formula(
        "RW_FM",
        "rw_at_fahrenheit(rw=0.1, from_fahrenheit=75, to_fahrenheit=60 + 0.015 * [TVD in ft])",
        "ohm.m",
    ),
    "Permeability, Timur": Formula("PERM", "timur(PHIE, irreducible_saturation=0.2)", "mD"),
    "Flow zone indicator": Formula("FZI", "fzi(PERM, PHIE)", "um"),
    "Winland's R35": Formula("R35", "winland_r35(PERM, PHIE)", "um"),
    "M": Formula("M", "lithology_m(DT, RHOB)"),
    "N": Formula("N", "lithology_n(NPHI, RHOB)"),
    "RHOmaa": Formula("RHOMAA", "rhomaa(RHOB, PHI / 100)", "g/cm3"),
    "Umaa": Formula("UMAA", "umaa(PE, RHOB, PHI / 100)", "b/cm3"),
    "Acoustic impedance": Formula("AI", "impedance(RHOB, DT)", "m/s*g/cm3"),
}
"""Starting points for the calculator. Their numbers are for the user to change."""
