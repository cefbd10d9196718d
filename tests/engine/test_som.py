import numpy as np
import pytest
from sklearn.datasets import make_blobs

from lithoscope.engine.methods.classifiers.som import SomClassifier
from lithoscope.engine.methods.numerics import kohonen


@pytest.fixture
def rocks():
    X, y = make_blobs(900, centers=[[0, 9], [8, 0], [16, 9]], random_state=0)
    return X * [10, 0.01] + [30, 2.4], y


@pytest.mark.parametrize("neighbourhood", kohonen.NEIGHBOURHOODS)
def test_a_batch_of_one_is_the_papers_formula(neighbourhood):
    random = np.random.default_rng(0)
    weights, rate, radius = random.normal(size=(5, 7, 3)), 0.8, 1.5
    for sample in random.normal(size=(20, 3)):
        best = np.unravel_index(np.linalg.norm(weights - sample, axis=2).argmin(), (5, 7))
        expected = weights.copy()
        for node in np.ndindex(5, 7):
            apart = np.subtract(node, best)
            gaussian, bubble = np.exp(-(apart @ apart) / (2 * radius**2)), np.abs(apart).max() <= radius
            theta = gaussian if neighbourhood == "gaussian" else bubble
            expected[node] += theta * rate * (sample - weights[node])
        weights = kohonen.pull_nodes(weights, sample[None], rate, neighbourhood, radius)
        assert weights == pytest.approx(expected)


def test_a_large_batch_moves_a_node_to_its_mean_and_no_further():
    batch = np.array([[1.0], [3.0]] * 50)
    assert kohonen.pull_nodes(np.array([[[0.0], [50.0]]]), batch, 0.5, "bubble", 0.5).ravel().tolist() == [
        2,
        50,
    ]


@pytest.mark.parametrize("neighbourhood", kohonen.NEIGHBOURHOODS)
def test_a_chain_of_nodes_unfolds_in_order_along_one_log(neighbourhood):
    X = np.random.default_rng(0).uniform(20, 120, (2000, 1))
    chain = SomClassifier(1, 10, neighbourhood).fit(X, X[:, 0] > 70).codebook().ravel()
    assert (chain if chain[0] < chain[-1] else chain[::-1]) == pytest.approx(np.arange(25, 120, 10), abs=4)


def test_nodes_hits_and_names_agree_with_the_codebook(rocks):
    X, y = rocks
    y = np.where(np.arange(len(y)) % 3 == 0, np.roll(y, 1), y)
    som = SomClassifier(rows=9, columns=12).fit(X, y)
    nodes = som.nodes(X)
    apart = np.linalg.norm((X[:, None] - som.codebook().reshape(108, 2)) / X.std(axis=0), axis=2)
    assert som.codebook().shape == (9, 12, 2)
    assert apart[np.arange(len(X)), nodes] == pytest.approx(apart.min(axis=1), abs=1e-4)
    assert np.array_equal(som.hits_, np.bincount(nodes, minlength=108))
    for node in np.unique(nodes):
        counts = np.bincount(y[nodes == node], minlength=3)
        assert counts[som.node_probabilities_[node].argmax()] == counts.max()


def test_empty_nodes_take_the_facies_of_their_neighbours():
    som = SomClassifier(1, 30, final_radius=3.0).fit([[0], [10]], ["a", "b"])
    assert (som.hits_ == 0).sum() == 28
    assert som.predict([[1], [9]]).tolist() == ["a", "b"]
