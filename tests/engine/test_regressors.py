"""What every method of predicting a curve must do."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.tree import ExtraTreeRegressor
from sklearn.utils.estimator_checks import check_estimator

from lithoscope.engine.base.progress import Cancelled, watching
from lithoscope.engine.methods.registry import CURVE_METHODS, regressor_class
from lithoscope.engine.methods.regressors.forest import Forest
from lithoscope.engine.methods.regressors.rock_types import RockTypes
from lithoscope.engine.storage.curve_store import pack_object, unpack_object


@pytest.fixture(params=CURVE_METHODS)
def regressor(request):
    made = regressor_class(request.param)()
    return made.set_params(rounds=25) if "rounds" in made.get_params() else made


@pytest.fixture
def rocks():
    """Three logs in unlike units, of which the first two give the target."""
    random = np.random.default_rng(0)
    X = random.normal(size=(900, 3))
    return X * [1, 100, 0.01] + [0, 2000, 0], 3 * X[:, 0] - X[:, 1] + random.normal(0, 0.1, 900)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_passes_scikit_learns_checks(regressor):
    results = check_estimator(regressor, on_fail=None)
    assert len(results) > 40
    assert {each["check_name"]: each["exception"] for each in results if each["status"] == "failed"} == {}


def test_every_parameter_is_a_setting_whose_default_is_allowed(regressor):
    defaults = type(regressor)().get_params()
    assert {setting.name for setting in regressor.settings} == set(defaults) - {"random_state"}
    assert all(setting.low <= defaults[setting.name] <= setting.high for setting in regressor.settings)


def test_a_stored_fit_predicts_the_same(regressor, rocks):
    X, y = rocks
    fit = regressor.fit(X[:600], y[:600]).fit_
    assert regressor.score(X[600:], y[600:]) > 0.93
    restored = unpack_object(pack_object(fit), type(fit))
    assert np.array_equal(restored.estimate(X[600:]), fit.estimate(X[600:]))


def test_a_missing_log_widens_the_spread_and_the_others_still_count(regressor, rocks):
    X, y = rocks
    fit = regressor.fit(X[:600], y[:600]).fit_
    whole, lacking = fit.estimate(X[600:]), fit.estimate(X[600:] * [1, np.nan, 1])
    assert np.sqrt(np.mean((lacking.values - y[600:]) ** 2)) < 1.3  # the missing log alone gives 1
    assert lacking.spread.mean() > 1.5 * whole.spread.mean()


def test_a_log_that_training_never_had_has_no_say(regressor, rocks):
    X, y = rocks
    regressor.fit(X * [1, 1, np.nan], y)
    assert np.array_equal(regressor.predict(X), regressor.predict(X * [1, 1, 1e6]))


def test_can_be_cancelled(regressor, rocks):
    def cancel(*_):
        raise Cancelled

    with pytest.raises(Cancelled), watching(cancel):
        regressor.fit(*rocks)


def test_multilinear_regression_is_least_squares(rocks):
    theirs = LinearRegression().fit(*rocks)
    (ours,) = regressor_class("linear")().fit(*rocks).fit_.equations()
    assert ours == pytest.approx([*theirs.coef_, theirs.intercept_], rel=1e-5)


def test_each_facies_has_its_own_line():
    random = np.random.default_rng(0)
    is_sand, porosity = random.random(400) < 0.5, random.random(400)
    X = np.column_stack([porosity, np.where(is_sand, 30, 120) + random.normal(0, 5, 400)])
    y = np.where(is_sand, 4 * porosity, -porosity)
    regressor = regressor_class("by-facies")(damping=0.0).fit(X, y, facies=np.where(is_sand, "Sand", "Shale"))
    assert regressor.fit_.names == ("Sand", "Shale")
    assert regressor.fit_.equations()[:, 0] == pytest.approx([4, -1], abs=0.05)
    assert regressor.score(X, y) > 0.99


def test_the_forest_reads_its_trees_as_scikit_learn_does(rocks):
    X, y = rocks
    tree = ExtraTreeRegressor(max_depth=14, min_samples_leaf=2, max_features=0.5, random_state=3).fit(X, y)
    assert Forest.grow(X, y, 1, seed=3).predict(X) == pytest.approx(tree.predict(X), abs=1e-5)


def test_a_new_well_follows_the_training_well_most_like_it():
    """The two wells overlap in the one log, and differ in its slope and in their wider setting."""
    random = np.random.default_rng(0)
    wells, log = np.repeat([0, 1], 25), random.normal(size=(50, 1)).astype(np.float32)
    settings = np.column_stack([log, wells]).astype(np.float32)
    types = RockTypes.learn(log, settings, log[:, 0] * (1 + wells), wells, seed=0)

    def slope(sums):
        return np.polyfit(log[25:, 0], types.estimate(log[25:], settings[25:], sums).values, 1)[0]

    assert slope(types.sums.sum(axis=0)) < 1.8 < slope(types.match(settings[25:]))
