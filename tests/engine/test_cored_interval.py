"""A model classifies where its core lay, and says why it leaves the rest."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lithoscope import engine
from lithoscope.engine import LithoscopeError, Recipe, Well
from lithoscope.engine.cli.main import main
from lithoscope.engine.learning.cored_depths import CoredDepths
from lithoscope.engine.learning.training import gather_examples
from lithoscope.engine.wells.core import Measurement, Plugs
from lithoscope.engine.wells.survey import Survey

pytestmark = pytest.mark.filterwarnings("ignore::lithoscope.engine.LithoscopeWarning")
RECIPE = Recipe("bayes", inputs=("GR", "RHOB", "NPHI"))


def synthetic(name, core=(), logged=(100, 4500), tops=None, overburden_density=0.0):
    """Sand and shale by turns all the way down, so that nothing but its place sets the reservoir apart."""
    depth = np.arange(*logged, 1.0)
    random, is_sand = np.random.default_rng(list(name.encode())), depth // 7 % 2
    logs = {
        "GR": 110 - 70 * is_sand + random.normal(0, 8, len(depth)),
        "RHOB": 2.55
        - 0.25 * is_sand
        + random.normal(0, 0.03, len(depth))
        + overburden_density * (depth < 2500),
        "NPHI": 0.3 - 0.1 * is_sand + random.normal(0, 0.02, len(depth)),
    }
    if core:
        logs["CORE"] = np.where(
            np.any([(depth >= a) & (depth < b) for a, b in core], axis=0), is_sand + 1, np.nan
        )
    return Well.from_dataframe(pd.DataFrame(logs, depth), name, "m", label="CORE" if core else "", tops=tops)


def cored_wells(tops_at=lambda top: None, **options):
    return [
        synthetic(f"Cored {top}", [(top - 3, top + 100)], tops=tops_at(top), **options)
        for top in (2970, 3000, 3020, 3050)
    ]


@pytest.fixture(scope="module")
def model():
    return engine.train(cored_wells(), RECIPE)


def classified(model, well, **options):
    return well.depth[~np.isnan(model.classify(well, **options).codes)]


def test_the_overburden_gets_no_facies_unless_that_is_asked_for(model):
    well = synthetic("New")
    depth = classified(model, well)
    assert 2800 < depth.min() < 2950 and 3170 < depth.max() < 3350 and (np.diff(depth) == 1).all()
    usual, whole = model.classify(well), model.classify(well, everywhere=True)
    assert not np.isnan(whole.codes).any() and "no core vouches" in whole.why_outside
    np.testing.assert_array_equal(whole.probabilities[~usual.outside], usual.probabilities[~usual.outside])


def test_the_margin_grows_with_how_far_the_cored_wells_differ(model):
    scattered = [synthetic(f"Cored {top}", [(top, top + 100)]) for top in (2970, 3070, 3170, 3270)]
    assert classified(engine.train(scattered, RECIPE), synthetic("New")).min() < 2750


def test_the_rock_between_two_reservoirs_is_outside():
    wells = [synthetic(f"Cored {n}", [(1500 + n, 1560), (3000 + n, 3060)]) for n in range(4)]
    depth = classified(engine.train(wells, RECIPE), synthetic("New"))
    assert {1530, 3030} <= set(depth) and not ((depth > 1860) & (depth < 2700)).any()


def test_a_deviated_well_is_judged_by_tvdss():
    upright = Survey.from_angles(np.array([0.0, 5000]), np.zeros(2), np.zeros(2))
    model = engine.train([replace(well, survey=upright, elevation=30.0) for well in cored_wells()], RECIPE)
    slanted = Survey.from_angles(np.array([0.0, 5000]), np.full(2, 41.4), np.zeros(2))
    depth = classified(model, replace(synthetic("New"), survey=slanted, elevation=30.0))
    assert 3700 < depth.min() < 3950 and depth.max() > 4210
    assert classified(model, synthetic("No survey")).max() < 3350


def test_cored_wells_without_surveys_count_as_vertical_beside_a_deviated_well(model):
    slanted = Survey.from_angles(np.array([0.0, 5000]), np.full(2, 41.4), np.zeros(2))
    depth = classified(model, replace(synthetic("New"), survey=slanted))
    assert 3700 < depth.min() < 3950 and depth.max() > 4210


@pytest.mark.parametrize(
    "tops_at",
    [
        lambda top: {"Reservoir": top},
        lambda top: {"Cover": 0, "Reservoir": top},
        lambda top: {"Cover": 100, "Reservoir": top, "BASE": 4500},
        lambda top: {"Cover": 40, "Reservoir": top, "TD": 4600},
        lambda top: {"Cover": 100, "Reservoir": top, "Floor": top + 98},
    ],
)
def test_open_ended_zones_are_followed_only_near_their_core(tops_at):
    model = engine.train(cored_wells(tops_at), RECIPE)
    depth = classified(model, synthetic("Up dip", tops=tops_at(2000)))
    assert set(range(2000, 2100)) <= set(depth) and depth.min() > 1700 and depth.max() < 2400


def test_a_cap_rock_that_was_logged_only_in_part_is_not_followed_to_its_top():
    def cored(top):
        tops = {"Cap": top - 10, "Reservoir": top, "BASE": top + 100}
        return synthetic(f"Cored {top}", [(top - 10, top + 100)], (top - 10, top + 100), tops)

    model = engine.train([cored(top) for top in (2970, 3000, 3020)], RECIPE)
    well = synthetic("New", tops={"Young": 200, "Cap": 1500, "Reservoir": 3000, "BASE": 3250})
    depth = classified(model, well)
    assert 2700 < depth.min() < 2990 and depth.max() == 3249
    assert len(classified(model, well, everywhere=True)) == well.row_count


def test_a_few_metres_of_cored_cap_rock_vouch_only_for_its_base():
    def tops(top):
        return {"Cover": 350, "Reservoir": top, "Floor": top + 100}

    wells = [synthetic(f"Cored {top}", [(top - 4, top + 100)], tops=tops(top)) for top in (2000, 2400, 2900)]
    depth = classified(engine.train(wells, RECIPE), synthetic("New", tops=tops(2900)))
    assert (depth.min(), depth.max()) == pytest.approx((2796, 2999), abs=2)


def test_a_reservoir_that_is_thicker_than_in_training_still_counts_whole():
    def tops(base):
        return {"Cover": 350, "Reservoir": 3000, "Floor": base}

    model = engine.train([synthetic(f"Cored {n}", [(3000, 3060)], tops=tops(3290)) for n in range(8)], RECIPE)
    well = synthetic("New", tops=tops(3400))
    assert classified(model, well).tolist() == list(range(3000, 3400))
    assert "2650.0 m lie outside" in engine.pay_summary(model, [well], net="all")["Remarks"][0]


def test_stray_labels_and_one_long_lateral_do_not_open_up_the_overburden():
    odd = synthetic("Odd", [(900, 901), (1500, 1501), (3000, 4100)])
    depth = classified(engine.train([*cored_wells(), odd], RECIPE), synthetic("New"))
    assert {900, 1500} <= set(depth) and np.count_nonzero(depth < 2670) < 130


def test_a_new_zone_is_classified_only_between_the_cored_ones():
    def tops(top):
        return {"Upper": top - 3, "Lower": top + 50, "BASE": top + 100}

    well = synthetic("New", tops={"Cap": 2950, "Upper": 3000, "Wedge": 3040, "Lower": 3060, "BASE": 3110})
    model = engine.train(cored_wells(tops), RECIPE)
    assert classified(model, well).tolist() == list(range(3000, 3110))
    assert "Wedge is not a zone of the model" in engine.review_well(model, well).reasons


def test_labels_through_kilometres_hold_at_any_depth():
    model = engine.train([synthetic(f"Cored {n}", [(1500, 3000)]) for n in range(3)], RECIPE)
    for well in synthetic("Whole"), synthetic("Piece", logged=(200, 260)):
        assert len(classified(model, well)) == well.row_count


def test_review_ignores_the_logs_outside(model):
    sound, light = (engine.review_well(model, synthetic("New", overburden_density=by)) for by in (0, -0.5))
    assert light == replace(sound, expected=light.expected) and light.outcome == "ok"
    assert light.why_outside.startswith("There is no facies at 100 to 28")
    asked = engine.review_well(model.with_everywhere(), synthetic("New", overburden_density=-0.5))
    assert asked.correction is None and "outside the cored interval" in asked.reasons[0]


def test_validation_shows_core_that_a_model_would_leave_blank():
    wells = [*cored_wells(), synthetic("Far", [(1000, 1050)])]
    assert engine.evaluate(wells, RECIPE).score().unclassified == 50
    assert engine.evaluate(wells, replace(RECIPE, everywhere=True)).score().unclassified == 0


def test_the_command_line_says_why_and_can_classify_everywhere(model, tmp_path, capsys):
    engine.save_model(model, tmp_path / "m.lithomodel")
    for well in synthetic("Deep"), synthetic("Shallow", logged=(100, 900)):
        engine.convert(well, tmp_path / "las" / f"{well.name}.las")
    command = ["classify", str(tmp_path / "m.lithomodel"), str(tmp_path / "las"), "-o"]
    assert main([*command, str(tmp_path / "usual")]) == 1
    assert "No sample of Shallow lies in the cored interval" in (said := capsys.readouterr().err)
    assert "--everywhere" in said and "There is no facies at 100 to" in said
    for name in "Deep.las", "summary.csv":
        assert "outside the cored interval" in (tmp_path / "usual" / name).read_text()
    assert main([*command, str(tmp_path / "all"), "--everywhere"]) == 0
    assert not any(
        np.isnan(well.values("FACIES")).any() for well in engine.open_wells(tmp_path / "all/*.las")
    )


def test_a_result_is_stale_once_its_model_classifies_everywhere(model, tmp_path):
    well, run = synthetic("New"), engine.Run(model)
    project = engine.Project().with_wells([well]).with_runs([run])
    engine.save_project(project.with_results(run.key, engine.classify_wells(model, [well])), tmp_path / "p")
    project = engine.load_project(tmp_path / "p")
    assert project.current_log(run.key, well.key).outside[0]
    assert project.with_runs([replace(run, model=model.with_everywhere())]).is_stale(run.key, well.key)


@pytest.mark.parametrize("name", ["q204", "songliao", "sergipe", "hugin", "sichuan", "hangjinqi"])
def test_held_out_real_core_lies_inside(data, name):
    wells = engine.open_wells(data / "fields" / name / "logs.csv", label="FACIES")
    outside = []
    for held in wells:
        examples, preparation, *_ = gather_examples(
            [each for each in wells if each is not held], Recipe(), None
        )
        inside = CoredDepths.learn(examples).mask(held, preparation.logs(held))
        outside += (~inside[held.core.facies.index_at(held.depth) >= 0]).tolist()
    assert np.mean(outside) <= 0.01


def test_a_real_reservoir_model_refuses_a_well_that_ends_far_above_it(data):
    model = engine.train(engine.open_wells(data / "fields/hugin/logs.csv", label="FACIES"), Recipe("bayes"))
    with pytest.raises(LithoscopeError, match=r"cored interval.*--everywhere"):
        model.classify(*engine.open_wells(data / "north-sea/las/16_2-6.las"))


def test_a_measurement_on_plugs_is_not_predicted_in_the_overburden():
    def with_plugs(well):
        rows = np.flatnonzero((well.depth >= 3000) & (well.depth < 3100))
        porosity = Measurement("v/v", (2.65 - well.values("RHOB")[rows]) / 1.65, np.zeros(len(rows), bool))
        return replace(well, core=replace(well.core, plugs=Plugs(well.depth[rows], {"CPOR": porosity})))

    model = engine.train([*map(with_plugs, cored_wells())], Recipe("linear", target="CPOR"))
    assert np.isnan(model.predict(synthetic("New")).values[:2000]).all()
    usual, whole = (model.predict(synthetic("New"), everywhere=everywhere) for everywhere in (False, True))
    inside = ~np.isnan(usual.values)
    assert inside[2900:3000].all() and "There is no CPOR at 100 to" in usual.why_outside
    assert not np.isnan(whole.values).any() and (whole.values[inside] == usual.values[inside]).all()
    with pytest.raises(LithoscopeError, match="To predict it anyway"):
        model.predict(synthetic("Shallow", logged=(100, 900)))
