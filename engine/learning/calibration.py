"""Temperature scaling: it makes probabilities honest and leaves the most likely facies as it is."""

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints


def apply_temperature(probabilities: Floats, temperature: float) -> Floats:
    """p ** (1 / temperature), summing to 1."""
    powered = (probabilities / probabilities.max(axis=1, keepdims=True)) ** (1 / temperature)
    return powered / powered.sum(axis=1, keepdims=True)


def best_temperature(probabilities: Floats, labels: Ints) -> float:
    """The temperature at which mean confidence equals the share correct, on samples that were held out."""
    from scipy.optimize import minimize_scalar  # classifying does without it

    # Laplace's rule keeps a few perfect held-out samples from passing for certainty.
    correct = ((probabilities.argmax(axis=1) == labels).sum() + 1) / (len(labels) + 2)

    def gap(log_temperature: float) -> float:
        confidence = apply_temperature(probabilities, float(np.exp(log_temperature))).max(axis=1)
        return abs(float(confidence.mean()) - correct)

    return float(np.exp(minimize_scalar(gap, bounds=(-4, 4), method="bounded", options={"xatol": 0.01}).x))
