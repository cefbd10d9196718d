"""One hidden layer of sigmoid units under a softmax, trained on damped cross-entropy."""

from __future__ import annotations  # naming np.random would import it, which classifying does without

from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, softmax
from lithoscope.engine.base.progress import checkpoint


class Layers(NamedTuple):
    """A network's weights. The last row of each layer is its biases."""

    hidden: Floats
    """(inputs + 1, units)"""
    output: Floats
    """(units + 1, classes)"""

    def probabilities(self, X: Floats) -> Floats:
        """In the precision of X. sigmoid(a) = (1 + tanh(a / 2)) / 2, and tanh is the faster."""
        hidden, output = (0.5 * weights.astype(np.result_type(X, np.float32)) for weights in self)
        units = hidden[:-1].T @ X.T
        units += hidden[-1, :, None]
        scores = output[:-1].T @ np.tanh(units, out=units)
        scores += (output.sum(axis=0) + output[-1])[:, None]
        return softmax(scores, axis=0).T


class Objective:
    """Weighted cross-entropy summed over samples + damping * the sum of all squared weights and biases.

    Its parameters are the weights, except that the output biases are measured with every hidden unit at
    one half, in quarters. The minimum is the same, and is reached in fewer steps.
    """

    def __init__(
        self, X: Floats, labels: Ints, importance: Floats, classes: int, units: int, damping: float
    ) -> None:
        # Samples run along rows, in single precision, which is several times faster than the usual layout.
        self._inputs = np.vstack([X.T, np.ones(len(X))]).astype(np.float32, order="C")
        self._active = np.ones((units + 1, len(X)), np.float32)
        self._back = np.empty((units, len(X)), np.float32)
        self._importance = importance.astype(np.float32)
        self._truth = labels * len(X) + np.arange(len(X))
        self._units, self._damping = units, damping
        self._split = len(self._inputs) * units
        self._size = self._split + (units + 1) * classes

    def start(self, random: np.random.RandomState) -> Floats:
        """Random parameters, large enough that the units bend within the spread of standardised inputs."""
        reach = np.where(np.arange(self._size) < self._split, 4.5 / np.sqrt(len(self._inputs)), 1.5)
        return random.uniform(-reach, reach)

    def layers(self, parameters: Floats) -> Layers:
        output = parameters[self._split :].reshape(self._units + 1, -1).copy()
        output[-1] = 0.25 * output[-1] - 0.5 * output[:-1].sum(axis=0)
        return Layers(parameters[: self._split].reshape(-1, self._units), output)

    def __call__(self, parameters: Floats) -> tuple[float, Floats]:
        """The loss and its gradient."""
        checkpoint()
        hidden, output = self.layers(parameters)
        # sigmoid(a) = (1 + tanh(a / 2)) / 2, and tanh is the faster.
        halved = 0.5 * parameters.astype(np.float32)
        into, out = halved[: self._split].reshape(hidden.shape), halved[self._split :].reshape(output.shape)
        out[-1] *= 0.5
        tanh = self._active[:-1]
        np.tanh(np.matmul(into.T, self._inputs, out=tanh), out=tanh)
        scores = out.T @ self._active
        scores -= scores.max(axis=0)
        right = scores.take(self._truth)
        error = np.exp(np.maximum(scores, -40, out=scores), out=scores)  # subnormal numbers are slow
        total = error.sum(axis=0)
        loss = ((np.log(total) - right) * self._importance).sum(dtype=float)
        error *= self._importance / total
        error.ravel()[self._truth] -= self._importance

        by_output = 0.5 * (self._active @ error.T) + 2 * self._damping * (output - 0.5 * output[-1])
        by_output[-1] = 0.25 * (error.sum(axis=1) + 2 * self._damping * output[-1])
        np.matmul(0.5 * out[:-1], error, out=self._back)
        self._back *= np.subtract(1, np.square(tanh, out=tanh), out=tanh)
        by_hidden = self._inputs @ self._back.T + 2 * self._damping * hidden
        penalty = self._damping * (np.vdot(hidden, hidden) + np.vdot(output, output))
        return loss + penalty, np.concatenate([by_hidden.ravel(), by_output.ravel()])


def train(objective: Objective, iterations: int, random: np.random.RandomState) -> Layers:
    """At most `iterations` steps of L-BFGS from a random start."""
    from scipy.optimize import minimize  # classifying does without it

    start = objective.start(random)
    found = minimize(objective, start, jac=True, method="L-BFGS-B", options={"maxiter": iterations})
    return objective.layers(found.x)
