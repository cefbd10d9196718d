"""What boosted adds to its trees: doubt about baselines, a linear rule, offset wells, and their weighting."""

import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lithoscope.engine import (
    LithoscopeWarning,
    Recipe,
    Selection,
    Well,
    load_model,
    open_wells,
    save_model,
    train,
)
from lithoscope.engine.base.arrays import distinct_rows
from lithoscope.engine.evaluation.explanation import input_influence
from lithoscope.engine.learning.examples import Example
from lithoscope.engine.learning.facies.fitting import fit_predictor
from lithoscope.engine.methods.boosted import context
from lithoscope.engine.methods.boosted.adapting import score_choices
from lithoscope.engine.methods.boosted.committee import Weighting
from lithoscope.engine.methods.boosted.discriminant import Discriminant
from lithoscope.engine.methods.boosted.offset_wells import NearbyCore, ZoneOdds
from lithoscope.engine.methods.fitted import CoredWell, WellLogs
from lithoscope.engine.methods.registry import METHODS, classifier_class
from lithoscope.engine.storage.records import from_record, to_record
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Location

QUICK = {"rounds": 10, "rate": 0.5, "max_samples": 1000}
SAND = 30000


def logs_of(values, step=0.5, **rest):
    depth, unknown = 1000 + step * np.arange(len(values)), np.full(len(values), np.nan)
    return WellLogs(depth, tuple("ABCDE"[: values.shape[1]]), values, unknown, unknown, **rest)


def fit(wells, **settings):
    examples = [
        Example(None, logs, labels, labels < -1, number) for number, (logs, labels) in enumerate(wells)
    ]
    scheme = Scheme.from_labels(map(str, range(max(labels.max() for _, labels in wells) + 1)))
    return fit_predictor(examples, Recipe(settings=QUICK | settings), scheme)


def correct(predictor, well):
    return (predictor.predict(well.logs).choice == well.labels).mean()


@pytest.fixture(scope="module")
def reservoir(data):
    """A model of the other North Sea wells, and 25/11-24 as a table."""
    wells = open_wells(data / "north-sea/las", label="FORCE_2020_LITHOFACIES_LITHOLOGY")
    well = next(well for well in wells if well.name.startswith("25/11-24"))
    with warnings.catch_warnings(action="ignore", category=LithoscopeWarning):
        return train([other for other in wells if other is not well], scheme="force-2020"), well


@pytest.mark.parametrize("delivery", ["whole", "cut", "logs alone", "blanked", "selected"])
def test_a_short_log_keeps_its_reservoir(reservoir, delivery):
    model, well = reservoir
    inside = (well.depth >= 1817) & (well.depth <= 1877)
    sand = well.depth[inside & (well.values("FORCE_2020_LITHOFACIES_LITHOLOGY") == SAND)]
    columns = dict(well.samples.columns)
    if delivery in ("cut", "logs alone"):
        columns = {name: values[inside] for name, values in columns.items()}
        well = well.with_samples(replace(well.samples, depth=well.depth[inside], columns=columns))
    if delivery == "logs alone":
        well = replace(well, location=None, roles={k: v for k, v in well.roles.items() if k != "TVDSS"})
    if delivery == "blanked":
        columns = {name: np.where(inside, values, np.nan) for name, values in columns.items()}
        well = well.with_samples(replace(well.samples, columns=columns))
    if delivery == "selected":
        selection = Selection(depths=((1817, 1877),))
        model = replace(model, preparation=replace(model.preparation, selection=selection))
    found = model.classify(well).codes[np.isin(well.depth, sand)] == SAND
    assert len(found) == 395
    assert found.mean() > 0.95


def test_a_saved_committee_classifies_the_same(reservoir, tmp_path):
    model, well = reservoir
    with pytest.warns(LithoscopeWarning, match="holds a summary of its cored wells"):
        save_model(model, tmp_path / "model")
    again = load_model(tmp_path / "model")
    np.testing.assert_array_equal(again.classify(well).probabilities, model.classify(well).probabilities)


def test_a_model_can_be_saved_without_its_summary_of_the_cored_wells(reservoir, tmp_path):
    model, well = reservoir
    save_model(model, tmp_path / "model", core_summary=False)
    bare = load_model(tmp_path / "model")
    assert bare.predictor.estimator.nearby is bare.predictor.estimator.correlation is None
    assert np.array_equal(np.isnan(bare.classify(well).codes), np.isnan(model.classify(well).codes))


def test_thin_beds_can_be_kept_without_giving_up_the_other_aids():
    def thick_beds(seed):
        labels = np.arange(1200) // 100 % 2
        return logs_of(labels[:, None] + np.random.default_rng(seed).normal(0, 3, (1200, 2))), labels

    wells = [thick_beds(seed) for seed in range(4)]
    usual, thin = (
        fit(wells, offset_wells=False, thin_beds=keep).estimator.weighting for keep in (False, True)
    )
    assert usual.smoothing > 1 and thin == usual._replace(smoothing=context.SMOOTHING_HALF_WINDOW_M)
    assert fit(wells, thin_beds=True).estimator.correlation


def test_blocks_give_the_features_and_smoothing_of_the_whole_well(monkeypatch):
    random = np.random.default_rng(0)
    values = random.normal(size=(4000, 2)) + np.sin(np.arange(4000) / 300)[:, None]
    values[490:1020], values[2000:2100, 0] = np.nan, np.nan
    logs, probabilities = logs_of(values, 0.1), random.dirichlet([1, 1, 1], 4000)
    whole, smooth = context.features(logs), context.smooth_probabilities(probabilities, logs, 1.5)
    monkeypatch.setattr(context, "LONG_BLOCK", 500)
    np.testing.assert_allclose(context.features(logs), whole, atol=1e-6)
    np.testing.assert_allclose(context.smooth_probabilities(probabilities, logs, 1.5), smooth, atol=1e-9)
    monkeypatch.setattr(context, "_MOST_IN_BASELINES", 2000)
    np.testing.assert_allclose(context.features(logs), whole, atol=0.3, rtol=0.02)


def test_distinct_rows_of_a_wide_mask():
    mask = np.ones((5, 130), bool)
    mask[[1, 4], 129], mask[2] = False, False
    rows, kind = distinct_rows(mask)
    assert kind.tolist() == [2, 1, 0, 2, 1]
    np.testing.assert_array_equal(rows[kind], mask)


def test_the_discriminant_without_a_column_is_one_that_never_had_it():
    random = np.random.default_rng(0)
    labels = random.integers(0, 3, 300)
    X, weights, priors = random.normal(size=(300, 3)) + labels[:, None] - 1, np.ones(300), np.ones(3)
    used = np.tile([True, True, False], (300, 1))
    full, narrow = (Discriminant.learn(each, labels, weights, priors) for each in (X, X[:, :2]))
    np.testing.assert_allclose(
        full.probabilities(X, used), narrow.probabilities(X[:, :2], used[:, :2]), atol=1e-6
    )


def test_uncalibrated_logs_are_read_against_their_baselines():
    def well(seed):
        random = np.random.default_rng(seed)
        labels = np.repeat(random.integers(0, 2, 100), 4)
        values = labels[:, None] + random.normal(0, 0.4, (400, 2)) + random.normal(0, 3, 2)
        return CoredWell(logs_of(values), labels)

    assert correct(fit([well(seed) for seed in range(5)]), well(9)) > 0.85


def layer_cake(seed):
    """Thick beds in one order. Classes 1 and 3 log alike, and differ only in the beds around them."""
    random = np.random.default_rng(seed)
    labels = np.repeat([0, 1, 2, 3, 4], random.integers(60, 120, 5))
    values = np.array([[2, 0], [0, 0], [0, 2], [0, 0], [2, 2.0]])[labels]
    return CoredWell(logs_of(values + random.normal(0, 0.3, values.shape)), labels)


def test_correlation_is_chosen_for_thick_beds_in_one_order():
    wells = [layer_cake(seed) for seed in range(4)]
    predictor = fit(wells)
    assert predictor.estimator.weighting.correlation > 0.3
    assert correct(predictor, layer_cake(9)) > 0.95
    stored = from_record(to_record(predictor), type(predictor))
    assert correct(stored, layer_cake(9)) == correct(predictor, layer_cake(9))
    assert fit(wells, offset_wells=False).estimator.correlation is None
    logs, labels = layer_cake(9)
    by_cell, cell_of = predictor.estimator.correlation.probabilities(logs, labels >= 0)
    assert (by_cell[cell_of].argmax(axis=1) == labels).mean() > 0.9


def test_correlation_overrules_the_vote_in_a_whole_log_but_not_in_a_short_one():
    committee = fit([layer_cake(seed) for seed in range(4)]).estimator
    committee = replace(committee, weighting=Weighting(correlation=0.85))

    def share_overruled(logs):
        by_cell, cell_of = committee.correlation.probabilities(logs, np.ones(len(logs.depth), bool))
        least_likely = by_cell[cell_of].argmin(axis=1)
        vote = np.eye(5, dtype=np.float32)[least_likely]
        return (committee.refine(vote, logs).argmax(axis=1) != least_likely).mean()

    logs = layer_cake(9).logs
    assert share_overruled(logs) > 0.9
    assert share_overruled(logs.at(slice(100, 160))) < 0.1


def test_two_wells_are_too_few_to_adapt_by():
    committee = fit([layer_cake(0), layer_cake(1)]).estimator
    assert committee.weighting == type(committee.weighting)()
    assert committee.correlation is committee.nearby is None


def test_nearer_core_counts_for_more_and_distant_core_for_nothing():
    def logs_at(x, top=1000):
        return logs_of(np.zeros((200, 1)), tvdss=top + np.arange(200.0), location=Location(x, 0))

    wells = [CoredWell(logs_at(x), np.full(200, int(x > 5000))) for x in (0, 1000, 9000, 10_000)]
    nearby = NearbyCore.learn(wells, 2)

    def odds(logs):
        table, rows = nearby.odds_in(logs)
        return table[rows[100]]

    assert odds(logs_at(500))[0] > 1.7 and odds(logs_at(9500))[1] > 1.7
    for elsewhere in logs_at(1e6), logs_at(500, top=3000), logs_at(500)._replace(tvdss=None):
        assert odds(elsewhere) == pytest.approx([1, 1], abs=0.01)


def test_a_zone_favours_its_facies_and_an_unknown_zone_none():
    zone = np.repeat([0, 1], 100)
    logs = logs_of(np.zeros((200, 1)), zone=zone)
    table, rows = ZoneOdds.learn([CoredWell(logs, zone)], 2).odds_in(
        logs._replace(zone=np.array([0, 1, -1, 7]))
    )
    np.testing.assert_allclose(table[rows], [[1.9, 0.1], [0.1, 1.9], [1, 1], [1, 1]], atol=0.02)


def test_the_input_that_decides_has_the_most_influence():
    random = np.random.default_rng(0)
    labels = np.repeat(random.integers(0, 2, 60), 10)
    values = random.normal(size=(600, 3)) + np.outer(labels, [0, 5, 0])
    well = CoredWell(logs_of(values), labels)
    losses = input_influence(fit([well]), well.logs, 305, labels[305])
    assert list(losses) == ["A", "B", "C"]
    assert losses["B"] > 0.2 > max(abs(losses["A"]), abs(losses["C"]))


@pytest.mark.parametrize("method", METHODS)
def test_every_method_takes_seventy_inputs_and_names_the_one_missing(method):
    random = np.random.default_rng(0)
    labels = np.repeat([1, 2, 1, 2], 30)
    names = [f"CURVE{number}" for number in range(70)]
    table = pd.DataFrame(random.normal(size=(120, 70)), np.arange(120.0), names).rename_axis("DEPTH")
    table[names[60:]] += 4.0 * labels[:, None]
    table.loc[:19, names[-1]] = np.nan
    well = Well.from_dataframe(table.assign(ROCK=labels), "A", depth_unit="m", label="ROCK")
    quick = {
        "rounds": 5,
        "rate": 0.5,
        "iterations": 5,
        "networks": 1,
        "presentations": 10,
        "rows": 3,
        "tune": False,
    }
    settings = {
        name: value for name, value in quick.items() if name in classifier_class(method)().get_params()
    }
    log = train([well], Recipe(method, settings, names)).classify(well)
    assert (log.codes == labels).mean() > 0.9
    assert [log.variants[log.variant[row]] for row in (0, -1)] == ["NoCURVE69", "all inputs"]


def test_of_two_weightings_that_are_right_as_often_the_one_that_finds_the_rare_facies_wins():
    labels = np.array([0] * 8 + [1] * 2)
    never_rare = np.zeros(10, int)
    finds_one = np.array([0] * 7 + [1, 1, 0])
    assert (never_rare == labels).sum() == (finds_one == labels).sum()
    assert score_choices(labels, finds_one, 3) > score_choices(labels, never_rare, 3)
