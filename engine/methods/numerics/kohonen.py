"""Training a self-organising map. Weights are (rows, columns, inputs); nodes are numbered row by row."""

from collections.abc import Callable
from math import ceil

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, blocks
from lithoscope.engine.base.progress import steps

# Both are products of a factor for rows and one for columns, so no table of node pairs is needed.
NEIGHBOURHOODS: dict[str, Callable[[Floats, float], Floats]] = {
    "gaussian": lambda apart, radius: np.exp(-0.5 * np.minimum((apart / radius) ** 2, 200)),
    "bubble": lambda apart, radius: (np.abs(apart) <= radius).astype(float),
}
_LEAST_BATCHES = 200
_LARGEST_BATCH = 1024


def nearest_nodes(X: Floats, weights: Floats) -> Ints:
    """The node nearest each sample."""
    nodes = weights.reshape(-1, X.shape[1])
    # The least |x - w|² is the largest x.w - |w|² / 2, which is one matrix product.
    table = np.vstack([nodes.T, -0.5 * (nodes**2).sum(axis=1)]).astype(X.dtype, order="C")
    padded = np.column_stack([X, np.ones(len(X), X.dtype)])
    return np.concatenate([(padded[block] @ table).argmax(axis=1) for block in blocks(len(X), 256)])


def spread_over(values: np.ndarray, neighbourhood: str, radius: float) -> Floats:
    """For each node, the sum of all nodes' values (rows, columns, any) weighted by the neighbourhood."""
    rows, columns = (np.arange(float(size)) for size in values.shape[:2])
    down = NEIGHBOURHOODS[neighbourhood](np.subtract.outer(rows, rows), radius)
    across = NEIGHBOURHOODS[neighbourhood](np.subtract.outer(columns, columns), radius)
    return across @ (down @ values.reshape(len(values), -1)).reshape(values.shape)


def pull_nodes(weights: Floats, batch: Floats, rate: float, neighbourhood: str, radius: float) -> Floats:
    """W + rate * Θ * (D - W), summed over the batch, but never past the mean of the samples that pull."""
    won, nodes = nearest_nodes(batch, weights), weights[..., 0].size
    totals = [np.bincount(won, column, nodes) for column in batch.T]
    sums = np.column_stack([*totals, np.bincount(won, minlength=nodes)])
    pulls = rate * spread_over(sums.reshape(*weights.shape[:2], -1), neighbourhood, radius)
    towards, strength = pulls[..., :-1], pulls[..., -1:]
    return weights + (towards - strength * weights) / np.maximum(strength, 1)


def train(
    X: Floats,
    shape: tuple[int, int],
    neighbourhood: str,
    final_radius: float,
    rate: float,
    presentations: int,
    random: np.random.RandomState,
) -> Floats:
    """Show `presentations` samples a node. The radius shrinks from half the map, and the rate to zero."""
    weights = X[random.randint(len(X), size=shape)].astype(float)
    order = random.permutation(len(X))
    shown = presentations * shape[0] * shape[1]
    size = min(max(shown // _LEAST_BATCHES, 1), _LARGEST_BATCH)
    batches = ceil(shown / size)
    radii = np.geomspace(max(max(shape) / 2, final_radius), final_radius, batches)
    rates = np.linspace(rate, 0, batches, endpoint=False)
    for step in steps(range(batches)):
        batch = X[order[np.arange(step * size, (step + 1) * size) % len(X)]]
        weights = pull_nodes(weights, batch, rates[step], neighbourhood, radii[step])
    return weights
