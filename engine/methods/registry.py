"""The methods. Each is one file with one scikit-learn estimator, imported when first needed."""

from importlib import import_module
from typing import TYPE_CHECKING

from lithoscope.engine.base.errors import LithoscopeError

if TYPE_CHECKING:
    from lithoscope.engine.methods.clustering.contract import Clusterer
    from lithoscope.engine.methods.contract import Classifier
    from lithoscope.engine.methods.regressors.contract import Regressor

METHODS = {
    "boosted": "BoostedClassifier",
    "bayes": "BayesClassifier",
    "fuzzy": "FuzzyClassifier",
    "ann": "NetworkClassifier",
    "hybrid": "HybridClassifier",
    "som": "SomClassifier",
    "rbf": "RbfClassifier",
}
CURVE_METHODS = {
    "boosted": "BoostedRegressor",
    "linear": "LinearRegressor",
    "by-facies": "FaciesRegressor",
}
DEFAULT_METHOD = "boosted"
CLUSTER_METHODS = {
    "gmm": "MixtureClusterer",
    "kmeans": "KMeansClusterer",
    "ward": "WardClusterer",
    "som": "SomClusterer",
    "mrgc": "MrgcClusterer",
}
DEFAULT_CLUSTER_METHOD = "gmm"


def classifier_class(method: str) -> "type[Classifier]":
    if method not in METHODS:
        raise LithoscopeError(f"There is no method called {method}. Choose from {', '.join(METHODS)}.")
    return getattr(import_module(f"{__package__}.classifiers.{method}"), METHODS[method])


def regressor_class(method: str) -> "type[Regressor]":
    if method not in CURVE_METHODS:
        raise LithoscopeError(f"{method} cannot predict a curve. Choose from {', '.join(CURVE_METHODS)}.")
    module = import_module(f"{__package__}.regressors.{method.replace('-', '_')}")
    return getattr(module, CURVE_METHODS[method])


def clusterer_class(method: str) -> "type[Clusterer]":
    if method not in CLUSTER_METHODS:
        raise LithoscopeError(
            f"{method} cannot find electrofacies. Choose from {', '.join(CLUSTER_METHODS)}."
        )
    return getattr(import_module(f"{__package__}.clustering.{method}"), CLUSTER_METHODS[method])
