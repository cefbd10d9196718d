"""What every method in the registry must do."""

import tracemalloc

import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import check_estimator

from lithoscope.engine.base.progress import Cancelled, watching
from lithoscope.engine.methods.registry import METHODS, classifier_class

QUICK = {"networks": 2, "iterations": 30, "presentations": 20, "rounds": 20}


@pytest.fixture(params=METHODS)
def method(request):
    return classifier_class(request.param)


@pytest.fixture
def estimator(method):
    defaults = method().get_params()
    return method(**{name: value for name, value in QUICK.items() if name in defaults})


@pytest.fixture
def rocks():
    """Three facies of unlike logs; the last input is constant within each, as NM-M is."""
    X, y = make_blobs(600, centers=[[0, 0, 0], [4, 0, 2], [0, 4, 4]], random_state=0)
    return np.column_stack([X * [1, 100, 0.01] + [0, 2000, 0], 1 + (y > 0)]), np.array([30, 65, 99])[y]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_passes_scikit_learns_checks(estimator):
    results = check_estimator(estimator, on_fail=None)
    assert len(results) > 40
    assert {each["check_name"]: each["exception"] for each in results if each["status"] == "failed"} == {}


def test_every_parameter_is_a_setting_whose_default_is_allowed(method):
    defaults = method().get_params()
    assert {setting.name for setting in method.settings} == set(defaults) - {"random_state"}
    for values in (defaults, *method.presets.values()):
        assert set(values) <= set(defaults)
        for setting in method.settings:
            value = values.get(setting.name, defaults[setting.name])
            assert type(value) is type(defaults[setting.name]) in (bool, int, float, str)
            assert type(value) not in (int, float) or setting.low <= value <= setting.high
            assert not setting.choices or value in setting.choices


def test_classifies_unseen_samples_with_graded_probabilities(estimator, rocks):
    X, y = rocks
    probabilities = estimator.fit(X[:400], y[:400]).predict_proba(X[400:])
    assert estimator.score(X[400:], y[400:]) > 0.95
    assert probabilities.min() > 0
    assert len(np.unique(probabilities.max(axis=1).round(6))) > 10


def test_fitted_state_is_plain_data_that_restores_the_fit(method, estimator, rocks):
    X, y = rocks
    parameters = estimator.get_params()
    state = {name: value for name, value in vars(estimator.fit(X, y)).items() if name not in parameters}
    restored = method(**parameters)
    for name, value in state.items():
        assert name.endswith("_")
        assert isinstance(value, int | float | str) or value.dtype != object
        setattr(restored, name, value)
    assert np.array_equal(restored.predict_proba(X), estimator.predict_proba(X))


def test_same_seed_gives_the_same_bits(estimator, rocks):
    X, y = rocks
    assert np.array_equal(estimator.fit(X, y).predict_proba(X), estimator.fit(X, y).predict_proba(X))


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_copes_with_constant_and_repeated_inputs_a_lone_sample_and_a_spike(estimator, rocks):
    X, y = rocks
    X, y[0] = np.column_stack([X, X[:, 0], np.full(len(X), 0.1)]), 7
    estimator.fit(X, y)
    assert estimator.classes_.tolist() == [7, 30, 65, 99]
    assert estimator.score(X, y) > 0.9
    assert estimator.predict_proba(X * 1e4).sum(axis=1) == pytest.approx(1)


def test_a_missing_reading_is_refused_unless_the_method_allows_it(estimator, rocks):
    X, y = rocks
    estimator.fit(X, y)
    X[:, 2] = np.nan
    if get_tags(estimator).input_tags.allow_nan:
        assert estimator.predict_proba(X).sum(axis=1) == pytest.approx(1)
    else:
        with pytest.raises(ValueError, match="NaN"):
            estimator.predict(X)


def test_fitting_and_predicting_can_be_cancelled(estimator, rocks):
    def cancel(fraction, text):
        raise Cancelled

    with watching(cancel), pytest.raises(Cancelled):
        estimator.fit(*rocks)
    estimator.fit(*rocks)
    with watching(cancel), pytest.raises(Cancelled):
        estimator.predict(rocks[0])


def test_progress_only_advances(estimator, rocks):
    seen = []
    with watching(lambda fraction, text: seen.append(fraction)):
        estimator.fit(*rocks)
    assert np.diff([0, *seen, 1]).min() > -1e-9
    assert max(seen) >= 0.5


def test_a_large_field_needs_little_memory(estimator):
    X, y = make_blobs(160_000, 10, centers=12, random_state=0)
    tracemalloc.start()
    try:
        correct = estimator.fit(X, y).score(X, y)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert correct > 0.95
    assert peak < 250e6
