"""Several networks trained at once on small batches, by Adam (Kingma and Ba, 2015).

They minimise what `network.Objective` does, and get as far as L-BFGS in far fewer passes over the samples.
"""

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.progress import steps
from lithoscope.engine.methods.numerics.network import Layers

_BATCH = 128
_RATE = 0.4  # over the square root of the number of inputs
_MOMENTUM = 0.9
_SIZE_MEMORY = 0.99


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
    count, inputs = len(dampings), np.column_stack([X, np.ones(len(X))]).astype(np.float32)
    # The units are tanh, which is quicker than the sigmoid and centred. `_as_sigmoid` converts the weights.
    split = units * inputs.shape[1]
    reach = np.where(np.arange(split + classes * (units + 1)) < split, 2.25 / np.sqrt(inputs.shape[1]), 0.4)
    weights = (reach * random.uniform(-1, 1, (count, len(reach)))).astype(np.float32)
    gradient, velocity, size = np.zeros((3, *weights.shape), np.float32)
    into, out = weights[:, :split].reshape(count, units, -1), weights[:, split:].reshape(count, classes, -1)
    # A sigmoid's weights are twice those of its tanh, and the loss here is a mean and not a sum.
    decay = (8 * np.asarray(dampings)[:, None] / importance.sum()).astype(np.float32)
    batch = min(_BATCH, len(X))
    order = np.concatenate([random.permutation(len(X)) for _ in range(batches * batch // len(X) + 1)])
    share = (importance / importance.mean() / batch).astype(np.float32)
    active = np.ones((count, units + 1, batch), np.float32)
    tanh, back, columns = active[:, :-1], np.empty((count, units, batch), np.float32), np.arange(batch)
    for step in steps(range(batches)):
        rows = order[step * batch : (step + 1) * batch]
        samples = inputs[rows]
        np.tanh(np.matmul(into, samples.T, out=tanh), out=tanh)
        error = out @ active
        error -= error.max(axis=1, keepdims=True)
        np.exp(np.maximum(error, -40, out=error), out=error)  # subnormal numbers are slow
        error *= share[rows] / error.sum(axis=1, keepdims=True)
        error[:, labels[rows], columns] -= share[rows]

        gradient[:, split:] = (error @ active.mT).reshape(count, -1)
        np.matmul(out[..., :-1].mT, error, out=back)
        back *= np.subtract(1, np.square(tanh, out=tanh), out=tanh)
        gradient[:, :split] = (back @ samples).reshape(count, -1)
        gradient += decay * weights

        velocity += (1 - _MOMENTUM) * (gradient - velocity)
        size += (1 - _SIZE_MEMORY) * (gradient * gradient - size)
        unbiased = (1 - _SIZE_MEMORY ** (step + 1)) ** 0.5 / (1 - _MOMENTUM ** (step + 1))
        rate = _RATE / inputs.shape[1] ** 0.5 * min(1.0, 2 * (1 - step / batches))
        weights -= rate * unbiased * velocity / (np.sqrt(size) + 1e-8)
    return [_as_sigmoid(*each) for each in zip(into, out, strict=True)]


def _as_sigmoid(into: Floats, out: Floats) -> Layers:
    """tanh(a) = 2 sigmoid(2 a) - 1."""
    biases = out[:, -1] - out[:, :-1].sum(axis=1)
    return Layers(2.0 * into.T.astype(float), np.vstack([2.0 * out[:, :-1].T, biases]).astype(float))
