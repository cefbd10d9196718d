"""Colours for electrofacies, by which like clusters look alike and thirty can be told apart."""

from dataclasses import replace

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.wells.looks import as_hex
from lithoscope.engine.wells.scheme import Facies, Scheme

# From clean to shaly: yellow, orange, lime, green, teal, blue and violet.
_HUES = np.array([56, 28, 85, 140, 180, 218, 280]) / 360
_SATURATIONS = np.array([0.85, 0.8, 0.55, 0.45, 0.5, 0.55, 0.4])
_LIGHTEST = 0.68
_DARKEST = 0.32


def electrofacies_scheme(means: Floats, shale_column: int) -> Scheme:
    """For clusters in order of shaliness. Hue follows that order, and lightness their other logs."""
    count = len(means)
    others = np.delete(means - means.mean(axis=0), shale_column, axis=1)
    standing = others @ np.linalg.svd(others, full_matrices=False)[2][0] if others.size else np.zeros(count)
    families = np.array_split(np.arange(count), min(count, len(_HUES)))
    facies = []
    for members, place in zip(families, np.linspace(0, len(_HUES) - 1, len(families)).round(), strict=True):
        shades = np.linspace(_LIGHTEST, _DARKEST, len(members)) if len(members) > 1 else [0.56]
        for position, rank in zip(members.tolist(), np.argsort(np.argsort(standing[members])), strict=True):
            code = position + 1
            plain = Facies.with_default_look(position, code, f"Electrofacies {code}")
            neighbours = tuple(other for other in (code - 1, code + 1) if 1 <= other <= count)
            colour = as_hex(_HUES[int(place)], shades[rank], _SATURATIONS[int(place)])
            facies.append(replace(plain, colour=colour, neighbours=neighbours))
    return Scheme("Electrofacies", tuple(facies))
