"""Sound inputs, damaged at random. Each gives a result or a refusal, and never a traceback.

LITHOSCOPE_FUZZ=20 runs twenty times as many cases.
"""

import io
import os
import random
import re
import warnings
import zipfile
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from las_samples import case
from PIL import Image

from lithoscope import engine
from lithoscope.engine.formats.images import place_photos, read_photo
from lithoscope.engine.formats.tables.preview import preview_table
from lithoscope.engine.formats.tables.registry import previewed_kinds
from lithoscope.engine.formats.well_files import guess_kind, read_wells
from lithoscope.engine.logs.inputs.formula_functions import READY_MADE
from lithoscope.engine.logs.inputs.selections import parse_depth_ranges
from lithoscope.engine.logs.inputs.values import input_values
from lithoscope.engine.logs.processing.bad_hole import parse_bit_sizes
from lithoscope.engine.logs.processing.editing import parse_edit
from lithoscope.engine.logs.processing.splicing import parse_splice
from lithoscope.engine.wells.cored_well import with_core_facies
from lithoscope.engine.wells.curve import Samples
from lithoscope.engine.wells.intervals import Intervals
from lithoscope.engine.wells.survey import Survey

SCALE = int(os.environ.get("LITHOSCOPE_FUZZ", "1"))
SLANT = Survey.from_angles(np.array([0.0, 3300]), np.array([60.0, 60]), np.zeros(2))
WELL = replace(case(2), name="A-1", uwi="", survey=SLANT, elevation=100.0).with_samples(
    Samples(np.arange(300, 3200, 0.5), {})
)
CORED = with_core_facies(WELL, Intervals().paint(900, 920, "Sand"))
TABLES = {
    "tops": "Well,Zone,Top (m),Base,Level\nA-1,X Gp,900,990,Group\nA-1,Y Fm,900,950,Fm\nA-1,TD,1000,,\n",
    "tops wide": "KB: 25 m\nWell;Hugin (TVDSS);Skagerrak (TVDSS)\nA-1;400,5;450,5\nB-2;410;0\n",
    "tops petrel": 'VERSION 2\nBEGIN HEADER\nMD\nSurface\nWell\nEND HEADER\n900 "X" "A-1"\n950 "Y" "A-1"\n',
    "tops ruled": "Well: A-1\nZone    Top\n------  -----\nX       900\nY       950\n",
    "zones": "Zone,Environment\nX,marine\nY,nonmarine\n",
    "core": "Well,Top,Base,Facies\nA-1,900,901.5,Sand\nA-1,901.5,903,Shale\n",
    "core samples": "Depth,Facies\n900,1\n900.5,1\n901,2\n901.5,2\n",
    "plugs": "Core,Depth,Log depth,Por (%),Perm (mD)\n1,900,901,12.5,<0.01\n1,901,902,9,NMP\n2,950,952,7,3\n",
    "plugs shifted": "Depth,Shift,Por\nm,m,%\n900,1.5,12\n901,1.5,11\n",
    "survey": "MD,Inc,Azi,TVD,TVDSS\n0,0,0,0,-25\n1000,0,N45E,1000,975\n2000,10,45,1994.9,1969.9\n",
    "survey without angles": "MD,TVDSS\n0,-25\n1000,970\n3000,2500\n",
    "locations": "Well,Latitude,Longitude,KB\nA-1,37 30 00 N,101.25 W,950\n",
    "elevations": "Well,KB (ft)\nA-1,95\n",
    "logs": "Well,Depth,GR (API),Zone,Facies\nA-1,900,50.5,X,1\nA-1,900.5,60.1,X,2\nA-1,901,-999,Y,2\n",
    "logs rms": "1.0\nUnknown\nA-1 10 20 25\n2\nGR UNK lin\nF DISC 1 sand\n10 20 5 50 1\n10 20 6 60 -999\n",
    "scheme": "Code,Name,Colour,Neighbours,Key,Merges\n1,Sand,#ff0,2,yes,a|b\n2,Shale,10 20 30,Sand,no,\n",
    "costs": ",Sand,Shale\nSand,0,5\nShale,1,0\n",
    "shifts": "Well,Top,Base,Shift\nA-1,900,910,1.5\nA-1,910,920,-1\n",
    "photos": "File,Top,Base\na.jpg,900,901\na,901,902\n",
}
ODD_PIECES = (
    *("", "", "0", "-1", "1e308", "1e999", "1e-320", "nan", "inf", "1,250", "9" * 400, "-999.25", "٣", "²"),
    *(",", ";", "\t", "\n", " ", '"', "'", "(", ")", "[", "#", "#REF!", "\0", "é", "=", "<", "-", "%", "."),
    *("ft", "cm", "TVD", "Base", "A-1", "Well", "Depth", "Zone", "and", "if", "in", "^", "GR", "ZONE"),
)


def damage_text(text, draws):
    pieces = re.findall(r"(?s)[\w.]+|.", text)
    for _ in range(draws.randint(1, 4)):
        at = draws.randrange(len(pieces))
        pieces[at] = draws.choice([draws.choice(ODD_PIECES), draws.choice(pieces), pieces[at] * 2])
    return "".join(pieces)


def damage_bytes(content, draws, reach):
    """Headers come first, so only the first `reach` bytes are changed. Some files are also cut short."""
    damaged = bytearray(content)
    for _ in range(draws.randint(1, 6)):
        damaged[draws.randrange(min(reach, len(damaged)))] = draws.choice([0, 127, 255, draws.randrange(256)])
    return bytes(damaged[: draws.randrange(len(damaged))] if draws.random() < 0.2 else damaged)


@contextmanager
def result_or_refusal(given):
    try:
        with warnings.catch_warnings(action="ignore", category=engine.LithoscopeWarning):
            yield
    except engine.LithoscopeError as error:
        assert str(error)
    except Exception as error:
        error.add_note(f"Given {given!r:.600}")
        raise


def read_table(path, kind):
    if kind in previewed_kinds():
        return preview_table(path, kind, [WELL]).apply()
    return {
        "logs": read_wells,
        "scheme": engine.load_scheme,
        "costs": engine.load_costs,
        "shifts": lambda path: engine.load_core_shifts([CORED], path),
        "photos": lambda path: place_photos([path], [WELL], WELL),
    }[kind](path)


@pytest.mark.parametrize("name", TABLES)
def test_damaged_tables(name, tmp_path):
    path, kind, draws = tmp_path / "table.csv", name.split()[0], random.Random(name)
    (tmp_path / "a.jpg").touch()
    path.write_text(TABLES[name], encoding="utf-8")
    assert read_table(path, kind)
    for _ in range(40 * SCALE):
        path.write_text(text := damage_text(TABLES[name], draws), encoding="utf-8")
        with result_or_refusal(text):
            guess_kind(path)
            read_table(path, kind)


def test_damaged_workbooks(tmp_path):
    book, saved, draws, path = openpyxl.Workbook(), io.BytesIO(), random.Random(0), tmp_path / "tops.xlsx"
    for row in ("Well", "Zone", "Top"), ("A-1", "X", 900), ("A-1", "Y", 950.5):
        book.active.append(row)
    book.save(saved)
    with zipfile.ZipFile(saved) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    for _ in range(25 * SCALE):
        name = draws.choice(["xl/worksheets/sheet1.xml", "xl/worksheets/sheet1.xml", "xl/workbook.xml"])
        values = list(re.finditer(r'(?<==")[^"]+|(?<=>)[^<]+', parts[name]))
        start, stop = draws.choice(values).span()
        text = parts[name][:start] + draws.choice(ODD_PIECES) + parts[name][stop:]
        with zipfile.ZipFile(path, "w") as archive:
            for part, content in (parts | {name: text}).items():
                archive.writestr(part, content)
        with result_or_refusal(text):
            read_table(path, "tops")


def test_damaged_formulas(field):
    sound = [each.expression for each in READY_MADE.values()]
    sound += ["if(ZONE in ('C1 SH', 'B'), GR ^ 2, 0)", "GR - percentile(GR, 5) if not 1 < PE <= 3 else depth"]
    draws, computed = random.Random(0), 0
    for _ in range(1000 * SCALE):
        text = damage_text(f"X [v/v] = {draws.choice(sound)}", draws)
        with result_or_refusal(text):
            (well,) = engine.define(field[:1], text)
            values = input_values(well, well.formulas[0].name)
            assert values.shape == well.depth.shape and not np.isinf(values).any()
            computed += 1
    assert computed > 20


@pytest.mark.parametrize(
    ("parse", "sound"),
    [
        (parse_edit, "GR shift=1.5 top=2800 well=A-1"),
        (parse_splice, "GR=GR,GR:2 at=2850 well=A-1"),
        (parse_bit_sizes, "12.25; 8 1/2 from 1575"),
        (parse_depth_ranges, "2800 to 2810; 2950-2962.5"),
        (lambda text: engine.Opening(columns=text).choices_for("tops"), "zone=Unit,tops.top=3"),
    ],
)
def test_damaged_options(parse, sound):
    draws = random.Random(sound)
    assert parse(sound)
    for _ in range(300 * SCALE):
        with result_or_refusal(text := damage_text(sound, draws)):
            parse(text)


@pytest.mark.parametrize("form", ["JPEG", "PNG", "TIFF", "BMP", "WEBP"])
def test_damaged_photographs(form, tmp_path):
    saved, draws, path = io.BytesIO(), random.Random(form), tmp_path / "core.jpg"
    Image.new("RGB", (12, 40), "grey").save(saved, form)
    for _ in range(25 * SCALE):
        path.write_bytes(content := damage_bytes(saved.getvalue(), draws, 200))
        with result_or_refusal(content):
            assert all(jpeg.startswith(b"\xff\xd8") for jpeg in read_photo(path))


@pytest.mark.parametrize("name", ["BASIC_FILE.dlis", "DILLSON-1_WELL_LOGS_FILE-013.LIS"])
def test_damaged_dlis_and_lis(name, data, tmp_path):
    sound, draws, path = (data / "dlis" / name).read_bytes(), random.Random(name), tmp_path / name
    for number in range(12 * SCALE):
        path.write_bytes(damage_bytes(sound, draws, draws.choice([8000, len(sound)])))
        with result_or_refusal(f"case {number}"):
            assert all(well.row_count for well in engine.open_wells(path))
