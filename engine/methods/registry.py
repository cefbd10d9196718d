"""The methods. Each is one file with one scikit-learn estimator, imported when first needed."""

from importlib import import_module
from typing import TYPE_CHECKING

from lithoscope.engine.base.errors import LithoscopeError

if TYPE_CHECKING:
    from lithoscope.engine.methods.contract import Classifier

METHODS = {
    "boosted": "BoostedClassifier",
    "bayes": "BayesClassifier",
    "fuzzy": "FuzzyClassifier",
    "ann": "NetworkClassifier",
    "hybrid": "HybridClassifier",
    "som": "SomClassifier",
    "rbf": "RbfClassifier",
}
DEFAULT_METHOD = "boosted"


def classifier_class(method: str) -> "type[Classifier]":
    if method not in METHODS:
        raise LithoscopeError(f"There is no method called {method}. Choose from {', '.join(METHODS)}.")
    return getattr(import_module(f"{__package__}.classifiers.{method}"), METHODS[method])
