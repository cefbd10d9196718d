import numpy as np
import pytest

from lithoscope.engine.methods.classifiers.bayes import BayesClassifier


def test_distance_is_in_each_facies_own_deviations():
    model = BayesClassifier().fit([[-1], [0], [1], [6], [10], [14]], list("aaabbb"))
    assert model.means_.ravel().tolist() == [0, 10]
    assert model.deviations_.ravel().tolist() == [1, 4]
    # x / 1 = (10 - x) / 4 at x = 2.
    assert model.predict([[1.99], [2.01]]).tolist() == ["a", "b"]
    assert model.predict_proba([[2]])[0] == pytest.approx([0.5, 0.5])


def test_decision_is_the_reports_formula_with_no_priors():
    random = np.random.default_rng(0)
    y = np.repeat([0, 1, 2], [300, 30, 10])
    X, new = random.normal(y[:, None], 1 + y[:, None], (340, 4)), random.normal(1, 5, (500, 4))
    distances = [(((new - X[y == k].mean(0)) / X[y == k].std(0, ddof=1)) ** 2).sum(1) for k in range(3)]
    assert np.array_equal(BayesClassifier().fit(X, y).predict(new), np.argmin(distances, axis=0))


def test_an_input_constant_within_a_facies_separates_without_dividing_by_zero():
    model = BayesClassifier().fit([[60, 1], [80, 1], [20, 2], [40, 2]], list("nnmm"))
    assert model.deviations_[:, 1] == pytest.approx(0.05)
    assert model.predict([[70, 2], [30, 1]]).tolist() == ["m", "n"]
