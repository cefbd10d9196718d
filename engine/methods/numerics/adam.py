"""Several networks trained at once on small batches, by Adam (Kingma and Ba, 2015).

They minimise what `network.Objective` does, and get as far as L-BFGS in far fewer passes over the samples.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.progress import steps
from lithoscope.engine.methods.numerics.network import Layers

_BATCH = 384  # smaller batches fit no better, and leave threads queuing for the interpreter
_RATE = 1.0  # over the square root of the number of inputs
_MOMENTUM = 0.9
_SIZE_MEMORY = 0.99
_OUTPUT_REACH = 0.4  # of the random weights at the start
_HIDDEN_REACH = 2.25  # over the square root of the number of inputs


class _Batch(NamedTuple):
    inputs: Floats
    """(samples, inputs + 1), ending in ones for the biases."""
    shares: Floats
    """Each sample's share of the batch's loss."""
    targets: Floats
    """(samples, classes): that share under the sample's own class, and zero elsewhere."""


def train_together(
    X: Floats,
    labels: Ints,
    importance: Floats,
    classes: int,
    units: int,
    dampings: Floats,
    batches: int,
    random: np.random.RandomState,
) -> list[Layers]:
    """One network for each damping, from its own random start. They share each batch of samples."""
    batch_size, inputs = min(_BATCH, len(X)), X.shape[1] + 1
    networks = _Networks(len(dampings), inputs, units, classes, batch_size, random)
    # A sigmoid's weights are twice those of its tanh, and the loss here is a mean and not a sum.
    decay = (8 * dampings[:, None] / importance.sum()).astype(np.float32)
    # Running sums of the gradient and its square. `unbiased` turns their ratio into that of the means.
    velocity, size = np.zeros((2, *networks.weights.shape), np.float32)
    drawn = _draw_batches(X, labels, importance, classes, batch_size, random)
    for step in steps(range(batches)):
        gradient = networks.find_gradient(next(drawn))
        gradient += decay * networks.weights
        velocity *= _MOMENTUM
        velocity += gradient
        size *= _SIZE_MEMORY
        size += gradient * gradient
        unbiased = _sum_powers(_SIZE_MEMORY, step + 1) ** 0.5 / _sum_powers(_MOMENTUM, step + 1)
        rate = _RATE / inputs**0.5 * min(1.0, 2 * (1 - step / batches))
        networks.weights -= rate * unbiased * velocity / (np.sqrt(size) + 1e-7)
    return [_as_sigmoid(*each) for each in zip(networks.hidden, networks.output, strict=True)]


def _sum_powers(base: float, count: int) -> float:
    return (1 - base**count) / (1 - base)


def _draw_batches(
    X: Floats, labels: Ints, importance: Floats, classes: int, size: int, random: np.random.RandomState
) -> Iterator[_Batch]:
    """Whole batches without end, from samples that are shuffled again for each pass."""
    inputs = np.column_stack([X, np.ones(len(X))]).astype(np.float32)
    shares = (importance / importance.mean() / size).astype(np.float32)
    targets = np.eye(classes, dtype=np.float32)[labels] * shares[:, None]
    while True:
        rows = random.permutation(len(X))[: len(X) // size * size].reshape(-1, size)
        yield from map(_Batch, inputs[rows], shares[rows], targets[rows])


class _Networks:
    """Their units are tanh, which is quicker than the sigmoid and centred. Samples run along rows."""

    def __init__(
        self, count: int, inputs: int, units: int, classes: int, samples: int, random: np.random.RandomState
    ) -> None:
        self._hidden_shape, self._output_shape = (count, units, inputs), (count, classes, units + 1)
        size = units * inputs + classes * (units + 1)
        self.weights = random.uniform(-1, 1, (count, size)).astype(np.float32)
        self.hidden, self.output = self._view_layers(self.weights)
        self.hidden *= _HIDDEN_REACH / inputs**0.5
        self.output *= _OUTPUT_REACH
        self._gradient = np.empty_like(self.weights)
        self._by_hidden, self._by_output = self._view_layers(self._gradient)
        self._active = np.ones((count, units + 1, samples), np.float32)
        self._back = np.empty((count, units, samples), np.float32)

    def find_gradient(self, batch: _Batch) -> Floats:
        """Of each network's cross-entropy, laid out as `weights`. The next call overwrites it."""
        tanh = self._active[:, :-1]
        np.matmul(self.hidden, batch.inputs.T, out=tanh)
        np.tanh(tanh, out=tanh)
        error = self.output @ self._active
        error -= error.max(axis=1, keepdims=True)
        np.exp(np.maximum(error, -40, out=error), out=error)  # subnormal numbers are slow
        error *= batch.shares / error.sum(axis=1, keepdims=True)
        error -= batch.targets.T

        np.matmul(error, self._active.mT, out=self._by_output)
        np.matmul(self.output[..., :-1].mT, error, out=self._back)
        self._back *= np.subtract(1, np.square(tanh, out=tanh), out=tanh)
        np.matmul(self._back, batch.inputs, out=self._by_hidden)
        return self._gradient

    def _view_layers(self, rows: Floats) -> tuple[Floats, Floats]:
        """The hidden and output layers' parts of one row for each network."""
        _, units, inputs = self._hidden_shape
        hidden, output = np.hsplit(rows, [units * inputs])
        return hidden.reshape(self._hidden_shape), output.reshape(self._output_shape)


def _as_sigmoid(into: Floats, out: Floats) -> Layers:
    """tanh(a) = 2 sigmoid(2 a) - 1."""
    biases = out[:, -1] - out[:, :-1].sum(axis=1)
    return Layers(2.0 * into.T.astype(float), np.vstack([2.0 * out[:, :-1].T, biases]).astype(float))
