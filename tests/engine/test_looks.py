from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from lithoscope.engine import Scheme, load_scheme
from lithoscope.engine.learning.clusters.colours import electrofacies_scheme
from lithoscope.engine.wells.rocks import rock_in

# Viénot, Brettel and Mollon's dichromats, and CIELAB: neither is what chooses the looks.
TO_CONES = np.array(
    [[17.8824, 43.5161, 4.11935], [3.45565, 27.1554, 3.86714], [0.0299566, 0.184309, 1.46709]]
)
VISIONS = [
    np.eye(3),
    np.array([[0, 2.02344, -2.52581], [0, 1, 0], [0, 0, 1]]),
    np.array([[1, 0, 0], [0.494207, 0, 1.24827], [0, 0, 1]]),
    np.array([[1, 0, 0], [0, 1, 0], [-0.012245, 0.072035, 0]]),
]
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
MIX = {"sandstone": 10, "shale": 8, "limestone": 6, "dolomite": 2, "siltstone": 2, "coal": 1, "unknown": 1}


def named(counts):
    return Scheme.from_labels(f"{rock} {n + 1}" for rock, count in counts.items() for n in range(count))


SCHEMES = {
    "codes": lambda: Scheme.from_labels(map(str, range(30))),
    "no rocks": lambda: named({"unit": 30}),
    "one rock": lambda: named({"unit": 29, "sandstone": 1}),
    "mix": lambda: named(MIX),
    "clastics": lambda: named({"sandstone": 14, "siltstone": 4, "mudstone": 6, "clay": 3, "coal": 3}),
    "carbonates": lambda: named({"limestone": 13, "chalk": 2, "dolomite": 8, "marl": 4, "anhydrite": 3}),
    "electrofacies": lambda: electrofacies_scheme(np.random.default_rng(0).normal(size=(30, 4)), 0),
}


def as_seen(colour):
    """L, a and b for each vision."""
    levels = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(levels > 0.04045, ((levels + 0.055) / 1.055) ** 2.4, levels / 12.92)
    seen = np.array([np.linalg.solve(TO_CONES, vision @ TO_CONES @ linear) for vision in VISIONS]).clip(0, 1)
    xyz = seen @ TO_XYZ.T / TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    return np.column_stack([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def worst_pairs(facies):
    """The least distance under any vision; and the least distance and step in grey within one pattern."""
    found = [(np.inf, np.inf, np.inf)]
    for (one, first), (two, second) in combinations([(as_seen(f.colour), f.pattern) for f in facies], 2):
        distance, step = np.linalg.norm(one - two, axis=1).min(), abs(one[0, 0] - two[0, 0])
        found.append((distance, distance, step) if first == second else (distance, np.inf, np.inf))
    return np.min(found, axis=0)


def assert_told_apart(scheme):
    _, distance, step = worst_pairs(scheme.facies)
    assert distance > 12 and step > 12
    assert len({facies.colour for facies in scheme.facies}) == len(scheme.facies)
    for facies in scheme.facies:
        if (rock := rock_in(facies.name)) and rock.name != "Coal":
            assert facies.pattern.endswith(rock.pattern)


@pytest.mark.parametrize("name", SCHEMES)
def test_thirty_facies_are_told_apart_without_colour(name):
    scheme = SCHEMES[name]()
    assert len(scheme.facies) == 30
    assert_told_apart(scheme)


def test_the_public_fields_facies_are_told_apart(data):
    paths = sorted(data.glob("fields/*/facies.csv"))
    assert paths
    for path in paths:
        assert_told_apart(load_scheme(path))


def test_three_sands_and_two_muds_differ_in_both_colour_and_pattern():
    names = "sandstone", "oil-stained sandstone", "clay-prone sandstone", "sandy mudstone", "mudstone"
    facies = Scheme.from_labels(names).facies
    assert worst_pairs(facies)[0] > 12 and len({each.pattern for each in facies}) == 5


def test_sands_stay_yellow_to_brown_and_shales_grey():
    for facies in named(MIX).facies:
        _, a, b = as_seen(facies.colour)[0]
        if facies.name.startswith("sandstone"):
            assert 45 < np.degrees(np.arctan2(b, a)) < 105
        if facies.name.startswith("shale"):
            assert np.hypot(a, b) < 32


def test_stated_looks_stay_and_the_rest_avoid_them(tmp_path):
    path = tmp_path / "scheme.csv"
    path.write_text("Code,Name,Colour,Pattern\n1,Fine sand,,\n2,Coarse sand,#f7e26b,dots\n")
    scheme = load_scheme(path)
    fine, coarse = scheme.facies
    assert (
        coarse.look == ("#f7e26b", "dots") and fine.pattern != "dots" and worst_pairs(scheme.facies)[0] > 12
    )
    grouped = Scheme.from_groups({"ss": "Sandstone"}, like=replace(scheme, facies=(coarse,)))
    assert grouped.facies[0] == coarse and worst_pairs(grouped.facies)[0] > 12


def test_a_black_shale_is_darker_than_a_grey_one():
    black, grey = Scheme.from_labels(["Black shale", "Grey shale"]).facies
    assert max(bytes.fromhex(black.colour[1:])) < 80 < min(bytes.fromhex(grey.colour[1:]))
