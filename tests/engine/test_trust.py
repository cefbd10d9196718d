"""Scores that do not flatter, tops that are checked, and what Review says of a well."""

import json
import warnings
from dataclasses import replace

import numpy as np
import pytest
from well_changes import shift_beds, with_columns

from lithoscope import engine
from lithoscope.engine import LithoscopeError, Recipe, Selection, evaluate, review_well, train
from lithoscope.engine.cli.main import main
from lithoscope.engine.evaluation.review import urgency
from lithoscope.engine.learning.folds import inner_folds
from lithoscope.engine.learning.stratigraphy import Stratigraphy
from lithoscope.engine.learning.training import gather_examples
from lithoscope.engine.wells.cored_well import with_core_facies
from lithoscope.engine.wells.intervals import Intervals
from lithoscope.engine.wells.well import Top
from lithoscope.engine.wells.zones import with_tops, zone_names

BAYES = Recipe("bayes")


def sidetrack(well, rows=slice(None), deeper=0.0, noise=0.0):
    random = np.random.default_rng(0)
    columns = {
        name: values[rows] * (1 + noise * random.standard_normal(len(values[rows])))
        for name, values in well.samples.columns.items()
    }
    copy = well.with_samples(replace(well.samples, depth=well.depth[rows] + deeper, columns=columns))
    copy = with_core_facies(copy, shift_beds(well.core.descriptions, deeper))
    copy = with_tops(copy, [top._replace(depth=top.depth + deeper) for top in well.tops])
    return replace(copy, name=f"{well.name} ST1", uwi="", key=well.key + "st")


@pytest.mark.parametrize(
    "change", [{}, {"deeper": 37.0}, {"noise": 0.005}, {"rows": slice(20, 150), "deeper": 9}]
)
def test_a_copy_is_held_out_with_its_well(field, scheme, change):
    wells = [*field[:4], *(sidetrack(well, **change) for well in field[:4])]
    examples = gather_examples(wells, BAYES, scheme)[0]
    assert [example.borehole for example in examples] == [0, 0, 1, 1, 2, 2, 3, 3]
    for fold in inner_folds(examples, 3):
        assert [rows.all() for rows in fold[::2]] == [rows.all() for rows in fold[1::2]]


def test_copies_do_not_raise_the_score(field, scheme):
    plain = evaluate(field[:4], BAYES, scheme)
    doubled = evaluate([*field[:4], *map(sidetrack, field[:4])], BAYES, scheme)
    assert doubled.metrics().correct == pytest.approx(plain.metrics().correct, abs=0.005)
    assert any("held out together" in note for note in doubled.notes)
    assert evaluate([field[0], sidetrack(field[0])], BAYES, scheme).split == "blocks"


def test_wells_of_one_wellhead_are_held_out_together(field, scheme):
    uwis = "15-055-21234-00", "15-055-21234-01", "15-055-21235", ""
    wells = [replace(well, uwi=uwi) for well, uwi in zip(field, uwis, strict=False)]
    assert engine.training_data(wells, BAYES, scheme).groups.unique().tolist() == [
        well.name for well in (wells[0], *wells[2:])
    ]


def test_only_the_training_well_is_marked_as_in_training(field, scheme):
    smith = replace(field[0], name="SMITH 1-12", uwi="")
    model = train([smith, field[1]], BAYES, scheme)
    assert not model.classify(replace(field[2], name="SMITH 11-2")).trained_here
    assert model.classify(replace(field[2], name="Smith #1-12", uwi="")).trained_here
    assert model.classify(sidetrack(smith, slice(30, None), deeper=5.0)).trained_here


def test_a_held_out_log_goes_stale_with_its_inputs(run, field):
    well = field[0]
    assert not run.is_held_out_stale(well) and not run.is_held_out_stale(replace(well, name="Other"))
    assert run.is_held_out_stale(with_columns(well, **{**well.samples.columns, "GR": well.values("GR") + 1}))
    assert run.is_held_out_stale(with_tops(well, [top._replace(depth=top.depth + 1) for top in well.tops]))


@pytest.mark.parametrize("form", ["las", "csv", "intervals"])
def test_predictions_are_refused_as_core(run, field, tmp_path, form):
    well, log = field[9], run.model.classify(field[9])
    engine.export_las(well, log, path := tmp_path / "out.las")
    options = {"label": "FACIES"}
    if form == "csv":
        engine.convert(engine.open_wells(path)[0], path := tmp_path / "out.csv")
    elif form == "intervals":
        engine.export_intervals([(well, log)], tmp_path / "beds.csv")
        options = {"core": tmp_path / "beds.csv"}
    with pytest.raises(LithoscopeError, match="own prediction"):
        train(engine.open_wells(path, **options), BAYES)


@pytest.fixture(scope="module")
def kansas(panoma):
    with warnings.catch_warnings(action="ignore"):
        return evaluate(panoma, BAYES, "council-grove-9")


@pytest.fixture(scope="module")
def stuart(panoma):
    return next(well for well in panoma if well.name == "STUART")


def changed_top(well, old, **change):
    return with_tops(well, [top._replace(**change) if top.name == old else top for top in well.tops])


@pytest.mark.parametrize(
    ("zone", "change", "cause"),
    [
        ("A1 SH", {"name": "A1 SHALE"}, "lies where A1 SH should"),
        ("A1 SH", {"name": "Al SH"}, "lies where A1 SH should"),
        ("C LM", {"name": "C LS"}, "lies where C LM should"),
        ("B3 LM", {"name": "B3 ML"}, "lies where B3 LM should"),
        ("A1 SH", {"depth": 0.0}, "placeholder"),
        ("A1 SH", {"depth": -999.25}, "placeholder"),
        ("BASE", {"depth": 9999.0}, "placeholder"),
        ("B2 LM", {"depth": 0.0}, "B2 LM lies above A1 SH"),
        ("B1 SH", {"depth": 2890.0}, "B1 LM lies above B1 SH"),
    ],
)
def test_faulty_tops_are_refused(kansas, stuart, zone, change, cause):
    with pytest.raises(LithoscopeError, match=cause):
        kansas.model.classify(changed_top(stuart, zone, **change))


@pytest.mark.parametrize(("factor", "unit"), [(0.3048, "ft"), (1 / 0.3048, "m")])
def test_tops_in_the_other_unit_are_refused(kansas, stuart, factor, unit):
    well = with_tops(stuart, [top._replace(depth=top.depth * factor) for top in stuart.tops])
    if unit == "m":  # logs in metres, under tops in feet
        well = replace(with_tops(stuart, stuart.tops), depth_unit="m")
    with pytest.raises(LithoscopeError, match="state no unit"):
        kansas.model.classify(replace(well, tops_unit_assumed=True))


def test_doubtful_tops_need_a_look(kansas, stuart):
    renamed = changed_top(stuart, "A1 SH", name="Speiser")
    assert "may be A1 SH" in " ".join(review_well(kansas.model, renamed).reasons)
    assert "a top is 0" in review_well(kansas.model, replace(stuart, tops_faults=("a top is 0",))).reasons


def test_a_table_with_a_placeholder_for_a_top_is_refused(kansas, stuart, data, tmp_path):
    path, las = tmp_path / "tops.csv", data / "panoma" / "uncored" / "STUART.las"
    rows = [f"STUART,{top.name},{0 if top.name == 'B3 SH' else top.depth}" for top in stuart.tops]
    path.write_text("\n".join(["Well,Zone,Top", *rows]))
    (review,) = engine.classify_files(kansas.model, las, tmp_path / "out", path)
    assert "B3 SH is 0" in review.problem


def test_sound_tops_pass_in_every_well_that_the_model_has_not_seen(panoma):
    for well in panoma:
        others = [other for other in panoma if other is not well and other.core.descriptions]
        stratigraphy = Stratigraphy.learn(others, tuple(zone_names(others)))
        beyond = [Top("Chase", well.tops[0].depth - 300), *well.tops[:-1], Top("Admire", well.tops[-1].depth)]
        for tops in well.tops, beyond:
            assert not stratigraphy.find_faults(replace(well, tops=tuple(tops), tops_unit_assumed=True))


def test_a_misspelt_zone_in_a_training_well_is_noted(field, scheme):
    misspelt = changed_top(field[0], field[0].tops[0].name, name=field[0].tops[0].name + "x")
    assert any("spell it so" in note for note in evaluate([misspelt, *field[1:5]], BAYES, scheme).notes)


def test_review_gives_real_scores_where_it_can_and_ranks_by_them(run, field):
    reviews = [review_well(run.model, well) for well in field]
    by_well = engine.well_table(run).set_index("Well")
    for review in reviews[:8]:
        assert review.scored_on == "held out"
        assert review.correct == pytest.approx(by_well.loc[review.well, "Correct"])
        assert review.commonest == pytest.approx(by_well.loc[review.well, "Always commonest"])
    for review in reviews[8:]:
        assert not review.scored_on and review.expected_low < review.expected < review.expected_high
        assert review.expected == pytest.approx(run.metrics().correct, abs=0.15)
    ranked = sorted(reviews, key=lambda review: review.share_correct)
    assert engine.review_table(reviews)["Well"].tolist() == [review.well for review in ranked]
    assert min([*reviews, replace(reviews[0], problem="None")], key=urgency).problem


def test_a_blind_well_is_scored_and_a_poor_score_needs_a_look(field, scheme):
    model, well = train(field[1:8], BAYES, scheme), field[0]
    score = engine.score_well(model, well)
    agrees = model.classify(well).codes == scheme.codes_at(well.core.facies, well.depth)
    assert score.scored_on == "blind" and score.metrics.correct == pytest.approx(agrees.mean())
    assert score.pivot_table().columns[1] == scheme.facies[0].name
    assert engine.score_well(model, field[1]).scored_on == "in training"
    wrong = Intervals(tuple(bed._replace(label=str(int(bed.label) % 8 + 1)) for bed in well.core.facies))
    assert "blind, only" in " ".join(review_well(model, with_core_facies(well, wrong)).reasons)


def test_core_of_a_facies_that_the_model_lacks_counts_as_wrong(run, field):
    well = field[0]
    core = well.core.descriptions.paint(well.depth[0], well.depth[well.row_count // 2], "Anhydrite")
    score = engine.score_well(run.model, with_core_facies(well, core))
    assert score.metrics.correct < 0.5 and score.unknown == well.row_count // 2


@pytest.mark.parametrize(
    ("curve", "gain", "offset", "wanted"),
    [("GR", 0.5, 0, (2, 0)), ("GR", 1, 40, (1, -40)), ("NPHI", 1, 0.08, (1, -0.08))],
)
def test_a_miscalibrated_log_is_offered_its_correction(run, field, curve, gain, offset, wanted):
    well = field[9]
    assert review_well(run.model, well).correction is None
    altered = with_columns(well, **{**well.samples.columns, curve: gain * well.values(curve) + offset})
    review = review_well(run.model, altered)
    assert review.outcome == "needs a look" and review.correction.role == curve
    assert review.correction[1:] == pytest.approx(wanted, rel=0.35)
    assert review_well(run.model, engine.correct_log(altered, review.correction)).correction is None


def test_a_flat_lined_log_needs_a_look(run, field):
    well = field[9]
    neutron = np.where(np.arange(well.row_count) < 150, 0.0, well.values("NPHI"))
    review = review_well(run.model, with_columns(well, **{**well.samples.columns, "NPHI": neutron}))
    assert any(reason.startswith("NPHI is flat-lined") for reason in review.reasons)


def test_a_saved_model_reviews_as_before(run, field, tmp_path):
    engine.save_model(run.model, tmp_path / "m.lithomodel")
    model = engine.load_model(tmp_path / "m.lithomodel")
    for well in field[0], field[9]:
        assert repr(vars(review_well(model, well))) == repr(vars(review_well(run.model, well)))


def test_scores_stand_beside_always_guessing_the_commonest_facies(run, field, scheme):
    counts = run.score().pivot.sum(axis=1)
    assert run.baseline() == counts.max() / counts.sum()
    assert engine.summary_table(run).set_index("Metric").loc["Always commonest", "Test all"] == run.baseline()
    assert max(len(repr(each)) for each in (run, run.model, review_well(run.model, field[0]))) < 200


def test_runs_on_other_wells_or_selections_are_not_comparable(run, field, scheme):
    zone = Selection(zones=[top.name for top in field[0].tops[:4]])
    others = [
        evaluate(field, Recipe("bayes", log10=False), scheme),
        evaluate(field[:5], BAYES, scheme),
        evaluate(field, Recipe("bayes", selection=zone), "council-grove-8"),
    ]
    assert [other.differs_from(run) for other in others] == ["", "other wells", "another selection"]
    assert not any("not used" in note for note in others[2].notes)
    assert engine.metrics_table([run, *others])["Comparable"].astype(bool).tolist() == [0, 0, 1, 1]


def test_training_data_is_what_the_model_saw(run, field):
    X, y, groups = engine.training_data(field, scheme="council-grove-8")
    assert len(X) == len(y) == run.model.class_counts.sum() and groups.nunique() == 8
    assert y.value_counts().sort_index().tolist() == run.model.class_counts.sum(axis=0).tolist()
    np.testing.assert_allclose(10 ** X.loc[field[0].name, "log10 GR"], field[0].values("GR"))


def test_a_run_names_the_curves_that_it_left_unused(field, scheme):
    assert set(evaluate(field[:3], Recipe("bayes", inputs="GR,Rta"), scheme).unused_curves) >= {
        "NPHI",
        "DPHI",
    }


def test_a_depth_is_explained_by_its_inputs_and_by_like_core(run, field):
    well, row = field[0], 100
    twin = sidetrack(well, deeper=37.0)
    found = engine.explain_depth(run.model, well, well.depth[row], [*field, twin])
    log = run.model.classify(well)
    assert found.probabilities[0] == (run.model.scheme[int(log.codes[row])].name, log.confidence[row])
    assert found.similar[0].well == twin.name and found.similar[0].depth == well.depth[row] + 37
    assert not any(each.well == well.name and abs(each.depth - well.depth[row]) < 5 for each in found.similar)
    gamma = next(driver for driver in found.drivers if driver.input == "GR")
    assert float(gamma.reading.removesuffix(" API")) == pytest.approx(well.values("GR")[row], rel=0.01)
    with pytest.raises(LithoscopeError, match="no sample at"):
        engine.explain_depth(run.model, well, 1.0)


def test_the_command_line_scores_and_explains(run, field, field_files, tmp_path, capsys):
    engine.save_model(run.model, model := tmp_path / "m.lithomodel")
    tables = "--tops", field_files / "tops.csv", "--core", field_files / "core.csv"
    given = list(map(str, [model, *sorted((field_files / "las").iterdir())[:2], *tables]))
    assert main(["score", *given, "--json"]) == 0
    first = json.loads(capsys.readouterr().out)[0]
    assert first["scored_on"] == "in training" and first["correct"] > first["commonest"]
    assert main(["why", *given, "--well", field[0].name, "--depth", str(field[0].depth[50])]) == 0
    assert field[1].name in capsys.readouterr().out


def test_a_log_of_another_well_or_model_or_with_paint_is_not_scored(run, field):
    log = run.model.classify(field[0])
    assert engine.score_well(run.model, field[0], log).metrics.correct > 0
    with pytest.raises(engine.LithoscopeError, match="Classify it again"):
        engine.score_well(run.model, field[1], log)
    with pytest.raises(engine.LithoscopeError, match="Classify it again"):
        engine.score_well(run.model, field[0], replace(log, model_id="another"))
    with pytest.raises(engine.LithoscopeError, match="Painted"):
        engine.score_well(run.model, field[0], replace(log, edited=log.codes > 0))
