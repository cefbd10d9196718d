"""Tables and photographs past their limits are refused, and odd ones within them do not hang."""

import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from las_samples import case
from PIL import Image

from lithoscope import engine
from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.formats import core_tables, images
from lithoscope.engine.formats.tables import layout
from lithoscope.engine.formats.tables.kinds import logs, plugs, survey
from lithoscope.engine.formats.tables.preview import preview_table
from lithoscope.engine.formats.well_files import read_wells
from lithoscope.engine.wells.cored_well import with_core_facies
from lithoscope.engine.wells.curve import Samples
from lithoscope.engine.wells.depths import common_axis
from lithoscope.engine.wells.intervals import Intervals

WELL = replace(case(2), name="A-1", uwi="").with_samples(Samples(np.arange(0, 3200, 0.5), {}))
TOPS = "Zone,Top\nX,900\nY,950\nZ,990\n"
PLUGS = "Core,Depth,Por\n1,900,10\n2,950,12\n3,990,9\n"
LOGS = "Depth,GR,Remark\n1,50,abc\n2,60,d\n3,70,e\n"


def read_table(path, kind):
    if kind == "shifts":
        return engine.load_core_shifts([with_core_facies(WELL, Intervals().paint(0, 10, "Sand"))], path)
    return read_wells(path) if kind == "logs" else preview_table(path, kind, [WELL]).apply()


@pytest.mark.parametrize(
    ("module", "limit", "kind", "content", "cause"),
    [
        (layout, "MOST_ROWS", "tops", TOPS, "2 rows"),
        (layout, "MOST_ROWS", "tops", "Well,X1,Y1,Z1\nA-1,900,950,990\n", "2 rows"),
        (layout, "MOST_CELLS", "tops", TOPS, "2 cells"),
        (logs, "MOST_LOG_VALUES", "logs", LOGS, "2 values"),
        (logs, "MOST_LOG_CHARACTERS", "logs", LOGS, "text under Remark"),
        (survey, "MOST_STATIONS", "survey", "MD (m),Inc,Azi\n0,0,0\n900,1,0\n3200,2,0\n", "2 stations"),
        (plugs, "MOST_PLUGS", "plugs", PLUGS, "2 plugs"),
        (plugs, "MOST_CORE_SHIFTS", "plugs", PLUGS, "2 cores or shifts"),
        (core_tables, "MOST_CORE_SHIFTS", "shifts", "Top,Base,Shift\n1,2,1\n3,4,1\n5,6,1\n", "2 shifts"),
    ],
)
def test_a_table_past_a_limit_is_refused(monkeypatch, tmp_path, module, limit, kind, content, cause):
    (path := tmp_path / "table.csv").write_text(content)
    assert read_table(path, kind)
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(BadFile, match=cause):
        read_table(path, kind)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("x" * 10_001 + ",1", "10,000 characters"),
        ("x" * 200_000 + ",1", "10,000 char"),
        ("1," * 5001, "5,000 col"),
    ],
    ids=["long cell", "very long cell", "wide row"],
)
def test_a_row_past_a_limit_is_named(tmp_path, row, cause):
    (path := tmp_path / "table.csv").write_text(f"{TOPS}{row}\n")
    with pytest.raises(BadFile, match=f"row 5.*{cause}"):
        read_table(path, "tops")


def test_empty_columns_to_the_edge_of_a_worksheet_count_for_nothing(tmp_path):
    (path := tmp_path / "table.csv").write_text(TOPS.replace("\n", "," * 16_382 + "\n"))
    assert len(read_table(path, "tops")[0].tops) == 3


def test_a_table_of_too_many_logs_is_refused_before_its_rows_are_read(tmp_path):
    (path := tmp_path / "table.csv").write_text("Depth,GR" + ",c" * 4000 + "\n" + "1,1\n" * 30_000)
    with pytest.raises(BadFile, match="100,000,000 values"):
        read_table(path, "logs")


def test_a_huge_number_is_no_depth(tmp_path):
    (path := tmp_path / "table.csv").write_text(f"{TOPS}W,1e30\n")
    assert [top.name for top in read_table(path, "tops")[0].tops] == ["X", "Y", "Z"]


def test_a_workbook_with_a_row_beyond_any_worksheet_is_refused(tmp_path):
    book = openpyxl.Workbook()
    for row in ("Zone", "Top"), ("X", 900), ("Y", 950):
        book.active.append(row)
    book.save(tmp_path / "sound.xlsx")
    with zipfile.ZipFile(tmp_path / "sound.xlsx") as sound, zipfile.ZipFile(tmp_path / "a.xlsx", "w") as out:
        for name in sound.namelist():
            out.writestr(name, sound.read(name).replace(b'<row r="3"', b'<row r="4000000000"'))
    with pytest.raises(BadFile, match="damaged"):
        read_table(tmp_path / "a.xlsx", "tops")


def test_a_photograph_past_the_limit_is_refused_before_it_is_decoded(monkeypatch, tmp_path):
    Image.new("RGB", (100, 400)).save(path := tmp_path / "core.png")
    path.write_bytes(path.read_bytes()[:60])
    monkeypatch.setattr(images, "MOST_PIXELS", 39_999)
    with pytest.raises(BadFile, match="million pixels"):
        images.read_photo(path)


def test_a_damaged_step_does_not_fill_the_memory_with_depths():
    fine, wild = np.arange(100) / 10, np.arange(100) * 1e12
    assert len(common_axis([Samples(depth, {"GR": np.sin(fine)}) for depth in (fine, wild)], 1.0)) < 200
