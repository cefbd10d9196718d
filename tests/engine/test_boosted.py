from dataclasses import replace

import lightgbm
import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from lithoscope.engine import Recipe, load_scheme, train
from lithoscope.engine.methods.boosted import context
from lithoscope.engine.methods.boosted.classifier import BoostedClassifier
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.methods.numerics import trees
from lithoscope.engine.methods.numerics.windows import Windows, running_median
from lithoscope.engine.wells.depths import stretch_numbers

NAN = np.nan


def wavy(step=0.1524, length=60.0, names=("GR", "PE", "NM-M", "RPos")):
    """Smooth logs through zones 10 m thick, marine and nonmarine in turn."""
    depth = np.arange(0, length, step)
    top = depth // 10 * 10
    columns = {
        "GR": np.sin(depth),
        "PE": np.cos(0.7 * depth),
        "NM-M": 1 + depth // 10 % 2,
        "RPos": (top + 10 - depth) / 10,
    }
    return WellLogs(depth, names, np.column_stack([columns[name] for name in names]), top, top + 10)


def features(logs):
    """Without the lengths of the baselines."""
    return context.features(logs)[:, : len(context.Layout.of(logs.names).levels)]


def changed(logs, rows, by, columns=slice(2)):
    values = logs.values.copy()
    values[rows, columns] += by
    return logs._replace(values=values)


def test_a_window_counts_edge_samples_in_part_and_skips_nulls():
    values = np.array([[0, 0, 4, 0, 8.0], [1, NAN, 3, NAN, NAN]])
    centred, below = Windows(np.arange(5.0), np.zeros(5, int)).means(values, (-1, 1), (0, 1))
    np.testing.assert_allclose(centred, [[0, 1, 2, 3, 16 / 3], [1, 2, 3, 3, NAN]])
    np.testing.assert_allclose(below[0], [0, 2, 2, 4, 8])


def test_a_window_stops_at_a_gap():
    depth = np.array([0, 1, 2, 9, 10, 11.0])
    (mean,) = Windows(depth, stretch_numbers(depth)).means(np.array([[1, 1, 1, 7, 7, 7.0]]), (-50, 50))
    np.testing.assert_allclose(mean[0], [1, 1, 1, 7, 7, 7])


def test_the_running_median_follows_a_trend_and_ignores_spikes():
    depth = np.arange(0, 1000.0)
    values = np.where(depth % 100 == 0, 1e9, depth)[None]
    np.testing.assert_allclose(running_median(depth, values, 100)[0, 150:-150], depth[150:-150], atol=3)


def test_features_do_not_depend_on_the_sampling():
    coarse, fine = wavy(0.15), wavy(0.05)
    inside = np.abs(coarse.depth % 10 - 5) < 4.5
    np.testing.assert_allclose(features(coarse)[inside], features(fine)[::3][inside], atol=0.1)


def test_features_do_not_depend_on_absolute_depth():
    logs = wavy()
    deep = logs._replace(**{name: getattr(logs, name) + 3000 for name in ("depth", "zone_top", "zone_base")})
    np.testing.assert_allclose(features(deep), features(logs), atol=2e-3)


def test_only_baselines_reach_across_a_run_of_nulls():
    logs = changed(wavy(), slice(100, 103), NAN)
    before, after = features(logs), features(changed(logs, slice(103, None), 5.0))
    baselines = context.Layout.of(logs.names).sources[-1]
    np.testing.assert_array_equal(before[:103, ~baselines], after[:103, ~baselines])
    assert np.isnan(before[100:103]).all()


def test_rock_far_away_changes_nothing():
    logs = wavy(length=1500.0)
    before, after = features(logs), features(changed(logs, logs.depth > 1000, 5.0))
    np.testing.assert_allclose(before[:1000], after[:1000], atol=1e-5)


def test_a_miscalibrated_log_moves_only_its_level():
    logs = wavy()
    moved = np.abs(features(changed(logs, slice(None), 3.0)) - features(logs)).max(axis=0)
    np.testing.assert_array_equal(moved > 1e-4, context.Layout.of(logs.names).levels)


def test_a_missing_log_blanks_the_columns_that_the_layout_names():
    logs = wavy()
    missing = np.isnan(features(changed(logs, slice(None), NAN, 1)))
    assert (missing == context.Layout.of(logs.names).sources[1]).all()


def test_a_few_metres_of_log_have_no_baseline():
    logs = wavy(length=3.0)
    assert (np.isnan(features(logs)) == context.Layout.of(logs.names).sources[-1]).all()


def test_tops_play_no_part_unless_an_input_comes_from_them():
    logs = wavy(names=("GR", "PE"))
    bare = logs._replace(zone_top=logs.depth * NAN, zone_base=logs.depth * NAN)
    np.testing.assert_array_equal(features(logs), features(bare))
    probabilities = np.random.default_rng(0).dirichlet([1, 1], len(logs.depth))
    np.testing.assert_array_equal(
        context.smooth_probabilities(probabilities, logs), context.smooth_probabilities(probabilities, bare)
    )


def test_a_sample_knows_its_zones_thickness_and_its_place_in_it():
    np.testing.assert_array_equal(features(wavy(step=1.0))[13, -3:], [10, 3, 7])


def test_smoothing_softens_a_spike_but_not_a_top():
    logs = wavy()
    sharp = np.eye(2)[(logs.depth >= 10).astype(int)]
    sharp[30], sharp[200:205] = [0, 1], NAN
    smooth = context.smooth_probabilities(sharp, logs)
    assert smooth[30, 0] > 0.5
    np.testing.assert_allclose(smooth[40:], sharp[40:], atol=1e-9)


@pytest.mark.parametrize("depth", [[5.0], [5.0, 5.0, 5.0], [1.0, 2.0, 2.0, 2.1, 900.0]])
def test_odd_depths_still_get_probabilities(depth):
    logs = wavy().at(np.arange(len(depth)))._replace(depth=np.array(depth))
    assert np.isfinite(features(logs)[:, context.Layout.of(logs.names).levels]).all()
    np.testing.assert_allclose(context.smooth_probabilities(np.full((len(depth), 2), 0.5), logs), 0.5)


def blobs(count=300):
    random = np.random.default_rng(0)
    labels = random.integers(0, 3, count)
    return (random.normal(size=(count, 4)) + labels[:, None]).astype(np.float32), labels


def test_stored_trees_answer_as_lightgbm_does(monkeypatch):
    X, labels = blobs()
    X[np.random.default_rng(1).random(X.shape) < 0.1 + 0.3 * (labels == 0)[:, None]] = NAN
    boosters, real = [], lightgbm.Booster
    monkeypatch.setattr(lightgbm, "Booster", lambda *given: boosters.append(real(*given)) or boosters[0])
    grown = trees.grow(X, labels, np.ones(len(X)), 3, 25)
    np.testing.assert_allclose(grown.probabilities(X), boosters[0].predict(X, num_threads=1), atol=1e-5)


def test_a_value_never_missing_in_training_is_not_read_as_zero():
    X = np.arange(200, dtype=np.float32)[:, None]
    grown = trees.grow(X, (X[:, 0] > 40).astype(int), np.ones(200), 2, 20)
    assert grown.probabilities(np.array([[0.0], [NAN]])).argmax(axis=1).tolist() == [0, 1]


def test_a_column_empty_in_training_has_no_say():
    X, labels = blobs()
    without = np.where([True, True, True, False], X, NAN)
    fitted = BoostedClassifier().fit(without, labels)
    np.testing.assert_array_equal(fitted.predict_proba(X), fitted.predict_proba(without))


def test_a_facies_of_three_samples_is_found():
    X, labels = blobs()
    X[:3], labels[:3] = X[:3] + 12, 3
    assert BoostedClassifier().fit(X, labels).predict(X[:3]).tolist() == [3, 3, 3]


def test_favour_predicts_more_of_a_rare_facies():
    X, labels = blobs(1000)
    rare = (labels == 2) & (np.arange(1000) % 4 == 0)
    plain, favoured = (BoostedClassifier(favour=f).fit(X, rare).predict(X).sum() for f in (0, 0.5))
    assert favoured > 1.5 * plain


def test_thinning_keeps_the_proportions():
    X, labels = blobs(3000)
    fitted = BoostedClassifier(favour=0, max_samples=600).fit(X, labels == 2)
    assert fitted.predict_proba(X)[:, 1].mean() == pytest.approx(1 / 3, abs=0.04)


def test_threads_change_nothing():
    X, labels = blobs()
    found = []
    for threads in 1, 2:
        with threadpool_limits(threads):
            found.append(BoostedClassifier().fit(X, labels).predict_proba(X))
    np.testing.assert_array_equal(*found)


def test_one_well_is_enough_to_train_on(field, scheme):
    first, second = [well for well in field if well.core.descriptions][:2]
    codes = train([first], Recipe(), scheme).classify(second).codes
    core = scheme.codes_at(second.core.descriptions, second.depth)
    assert (codes == core)[~np.isnan(core)].mean() > 0.4


@pytest.fixture(scope="module")
def unseen(panoma):
    """A model, a real well that it has not seen, and that well's facies."""
    well = next(well for well in panoma if well.name == "NEWBY")
    others = [other for other in panoma if other is not well and "PE" in other.roles]
    model = train(others, Recipe(), load_scheme("council-grove-9"))
    return model, well, model.classify(well).codes


def correct(model, well):
    core = model.scheme.codes_at(well.core.descriptions, well.depth)
    return (model.classify(well).codes == core)[~np.isnan(core)].mean()


def test_a_model_trained_at_half_a_foot_works_at_a_tenth_of_a_metre(unseen):
    model, well, codes = unseen
    depth = np.arange(well.depth[0], well.depth[-1], 0.1 / well.metres)
    columns = {name: np.interp(depth, well.depth, values) for name, values in well.samples.columns.items()}
    fine = well.with_samples(replace(well.samples, depth=depth, columns=columns))
    nearest = np.abs(well.depth[:, None] - depth).argmin(axis=1)
    assert (model.classify(fine).codes[nearest] == codes).mean() > 0.9
    assert correct(model, fine) == pytest.approx(correct(model, well), abs=0.03)


@pytest.mark.parametrize("role", ["PE", "RT", "GR", "NPHI"])
def test_a_log_that_every_training_well_had_may_be_missing(unseen, role):
    model, well, _ = unseen
    lacking = replace(well, roles={name: curve for name, curve in well.roles.items() if name != role})
    assert model.missing_inputs(lacking)
    assert correct(model, lacking) > correct(model, well) - 0.1 > 0.4
