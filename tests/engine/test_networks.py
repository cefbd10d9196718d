"""The neural network, the hybrid and the radial basis functions."""

import numpy as np
import pytest
from scipy.special import expit

from lithoscope.engine.methods.classifiers.ann import NetworkClassifier
from lithoscope.engine.methods.classifiers.fuzzy import FuzzyClassifier
from lithoscope.engine.methods.classifiers.hybrid import HybridClassifier
from lithoscope.engine.methods.classifiers.rbf import RbfClassifier
from lithoscope.engine.methods.numerics.network import Layers, Objective
from lithoscope.engine.methods.numerics.sampling import capped_by_class

PAPER = NetworkClassifier.presets["Dubois 2004"]


@pytest.fixture
def chequers():
    """No single input says anything of the facies."""
    X = np.random.default_rng(0).uniform(-1, 1, (600, 2))
    return X, (X[:, 0] * X[:, 1] > 0).astype(int)


def test_one_sigmoid_unit_worked_by_hand():
    layers = Layers(np.array([[2.0], [-1.0]]), np.array([[4.0, 0.0], [0.0, 1.0]]))
    # The unit is sigmoid(2 * 0.5 - 1) = 0.5, so the scores are 2 and 1.
    assert layers.probabilities(np.array([[0.5]]))[0] == pytest.approx([expit(1), expit(-1)])


def test_objective_is_nnets_and_its_gradient_is_exact():
    random = np.random.default_rng(0)
    X, y, importance = random.normal(size=(30, 3)), random.integers(0, 4, 30), random.uniform(0.5, 2, 30)
    objective = Objective(X, y, importance, classes=4, units=5, damping=0.1)

    def plainly(parameters):
        layers = objective.layers(parameters)
        entropy = -importance @ np.log(layers.probabilities(X)[np.arange(30), y])
        return entropy + 0.1 * sum((weights**2).sum() for weights in layers)

    at = objective.start(random)
    loss, gradient = objective(at)
    slopes = [(plainly(at + step) - plainly(at - step)) / 2e-6 for step in 1e-6 * np.eye(len(at))]
    assert loss == pytest.approx(plainly(at), rel=1e-5)
    assert gradient == pytest.approx(slopes, abs=1e-4)


@pytest.mark.parametrize("preset", NetworkClassifier.presets.values())
def test_presets_are_one_network_that_learns_what_no_line_can(preset, chequers):
    X, y = chequers
    model = NetworkClassifier(**preset).fit(X[:400], y[:400])
    assert model.hidden_weights_.shape == (1, 3, preset["units"])
    assert model.score(X[400:], y[400:]) > 0.93


def test_damping_shrinks_the_weights_and_the_seed_changes_them(chequers):
    changes = [{}, {"damping": 3.0}, {"random_state": 1}]
    usual, damped, other = (NetworkClassifier(**PAPER | each).fit(*chequers) for each in changes)
    assert np.linalg.norm(damped.output_weights_) < 0.5 * np.linalg.norm(usual.output_weights_)
    assert not np.allclose(usual.output_weights_, other.output_weights_)


def test_networks_vote_with_the_cautious_one_taking_its_share(chequers):
    X, y = chequers
    model = NetworkClassifier(networks=2, caution=0.2, iterations=20).fit(X, y)
    scaled = (X - model.mean_) @ model.scaling_
    a, b, c = (
        each.probabilities(scaled) for each in map(Layers, model.hidden_weights_, model.output_weights_)
    )
    assert model.predict_proba(X) == pytest.approx(0.4 * a + 0.4 * b + 0.2 * c)


def test_search_damps_noisy_labels_more_than_an_intricate_boundary(chequers):
    X, y = chequers
    random = np.random.default_rng(1)
    noisy = random.normal(size=(400, 8))
    search = NetworkClassifier(search=True, networks=1, iterations=40)
    for_noise = search.fit(noisy, noisy[:, 0] + random.normal(size=400) > 0).damping_
    assert search.fit(X[:300], y[:300], groups=np.arange(300) // 100).damping_ < for_noise
    assert search.hidden_weights_.shape[2] == search.units_


def test_cap_keeps_rare_facies_whole_and_every_facies_share_of_the_weight():
    labels = np.repeat([0, 1, 2], [9000, 990, 10])
    rows, weights = capped_by_class(labels, 410, np.random.RandomState(0))
    assert np.bincount(labels[rows]).tolist() == [200, 200, 10]
    assert np.bincount(labels[rows], weights) / 410 == pytest.approx([0.9, 0.099, 0.001])
    rows, weights = capped_by_class(labels, 10_000, np.random.RandomState(0))
    assert len(rows) == 10_000
    assert set(weights) == {1}


def test_capped_network_still_knows_how_common_each_facies_is():
    model = NetworkClassifier(**PAPER, max_samples=400).fit(np.ones((5000, 1)), np.arange(5000) < 500)
    assert model.predict_proba([[1]])[0] == pytest.approx([0.9, 0.1], abs=0.01)


def test_hybrid_is_a_network_on_the_fuzzy_classifiers_memberships(chequers):
    X, y = chequers[0], (chequers[0] > 0) @ [1, 2]
    hybrid = HybridClassifier(window=0.07, **PAPER).fit(X, y)
    degrees = FuzzyClassifier(tune=False, windows="0.07").fit(X, y).memberships(X).reshape(len(X), 8)
    layers = Layers(hybrid.hidden_weights_[0], hybrid.output_weights_[0])
    assert hybrid.predict_proba(X) == pytest.approx(
        layers.probabilities((degrees - hybrid.mean_) @ hybrid.scaling_)
    )


def test_rbf_with_two_centres_worked_by_hand():
    model = RbfClassifier(centres=2, spread=0.5, damping=1e-6).fit([[10], [30]], ["a", "b"])
    assert model.centres_.ravel().tolist() == [-1, 1]
    assert model.widths_.tolist() == [1, 1]
    # Each unit gives 1 at its own sample and exp(-2) at the other, and the outputs must be 1 and 0.
    weight = 0.5 / (1 - np.exp(-2))
    assert model.output_weights_[:2] == pytest.approx(np.array([[1, -1], [-1, 1]]) * weight, abs=1e-4)
    assert model.predict([[19.9], [20.1]]).tolist() == ["a", "b"]


def test_rbf_learns_what_no_line_can_and_gives_a_rare_facies_a_centre(chequers):
    X, y = np.vstack([[[4, 4], [4.1, 4]], chequers[0]]), np.append([2, 2], chequers[1])
    model = RbfClassifier(centres=30).fit(X[:400], y[:400])
    assert model.score(X[400:], y[400:]) > 0.9
    assert model.predict([[4.05, 4]]) == 2
