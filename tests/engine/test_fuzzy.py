import numpy as np
import pytest

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.methods.classifiers.fuzzy import FuzzyClassifier
from lithoscope.engine.methods.numerics.sampling import folds

RULES = ["sum", "product", "harmonic", "minimum"]


def corners(inputs=2, **settings):
    """Facies a at 0 and b at 10 on every input, so a membership is exp(-distance² / 50)."""
    return FuzzyClassifier(tune=False, windows="0.5", **settings).fit(
        [[0] * inputs, [10] * inputs], ["a", "b"]
    )


def test_functions_are_kernel_densities_on_100_divisions_with_a_peak_of_one():
    random = np.random.default_rng(0)
    X, y = random.gamma(2, size=(200, 2)), random.integers(0, 3, 200)
    model = FuzzyClassifier(tune=False, windows="0.03, 0.1").fit(X, y)
    assert model.functions_.shape == (2, 3, 101)
    for column, window in enumerate([0.03, 0.1]):
        x = X[:, column]
        grid = np.linspace(x.min(), x.max(), 101)
        density = np.exp(-0.5 * ((grid[:, None] - x[y == 1]) / (window * np.ptp(x))) ** 2).sum(axis=1)
        assert model.grid_[column] == pytest.approx(grid)
        assert model.functions_[column, 1] == pytest.approx(density / density.max(), abs=1e-3)


def test_degrees_are_interpolated_held_beyond_the_range_and_zero_if_missing():
    found = corners().memberships([[2.025, np.nan], [-5, 99]])
    assert found[0, 0, 0] == pytest.approx(0.75 * np.exp(-(2.0**2) / 50) + 0.25 * np.exp(-(2.1**2) / 50))
    assert found[0, 1].tolist() == [0, 0]
    assert found[1] == pytest.approx(np.array([[1, np.exp(-2)], [np.exp(-2), 1]]))


def test_weights_change_the_decision():
    assert corners().predict([[1, 7]]) == "a"
    assert corners(weights="1 3").predict([[1, 7]]) == "b"


def test_decision_is_the_largest_weighted_sum():
    random = np.random.default_rng(1)
    y = random.integers(0, 4, 500)
    X = np.where(random.random((500, 3)) < 0.2, np.nan, random.normal(y[:, None], 1.5, (500, 3)))
    model = FuzzyClassifier().fit(X, y)
    sums = (model.memberships(X) * model.weights_[:, None]).sum(axis=1)
    assert np.array_equal(model.predict(X), sums.argmax(axis=1))


@pytest.mark.parametrize(("rule", "expected"), list(zip(RULES, ["aaa", "baa", "bba", "bbb"], strict=True)))
def test_rules_give_ever_more_say_to_the_worst_fit(rule, expected):
    model = corners(3, rule=rule)
    degrees = [  # of a, then of b
        [[1, 1, 0.05], [0.5, 0.5, 0.5]],
        [[1, 1, 0.2], [0.5, 0.5, 0.5]],
        [[1, 1, 0.4], [0.5, 0.5, 0.5]],
    ]
    for case, winner in zip(degrees, expected, strict=True):
        model.functions_[:] = np.transpose(case)[..., None]
        assert model.predict([[5, 5, 5]]) == winner


@pytest.mark.parametrize("rule", RULES)
def test_a_missing_input_has_no_say_under_any_rule(rule):
    found = corners(rule=rule).predict_proba([[3, np.nan], [np.nan, np.nan]])
    assert found[0] == pytest.approx(corners(1, rule=rule).predict_proba([[3]])[0])
    assert found[1] == pytest.approx([0.5, 0.5])


def test_a_facies_never_logged_with_an_input_is_not_ruled_out_by_it():
    X = [[0, 3.0], [1, 3.2], [9, np.nan], [10, np.nan]]
    assert FuzzyClassifier(rule="product", tune=False).fit(X, list("aabb")).predict([[9, 3.0]]) == "b"


@pytest.mark.parametrize("rule", RULES)
def test_tuning_finds_the_narrow_window_that_interleaved_facies_need(rule):
    random = np.random.default_rng(0)
    X = random.random((1500, 3))
    y = (X[:, 0] * 24).astype(int) % 2
    tuned, plain = (FuzzyClassifier(rule, tune).fit(X[:1000], y[:1000]) for tune in (True, False))
    assert tuned.windows_[0] < 0.04
    assert tuned.score(X[1000:], y[1000:]) > 0.9 > plain.score(X[1000:], y[1000:])


def test_tuning_by_wells_distrusts_an_input_that_only_tells_wells_apart():
    random = np.random.default_rng(0)
    wells = np.arange(1000) // 100
    y = np.where(random.random(1000) < 0.95, wells % 2, 1 - wells % 2)
    X = np.column_stack([random.normal(y, 1), wells])
    by_wells, at_random = (FuzzyClassifier(windows="0.04").fit(X, y, groups) for groups in (wells, None))
    assert by_wells.weights_[1] == 0 < at_random.weights_[1]


def test_tuning_keeps_what_the_user_typed():
    random = np.random.default_rng(0)
    X, y = random.random((100, 2)), random.integers(0, 2, 100)
    assert FuzzyClassifier(weights="2; 0.3").fit(X, y).weights_.tolist() == [2, 0.3]
    assert FuzzyClassifier(windows="0.077").fit(X, y).windows_.tolist() == [0.077, 0.077]


@pytest.mark.parametrize("text", ["1, 2, 3", "heavy", "-1", "0 0", "nan"])
def test_bad_weights_are_explained(text):
    with pytest.raises(LithoscopeError, match="each of the 2 inputs"):
        corners(weights=text)


def test_folds_never_part_a_well_or_a_sample_and_its_copy():
    random = np.random.RandomState(0)
    wells, X = np.arange(60) % 3, random.rand(20, 2).repeat(3, axis=0)
    by_wells, at_random = folds(X, wells, 5, random), folds(X, np.zeros(60), 5, random)
    assert (len(by_wells), len(at_random)) == (3, 5)
    assert all(set(wells[fit]).isdisjoint(wells[held]) for fit, held in by_wells)
    assert all(set(X[fit, 0]).isdisjoint(X[held, 0]) for fit, held in at_random)


@pytest.mark.parametrize("spikes", [[5000], [-300], [40, 900, 1e6]])
def test_spikes_do_not_coarsen_the_functions(spikes):
    y = np.arange(600) % 3
    X = np.random.default_rng(0).normal(2.0 * y, 0.5)[:, None]
    spiked = X.copy()
    spiked[: len(spikes), 0] = spikes
    clean, model = (FuzzyClassifier(tune=False).fit(each, y) for each in (X, spiked))
    np.testing.assert_allclose(model.functions_, clean.functions_, atol=0.02)


def test_a_rare_facies_that_reads_like_no_other_is_no_spike():
    y = np.append(np.arange(1000) % 2, [2] * 5)
    X = np.random.default_rng(0).normal(np.array([0, 1, 20])[y], 0.3)[:, None]
    assert FuzzyClassifier(tune=False).fit(X, y).grid_[0, -1] == X.max()
