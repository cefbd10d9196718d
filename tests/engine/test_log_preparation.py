"""The same rock gives the same facies however it is delivered, edited or reloaded. Wells are synthetic."""

from dataclasses import replace

import numpy as np
import pytest
from las_samples import made

from lithoscope import engine
from lithoscope.engine import LithoscopeError, Recipe, edit_log, leave_out, open_wells
from lithoscope.engine.logs.inputs.values import input_values
from lithoscope.engine.logs.merging.wells import corrected_wells, merge_wells
from lithoscope.engine.logs.processing.bad_hole import describe_suspect_logs, left_out_mask
from lithoscope.engine.logs.processing.normalisation import normalisation_to
from lithoscope.engine.logs.roles.values import curve_values, role_values
from lithoscope.engine.wells.depths import nearest_rows
from lithoscope.engine.wells.well import Top

UWI = "UWI. 15-067-20311 :"


def log(seed, count=400, level=80.0, spread=20.0):
    noise = np.convolve(np.random.default_rng(seed).normal(size=count + 8), np.ones(9) / 3, "valid")
    return (level + spread * noise / 2).round(4)


def deliver(folder, well, rows=slice(None), curves=None, metric=False, finer=1, upward=False):
    depth = well.depth[rows] * well.metres / (1 if metric else 0.3048)
    wanted = np.linspace(depth[0], depth[-1], finer * (len(depth) - 1) + 1)[:: -1 if upward else 1]
    columns = {
        f"{name}.{well.headings[name].unit}": np.interp(wanted, depth, well.values(name)[rows]).round(6)
        for name in curves or well.headings
    }
    return made(folder, columns, wanted.round(5), unit="M" if metric else "FT", items=UWI)


@pytest.mark.parametrize("seed", range(12))
def test_same_facies_however_the_logs_are_delivered(seed, field, run, tmp_path):
    random, source = np.random.default_rng(seed), field[seed % len(field)]

    def classify(well):
        tops = tuple(Top(top.name, top.depth * source.metres / well.metres) for top in source.tops)
        codes = run.model.classify(replace(well, tops=tops)).codes
        return codes[nearest_rows(well.depth * well.metres, source.depth * source.metres)]

    cuts = np.sort(random.choice(np.arange(30, source.row_count - 30, 30), 2, replace=False))
    spans = zip([0, *cuts], [*(cuts + random.integers(0, 9)), source.row_count], strict=True)
    names = list(random.permutation(list(source.headings)))
    files = [
        deliver(tmp_path, source, slice(*span), curves, *random.integers([0, 1, 0], [2, 2 + number, 2]))
        for span in spans
        for number, curves in enumerate([names[:3], names[3:]])
    ]
    (merged,) = merge_wells([], [files[at] for at in random.permutation(len(files))])
    assert np.isclose(classify(merged), classify(deliver(tmp_path, source)), equal_nan=True).mean() > 0.99


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1), (0, 2, 1)])
def test_runs_that_only_a_name_connects_splice_in_any_order(order, tmp_path):
    gamma, depth = log(0, 1200), 100 + np.arange(1200) / 2
    parts = [slice(0, 401), slice(400, 801), slice(800, 1200)]
    runs = [{"GR.API": gamma[p] + n, "SIGMA.CU": gamma[p] / 4 + n} for n, p in enumerate(parts)]
    (well,) = merge_wells([], [made(tmp_path, runs[n], depth[parts[n]]) for n in order])
    expected = np.searchsorted([400.5, 800.5], np.arange(1200))
    np.testing.assert_allclose(role_values(well, "GR"), gamma + expected)
    np.testing.assert_allclose(curve_values(well, "SIGMA"), gamma / 4 + expected)


def test_user_moves_the_splice_and_splits_the_well(tmp_path):
    upper = made(tmp_path, {"GR.API": [41, 42, 43, 44.5]}, items=UWI)
    lower = made(tmp_path, {"GR.API": [53, 54, 55, 56.5]}, [101, 101.5, 102, 102.5], items=UWI)
    (well,) = merge_wells([], [upper, lower])
    assert role_values(well, "GR").tolist() == [41, 42, 43, 44.5, 55, 56.5]
    moved = edit_log(engine.splice_runs(well, "GR", ["GR", "GR:2"], [101.5]), "GR", "gain", offset=1)
    engine.save_project(engine.Project().with_wells([moved]), tmp_path / "p.lithoscope")
    assert role_values(open_wells(tmp_path / "p.lithoscope")[0], "GR").tolist() == [42, 43, 44, 55, 56, 57.5]
    assert role_values(engine.splice_runs(well, "GR", ["GR:2", "GR"]), "GR")[2] == 53
    assert [part.digest for part in engine.split_well(well)] == [upper.digest, lower.digest]


@pytest.mark.parametrize("uwi", ["TBD", "15-055", "15-000-00000", "0000000000"])
def test_placeholder_joins_no_wells(uwi, tmp_path):
    items = f"UWI. {uwi} :"
    wells = [made(tmp_path, {c: [3.5, 4]}, name=c[0], items=items) for c in ("GR.API", "PE.B/E")]
    assert len(merge_wells([], wells)) == 2


@pytest.mark.parametrize("shared", [0, 500])
def test_sidetrack_with_its_parents_name_and_number_stays_apart(shared, tmp_path):
    parent = log(1, 1000)
    sidetrack = np.append(parent[:shared], log(2, 1400 - shared))
    assert len(merge_wells([], [made(tmp_path, {"GR.API": v}, items=UWI) for v in (parent, sidetrack)])) == 2


@pytest.mark.parametrize("has_other_file", [False, True])
def test_corrected_file_reloads_and_keeps_the_work(has_other_file, tmp_path):
    files = [made(tmp_path, {"GR.API": [45.5, 60, 75]})]
    files += [made(tmp_path, {"PE.B/E": [3.1, 4, 5]})] if has_other_file else []
    known = edit_log(replace(merge_wells([], files)[0], tops=(Top("A", 100),)), "GR", "gain", offset=1)
    path = tmp_path / "0.las"
    assert corrected_wells([known], open_wells(path)) == []
    path.write_text(path.read_text().replace("45.5", "49.5"))
    assert corrected_wells([known], open_wells(path)) == [known]
    assert merge_wells([known], open_wells(path), reload=False) == []
    (well,) = merge_wells([known], open_wells(path))
    assert (well.key, well.tops, set(well.headings)) == (known.key, known.tops, set(known.headings))
    assert role_values(well, "GR").tolist() == [50.5, 61, 76]


def test_edits_apply_in_turn_and_leave_the_source(tmp_path):
    gamma = log(3)
    spiked = np.where(np.arange(400) == 50, 400, gamma)
    made(tmp_path, {"GR.API": spiked})
    (well,) = open_wells(tmp_path, edit=["gr despike", "GR shift=1", "GR blank top=200 base=201"])
    for values in input_values(well, "GR"), input_values(well, "curve:GR"):
        assert np.flatnonzero(np.isnan(values)).tolist() == [0, 1, 200, 201]
        assert values[52] < 130 and np.mean(values[2:] == gamma[:-2]) > 0.98
    np.testing.assert_array_equal(well.values("GR"), spiked)
    assert len(engine.remove_log_edit(well, well.log_edits[1]).log_edits) == 2


@pytest.mark.parametrize("text", ["GR", "GR shift=x", "GR gain=0", "XX despike", "GR despike well=B"])
def test_bad_edit_is_refused(text, tmp_path):
    made(tmp_path, {"GR.API": log(3)})
    with pytest.raises(LithoscopeError):
        open_wells(tmp_path, edit=text)


def test_model_carries_aliases_and_bad_hole_rules(field, scheme, tmp_path, monkeypatch):
    wells = [leave_out(well, washout=2) for well in engine.group_curves(field, "GR", ["ODD", "GR"])]
    wells = engine.group_curves(wells, "SIGMA", ["SIGF", "GR"])
    engine.save_model(engine.train(wells, Recipe("bayes", inputs=("GR", "SIGMA")), scheme), tmp_path / "m")
    (tmp_path / "new").mkdir()
    caliper = np.where(np.arange(400) // 20 == 5, 13.0, 8.5)
    new = made(tmp_path / "new", {"ODD.API": log(4), "SIGF.": log(4), "CALI.IN": caliper})
    values = engine.load_model(tmp_path / "m").preparation.logs(new).values
    np.testing.assert_array_equal(np.isnan(values).any(axis=1), caliper > 9)
    monkeypatch.setenv("LITHOSCOPE_CONFIG", str(tmp_path))
    assert open_wells(tmp_path / "new", role="gr=odd")[0].roles["GR"].curve == "ODD"
    engine.keep_alias("GR", ["ODD"])
    assert open_wells(tmp_path / "new")[0].roles["GR"].curve == "ODD"


def test_samples_left_out_do_not_drive_normalisation(tmp_path):
    reference = made(tmp_path, {"GR.API": log(5)})
    rule, found = normalisation_to(reference, "GR", log(5)), []
    for junk in 0, 200:
        well = made(tmp_path, {"GR.API": log(6) + junk * (np.arange(400) < 100)})
        well = leave_out(well, ranges=[(100, 150)]).with_settings(normalisations=(rule,))
        found.append(input_values(well, "GR")[100:])
    np.testing.assert_allclose(*found)


def test_hole_sections_are_found_or_typed(tmp_path):
    depth = 1000 + np.arange(2000) / 2
    washed = (depth >= 1200) & (depth < 1230)
    caliper = np.where(depth < 1527, 17.5, 8.5) + 4 * washed + log(7, 2000, 0.2, 0.2)
    well = leave_out(made(tmp_path, {"CALI.IN": caliper}, depth, unit="M"), washout=2)
    assert [top for top, _ in engine.hole_sections(well)] == [1000, 1527]
    np.testing.assert_array_equal(left_out_mask(well), washed)
    np.testing.assert_array_equal(left_out_mask(leave_out(well, bit_sizes="12 1/4")), depth < 1527)


def test_casing_and_flat_lines_are_not_rock_but_tight_limestone_is(tmp_path):
    rows = np.arange(400)
    sonic = np.where(rows < 100, log(8, level=57, spread=0.4), log(9, level=100))
    neutron = np.where(rows < 300, log(10, level=0.06, spread=0.01), 0)
    cased = made(tmp_path, {"DT.US/F": sonic, "NPHI.V/V": np.where(rows < 100, np.nan, neutron)})
    np.testing.assert_array_equal(left_out_mask(cased), rows < 100)
    assert np.isnan(role_values(cased, "NPHI")[300:]).all() and len(describe_suspect_logs(cased)) == 2
    assert not left_out_mask(leave_out(cased, screen=False)).any()
    assert not left_out_mask(made(tmp_path, {"DT.US/F": sonic, "NPHI.V/V": neutron})).any()


@pytest.mark.parametrize(("case", "rows"), [("01", 24), ("05", 10), ("06", 5), ("10", 10)])
def test_files_as_delivered_make_one_whole_well(case, rows, data):
    for order in 1, -1:
        (well,) = open_wells(sorted((data / "import-cases").glob(f"{case}_*.las"))[::order])
        assert (
            np.isfinite(role_values(well, "NPHI" if case == "10" else "GR")).sum() == well.row_count == rows
        )
        if case == "01":
            assert [bed.top for bed in well.core.descriptions] == [1500.13, 1507.21, 1508.37, 1509.42]


def test_normalisation_follows_its_reference(tmp_path):
    gamma = log(5) + 200 * (np.arange(400) < 100)
    reference = made(tmp_path, {"GR.API": gamma})
    project = engine.Project().with_wells([reference])
    project = project.with_normalisation("GR", normalisation_to(reference, "GR", gamma))
    changed = engine.rename_well(leave_out(project.wells[reference.key], ranges=[(100, 150)]), "B")
    (well,) = project.with_wells([changed]).wells.values()
    assert well.settings.normalisations[0].reference == "B"
    np.testing.assert_allclose(input_values(well, "GR"), gamma)


@pytest.mark.parametrize(("offset", "is_spliced"), [(1, True), (40, False)])
def test_second_tool_carries_a_log_on_only_if_it_reads_alike(offset, is_spliced, tmp_path):
    gamma = log(11)
    made(tmp_path, {"GR.API": np.where(np.arange(400) < 300, gamma, np.nan), "SGR.API": gamma + offset})
    assert np.isfinite(role_values(open_wells(tmp_path)[0], "GR")).all() == is_spliced


@pytest.mark.parametrize("uwi", ["", "15-067-20311"])
def test_namesakes_that_partly_overlap_in_other_rock_stay_apart(uwi, panoma):
    wells = [replace(w, name="A", uwi=uwi) for w in panoma if w.name in ("STUART", "CRAWFORD")]
    assert len(merge_wells([], wells)) == 2


def test_no_cored_kansas_well_is_screened(panoma):
    assert not any(map(describe_suspect_logs, panoma))
