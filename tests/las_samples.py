"""Small LAS files and facies logs for the tests of reading and export."""

from pathlib import Path

import numpy as np

from lithoscope.engine.formats.schemes import load_scheme
from lithoscope.engine.formats.well_files import read_wells
from lithoscope.engine.wells.predictions import FaciesLog

CASES = Path(__file__).parent / "engine" / "las_cases"
NAN = np.nan


def case(number):
    return read_wells(next(CASES.glob(f"{number:02}_*")))[0]


def las_text(curves, data, name="TEASEL 1", items="", parameters="", unit="FT", wrap="NO", null="-999.25"):
    listed = "".join(f"{curve}\n" if ":" in curve else f"{curve} :\n" for curve in curves)
    return (
        f"~Version\nVERS. 2.0 :\nWRAP. {wrap} :\n~Well\nNULL. {null} :\nWELL. {name} : well\n{items}\n"
        f"~Curve\nDEPT.{unit} :\n{listed}~Parameter\n{parameters}\n~A\n{data}"
    )


def opened(folder, text, name=None):
    path = folder / (name or f"{len(list(folder.iterdir()))}.las")
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_wells(path)[0]


def made(folder, columns, depth=None, **header):
    """A well read from a file with these curve lines and values."""
    values = list(columns.values())
    depth = 100 + np.arange(len(values[0])) / 2 if depth is None else depth
    rows = zip(depth, *values, strict=True)
    data = "".join(" ".join("-999.25" if v != v else str(v) for v in row) + "\n" for row in rows)
    return opened(folder, las_text(columns, data, **header))


def assert_curves(well, depth, **columns):
    np.testing.assert_array_equal(well.depth, depth)
    assert list(well.headings) == list(columns)
    for name, values in columns.items():
        np.testing.assert_array_equal(well.values(name), values)


def noted(well, words):
    return any(words in note for note in well.notes)


def facies_log(well, scheme=None, seed=0):
    """Random facies, with the first sample unclassified."""
    scheme, count = scheme or load_scheme("council-grove-9-to-8"), well.row_count
    probabilities = np.random.default_rng(seed).dirichlet(np.ones(len(scheme.codes)), count)
    codes = np.array(scheme.codes, float)[probabilities.argmax(axis=1)]
    variant = np.arange(count) % 2
    codes[0], probabilities[0], variant[0] = NAN, NAN, -1
    unfamiliar = np.arange(count) % 3 == 2
    return FaciesLog(
        well.key,
        well.digest,
        well.depth,
        scheme,
        codes,
        probabilities,
        unfamiliar,
        variant,
        ("PE", "NoPE"),
        "Run: 1",
        "0012",
        "ann",
    )
