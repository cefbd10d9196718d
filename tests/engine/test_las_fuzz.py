"""Seeded fuzzing of the LAS reader: any layout gives the same numbers, and damage never gives a traceback."""

import random
from contextlib import suppress

import numpy as np
import pytest
from las_samples import CASES, las_text, opened

from lithoscope.engine.base.errors import LithoscopeError

PIECES = [
    b"~",
    b"~A",
    b"~C",
    b".",
    b"..",
    b":",
    b",",
    b";",
    b"\t",
    b"\n",
    b"\r",
    b"\0",
    b'"',
    b"|",
    b"#",
    b"-",
]
PIECES += [b"\xb5", b"\xff\xfe", b"\x0c", b"1e999", b"nan", b"-999.25", b"TVD", b"MD.M :\n", b"_Data", b" "]


@pytest.mark.parametrize("seed", range(3))
def test_any_layout_gives_the_same_numbers(tmp_path, seed):
    chance, numbers = random.Random(seed), np.random.default_rng(seed)
    for _ in range(50):
        rows, width = chance.randint(2, 30), chance.randint(1, 7)
        decimals = [chance.choice([0, 1, 3]) for _ in range(width)]
        columns = [np.round(numbers.uniform(-200, 900, rows), places) for places in decimals]
        depth = 1000 + np.arange(rows) / 2
        separator = chance.choice([" ", "    ", "\t", ",", ", ", ";", "; "])
        mark = "." if "," in separator else chance.choice(".,")
        is_wrapped = chance.random() < 0.2 and width > 1
        lines = []
        for row in range(rows)[:: chance.choice([1, -1])]:
            cells = [f"{values[row]:.{places}f}" for values, places in zip(columns, decimals, strict=True)]
            line = f"{depth[row]:.1f}" + ("\n" if is_wrapped else separator) + separator.join(cells)
            lines.append(line.replace(".", mark) + chance.choice(["\n"] * 9 + ["\n\n", "\n# remark\n"]))
        names = [f"V{column}X." for column in range(width)]
        text = las_text(names, "".join(lines), wrap="YES" if is_wrapped else "NO")
        text = text.replace("\n", chance.choice(["\n", "\r\n", "\r"]))
        well = opened(tmp_path, text.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"])), "a.las")
        assert well.depth.tolist() == depth.tolist(), text
        assert [well.values(name).tolist() for name in well.headings] == [c.tolist() for c in columns], text


@pytest.mark.parametrize("seed", range(3))
def test_a_damaged_file_is_read_or_refused(tmp_path, seed):
    chance, read = random.Random(seed), 0
    sources = [path.read_bytes() for path in sorted(CASES.glob("*.las"))]
    for _ in range(150):
        text = bytearray(chance.choice(sources))
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(text))
            text[at : at + chance.choice([0, 0, 1, 5, 40])] = chance.choice([b"", *PIECES])
        with suppress(LithoscopeError):
            well = opened(tmp_path, bytes(text), "a.las")
            assert (np.diff(well.depth) >= 0).all(), text
            assert all(len(well.values(name)) == well.row_count for name in well.headings), text
            read += 1
    assert read > 50
