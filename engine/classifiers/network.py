"""One hidden layer of sigmoid units under a softmax, trained on damped cross-entropy."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, softmax

from lithoscope.engine.arrays import Floats, Ints
from lithoscope.engine.progress import checkpoint


def outputs(X: Floats, hidden: Floats, output: Floats) -> Floats:
    """Class probabilities. The last row of each layer's weights is its biases."""
    return softmax(expit(X @ hidden[:-1] + hidden[-1]) @ output[:-1] + output[-1], axis=1)


def train(
    X: Floats,
    labels: Ints,
    counts: Floats,
    classes: int,
    units: int,
    damping: float,
    iterations: int,
    random: np.random.RandomState,
) -> tuple[Floats, Floats]:
    """Hidden (inputs + 1, units) and output (units + 1, classes) weights."""
    data = np.vstack([X.T, np.ones(len(X))]).astype(np.float32)
    split, truth = len(data) * units, (labels, np.arange(len(X)))
    active = np.ones((units + 1, len(X)), np.float32)
    counts = counts.astype(np.float32)

    def layers(flat: Floats) -> tuple[Floats, Floats]:
        return flat[:split].reshape(-1, units), flat[split:].reshape(-1, classes)

    def objective(flat: Floats) -> tuple[float, Floats]:
        checkpoint()
        hidden, output = layers(flat.astype(np.float32))
        active[:-1] = 0.5 + 0.5 * np.tanh(0.5 * hidden.T @ data)
        scores = output.T @ active
        scores -= scores.max(axis=0)
        error = np.exp(scores)
        total = error.sum(axis=0)
        loss = ((np.log(total) - scores[truth]) * counts).sum(dtype=float)
        error *= counts / total
        error[truth] -= counts
        back = (output[:-1] @ error) * active[:-1] * (1 - active[:-1])
        gradient = np.concatenate([(data @ back.T).ravel(), (active @ error.T).ravel()])
        return loss + damping * flat @ flat, gradient + 2 * damping * flat

    start = random.uniform(-0.7, 0.7, split + (units + 1) * classes)
    return layers(minimize(objective, start, jac=True, method="L-BFGS-B", options={"maxiter": iterations}).x)
