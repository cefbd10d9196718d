"""The methods. Each is a scikit-learn estimator, named as module:class and imported when first needed."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from lithoscope.engine.base.errors import LithoscopeError

if TYPE_CHECKING:
    from lithoscope.engine.methods.clustering.contract import Clusterer
    from lithoscope.engine.methods.contract import Classifier
    from lithoscope.engine.methods.regressors.contract import Regressor

METHODS = {
    "boosted": "boosted.classifier:BoostedClassifier",
    "bayes": "classifiers.bayes:BayesClassifier",
    "fuzzy": "classifiers.fuzzy:FuzzyClassifier",
    "ann": "classifiers.ann:NetworkClassifier",
    "hybrid": "classifiers.hybrid:HybridClassifier",
    "som": "classifiers.som:SomClassifier",
    "rbf": "classifiers.rbf:RbfClassifier",
}
CURVE_METHODS = {
    "boosted": "regressors.boosted:BoostedRegressor",
    "linear": "regressors.linear:LinearRegressor",
    "by-facies": "regressors.by_facies:FaciesRegressor",
}
DEFAULT_METHOD = "boosted"
CLUSTER_METHODS = {
    "gmm": "clustering.gmm:MixtureClusterer",
    "kmeans": "clustering.kmeans:KMeansClusterer",
    "ward": "clustering.ward:WardClusterer",
    "som": "clustering.som:SomClusterer",
    "mrgc": "clustering.mrgc:MrgcClusterer",
}
DEFAULT_CLUSTER_METHOD = "gmm"


def classifier_class(method: str) -> "type[Classifier]":
    if method not in METHODS:
        raise LithoscopeError(f"There is no method called {method}. Choose from {', '.join(METHODS)}.")
    return resolve_name(f"{__package__}.{METHODS[method]}")


def regressor_class(method: str) -> "type[Regressor]":
    if method not in CURVE_METHODS:
        raise LithoscopeError(f"{method} cannot predict a curve. Choose from {', '.join(CURVE_METHODS)}.")
    return resolve_name(f"{__package__}.{CURVE_METHODS[method]}")


def clusterer_class(method: str) -> "type[Clusterer]":
    if method not in CLUSTER_METHODS:
        raise LithoscopeError(
            f"{method} cannot find electrofacies. Choose from {', '.join(CLUSTER_METHODS)}."
        )
    return resolve_name(f"{__package__}.{CLUSTER_METHODS[method]}")
