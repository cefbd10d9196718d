"""The rock matrix that a porosity was computed for, and conversion to limestone."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.names import name_key
from lithoscope.engine.logs.roles.units import TABLE, keys_of, words_of
from lithoscope.engine.wells.curve import Heading
from lithoscope.engine.wells.log_sets import Parameter

_MATRICES = TABLE["matrices"]
MATRICES: tuple[str, ...] = tuple(_MATRICES)
LIMESTONE = "limestone"
SAME_POROSITY = 0.01
"""Density porosities this close differ by no more than rounding."""
_FEWEST_TO_COMPARE = 10
_MOST_ASTRAY = 0.05  # of the samples, as where a porosity was clipped
_FLUID = 1.0  # g/cm3
_SAME_DENSITY = 0.021  # dolomite is quoted from 2.85 to 2.88; limy sandstone, at 2.68, is none of the three
_BY_WORD = {word: matrix for matrix, entry in _MATRICES.items() for word in entry["words"].split()}
_BY_MNEMONIC = {key: matrix for matrix, entry in _MATRICES.items() for key in keys_of(entry["mnemonics"])}
MATRIX_WORDS = frozenset(_BY_WORD)
_NEUTRON_ITEMS = ("MATR", "MATRIX", "NMAT", "NMATR", "NEUTRON_MATRIX", "CNMAT")
_DENSITY_ITEMS = ("MDEN", "RHOM", "RHOMA", "DMAT", "RHMA", "MATD", "DENSITY_MATRIX")
_CODE = re.compile(r"(\d+)\s*[=:;-]\s*([^\W\d]+)|([^\W\d]+)\s*=\s*(\d+)")
_PLACE_NAME = re.compile(r"(?i)\bsan\s+(?!matrix)\w+")  # San Andres is no sandstone
_FORMER_MATRIX = re.compile(r"(?i)\bfrom\s+\w+")
_DENSITY = re.compile(r"(?<![\d.])2[.,]?([6-9]\d)\d*(?:\.\d*)?(?!\d)")


def density_porosity(density: Floats, matrix: str = LIMESTONE) -> Floats:
    """Porosity on a matrix, from bulk density in g/cm3."""
    grain = _MATRICES[matrix]["density"]
    return (grain - density) / (grain - _FLUID)


def bulk_density(porosity: Floats, matrix: str) -> Floats:
    """The density, in g/cm3, from which a density porosity was computed."""
    grain = _MATRICES[matrix]["density"]
    return grain - porosity * (grain - _FLUID)


def on_limestone(role: str, porosity: Floats, matrix: str) -> Floats:
    """NPHI or DPHI as it would read on limestone. Exact for density; for neutron, an average over tools."""
    if matrix in ("", LIMESTONE):
        return porosity
    if role == "DPHI":
        return density_porosity(bulk_density(porosity, matrix))
    here, limestone = np.array(_MATRICES[matrix]["neutron"]).T
    return porosity + np.interp(porosity, here, limestone - here)


def from_limestone(role: str, porosity: Floats, matrix: str) -> Floats:
    """NPHI or DPHI on limestone, as it would read on another matrix. It undoes `on_limestone`."""
    if role == "DPHI":
        return density_porosity(bulk_density(porosity, LIMESTONE), matrix)
    there, limestone = np.array(_MATRICES[matrix]["neutron"]).T
    return porosity + np.interp(porosity, limestone, there - limestone)


def fitted_grain_density(porosity: Floats, density: Floats) -> float | None:
    """The grain density that turns RHOB into DPHI, if one value does so along the well."""
    both = (porosity < 0.6) & ~np.isnan(density)
    if both.sum() < 3:
        return None
    grains = np.sort((density[both] - porosity[both] * _FLUID) / (1 - porosity[both]))
    low, middle, high = grains[np.arange(1, 4) * len(grains) // 4]
    return float(middle) if high - low < 0.02 and 2.5 < middle < 3.0 else None


def porosities_differ(porosity: Floats, from_density: Floats) -> bool:
    """Whether a porosity on limestone is something other than the density's own, as after a shale correction.

    A density that never changes proves nothing.
    """
    both = ~np.isnan(porosity + from_density)
    if both.sum() < _FEWEST_TO_COMPARE or not np.ptp(from_density[both]):
        return False
    return bool(np.mean(np.abs(porosity - from_density)[both] > SAME_POROSITY) > _MOST_ASTRAY)


def nearest_matrix(grain: float) -> tuple[str, bool]:
    """The matrix nearest to a grain density, and whether it is near enough to be that one."""
    miss, matrix = min((abs(entry["density"] - grain), matrix) for matrix, entry in _MATRICES.items())
    return matrix, miss < _SAME_DENSITY


@lru_cache(1024)
def curve_matrix(curve: Heading) -> str:
    """The matrix that a curve's own header line names, or "". Its description outranks its mnemonic."""
    description = _FORMER_MATRIX.sub("", _PLACE_NAME.sub("", curve.description))
    keys = [name_key(curve.mnemonic), *(word.rstrip("0123456789") for word in words_of(curve.mnemonic))]
    # In a description, LS and SS may be the long and the short spacing; they count only if nothing else does.
    return (
        _matrix_named_in(re.sub(r"\b\w\w\b", "", description))
        or _matrix_named_in(curve.mnemonic)
        or next((_BY_MNEMONIC[key] for key in keys if key in _BY_MNEMONIC), "")
        or _matrix_named_in(curve.unit)
        or _matrix_named_in(description)
    )


def stated_grain_density(curve: Heading, parameters: Sequence[Parameter]) -> float | None:
    """The grain density in a DPHI curve's description, or else in the file's parameters."""
    items = [each for each in parameters if each.mnemonic.upper() in _DENSITY_ITEMS]
    found = _DENSITY.search(" ".join([curve.description, *(" ".join(item[1:]) for item in items)]))
    return 2 + int(found[1]) / 100 if found else None


def header_matrix(parameters: Sequence[Parameter]) -> str:
    """The neutron matrix in the file's parameters, or ""."""
    items = [each for each in parameters if each.mnemonic.upper() in _NEUTRON_ITEMS]
    stated = " ".join(f"{item.unit} {_decode_value(item)}" for item in items)
    return _matrix_named_in(stated) or _matrix_named_in(" ".join(item.description for item in items))


def _decode_value(item: Parameter) -> str:
    """A value may be a code that the description explains, as in 0=LIME, 1=SAND, or a grain density."""
    for code, word, word_before, code_after in _CODE.findall(item.description):
        if float(code or code_after) == item.number:
            return word or word_before
    matrix, is_exact = nearest_matrix(item.number)
    return matrix if is_exact else item.value


def _matrix_named_in(text: str) -> str:
    named = {_BY_WORD[word] for word in words_of(text) if word in _BY_WORD}
    return named.pop() if len(named) == 1 else ""
