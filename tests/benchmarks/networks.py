"""The network and the self-organising map beside their baselines, on synthetic wells and one thread each."""

import warnings
from functools import partial
from time import perf_counter

import numpy as np
from minisom import MiniSom
from plain_inputs import input_matrix
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from lithoscope.engine.logs.inputs.standard import PRESETS
from lithoscope.engine.methods.classifiers.ann import NetworkClassifier
from lithoscope.engine.methods.classifiers.som import SomClassifier
from lithoscope.engine.workflows.demo import demo_field, demo_reservoir


def _timed(work):
    start = perf_counter()
    result = work()
    return perf_counter() - start, result


def _cored_samples(count):
    wells = [well for seed in range(2) for well in demo_field(8, seed) if "PE" in well.roles]
    X = np.vstack([input_matrix(well, PRESETS["Dubois 2004"], log10=True) for well in wells])
    y = [
        int(well.core.descriptions.items[index].label)
        for well in wells
        for index in well.core.descriptions.index_at(well.depth)
    ]
    return X[:count], np.array(y[:count])


def _loss(model, X, y, weights, damping):
    """MLPClassifier's own objective, which leaves the biases undamped."""
    return log_loss(y, model.predict_proba(X)) + damping * sum((w**2).sum() for w in weights) / len(y)


def _mlp_seconds(X, y, ours, target, patience, **solver):
    """The time of the shortest run that reaches the loss, to within 5 %, or infinity beyond `patience`."""

    def run(iterations):
        mlp = MLPClassifier(
            (ours.units,),
            activation="logistic",
            alpha=2 * ours.damping,
            max_iter=iterations,
            tol=0,
            random_state=ours.random_state,
            **solver,
        )
        if solver["solver"] == "adam":  # it divides alpha by the batch, not by all the samples
            mlp.set_params(alpha=mlp.alpha * mlp.batch_size / len(y), n_iter_no_change=iterations)
        seconds, _ = _timed(partial(mlp.fit, X, y))
        return seconds, _loss(mlp, X, y, mlp.coefs_, ours.damping) <= target, mlp.n_iter_ < iterations

    short, enough = 0, 50
    while not (outcome := run(enough))[1]:
        if outcome[0] > patience or outcome[2]:
            return np.inf
        short, enough = enough, 2 * enough
    best = outcome[0]
    while enough - short > max(0.05 * enough, 1):
        seconds, reached, _ = run(middle := (short + enough) // 2)
        short, enough, best = (short, middle, seconds) if reached else (middle, enough, best)
    return best


@threadpool_limits.wrap(limits=1)
def ann_against_mlp():
    """One network at the Dubois 2004 preset, and the quickest that any MLPClassifier gets to its loss.

    The baseline is handed our scaled inputs, in single precision too, and is stopped as soon as it is there.
    """
    X, y = _cored_samples(3000)
    solvers = [
        (np.float32, {"solver": "lbfgs"}),
        (np.float64, {"solver": "lbfgs"}),
        (np.float32, {"solver": "adam", "learning_rate_init": 0.03, "batch_size": 500}),
        (np.float32, {"solver": "adam", "learning_rate_init": 0.1, "batch_size": 1000}),
    ]
    NetworkClassifier(iterations=1).fit(X, y)  # loads the libraries
    results = []
    for seed in range(3):
        ours = NetworkClassifier(**NetworkClassifier.presets["Dubois 2004"], random_state=seed)
        seconds, _ = _timed(partial(ours.fit, X, y))
        weights = ours.hidden_weights_[0, :-1], ours.output_weights_[0, :-1]
        target, scaled = _loss(ours, X, y, weights, ours.damping), (X - ours.mean_) @ ours.scaling_
        best = 100 * seconds
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            for dtype, solver in solvers:
                best = min(best, _mlp_seconds(scaled.astype(dtype), y, ours, target, best, **solver))
        results.append((best, seconds, target))
    baseline, seconds, loss = np.mean(results, axis=0).tolist()
    return baseline, seconds, f"one network to a loss of {loss:.3f} on {len(y):,} samples, mean of 3 seeds"


def _minisom(X, train, **options):
    som = MiniSom(20, 20, X.shape[1], random_seed=0, **options)
    som.random_weights_init(X)
    train(som)
    # Far quicker than `winner` for each sample, and quicker in pieces than whole.
    return np.vstack([som.quantization(part) for part in np.array_split(X, 200)])


@threadpool_limits.wrap(limits=1)
def som_against_minisom():
    """Train a 20x20 map on 100,000 samples of 8 inputs, and map them all.

    The baseline makes one pass to our two, and has the time of its fastest mode and the error of its best.
    """
    wells = [well for seed in range(32) for well in demo_reservoir(seed)]
    X = np.vstack([input_matrix(well, PRESETS["Aliouane 2013"], log10=False) for well in wells])[:100_000]
    X = (X - X.mean(axis=0)) / X.std(axis=0)

    def online(som):
        som.train(X, len(X), random_order=True)

    def error(nearest):
        return np.linalg.norm(X - nearest, axis=1).mean()

    modes = [
        partial(_minisom, X, online),
        partial(_minisom, X, online, decay_function="linear_decay_to_zero"),
        partial(_minisom, X, lambda som: som.train_batch_offline(X, 1)),
    ]
    baseline, least = np.min([(seconds, error(nearest)) for seconds, nearest in map(_timed, modes)], axis=0)
    som = SomClassifier(rows=20, columns=20)
    seconds, nodes = _timed(lambda: som.fit(X, X[:, 0] > 0).nodes(X))
    ours = error(som.codebook().reshape(400, -1)[nodes])
    return float(baseline), seconds, f"quantisation error {ours:.4f}, against MiniSom's {least:.4f}"
