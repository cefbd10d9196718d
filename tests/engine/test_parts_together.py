"""Features that must agree where they meet."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from well_changes import with_columns

from lithoscope import engine
from lithoscope.engine import LithoscopeError, Project, Recipe, Selection, Well
from lithoscope.engine.cli.main import main
from lithoscope.engine.summaries.pay import PaySummer
from lithoscope.engine.wells.core import Core
from lithoscope.engine.wells.zones import zone_names

pytestmark = pytest.mark.filterwarnings("ignore::lithoscope.engine.LithoscopeWarning")


def normalise_gr(wells):
    return engine.normalise(wells, "GR", wells[-1].name)


@pytest.mark.parametrize("part", ["zones", "depths"])
def test_selecting_samples_normalises_as_leaving_out_the_others_does(field, scheme, part):
    zones = zone_names(field)
    middle = float(np.median(field[-1].depth))
    selection, rules = {
        "zones": (Selection(zones=zones[1:4]), {"zones": ["", zones[0], *zones[4:]]}),
        "depths": (Selection(depths=[(middle, 9999)]), {"ranges": [(0, middle)]}),
    }[part]
    selected, ticked = normalise_gr(field), normalise_gr([engine.leave_out(well, **rules) for well in field])
    one = engine.train(selected, Recipe("bayes", selection=selection), scheme).preparation
    other = engine.train(ticked, Recipe("bayes"), scheme).preparation
    assert np.isfinite(one.logs(field[-2]).values).any()
    np.testing.assert_allclose(one.logs(field[-2]).values, other.logs(ticked[-2]).values)


def test_a_review_follows_core_that_comes_later(field, scheme):
    run = engine.evaluate(field[:3], Recipe("bayes"), scheme)
    cored = field[4]
    blind = replace(cored, core=Core())
    project = Project().with_wells([*field[:3], blind]).with_runs([run])
    project = project.with_results(run.key, engine.classify_wells(run.model, [blind]))
    scored = project.with_wells([replace(cored, name="NEW")])
    review, fresh = scored.result(run.key, cored.key).review, engine.review_well(run.model, cored)
    assert (review.well, review.scored_on) == ("NEW", "blind")
    assert (review.correct, review.expected, review.reasons) == (fresh.correct, fresh.expected, fresh.reasons)
    assert scored.with_wells([blind]).result(run.key, cored.key).review.scored_on == ""


def test_runs_of_a_plain_curve_splice_across_units():
    """The upper run, in whole numbers that change at every row, is no list of facies."""
    log = pd.DataFrame({"KLOGH": 100.0 + np.arange(40)}, index=1000 + np.arange(40) / 2)
    runs = (log.iloc[:20], "mD"), (log.iloc[20:] / 1000, "D")
    well = engine.combine_wells(*(Well.from_dataframe(f, "A", "m", units={"KLOGH": u}) for f, u in runs))
    np.testing.assert_allclose(well.to_dataframe(["KLOGH"])["KLOGH"], log["KLOGH"])
    assert not well.core.descriptions


@pytest.mark.parametrize(
    ("headings", "row", "shift"),
    [
        ("Depth (ft),Shift", "{},2", 2),
        ("Depth (ft),Core shift (m)", "{},0.3048", 1),
        ("Core depth (ft),Log depth (ft),Shift", "{},{},-3", 3),
    ],
)
def test_a_plug_sheets_shift_moves_the_plugs(field, field_files, tmp_path, headings, row, shift):
    depths = field[0].depth[10:16]
    rows = [f"{field[0].name},{row.format(at, at + 3)},{10 + at % 7},{1 + at % 5}" for at in depths]
    (tmp_path / "plugs.csv").write_text("\n".join([f"Well,{headings},Porosity (%),Kh (mD)", *rows]))
    [well] = engine.open_wells(sorted((field_files / "las").iterdir())[0], plugs=tmp_path / "plugs.csv")
    assert list(well.core.plugs.measurements) == ["Porosity", "Kh"]
    np.testing.assert_allclose(well.core.to_log_depth(well.core.plugs.depth), depths + shift)


def test_a_project_keeps_what_a_script_gives_to_its_wells(field):
    assert Project().with_wells(normalise_gr(field)).settings.normalisations[0].reference == field[-1].name
    project = Project().with_wells(field).with_formula("X = GR")
    before = list(project.wells.values())
    project = project.with_wells(engine.define(normalise_gr(before), "X = 2 * GR"))
    project = project.with_wells(before[:1])  # one well from earlier undoes neither
    well = project.wells[field[0].key]
    assert [each.input for each in well.settings.normalisations] == ["GR"]
    assert [each.expression for each in well.formulas] == ["2 * GR"]


def test_the_command_line_normalises(field, field_files, tmp_path):
    zone = zone_names(field)[1]
    tables = [f"--{kind}={field_files / kind}.csv" for kind in ("tops", "core")]
    options = ["--method=bayes", f"--normalise=gr={field[-1].name}:{zone}", f"-o{tmp_path}/m.lithomodel"]
    assert not main(["train", str(field_files / "las"), *tables, *options])
    [found] = engine.load_model(tmp_path / "m.lithomodel").preparation.settings.normalisations
    [wanted] = engine.normalise(field, "GR", field[-1].name, zone)[0].settings.normalisations
    assert found.targets[0][0] == zone
    assert found.targets[0][1:] == pytest.approx(wanted.targets[0][1:], abs=0.01)


def test_a_laboratorys_sheet_is_fitted_by_its_horizontal_plugs(data):
    folder = data / "core" / "volve"
    wells = engine.open_wells(folder / "15-9-19-A.las", plugs=folder / "15-9-19-A_RCA.xls")
    named = engine.permeability_fits(wells, porosity="Por., hor.", permeability="Kg, hor.")
    assert engine.permeability_fits(wells).equals(named)


def test_no_model_learns_from_realisations_or_predicted_curves(run, field_files, tmp_path):
    las, tables = field_files / "las", {kind: field_files / f"{kind}.csv" for kind in ("tops", "core")}
    engine.classify_files(run.model, [las], tmp_path / "facies", tops=tables["tops"], realisations=1, jobs=1)
    with pytest.raises(LithoscopeError, match="own prediction"):
        engine.train(engine.open_wells(tmp_path / "facies", label="REAL_001"), Recipe("bayes"))
    wells = engine.open_wells(tmp_path / "facies", **tables)
    with pytest.raises(LithoscopeError, match="earlier prediction"):
        engine.train(wells, Recipe("bayes", inputs=("GR", "REAL_001")))
    model = engine.train(wells, Recipe("linear", target="PE", inputs=("GR", "PHI")))
    engine.predict_files(model, [las], tmp_path / "pe", tops=tables["tops"], jobs=1)
    with pytest.raises(LithoscopeError, match="own prediction"):
        engine.train(engine.open_wells(tmp_path / "pe"), Recipe("linear", target="PE_PRED"))


def test_a_cut_off_on_the_label_leaves_uncored_wells_whole(field, scheme):
    cored = [
        engine.with_core_curve(with_columns(well, LITH=scheme.codes_at(well.core.facies, well.depth)), "LITH")
        for well in field[:3]
    ]
    model = engine.train(cored, Recipe("bayes", selection=Selection(where="LITH != 2")), scheme)
    whole = engine.train(cored, Recipe("bayes"), scheme)
    codes = model.classify(field[-1]).codes
    np.testing.assert_array_equal(np.isnan(codes), np.isnan(whole.classify(field[-1]).codes))
    assert 2 in whole.classify(field[-1]).codes and 2 not in codes


def test_nothing_is_written_over_a_table_that_was_read(field_files, tmp_path):
    tops, las = tmp_path / "tops.csv", sorted((field_files / "las").iterdir())[0]
    tops.write_text(text := (field_files / "tops.csv").read_text())
    assert main(["convert", str(las), f"--tops={tops}", f"-o{tops}"])
    wells = engine.open_wells(las, tops=tops)
    with pytest.raises(LithoscopeError, match="never overwritten"):
        engine.export_tops(wells, tops)
    assert tops.read_text() == text and str(tops.resolve()) in Project().with_wells(wells).sources


def test_vertical_thickness_needs_no_elevation(run, field):
    frame = field[0].to_dataframe().assign(TVDSS=100 + field[0].depth / 2)
    well = Well.from_dataframe(frame, tops=dict(field[0].tops))
    along, vertical = (engine.pay_summary(run.model, [well], depth=depth) for depth in ("MD", "TVD"))
    np.testing.assert_allclose(vertical[["Gross", "Net"]], along[["Gross", "Net"]] / 2, atol=0.01)
    assert set(vertical["Depths"]) == {"TVDSS"}


def test_the_sandstone_of_a_deviated_well_has_its_vertical_thickness(data):
    """Its curve of vertical depth starts 270 m below its logs, where the hole is still upright."""
    label = "FORCE_2020_LITHOFACIES_LITHOLOGY"
    [well] = engine.open_wells(data / "north-sea" / "las" / "31_5-4 S.las", label=label)
    scheme = engine.Scheme.from_labels(well.core.facies.labels)
    for depth, thickness in ("MD", 106), ("TVD", 67):
        summer = PaySummer.for_scheme(scheme, engine.PayOptions(("30000",), depth=depth))
        assert summer.sum_well(well, well.values(label))[0].net.thickness == pytest.approx(thickness, abs=1)
