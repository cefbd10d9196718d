"""Colours and patterns that tell facies apart, for colour-blind readers and in grey as well."""

import colorsys
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats

COLOURS = (
    *("#f4d03f", "#5dade2", "#c0504d", "#44328c", "#e68c5f", "#7a2029", "#5f68d4", "#68f8f8"),
    *("#9e7195", "#714468", "#9ed4c2", "#e6b029", "#6883ef", "#7a5fa7", "#c27a68", "#294db0"),
    *("#839eb0", "#837ac2", "#b03229", "#95567a", "#95b9c2", "#cbef8c", "#dd7120", "#c2d483"),
    *("#71ddf8", "#9eefc2", "#c2b98c", "#7ac2f8", "#68295f", "#952944", "#a7a78c", "#5f4d8c"),
)
"""For what is no rock in particular. They are spread out under all of `_VISIONS`, the first eight most."""
_FIGURES = (
    *("diagonals", "circles", "waves", "crosses", "grid", "vees", "triangles", "verticals"),
    *("back-diagonals", "squares", "zigzags", "cross-hatch", "horizontals", "diamonds", "ticks"),
)
NEUTRAL_PATTERNS = ("none", *_FIGURES, *(f"bold-{figure}" for figure in _FIGURES))
_ROCK_PATTERNS = {
    "dots": ("bold-dots", "bedded-dots", "fine-dots", "cross-bedded-dots", "pebbly-dots", "rippled-dots"),
    "dashes": ("bold-dashes", "long-dashes", "fine-dashes", "slanted-dashes", "crossed-dashes"),
    "bricks": ("large-bricks", "bold-bricks", "dotted-bricks", "oolitic-bricks"),
    "slanted-bricks": ("large-slanted-bricks", "bold-slanted-bricks", "dotted-slanted-bricks"),
    "dot-dash": ("bold-dot-dash", "slanted-dot-dash"),
    "solid": (),
}
PATTERNS = (
    *(each for usual, others in _ROCK_PATTERNS.items() for each in (usual, *others)),
    *NEUTRAL_PATTERNS[1:],
    "none",
)
# On linear RGB: normal sight, and Machado, Oliveira and Fernandes's (2009) protanopia, deuteranopia and
# tritanopia.
_VISIONS = np.array(
    [
        np.eye(3),
        [[0.1523, 1.0526, -0.2049], [0.1145, 0.7863, 0.0992], [-0.0039, -0.0481, 1.0520]],
        [[0.3673, 0.8606, -0.2280], [0.2801, 0.6725, 0.0474], [-0.0118, 0.0429, 0.9689]],
        [[1.2555, -0.0767, -0.1788], [-0.0784, 0.9308, 0.1476], [0.0047, 0.6914, 0.3039]],
    ]
)
_TO_CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]])
_TO_OKLAB = np.array([[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]])
# Distances in Oklab, where black to white is 1.
PLAINLY_APART = 0.13
JUST_APART = 0.04


class Look(NamedTuple):
    colour: str
    pattern: str


def patterns_like(pattern: str) -> tuple[str, ...]:
    """The pattern, and then those that a geologist would read as the same rock."""
    if pattern == "solid":
        return pattern, "verticals", "cross-hatch"  # cleats
    bold = [each for each in PATTERNS if each == f"bold-{pattern}"]
    return pattern, *_ROCK_PATTERNS.get(pattern, bold)


def choose_look(
    colours: tuple[str, ...], patterns: Sequence[str], taken: Sequence[Look], enough: float = PLAINLY_APART
) -> Look:
    """A least used pattern, in the first colour far enough from all that are taken, or else the farthest."""
    if not taken:
        return Look(colours[0], patterns[0])
    gaps = _as_seen(colours)[:, None] - np.concatenate([_as_seen((look.colour,)) for look in taken])
    distances = np.sqrt((gaps**2).sum(axis=3).min(axis=2))
    uses = Counter(look.pattern for look in taken)
    fewest = min(uses[pattern] for pattern in patterns)
    rarest = [pattern for pattern in patterns if uses[pattern] == fewest]
    is_same = np.array([[look.pattern == pattern for look in taken] for pattern in rarest])
    # In grey, lightness alone parts two facies of one pattern, so it needs three times the room.
    nearest = np.where(is_same[:, None], np.abs(gaps[:, :, 0, 0]) / 3, distances).min(axis=2)
    pattern, colour = divmod(int(nearest.clip(max=enough).round(4).argmax()), len(colours))
    return Look(colours[colour], rarest[pattern])


@lru_cache(64)
def shades_of(colour: str) -> tuple[str, ...]:
    """The colour, and then others that still pass for it, the likest first."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*(level / 255 for level in bytes.fromhex(colour[1:])))
    spread = 0.03 if saturation > 0.2 else 0.17  # a grey may lean to brown or to blue
    lightnesses = np.linspace(0.22, 0.84, 15) if lightness > 0.2 else np.linspace(0.05, 0.42, 8)
    saturations = 0.7 * saturation, min(saturation + 0.13, 0.95)
    shades = []
    for level, turn, strength in product(lightnesses.tolist(), (0, -spread, spread), saturations):
        if 0.09 < hue < 0.18 and saturation > 0.2:  # darkened, yellow turns olive unless it is led to brown
            turn = min(turn, 0) - min(0.25 * max(lightness - level, 0), 0.045)
        shades.append(as_hex(hue + turn, level, strength))
    seen = _as_seen((colour, *shades))[:, 0]
    order = np.argsort(np.linalg.norm(seen[1:] - seen[0], axis=1).round(4), kind="stable")
    return colour, *(shades[at] for at in order)


def as_hex(hue: float, lightness: float, saturation: float) -> str:
    levels = colorsys.hls_to_rgb(hue % 1, lightness, saturation)
    return "#" + bytes(round(255 * level) for level in levels).hex()


@lru_cache(512)
def _as_seen(colours: tuple[str, ...]) -> Floats:
    """In Oklab, by colour and then by vision."""
    levels = np.array([list(bytes.fromhex(colour[1:])) for colour in colours]) / 255
    linear = np.where(levels > 0.04045, ((levels + 0.055) / 1.055) ** 2.4, levels / 12.92)
    return np.cbrt(np.einsum("vij,cj->cvi", _VISIONS, linear).clip(0, 1) @ _TO_CONES.T) @ _TO_OKLAB.T
