from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lithoscope.engine import CostTable, Recipe, train
from lithoscope.engine.learning.facies.net_range import HeldOutWell, NetTrials
from lithoscope.engine.methods.fitted import WellLogs

IS_SAND = np.array([False, True])
ZONE_M = 40
ZONES_A_WELL = 10


def make_wells(seed, count, missed_share=0.35):
    """Wells of shale and sand, sampled each metre. Half their zones are predicted barren.

    `missed_share` of those hold a little sand after all, and a quarter of the predicted sands are not there.
    """
    random, depth, wells = np.random.default_rng(seed), np.arange(float(ZONE_M * ZONES_A_WELL)), []
    zone_top = depth // ZONE_M * ZONE_M
    logs = WellLogs(depth, (), np.empty((len(depth), 0)), zone_top, zone_top + ZONE_M)
    for _ in range(count):
        chances, labels = [], []
        for _ in range(ZONES_A_WELL):
            if random.random() < 0.5:
                predicted, actual = 0, random.integers(1, 7) * (random.random() < missed_share)
            else:
                predicted = random.integers(4, 25)
                actual = predicted * random.uniform(0.5, 1.5) * (random.random() < 0.75)
            chances.append(np.where(np.arange(ZONE_M) < predicted, 0.8, random.uniform(0.005, 0.04)))
            labels.append(np.arange(ZONE_M) < actual)
        sand = np.concatenate(chances)
        wells.append(HeldOutWell(logs, np.column_stack([1 - sand, sand]), np.concatenate(labels).astype(int)))
    return wells


def sum_zones(trials, wells):
    net_range, rows = trials.range_for(IS_SAND), []
    for well in wells:
        chances, labels = well.probabilities[:, 1].reshape(-1, ZONE_M), well.labels.reshape(-1, ZONE_M)
        for sand, actual in zip(chances, labels, strict=True):
            predicted = float((sand > 0.5).sum())
            rows.append((predicted, actual.sum(), *net_range.ends(ZONE_M, sand.sum(), predicted)))
    zones = pd.DataFrame(rows, columns=["predicted", "actual", "low", "high"])
    return zones.assign(inside=zones["actual"].between(zones["low"] - 1e-4, zones["high"] + 1e-4))


@pytest.fixture(scope="module")
def trials():
    return NetTrials.learn(make_wells(0, 40))


@pytest.fixture(scope="module", params=["with predictions", "as saved in format 2"])
def new_zones(request, trials):
    kept = trials if request.param == "with predictions" else replace(trials, predicted=None)
    return sum_zones(kept, make_wells(1, 150))


def test_the_range_allows_for_predicted_sand_that_is_not_there(new_zones):
    with_sand = new_zones.query("predicted > 0")
    assert 0.75 < with_sand["inside"].mean() < 0.87


def test_a_zone_predicted_barren_is_judged_by_others_predicted_barren(new_zones):
    barren = new_zones.query("predicted == 0")
    assert 0.75 < barren["inside"].mean() < 0.87
    assert barren["high"].median() < 4 and (barren["low"] == 0).all()


def test_a_barren_zone_keeps_the_doubt_of_its_probabilities():
    net_range = NetTrials.learn(make_wells(0, 40, missed_share=0.05)).range_for(IS_SAND)
    assert net_range.ends(ZONE_M, 0.7, 0.0) == pytest.approx((0, 0.7))


def test_what_rounding_leaves_of_no_net_is_barren(trials):
    net_range = trials.range_for(IS_SAND)
    for left in -1e-13, 1e-13:
        assert net_range.ends(ZONE_M, 1.0, left) == pytest.approx(net_range.ends(ZONE_M, 1.0, 0.0))


def test_net_that_was_never_predicted_in_a_trial_may_not_be_there(trials):
    all_shale = trials.actual.sum(axis=1, keepdims=True) * ~IS_SAND
    low, high = replace(trials, predicted=all_shale).range_for(IS_SAND).ends(ZONE_M, 35.0, 38.0)
    assert low == 0 and high >= 38


def test_too_little_net_in_the_core_gives_no_range(trials):
    all_shale = trials.actual.sum(axis=1, keepdims=True) * ~IS_SAND
    assert replace(trials, actual=all_shale).range_for(IS_SAND) is None


@pytest.mark.parametrize("is_net", [IS_SAND, ~IS_SAND, np.array([True, True])])
def test_the_range_holds_the_prediction_and_fits_in_the_zone(trials, is_net):
    net_range = trials.range_for(is_net)
    for thickness in 0.01, 3.0, 100.0, 5000.0:
        for expected in 0, 0.02, 0.5, 1:
            for predicted in 0, 0.001, 0.5, 1:
                low, high = net_range.ends(thickness, expected * thickness, predicted * thickness)
                assert 0 <= low <= predicted * thickness <= high <= thickness


def test_trials_are_predicted_by_the_models_own_costs(field, scheme):
    costs = 1 - np.eye(len(scheme.facies))
    costs[0] *= 50
    recipes = Recipe("bayes"), Recipe("bayes", costs=CostTable(scheme.codes, costs))
    plain, wary = (train(field, recipe, scheme).predictor.net_trials for recipe in recipes)
    assert wary.predicted[:, 0].sum() > plain.predicted[:, 0].sum()
    assert wary.predicted.sum(axis=1) == pytest.approx(wary.actual.sum(axis=1), rel=1e-5)
