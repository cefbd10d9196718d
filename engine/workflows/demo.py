"""Synthetic wells, made from a seed: for a first look, for tests and for benchmarks."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.names import zone_key
from lithoscope.engine.base.progress import steps
from lithoscope.engine.formats.export.files import convert
from lithoscope.engine.formats.spreadsheets import write_table
from lithoscope.engine.logs.roles.matrix import LIMESTONE
from lithoscope.engine.wells.core import Core
from lithoscope.engine.wells.curve import Heading, Samples
from lithoscope.engine.wells.intervals import Intervals
from lithoscope.engine.wells.log_sets import LogSet
from lithoscope.engine.wells.parameters import ParameterTable
from lithoscope.engine.wells.settings import FieldSettings
from lithoscope.engine.wells.well import Assignment, Location, Top, Well
from lithoscope.engine.wells.zones import BASE, is_marine, zone_names


class _Tool(NamedTuple):
    curve: Heading
    unit: str
    """As the role spells it."""
    blur: float
    """The standard deviation of its vertical response, in samples."""
    decimals: int


_TOOLS = {
    "GR": _Tool(Heading("GR", "GAPI", "Gamma ray"), "API", 0.9, 2),
    "RT": _Tool(Heading("ILD", "OHMM", "Deep induction resistivity"), "ohm.m", 1.1, 3),
    "NPHI": _Tool(Heading("NPHI", "V/V", "Neutron porosity, limestone matrix"), "v/v", 0.8, 4),
    "DPHI": _Tool(Heading("DPHI", "V/V", "Density porosity, limestone matrix"), "v/v", 0.7, 4),
    "PE": _Tool(Heading("PE", "B/E", "Photoelectric factor"), "b/e", 0.6, 2),
    "TH": _Tool(Heading("THOR", "PPM", "Thorium"), "ppm", 1.2, 2),
    "K": _Tool(Heading("POTA", "%", "Potassium"), "%", 1.2, 3),
    "U": _Tool(Heading("URAN", "PPM", "Uranium"), "ppm", 1.2, 2),
    "DT": _Tool(Heading("DT", "US/F", "Compressional slowness"), "us/ft", 1.2, 2),
    "RHOB": _Tool(Heading("RHOB", "G/C3", "Bulk density"), "g/cm3", 0.7, 3),
}
_REACH = np.arange(-4, 5)

# Table 1 of Dubois, Bohling and Chakrabarti (2004), a row for each facies: the count, then the mean and
# standard deviation of GR, N-D, PE, PHI, Rta and RPos.
_TABLE = np.array(
    [
        [950, 70.47, 12.63, 5.58, 4.66, 3.21, 0.38, 12.84, 3.78, 3.72, 1.35, 0.48, 0.24],
        [817, 78.62, 14.45, 6.81, 5.78, 3.30, 0.49, 16.18, 5.19, 3.85, 1.28, 0.56, 0.32],
        [280, 87.20, 45.21, 6.05, 3.62, 3.73, 0.49, 11.77, 3.03, 6.27, 2.09, 0.40, 0.19],
        [251, 59.43, 36.16, 5.17, 3.92, 4.09, 0.54, 8.58, 3.38, 7.86, 2.98, 0.58, 0.28],
        [600, 53.04, 30.67, 2.96, 3.51, 4.25, 0.64, 7.90, 3.31, 8.30, 4.60, 0.51, 0.28],
        [147, 42.24, 18.41, 6.30, 3.93, 3.77, 0.56, 13.01, 4.69, 3.30, 1.59, 0.67, 0.24],
        [459, 40.16, 30.69, 2.37, 3.78, 4.61, 0.66, 9.03, 4.08, 8.76, 7.80, 0.58, 0.30],
        [143, 36.89, 15.81, 1.22, 6.41, 4.44, 1.00, 10.50, 4.36, 6.09, 4.60, 0.56, 0.32],
    ]
)
_MEAN, _DEVIATION = _TABLE[:, 1:11:2], _TABLE[:, 2:11:2]
_LOGNORMAL = np.array([True, False, True, True, True])
_MARINE = np.arange(8) >= 2
# Within a facies, clay raises GR and N-D together, and porosity lowers PE and resistivity.
_CORRELATION = np.array(
    [
        [1.0, 0.35, -0.2, 0.15, -0.15],
        [0.35, 1.0, -0.05, -0.1, -0.1],
        [-0.2, -0.05, 1.0, -0.4, 0.25],
        [0.15, -0.1, -0.4, 1.0, -0.6],
        [-0.15, -0.1, 0.25, -0.6, 1.0],
    ]
)
_EXCESS = 1.5  # the rock's variance over the table's: the tools smooth the difference away
_CORED, _BEDS_IN_ZONE = 8, 5
_WITH_PE = (True, True, False, True, False, True, True, False)

_RESERVOIR_FACIES = np.array(["Sandstone", "Clayey sandstone", "Sandy clay", "Clay"])


def demo_field(wells: int = 14, seed: int = 0, cycles: int = 7) -> list[Well]:
    """Synthetic wells like those of Panoma, through `cycles` nonmarine and marine pairs of about 33 ft.

    The first eight are cored, and five in every eight have PE. A well is the same however many follow it.
    """
    random = np.random.default_rng(seed)
    zones = [f"C{cycle + 1} {rock}" for cycle in range(cycles) for rock in ("SH", "LM")]
    pairs = random.uniform(0.7, 1.3, cycles).repeat(2) * np.tile([32, 34], cycles)
    layers = _Layers(
        zones,
        {zone_key(zone): zone.endswith("LM") for zone in zones},
        pairs * random.uniform(0.85, 1.15, len(zones)),
        random.normal(0, 0.3, (len(zones), 2)),
        random.permutation(np.linspace(0, 1, len(zones) * _BEDS_IN_ZONE, endpoint=False)),
    )
    return [_field_well(number, seed, layers) for number in steps(range(wells), "Making the demo field")]


def demo_reservoir(seed: int = 0) -> list[Well]:
    """Two synthetic cored wells in thin-bedded sand and clay, logged as in Aliouane and others (2013)."""
    return [_reservoir_well(number, seed) for number in range(2)]


class _Layers(NamedTuple):
    """What the wells of a field share, so that they correlate."""

    zones: list[str]
    environments: dict[str, bool]
    thickness: Floats
    """Of each zone at the centre of the field, in samples."""
    thickening: Floats
    """Of each zone, eastward and northward."""
    draws: Floats
    """The random number behind each bed's facies, where the bed runs across the field."""


def _field_well(number: int, seed: int, layers: _Layers) -> Well:
    random = np.random.default_rng([seed, 1, number])
    # Steps of these irrational sizes spread any number of wells evenly, the cored ones included.
    place = (0.3 + number * np.array([0.7548777, 0.5698403])) % 1 - 0.5 + random.normal(0, 0.02, 2)
    change = layers.thickening @ place + random.normal(0, 0.08, len(layers.zones))
    starts = np.append(0, np.cumsum(np.rint(layers.thickness * np.exp(change)))).astype(int)
    edges = round(2800 + 350 * place[0] - 120 * place[1] + random.normal(0, 8)) + 0.5 * starts
    depth = edges[0] + 0.5 * np.arange(starts[-1])

    shares = random.gamma(4, size=(len(layers.zones), _BEDS_IN_ZONE))
    shares /= shares.sum(axis=1, keepdims=True)
    bed_bases = starts[:-1, None] + shares.cumsum(axis=1) * np.diff(starts)[:, None]
    bed = np.searchsorted(bed_bases.ravel(), np.arange(len(depth)) + 0.5)
    draws = np.where(random.random(shares.size) < 0.4, layers.draws, random.random(shares.size))
    marine = (np.arange(len(layers.zones)) % 2 == 1).repeat(_BEDS_IN_ZONE)
    facies = _bed_facies((1 - shares.cumsum(axis=1) + shares / 2).ravel(), marine, draws)[bed]

    gamma, difference, photoelectric, porosity, resistivity = _field_rock(facies, bed, random).T
    rock = {
        "GR": gamma,
        "RT": resistivity,
        "NPHI": (porosity + difference / 2) / 100,
        "DPHI": (porosity - difference / 2) / 100,
    }
    return _log_rock(
        f"SYNTHETIC {number + 1:02}",
        depth,
        "ft",
        rock | ({"PE": photoelectric} if _WITH_PE[number % len(_WITH_PE)] else {}),
        seed,
        tops=tuple(map(Top, [*layers.zones, BASE], edges.tolist())),
        settings=FieldSettings(ParameterTable.of_environments(layers.environments)),
        core=Core(Intervals.from_samples(depth, facies + 1)) if number < _CORED else Core(),
        location=Location(round(-101.3 + 1.3 * place[0], 5).item(), round(37.7 + place[1], 5).item(), True),
    )


def _bed_facies(position: Floats, marine: np.ndarray, draws: Floats) -> np.ndarray:
    """Each bed's row of Table 1, as likely as the table's count and spread of RPos make it there."""
    count, mean, deviation = _TABLE[:, 0], _TABLE[:, 11], _TABLE[:, 12]
    size, slices = mean * (1 - mean) / deviation**2 - 1, np.arange(0.025, 1, 0.05)[:, None]
    beta = slices ** (mean * size - 1) * (1 - slices) ** ((1 - mean) * size - 1)
    odds = (count * beta / beta.sum(axis=0))[(position * len(slices)).astype(int)]
    ladder = np.cumsum(odds * (marine[:, None] == _MARINE), axis=1)
    return (ladder <= draws[:, None] * ladder[:, -1:]).sum(axis=1)


def _field_rock(facies: np.ndarray, bed: np.ndarray, random: np.random.Generator) -> Floats:
    """GR, N-D, PE, PHI and Rta of the rock itself, which varies by well, by bed and within a bed."""
    by_well, by_bed = random.normal(0, 0.2, 5), random.normal(0, 0.72, (bed[-1] + 1, 5))
    scatter = np.sqrt(_EXCESS) * (by_well + by_bed[bed] + random.normal(0, 0.66, (len(bed), 5)))
    scatter = np.clip(scatter @ np.linalg.cholesky(_CORRELATION).T, -3.2, 3.2)
    sigma = np.sqrt(np.log1p((_DEVIATION / _MEAN) ** 2))[facies]
    skewed = _MEAN[facies] * np.exp(sigma * scatter - 0.5 * _EXCESS * sigma**2)
    return np.where(_LOGNORMAL, skewed, _MEAN[facies] + _DEVIATION[facies] * scatter)


def _reservoir_well(number: int, seed: int) -> Well:
    random, count = np.random.default_rng([seed, 2, number]), 1600
    depth = np.round(3200 + 45 * number + 0.1524 * np.arange(count), 4)
    thin = random.random(count) < 0.35
    thickness = np.where(thin, random.integers(2, 5, count), 5 + random.geometric(1 / 12, count))
    bed = np.arange(count).repeat(thickness)[:count]
    # A thick bed mostly grades into the next; a thin one is as often a sharp streak.
    walk = [0]
    for streak in thin[1 : bed[-1] + 1]:
        apart = np.abs(np.arange(4) - walk[-1])
        odds = (apart > 0) * (1.0 if streak else 0.3) ** apart
        walk.append(int(random.choice(4, p=odds / odds.sum())))
    facies = np.array(walk)[bed]

    def draw_scatter(by_bed: float, within: float) -> Floats:
        return random.normal(0, by_bed, count)[bed] + random.normal(0, within, count)

    clay = np.clip(np.array([0.07, 0.28, 0.55, 0.82])[facies] + draw_scatter(0.045, 0.05), 0, 1)
    pores = np.clip((0.13 - 0.015 * number + draw_scatter(0.02, 0.015)) * (1 - clay), 0.005, None)
    thorium = (3 + 17 * clay) * np.exp(draw_scatter(0.14, 0.15))
    potassium = (0.4 + 3.4 * clay) * np.exp(draw_scatter(0.12, 0.15))
    uranium = (1 + 3 * clay) * np.exp(draw_scatter(0.22, 0.25))
    rock = {
        "GR": (4 * thorium + 16 * potassium + 8 * uranium) * random.normal(1, 0.03) + draw_scatter(0, 5),
        "TH": thorium,
        "K": potassium,
        "U": uranium,
        "DT": 55.5 + 133.5 * pores + 32 * clay + draw_scatter(1.5, 2),
        "RHOB": 2.65 - 1.65 * pores - 0.05 * clay + draw_scatter(0.015, 0.02),
        "NPHI": pores - 0.03 + 0.3 * clay + draw_scatter(0.012, 0.015),
        "PE": 1.81 - 0.6 * pores + 1.7 * clay + draw_scatter(0.1, 0.12),
    }
    return _log_rock(
        f"SYNTHETIC CLAYEY {number + 1}",
        depth,
        "m",
        rock,
        seed,
        core=Core(Intervals.from_samples(depth, _RESERVOIR_FACIES[facies])),
        location=Location(6.0 + 0.03 * number, 31.7 + 0.02 * number, True),
    )


def _log_rock(name: str, depth: Floats, unit: str, rock: dict[str, Floats], seed: int, **rest: Any) -> Well:
    """The well whose curves are the rock's properties, by role, as tools would smooth them."""
    curves, columns, roles = {}, {}, {}
    for role, values in rock.items():
        tool = _TOOLS[role]
        response = np.exp(-0.5 * (_REACH / tool.blur) ** 2)
        padded = values.take(np.arange(_REACH[0], len(values) + _REACH[-1]), mode="clip")
        reading = np.convolve(padded, response / response.sum(), "valid")
        curves[tool.curve.mnemonic], columns[tool.curve.mnemonic] = tool.curve, reading.round(tool.decimals)
        roles[role] = Assignment(tool.curve.mnemonic, tool.unit, LIMESTONE if tool.unit == "v/v" else "")
    note = f"Synthetic: made by Lithoscope from seed {seed}. Nothing in this well was measured."
    index = Heading("DEPT", unit.upper(), "Measured depth")
    log_set = LogSet(index, curves, Samples(depth, columns), "Synthetic")
    return Well.from_log_set(name, unit, log_set, roles=roles, notes=(note,), **rest)


def write_field(wells: Sequence[Well], folder: Path) -> tuple[list[Path], dict[str, Path]]:
    """The LAS files, and the tables of tops, zones and core by kind."""
    files = [folder / "las" / f"{well.name.replace(' ', '_')}.las" for well in wells]
    for well, path in steps(list(zip(wells, files, strict=True)), "Writing wells"):
        convert(replace(well, tops=()), path)  # the tops come in their own table
    tables = {kind: folder / f"{kind}.csv" for kind in ("tops", "zones", "core")}
    unit = wells[0].depth_unit
    write_table(
        tables["tops"], ["Well", "Zone", f"Top ({unit})"], [(w.name, *top) for w in wells for top in w.tops]
    )
    write_table(
        tables["zones"],
        ["Zone", "Environment"],
        [(zone, "marine" if is_marine(wells[0], zone) else "nonmarine") for zone in zone_names(wells)],
    )
    headings = ["Well", f"Top ({unit})", f"Base ({unit})", "Facies"]
    write_table(
        tables["core"], headings, [(well.name, *bed) for well in wells for bed in well.core.descriptions]
    )
    return files, tables
