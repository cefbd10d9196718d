from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from well_changes import with_environments, with_paint

from lithoscope.engine import (
    LithoscopeError,
    LithoscopeWarning,
    Recipe,
    demo_reservoir,
    evaluate,
    find_electrofacies,
    load_scheme,
    open_wells,
    study_recipes,
    train,
    with_role,
)
from lithoscope.engine.base.arrays import equal_runs
from lithoscope.engine.base.progress import Cancelled, watching
from lithoscope.engine.evaluation.score_tables import score_records
from lithoscope.engine.learning.facies.decisions import thick_beds
from lithoscope.engine.logs.inputs.values import input_values
from lithoscope.engine.methods.registry import METHODS
from lithoscope.engine.wells.cored_well import with_core_facies
from lithoscope.engine.wells.intervals import Intervals
from lithoscope.engine.wells.well import Exclusions, Top
from lithoscope.engine.wells.zones import with_tops

BAYES = Recipe("bayes")
QUICK = {"ann": {"iterations": 10, "networks": 1}, "hybrid": {"iterations": 10, "networks": 1}}


def with_columns(well, **columns):
    return well.with_samples(replace(well.samples, columns={**well.samples.columns, **columns}))


def blanked(well, rows, *curves):
    columns = {name: well.values(name).copy() for name in curves}
    for values in columns.values():
        values[rows] = np.nan
    return with_columns(well, **columns)


@pytest.fixture
def pe_well(field):
    return next(well for well in field if "PE" in well.roles and well.core.descriptions)


def test_default_inputs_are_the_reports(run):
    assert run.model.recipe.inputs == ("GR", "PHI", "N-D", "PE", "Rta", "NM-M", "RPos")


@pytest.mark.parametrize("method", METHODS)
def test_a_held_out_wells_core_never_reaches_its_prediction(field, scheme, method):
    wells, recipe = field[:3], Recipe(method, QUICK.get(method, {}))
    scrambled = Intervals(
        tuple(bed._replace(label=str(int(bed.label) % 8 + 1)) for bed in wells[0].core.descriptions)
    )
    honest, altered = (
        evaluate([first, *wells[1:]], recipe, scheme)
        for first in (wells[0], with_core_facies(wells[0], scrambled))
    )
    own, other = ([each.held_out[well.key] for each in (honest, altered)] for well in wells[:2])
    before, after = own
    np.testing.assert_array_equal(before.probabilities, after.probabilities)
    np.testing.assert_array_equal(before.codes, after.codes)
    assert not np.array_equal(*(log.probabilities for log in other))  # so the labels did matter elsewhere
    np.testing.assert_allclose(before.probabilities.sum(axis=1), 1, atol=1e-4)


def test_the_random_split_is_a_third_shared_by_methods_and_set_by_the_seed(field, scheme):
    def held(method, seed):
        run = evaluate(field, Recipe(method, seed=seed), scheme, "random")
        test, training = (
            {*zip(s.well.tolist(), s.row.tolist(), strict=True)} for s in (run.score(), run.score("train"))
        )
        assert not test & training
        assert len(test) == round((len(test) + len(training)) / 3)
        assert "optimistic" in run.describe_validation()
        return test

    assert held("bayes", 0) == held("rbf", 0) != held("bayes", 1)


def test_the_same_recipe_gives_the_same_model_in_any_order_of_wells(field, scheme):
    first, second = (train(wells, Recipe(seed=3), scheme) for wells in (field[:3], field[2::-1]))
    assert first.id == second.id
    np.testing.assert_array_equal(*(model.classify(field[9]).probabilities for model in (first, second)))


def test_each_sample_is_classified_with_the_inputs_that_it_has(run, pe_well):
    well = blanked(blanked(pe_well, slice(10, 20), "PE"), slice(30, 40), "ILD")
    log = run.model.classify(blanked(well, slice(50, 60), "PE", "ILD", "NPHI"))
    assert [log.variants[log.variant[row]] for row in (0, 15, 35)] == ["PE", "NoPE", "PE NoRta"]
    assert np.flatnonzero(np.isnan(log.codes)).tolist() == list(range(50, 60))
    assert np.isnan(log.confidence[55]) and log.variant[55] == -1


def test_pe_scores_cover_only_samples_with_pe(run, field):
    with_pe = sum(well.row_count for well in field if well.core.descriptions and "PE" in well.roles)
    assert (
        len(run.score("test", "PE").row)
        == with_pe
        < len(run.score("test", "NoPE").row)
        == len(run.score().row)
    )


def test_samples_outside_the_trained_zones_are_null(run, pe_well):
    tops = [top._replace(name="Chase") if n == 1 else top for n, top in enumerate(pe_well.tops)]
    with pytest.warns(LithoscopeWarning, match="Chase is not a zone"):
        log = run.model.classify(with_tops(pe_well, tops))
    np.testing.assert_array_equal(
        np.isnan(log.codes), (pe_well.depth >= tops[1].depth) & (pe_well.depth < tops[2].depth)
    )


def test_a_well_that_cannot_be_classified_says_why(run, pe_well):
    bare = with_role(with_role(with_role(pe_well, "PE", None), "RT", None), "NPHI", None)
    for well, cause in (
        (with_tops(pe_well, []), "has no tops"),
        (with_tops(pe_well, [Top("Chase", 0), Top("BASE", 1e5)]), "lies in the zones"),
        (bare, "has no PHI, N-D, PE, Rta"),
    ):
        with pytest.raises(LithoscopeError, match=cause):
            run.model.classify(well)


def test_the_model_carries_the_zone_table(run, pe_well):
    np.testing.assert_array_equal(
        run.model.classify(with_environments(pe_well, {})).codes, run.model.classify(pe_well).codes
    )


def test_a_training_well_is_marked_even_under_another_name(run, field):
    assert run.model.classify(replace(field[0], name="Other")).trained_here
    assert not run.model.classify(field[9]).trained_here


def test_one_cored_well_is_validated_on_depth_blocks():
    pilot, other = demo_reservoir()
    run = evaluate([pilot], BAYES, load_scheme("clayey-reservoir"))
    assert run.split == "blocks" and run.optimistic
    assert {"Th", "K", "U", "DT"} < set(run.model.recipe.inputs)
    assert len(run.score().row) == pilot.row_count
    assert (
        run.model.classify(other).codes == run.model.scheme.codes_at(other.core.descriptions, other.depth)
    ).mean() > 0.6


def test_a_well_of_one_facies_trains_but_is_never_tested(field, scheme):
    uniform = with_core_facies(field[0], Intervals().paint(0, 1e5, "8"))
    run = evaluate([uniform, *field[1:4]], BAYES, scheme)
    assert uniform.name in run.model.wells and uniform.key not in run.held_out
    assert any("never tested" in note for note in run.notes)


def test_painted_facies_train_only_when_asked_and_are_never_scored(field, scheme):
    painted = with_paint(field[9], Intervals().paint(field[9].depth[0], field[9].depth[40], scheme[6].name))
    wells = [*field[:3], painted]
    assert painted.name not in train(wells, BAYES, scheme).wells
    run = evaluate(wells, replace(BAYES, use_edits=True), scheme)
    assert run.model.class_counts[-1].tolist() == [0, 0, 0, 0, 0, 40, 0, 0]
    assert len(run.score().row) == sum(well.row_count for well in field[:3])


def test_left_out_samples_are_neither_trained_on_nor_classified(field, scheme):
    well = replace(field[0], exclusions=Exclusions(ranges=((field[0].depth[5], field[0].depth[25]),)))
    run = evaluate([well, field[1]], BAYES, scheme)
    assert run.model.class_counts[0].sum() == well.row_count - 20
    assert np.flatnonzero(np.isnan(run.model.classify(well).codes)).tolist() == list(range(5, 25))


def test_equalising_predicts_more_of_the_rarest_facies(field, scheme):
    plain, equal = (
        evaluate(field, Recipe("rbf", equalise=e), scheme, "random").score().pivot for e in (False, True)
    )
    rarest = plain.sum(axis=1).argmin()
    assert equal[:, rarest].sum() > plain[:, rarest].sum()


def test_confidence_is_calibrated_on_held_out_wells(run):
    assert run.score().calibration_error < 0.08


def test_an_input_of_noise_ranks_last(field, scheme):
    random = np.random.default_rng(0)
    wells = [with_columns(well, GR=random.uniform(20, 120, well.row_count)) for well in field]
    importance = evaluate(wells, Recipe("bayes", inputs=("GR", "PHI", "Rta", "NM-M")), scheme).importance
    assert abs(importance["GR"]) < 0.02 and min(importance, key=importance.get) == "GR"
    assert importance["NM-M"] > 0.15


def test_thick_beds_are_the_best_of_all_allowed_logs():
    random, depth = np.random.default_rng(0), np.arange(8) * 0.5
    allowed = [
        c for c in map(np.array, product(range(3), repeat=8)) if np.diff(equal_runs(c), axis=0).min() >= 3
    ]
    for _ in range(20):
        probabilities = random.dirichlet(np.ones(3), 8)
        best = max(allowed, key=lambda codes: np.log(probabilities[np.arange(8), codes]).sum())
        assert thick_beds(probabilities, depth, 1.5).tolist() == best.tolist()


def test_thick_beds_stop_at_gaps_and_nulls():
    probabilities = np.array([[0.9, 0.1], [0.9, 0.1], [0.2, 0.8], [np.nan, np.nan], [0.9, 0.1], [0.4, 0.6]])
    assert thick_beds(probabilities, np.array([0, 1, 10, 11, 12, 13.0]), 5).tolist() == [0, 0, 1, -1, 0, 0]


def test_a_model_keeps_its_minimum_bed(field, scheme):
    codes = train(field, replace(BAYES, min_bed=1.2), scheme).classify(field[9]).codes
    assert np.diff(equal_runs(codes), axis=0).min() == 8  # half-foot samples


def test_electrofacies_rise_in_shaliness_and_can_be_merged():
    wells = [with_core_facies(well, Intervals()) for well in demo_reservoir()]
    model = find_electrofacies(wells[:1], 4)
    log, gamma = model.classify(wells[1]), input_values(wells[1], "GR")
    assert np.all(np.diff([gamma[log.codes == code].mean() for code in (1, 2, 3, 4)]) > 0)
    merged = model.with_scheme(model.scheme.merge_facies([1, 2], "Sand"), {2: 1}).classify(wells[1])
    assert set(merged.codes) == {1, 3, 4} and merged.scheme[1].name == "Sand"
    np.testing.assert_allclose(merged.probabilities[:, 0], log.probabilities[:, :2].sum(axis=1), atol=1e-6)


def test_the_study_covers_the_reports_tables(field):
    assert [r.title for r in study_recipes(field)] == [
        "bayes",
        "fuzzy",
        "ann",
        "ann (no log10)",
        "ann (equalised)",
    ]


@pytest.mark.parametrize(
    ("recipe", "scheme_name", "cause"),
    [
        (Recipe("forest"), None, "no method called forest"),
        (Recipe("ann", {"damping": "lots"}), None, "must be a number"),
        (Recipe("ann", {"colour": 1}), None, "no setting colour"),
        (Recipe("bayes", inputs=("GR", "DT")), None, "None of the training wells has DT"),
        (Recipe("bayes", inputs=("Gamma",)), None, "Gamma"),
        (BAYES, "clayey-reservoir", "has no facies 5, 6"),
    ],
)
def test_a_bad_recipe_names_its_fault(field, recipe, scheme_name, cause):
    with pytest.raises(LithoscopeError, match=cause):
        train(field, recipe, scheme_name and load_scheme(scheme_name))


def test_progress_rises_and_a_watcher_can_cancel(field):
    seen = []

    def watch(fraction, _):
        seen.append(fraction)
        if fraction > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled), watching(watch):
        evaluate(field, BAYES)
    assert seen == sorted(seen) and seen[0] == 0


def test_nm_m_and_rpos_from_tops_match_the_published_table(panoma, data):
    table = {well.name: well for well in open_wells(data / "panoma" / "facies_vectors.csv")}["NEWBY"]
    well = next(well for well in panoma if well.name == "NEWBY")
    rows = np.searchsorted(well.depth, table.depth)
    for name, tolerance in (
        ("GR", 1e-3),
        ("PHI", 1e-3),
        ("N-D", 1e-3),
        ("Rta", 1e-2),
        ("NM-M", 0),
        ("RPos", 0.05),
    ):
        assert (abs(input_values(well, name)[rows] - input_values(table, name)) <= tolerance).mean() > 0.95, (
            name
        )


def test_ann_gets_half_of_held_out_panoma_right(panoma):
    assert evaluate(panoma, Recipe("ann"), load_scheme("council-grove-9")).metrics().correct >= 0.5


def test_electrofacies_of_real_spectral_gamma(data):
    (well,) = open_wells(data / "field" / "las" / "ca_p135_wrapflag.las")
    model = find_electrofacies([well], 4)
    codes, thorium = model.classify(well).codes, input_values(well, "Th")
    assert {"Th", "K", "U"} < set(model.recipe.inputs)
    assert np.nanmean(thorium[codes == 1]) < np.nanmean(thorium[codes == 4])


@pytest.mark.parametrize("split", ["wells", "random"])
def test_asking_for_scores_alone_changes_none_of_them(field, scheme, split):
    whole, quick = (
        score_records(evaluate(field, BAYES, scheme, split, scores_only=only)) for only in (False, True)
    )
    assert quick == whole and len(whole) == 6
