"""All the choices for one training run, and those of the published comparison."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, TypeVar

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.logs.inputs.standard import PRESETS
from lithoscope.engine.logs.inputs.values import default_inputs
from lithoscope.engine.methods.registry import (
    DEFAULT_METHOD,
    classifier_class,
    clusterer_class,
    regressor_class,
)
from lithoscope.engine.wells.scheme import CostTable
from lithoscope.engine.wells.well import Well

if TYPE_CHECKING:
    from lithoscope.engine.methods.clustering.contract import Clusterer
    from lithoscope.engine.methods.contract import Classifier, Method, Setting
    from lithoscope.engine.methods.regressors.contract import Regressor

DECISIONS = ("likeliest", "neighbours", "costs")
Value = bool | int | float | str
Estimator = TypeVar("Estimator", bound="Method")
_TRUTH = dict.fromkeys(["true", "yes", "on", "1"], True) | dict.fromkeys(["false", "no", "off", "0"], False)


@dataclass(frozen=True, repr=False)
class Recipe:
    """All the choices for one training: `Recipe("rbf", settings={"centres": 60}, inputs=("GR", "SIGMA"))`."""

    method: str = DEFAULT_METHOD
    settings: Mapping[str, Value] = field(default_factory=dict)
    """Those that differ from the method's defaults."""
    inputs: tuple[str, ...] = ()
    """Roles, curves, formulas or Zone. If empty, the recognised logs that most training wells have."""
    log10: bool = True
    """Whether gamma ray and resistivity are taken as logarithms."""
    equalise: bool = False
    """Whether training samples are redrawn so that every facies has as many."""
    use_edits: bool = False
    """Whether painted facies count as labels. They train, but are never scored against."""
    min_bed: float = 0.0
    """The thinnest bed to predict, in metres."""
    seed: int = 0
    scales: Mapping[str, str] = field(default_factory=dict)
    """By input: linear, log or categories, where the suggested scale is not wanted."""
    selection: Selection = field(default_factory=Selection)
    """The samples to train on. The model keeps it, and classifies only such samples."""
    target: str = ""
    """The curve or plug measurement to predict. If empty, facies."""
    target_scale: str = ""
    """linear, log or fraction. If empty, the target's unit and values decide."""
    decision: str = "likeliest"
    """How probabilities become a facies: likeliest, neighbours (a near miss costs half) or costs."""
    costs: CostTable | None = None
    """The cost of each mistake, from `load_costs`. Giving it sets the decision to costs."""
    groups: int = 0
    """How many electrofacies were asked for; 0 if the model learns from labels."""
    everywhere: bool = False
    """Whether the model also classifies outside the zones and depths in which its core lay."""

    def __post_init__(self) -> None:
        inputs = self.inputs.split(",") if isinstance(self.inputs, str) else self.inputs
        object.__setattr__(self, "inputs", tuple(inputs))
        if self.costs and self.decision == "likeliest":
            object.__setattr__(self, "decision", "costs")
        if self.decision not in DECISIONS:
            raise LithoscopeError(
                f"There is no decision called {self.decision}. Choose from {', '.join(DECISIONS)}."
            )
        if (self.decision == "costs") != isinstance(self.costs, CostTable):
            raise LithoscopeError("A decision by costs needs a cost table, and no other decision takes one.")
        if not 0 <= self.seed < 2**32:
            raise LithoscopeError(f"The seed must be from 0 to {2**32 - 1}, not {self.seed}.")
        if not self.min_bed >= 0:
            raise LithoscopeError(f"The minimum bed thickness must be 0 or more, not {self.min_bed}.")
        if self.target and (self.equalise or self.use_edits or self.min_bed or self.costs):
            raise LithoscopeError("Equalising, paint, costs and a minimum bed are for facies, not a curve.")

    def __repr__(self) -> str:
        """Every choice that differs from the default."""
        usual = Recipe()
        choices = (f"{name}={value!r}" for name, value in vars(self).items() if value != vars(usual)[name])
        return f"Recipe({', '.join(choices)})"

    def estimator(self) -> "Classifier":
        """The method for facies with these settings, not yet fitted."""
        if self.target:
            raise LithoscopeError(f"This recipe predicts {self.target}, and not facies.")
        return self._apply_settings(classifier_class(self.method)())

    def regressor(self) -> "Regressor":
        """The method for a curve with these settings, not yet fitted."""
        return self._apply_settings(regressor_class(self.method)())

    def clusterer(self) -> "Clusterer":
        """The method for electrofacies with these settings, not yet fitted."""
        return self._apply_settings(clusterer_class(self.method)(self.groups))

    def any_method(self) -> "Method":
        """Whichever of the three the recipe is for."""
        if self.groups:
            return self.clusterer()
        return self.regressor() if self.target else self.estimator()

    def _apply_settings(self, estimator: Estimator) -> Estimator:
        defaults = estimator.get_params()
        declared = {setting.name: setting for setting in estimator.settings}
        for name, value in self.settings.items():
            if name not in declared:
                raise LithoscopeError(
                    f"{self.method} has no setting {name}. It has {', '.join(declared) or 'none'}."
                )
            estimator.set_params(**{name: parse_setting(declared[name], value, type(defaults[name]))})
        return estimator.set_params(random_state=self.seed) if "random_state" in defaults else estimator

    @property
    def title(self) -> str:
        """The method, and whatever sets this recipe apart from its defaults."""
        marks = [f"{name} {value}" for name, value in self.settings.items()]
        if not self.log10:
            marks.append("no log10")
        if self.equalise:
            marks.append("equalised")
        if self.use_edits:
            marks.append("with edits")
        if self.selection:
            marks.append(str(self.selection))
        if self.decision != "likeliest":
            marks.append(f"by {self.decision}")
        if self.min_bed:
            marks.append(f"beds from {self.min_bed:.3g} m")
        method = f"{self.target} {self.method}".strip()
        return f"{method} ({', '.join(marks)})" if marks else method


def parse_setting(setting: "Setting", given: Value, kind: type) -> Value:
    try:
        value = _TRUTH[str(given).lower()] if kind is bool else kind(str(given))
    except (KeyError, ValueError):
        wanted = {bool: "yes or no", int: "a whole number", float: "a number"}[kind]
        raise LithoscopeError(f"The setting {setting.name} must be {wanted}, not {given}.") from None
    if setting.choices and value not in setting.choices:
        raise LithoscopeError(f"The setting {setting.name} must be one of {', '.join(setting.choices)}.")
    if kind in (int, float) and not setting.low <= value <= setting.high:
        raise LithoscopeError(f"The setting {setting.name} must be from {setting.low:g} to {setting.high:g}.")
    return value


def study_recipes(wells: Collection[Well], shared: Recipe | None = None) -> list[Recipe]:
    """The recipes that Dubois and others (2004) compare.

    These are their three classifiers, then the network without log10 (Table 8) and equalised (Table 7).
    They share a seed, and so a split. Unless named, the inputs are those of theirs that the wells have.
    """
    shared = shared or Recipe()
    usual = default_inputs([well for well in wells if well.core.descriptions])
    inputs = shared.inputs or tuple(name for name in PRESETS["Dubois 2004"] if name in usual)
    bayes, fuzzy, ann = (
        replace(shared, method=name, settings={}, inputs=inputs) for name in ("bayes", "fuzzy", "ann")
    )
    return [bayes, fuzzy, ann, replace(ann, log10=not ann.log10), replace(ann, equalise=not ann.equalise)]
