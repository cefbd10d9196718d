"""A label or a target in an input's lineage is a leak, after an export too. The wells are synthetic."""

from dataclasses import replace

import lasio
import numpy as np
import pytest
from curve_wells import linear, make_well

from lithoscope import engine
from lithoscope.engine import LithoscopeError, Project, Recipe, Selection, evaluate, train

pytestmark = pytest.mark.filterwarnings("ignore::lithoscope.engine.LithoscopeWarning")


def shear(columns):
    return 1.8 * columns["DTC"]


def rock(columns):
    return 1.0 + (columns["DTC"] > 85)


def with_prediction(wells, recipe):
    model = train(wells, recipe)
    return [model.predict(well).add_to(well) for well in wells]


def through_files(wells, folder, suffix=".las", **options):
    folder.mkdir(exist_ok=True)
    for well in wells:
        engine.convert(well, folder / f"{well.name}{suffix}")
    return engine.open_wells(sorted(folder.iterdir()), depth_unit="m", **options)


@pytest.fixture(scope="module")
def wells():
    return [make_well(number, DTS=shear, ROCK=rock) for number in range(4)]


@pytest.fixture(scope="module")
def with_shear(wells):
    return with_prediction(wells, linear("DTS", inputs=("DT", "GR")))


def as_they_are(wells, folder):
    return wells


def exported_twice(wells, folder):
    return through_files(through_files(wells, folder / "first"), folder / "second")


def saved(wells, folder):
    engine.save_project(Project().with_wells(wells), folder / "p.lithoscope")
    return list(engine.load_project(folder / "p.lithoscope").wells.values())


def through_lasio(wells, folder):
    return [engine.Well.from_lasio(well.to_lasio()) for well in wells]


@pytest.mark.parametrize("carry", [as_they_are, saved, through_files, exported_twice, through_lasio])
def test_a_log_is_not_predicted_from_what_was_predicted_from_it(with_shear, carry, tmp_path):
    wells = engine.define(carry(with_shear, tmp_path), "VS = 304.8 / DTS_PRED")
    for name in "DTS_PRED", "DTS_HIGH", "VS":
        with pytest.raises(LithoscopeError, match=f"{name} is DTC or is made from it"):
            evaluate(wells, linear("DTC", inputs=("NPHI", name)))
    assert evaluate(wells, linear("PHIE", inputs=("NPHI", "DTS_PRED"))).metrics().r2 > 0.5


def test_a_batch_export_carries_its_lineage_once(wells, tmp_path):
    through_files(wells, tmp_path / "in")
    model = train(wells, linear("DTS", inputs=("DT", "GR")))
    engine.predict_files(model, tmp_path / "in", tmp_path / "out", jobs=1)
    again = through_files(engine.open_wells(tmp_path / "out"), tmp_path / "again")
    with pytest.raises(LithoscopeError, match="DTS_PRED is DT or is made from it"):
        train(again, linear("DT", inputs=("GR", "DTS_PRED")))
    items = [item.original_mnemonic for item in lasio.read(tmp_path / "again" / "W0.las").params]
    assert items.count("DTS_PRED_LITHOSCOPE_LINEAGE") == 1


def test_lineage_runs_through_any_number_of_predictions(with_shear):
    wells = with_prediction(with_shear, linear("PHIE", inputs=("NPHI", "DTS_PRED")))
    with pytest.raises(LithoscopeError, match="PHIE_PRED is DTC or is made from it"):
        train(wells, linear("DTC", inputs=("GR", "PHIE_PRED")))


def test_a_prediction_that_owes_nothing_to_the_target_is_an_input_until_it_would_close_a_circle(
    wells, with_shear
):
    honest = with_prediction(wells, linear("DTS", inputs=("RHOB", "GR")))
    run = evaluate(honest, linear("DTC", inputs=("GR", "DTS_PRED")))
    assert 0.8 < run.metrics().r2 < 0.99
    with pytest.raises(LithoscopeError, match="DTS_PRED is DTC or is made from it"):
        run.model.predict(with_shear[0])


def test_a_prediction_that_has_lost_its_lineage_is_refused(with_shear, tmp_path):
    wells = through_files(with_shear, tmp_path, ".csv")
    with pytest.raises(LithoscopeError, match="does not say what it was made from"):
        train(wells, linear("DTC", inputs=("GR", "DTS_PRED")))


def test_a_table_says_which_of_its_columns_rest_on_a_prediction(wells, with_shear, tmp_path):
    formulas = "VS = 304.8 / DTS_PRED", "VP = 304.8 / DT"
    well = engine.define(with_shear, *formulas)[0]
    (note,) = engine.convert(well, tmp_path / "predicted.csv")
    assert "VS" in note and "VP" not in note
    assert engine.convert(engine.define(wells, formulas[1])[0], tmp_path / "measured.csv") == []


def test_an_exported_formula_or_edited_log_keeps_its_lineage(wells, tmp_path):
    edited = [engine.edit_log(well, "DT", "gain", offset=1) for well in wells]
    again = through_files(engine.define(edited, "SPEED = 304.8 / DT"), tmp_path)
    for name in "SPEED", "curve:DT_ED":
        with pytest.raises(LithoscopeError, match="is DTC or is made from it"):
            train(again, linear("DTC", inputs=("GR", name)))


def test_a_formula_of_a_prediction_is_no_target_after_an_export(with_shear, tmp_path):
    wells = through_files(engine.define(with_shear, "VS = 304.8 / DTS_PRED"), tmp_path)
    with pytest.raises(LithoscopeError, match="own prediction"):
        train(wells, linear("VS"))


def test_a_cut_off_on_a_prediction_from_the_target_limits_only_training(with_shear):
    run = evaluate(with_shear, linear("DTC", selection=Selection(where="DTS_PRED < 160")))
    assert "limits training and scores" in run.notes[0]
    assert not np.isnan(run.model.predict(make_well(9, DTC=None)).values).any()


def test_a_curve_that_was_made_from_what_becomes_the_label_is_no_input(wells, tmp_path):
    predicted = with_prediction(wells, linear("PHIE", inputs=("GR", "NPHI", "ROCK")))
    cored = through_files(engine.define(predicted, "TWICE = 2 * ROCK"), tmp_path, label="ROCK")
    for name in "PHIE_PRED", "TWICE":
        with pytest.raises(LithoscopeError, match=f"{name} is made from the label"):
            train(cored, Recipe("bayes", inputs=("GR", name)))


def test_exported_core_facies_are_no_input(wells, tmp_path):
    cored = [engine.with_core_curve(well, "ROCK") for well in wells]
    model = train(cored, Recipe("bayes"))
    for well in cored:
        engine.export_las(well, model.classify(well), tmp_path / f"{well.name}.las", curves=["core", "GR"])
    again = [replace(new, core=old.core) for new, old in zip(engine.open_wells(tmp_path), cored, strict=True)]
    with pytest.raises(LithoscopeError, match="CORE_FAC is made from the label"):
        train(again, Recipe("bayes", inputs=("GR", "CORE_FAC")))
