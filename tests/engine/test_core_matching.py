import io
import json
import shutil
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from well_changes import shift_all, shift_beds

from lithoscope import engine
from lithoscope.engine.cli.main import main
from lithoscope.engine.formats.images import read_photo
from lithoscope.engine.logs.depth_matching import fitted_shift_note, off_depth_notes
from lithoscope.engine.logs.merging.core import combine_core
from lithoscope.engine.wells.core import Core, CoreShift, Measurement, Photo, Plugs
from lithoscope.engine.wells.cored_well import cored_intervals, with_core_curve
from lithoscope.engine.wells.curve import Samples
from lithoscope.engine.wells.intervals import Interval, Intervals


def with_beds(well, beds):
    return replace(well, core=Core(Intervals(tuple(beds))))


def photograph(path, size=(40, 400)):
    """Red at its start, and grey elsewhere."""
    image = Image.new("RGB", size, "grey")
    image.paste("red", (0, 0, 40, 40))
    image.save(path)
    return path


@pytest.mark.parametrize("planted", [-6.5, 0, 4.0])
def test_a_planted_shift_is_recovered_and_said(field, planted):
    well = with_beds(field[0], shift_beds(field[0].core.descriptions, planted))
    matched = engine.match_core(well)
    assert [each.shift for each in cored_intervals(matched)] == [-planted]
    assert bool(fitted_shift_note(matched)) == bool(off_depth_notes([well])) == bool(planted)
    assert not off_depth_notes([matched])


def test_each_interval_gets_its_own_shift_and_one_without_evidence_stays(field):
    well, beds = field[0], field[0].core.descriptions
    middle, end = well.depth[well.row_count // 2], well.depth[-1]
    upper = shift_beds(beds.paint(middle - 15, np.inf, ""), -3)
    lower = shift_beds(beds.paint(-np.inf, middle + 15, ""), 2)
    cored = with_beds(well, [*upper, *lower, Interval(end + 30, end + 40, upper.items[0].label)])
    found = engine.suggest_core_shifts(cored)
    assert [each.best for each in found] == [3, -2, 0]
    assert (found[0].verdict, found[2].verdict) == ("move", "no evidence")


def test_core_from_another_well_is_left_alone(field):
    beds = field[0].core.descriptions
    shuffled = np.random.default_rng(0).permutation([bed.label for bed in beds])
    well = with_beds(field[0], [bed._replace(label=label) for bed, label in zip(beds, shuffled, strict=True)])
    assert engine.match_core(well) is well


def test_parts_of_a_core_move_apart(field):
    well = replace(field[0], core=replace(field[0].core, shifts=shift_all(1.0)))
    cut = float(well.depth[100])
    moved = engine.shift_core(engine.split_core(well, cut), 2.5, at=cut + 10)
    assert moved.core.to_log_depth(np.array([cut - 1, cut + 1])).tolist() == [cut, cut + 3.5]
    with pytest.raises(engine.LithoscopeError, match="no core at 5 ft"):
        engine.shift_core(well, 1, at=5)
    with pytest.raises(engine.LithoscopeError, match="must be a number"):
        engine.shift_core(well, np.nan)


def test_clean_real_core_is_not_flagged(panoma):
    assert not off_depth_notes(panoma)


def test_volves_seven_shifts_are_found_from_plugs(data):
    [well] = engine.open_wells(data / "core/volve/15-9-19-A.las")
    sheet = pd.read_csv(data / "core/volve/15_9-19A-CORE.csv")
    cores = sheet.assign(shift=sheet.DEPTH - sheet.OrigDepth).groupby("CORE_NO").first()
    edges = [*cores.OrigDepth, 4000]
    porosity = Measurement("%", sheet.CPOR.to_numpy(), np.zeros(len(sheet), bool))
    core = Core(
        plugs=Plugs(sheet.OrigDepth.to_numpy(), {"CPOR": porosity}),
        shifts=tuple(CoreShift(top, base, 0) for top, base in pairwise(edges)),
    )
    found = [each.shift for each in engine.suggest_core_shifts(replace(well, core=core))]
    assert found == pytest.approx(cores["shift"].tolist(), abs=0.35)


def test_the_command_line_suggests_shifts_and_reads_them_back(data, tmp_path, capsys):
    logs, table = str(data / "fields/q204/logs.csv"), tmp_path / "shifts.csv"
    assert main(["match-core", logs, "--label", "FACIES", "--json", "-o", str(table)]) == 0
    best = {(row["Well"], round(row["Top"])): row["Best fit"] for row in json.loads(capsys.readouterr().out)}
    listed = {("204-20-1", 1946): 2.9, ("204-20-3", 2401): -2.4, ("204-24a-6", 2211): 3.7}
    assert {key: best[key] for key in listed} == pytest.approx(listed, abs=0.35)
    wells = engine.open_wells(logs, label="FACIES")
    shifted = engine.load_core_shifts(wells, table)
    assert off_depth_notes(wells) and not off_depth_notes(shifted)
    assert "fit its own logs" in fitted_shift_note(next(w for w in shifted if w.name == "204-20-1"))


def test_photographs_are_placed_by_name_stood_upright_and_saved(field, tmp_path):
    well, top = field[1], field[1].depth[10]
    photograph(tmp_path / f"{well.name}_box 3_{top:g}-{top + 3:g}ft_2.png", (400, 40))
    photograph(tmp_path / f"{well.name} {(top + 3) * 0.3048:.4f}m to {(top + 6) * 0.3048:.4f}m.jpg")
    project = engine.Project().with_wells(engine.add_core_photos(field, tmp_path))
    engine.save_project(project, tmp_path / "saved.lithoscope")
    photos = engine.load_project(tmp_path / "saved.lithoscope").wells[well.key].core.photos
    assert np.array([photo[:2] for photo in photos]) == pytest.approx(
        top + np.array([[0, 3], [3, 6]]), abs=1e-3
    )
    (tmp_path / "kept").write_bytes(photos[0].image.read_bytes())
    with Image.open(tmp_path / "kept") as kept:
        assert kept.size == (40, 400) and kept.getpixel((20, 10))[1] < 30


def test_a_table_and_file_names_agree_on_real_photographs(data, tmp_path):
    folder = data / "core/photos"
    wells = engine.open_wells(folder / "204-19-6_logs.las")
    for image in folder.glob("*.jpg"):
        shutil.copy(image, tmp_path)
    text = (folder / "photos.csv").read_text().replace(",", ";").replace(".0;", ",0;").replace(".08;", ",08;")
    (tmp_path / "list.csv").write_text(f"Core photographs\n\n{text}")
    placed = [
        [photo[:3] for photo in engine.add_core_photos(wells, path)[0].core.photos]
        for path in (folder, folder / "photos.csv", tmp_path / "list.csv")
    ]
    assert len(placed[0]) == 13 and placed[0] == placed[1] == placed[2]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("IMG_0042.jpg", "no top and base"), ("core_12-13m.jpg", "is logged from"), ("", "damaged")],
)
def test_a_photograph_that_cannot_be_placed_or_read_is_refused(field, tmp_path, name, cause):
    path = tmp_path / (name or f"{field[0].depth[0]:g}-{field[0].depth[6]:g}.jpg")
    path.write_bytes(b"not an image")
    with pytest.raises(engine.LithoscopeError, match=cause):
        engine.add_core_photos(field[:1], path)


def test_photographs_stay_with_their_plugs_when_a_curve_becomes_the_core(field):
    top = float(field[0].depth[10])
    plugs = Plugs(np.array([top]), {"POR": Measurement("%", np.ones(1), np.zeros(1, bool))})
    core = Core(plugs=plugs, shifts=(CoreShift(top, top + 9, 2.0),), photos=(Photo(top, top + 3, "a", 0, 0),))
    well = replace(field[0].with_samples(Samples(field[0].depth, {"F": field[0].depth // 10})), core=core)
    core = with_core_curve(well, "F").core
    assert (core.shifts, core.plugs.depth[0], core.photos[0][:2]) == ((), top + 2, (top + 2, top + 5))


def test_combined_cores_each_keep_their_own_log_depths():
    plugs = Plugs(np.array([105.0]), {"POR": Measurement("%", np.ones(1), np.zeros(1, bool))})
    upper = Core(Intervals((Interval(100, 110, "sand"),)), shifts=(CoreShift(100, 110, 2.0, fitted=True),))
    lower = Core(Intervals((Interval(200, 210, "shale"),)), shifts=(CoreShift(200, 210, -1.0),))
    both = combine_core(upper, lower)
    assert list(both.facies) == [(102, 112, "sand"), (199, 209, "shale")] and both.shifts[0].fitted
    both = combine_core(upper, Core(plugs=plugs, shifts=upper.shifts))
    assert both.facies == upper.facies and both.to_log_depth(both.plugs.depth) == [107]


def test_a_shift_with_an_unquoted_decimal_comma_is_refused(field, tmp_path):
    (tmp_path / "shifts.csv").write_text("Top,Base,Shift\n2800,2810,2\n2810,2820,3\n2820,2830,1,5\n")
    with pytest.raises(engine.LithoscopeError, match="row 4"):
        engine.load_core_shifts(field[:1], tmp_path / "shifts.csv")


def test_a_large_photograph_is_turned_as_its_camera_says(tmp_path):
    image, marks = Image.new("RGB", (5000, 600), "grey"), Image.Exif()
    image.paste("red", (0, 0, 500, 600))
    marks[0x0112] = 8  # its left end is the bottom
    image.save(tmp_path / "a.png", exif=marks)
    with Image.open(io.BytesIO(read_photo(tmp_path / "a.png")[0])) as kept:
        assert kept.size == (512, 4096) and kept.getpixel((9, 4090))[1] < 20
