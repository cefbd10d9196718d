"""Finding electrofacies, and how many of them the logs suggest."""

from __future__ import annotations

import warnings
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.base.errors import LithoscopeError, LithoscopeWarning
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.progress import steps
from lithoscope.engine.base.tables import make_table
from lithoscope.engine.learning.clusters.colours import electrofacies_scheme
from lithoscope.engine.learning.examples import Example, Subject, Training
from lithoscope.engine.learning.facies.model import ClusterModel, Model
from lithoscope.engine.learning.facies.predictor import Fit, Predictor
from lithoscope.engine.learning.preparation import Preparation
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.logs.inputs.standard import INPUTS
from lithoscope.engine.logs.inputs.values import default_inputs
from lithoscope.engine.logs.processing.bad_hole import washout
from lithoscope.engine.logs.roles.values import role_values
from lithoscope.engine.methods.clustering.cluster_map import ClusterMap, LogScaling
from lithoscope.engine.methods.clustering.components import Components
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.methods.registry import DEFAULT_CLUSTER_METHOD, DEFAULT_METHOD
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well

if TYPE_CHECKING:
    from pandas import DataFrame

MOST_GROUPS = 30
_SUBSET = 5000
_LEAST_FROM_A_WELL = 40
_MOST_COUNTED = 40_000
_STRAY_SHARE = 0.005
_WASHOUT_IN = 3.0
_DENSITY_CORRECTION = 0.2  # g/cm3
_ONE_WELLS_SHARE = 0.8
_RANGES_OF_COUNTS = (range(2, 5), range(5, 9), range(9, 14), range(14, 21))
_SHALE_INDICATORS = ("GR", "Th", "K", "N-D", "NPHI", "DT")  # best first; each rises with clay
_WELL_SPECIFIC = ("SP", "CALI", "DRHO", "Rm", "Rs")  # they follow the mud and the hole as much as the rock


def find_electrofacies(wells: Collection[Well], groups: int, recipe: Recipe | None = None) -> Model:
    """A model of `groups` electrofacies, numbered from the cleanest to the shaliest. It uses no core.

    The recipe's method is gmm (the default), kmeans, ward, som or mrgc.
    """
    model = FieldSample.draw(wells, recipe).find_model(groups)
    for note in doubts_about(model, wells):
        warnings.warn(note, LithoscopeWarning, stacklevel=2)
    return model


def suggest_counts(wells: Collection[Well], recipe: Recipe | None = None) -> DataFrame:
    """The evidence for 2 to 20 electrofacies. The best count in each of four ranges is marked Suggested."""
    return FieldSample.draw(wells, recipe).compare_counts()


def default_cluster_inputs(wells: Sequence[Well]) -> tuple[str, ...]:
    """The usual logs of the rock, each once: PHI and N-D already hold neutron and density."""
    names = [n for n in default_inputs(wells) if INPUTS[n].source == "role" and n not in _WELL_SPECIFIC]
    repeated = ("NPHI", "RHOB", "DPHI") if "PHI" in names else ()
    return tuple(name for name in names if name not in repeated) or default_inputs(wells)


def doubts_about(model: Model, wells: Collection[Well] = ()) -> list[str]:
    """Wells that took no part, and electrofacies that are mostly one well."""
    chosen = [well.name for well in wells if model.recipe.selection.includes(well)]
    notes = []
    if absent := [name for name in chosen if name not in model.wells]:
        notes.append(f"{list_first_few(absent)} took no part: no selected sample has any of the inputs.")
    counts = model.class_counts @ model.merging
    is_minority = counts.sum(axis=1) < counts.sum() / 2
    for facies, by_well in zip(model.scheme.facies, counts.T, strict=True):
        share, well = by_well.max() / max(by_well.sum(), 1), int(by_well.argmax())
        if share >= _ONE_WELLS_SHARE and is_minority[well]:
            notes.append(
                f"{share:.0%} of {facies.name} is in {model.wells[well]}. "
                "It may be that well's calibration, and not a rock."
            )
    return notes


@dataclass(frozen=True, eq=False)
class FieldSample:
    """A field's logs, scaled and thinned. Any number of electrofacies is quick to find from it."""

    wells: list[Well]
    recipe: Recipe
    preparation: Preparation
    logs: list[WellLogs]
    scaling: LogScaling
    scaled: list[Floats]
    subset: Floats
    """Complete samples from every well, without bad hole or strays."""

    @classmethod
    def draw(cls, wells: Collection[Well], recipe: Recipe | None, like: Model | None = None) -> Self:
        """`like` is a model whose own preparation and scaling are to be used."""
        recipe = recipe or Recipe()
        recipe.selection.check(list(wells))
        chosen = sorted(filter(recipe.selection.includes, wells), key=lambda well: well.name)
        if not chosen:
            raise LithoscopeError("There is no well to find electrofacies in. Open some, or tick them.")
        recipe = _complete_recipe(recipe, chosen)
        preparation = like.preparation if like else _prepare(chosen, recipe)
        logs = [preparation.logs(well) for well in steps(chosen, "Reading logs")]
        usable = [at for at, each in enumerate(logs) if not np.isnan(each.values).all()]
        if not usable:
            raise LithoscopeError("No selected sample has any of the inputs. Choose others.")
        chosen, logs = [chosen[at] for at in usable], [logs[at] for at in usable]
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # a log may be all missing
            scaling = cluster_map_of(like).scaling if like else LogScaling.learn(logs)
        scaled = [scaling.scale(each) for each in logs]
        subset = scaling.fill_missing(_draw_subset(chosen, scaled, recipe.seed))
        return cls(chosen, recipe, preparation, logs, scaling, scaled, _drop_strays(subset))

    def find_model(self, groups: int) -> Model:
        if not 2 <= groups <= MOST_GROUPS:
            raise LithoscopeError(f"Ask for two electrofacies or more, and at most {MOST_GROUPS}.")
        recipe = replace(self.recipe, groups=groups)
        clusterer = recipe.clusterer().fit(self.subset)
        means = np.array([self._mean_of(clusterer.labels_ == cluster) for cluster in range(groups)])
        order = np.argsort(means[:, self._shale_column], kind="stable")
        components = replace(clusterer.components_, labels=np.argsort(order)[clusterer.components_.labels])
        scheme = electrofacies_scheme(means[order], self._shale_column)
        return self.assemble_model(components, recipe, scheme)

    def assemble_model(self, components: Components, recipe: Recipe, scheme: Scheme) -> Model:
        every_input = np.ones(len(self.preparation.columns), bool)
        fit = Fit(every_input, ClusterMap(self.scaling, components), takes_missing=True)
        predictor = Predictor((fit,), components.count, fewest_logs=1)
        recipe = replace(recipe, inputs=self.preparation.inputs)
        training = Training(self._label_examples(components), self.preparation, Subject(), recipe, recipe)
        model = ClusterModel.assemble(training.without_unlabelled_wells(), scheme, predictor)
        scheme = replace(scheme, found_by=scheme.found_by or model.id)
        return replace(model, name=f"{len(scheme.facies)} electrofacies", scheme=scheme)

    def _label_examples(self, components: Components) -> list[Example]:
        """The wells with their clusters, at enough samples to give proportions."""
        every = sum(map(len, self.scaled)) // _MOST_COUNTED + 1
        examples = []
        for well, logs, scaled in zip(self.wells, self.logs, self.scaled, strict=True):
            rows, labels = np.flatnonzero(~np.isnan(scaled).all(axis=1))[::every], np.full(len(scaled), -1)
            labels[rows] = components.assign(self.scaling.fill_missing(scaled[rows]))
            examples.append(Example(well, logs, labels, np.zeros(len(labels), bool)))
        return examples

    def compare_counts(self) -> DataFrame:
        counts = range(2, _RANGES_OF_COUNTS[-1].stop)
        clusterer = replace(self.recipe, groups=2).clusterer()
        evidence = dict(zip(counts, clusterer.evidence(self.subset[::2], counts).tolist(), strict=True))
        possible = ([count for count in each if not np.isnan(evidence[count])] for each in _RANGES_OF_COUNTS)
        suggested = [max(each, key=evidence.__getitem__) for each in possible if each]
        rows: list[list[str | float]] = [[n, evidence[n], "yes" if n in suggested else ""] for n in counts]
        headings = ["Electrofacies", clusterer.evidence_name, "Suggested"]
        return make_table(f"Numbers of electrofacies, by {clusterer.title}", headings, rows, 3)

    @property
    def _shale_column(self) -> int:
        names = self.preparation.columns
        return next((names.index(name) for name in _SHALE_INDICATORS if name in names), 0)

    def _mean_of(self, members: Mask) -> Floats:
        return self.subset[members].sum(axis=0) / max(members.sum(), 1)


def cluster_map_of(model: Model) -> ClusterMap:
    fit = model.predictor.fits[0].estimator
    if not isinstance(fit, ClusterMap):
        raise LithoscopeError(f"{model.name} keeps no clusters that can be split. Find electrofacies again.")
    return fit


def _complete_recipe(recipe: Recipe, wells: Sequence[Well]) -> Recipe:
    """A recipe that names no method means the default, or the map if it has the map's settings."""
    method = recipe.method
    if method == DEFAULT_METHOD:
        method = "som" if recipe.settings and "blur" not in recipe.settings else DEFAULT_CLUSTER_METHOD
    inputs = recipe.inputs or default_cluster_inputs(wells)
    without_labels = replace(recipe, equalise=False, use_edits=False, decision="likeliest", costs=None)
    return replace(without_labels, method=method, inputs=inputs)


def _prepare(wells: Sequence[Well], recipe: Recipe) -> Preparation:
    preparation = Preparation.learn(wells, recipe, [np.ones(well.row_count, bool) for well in wells])
    uses_tops = any(each.source == "tops" for each in preparation.definitions)
    return preparation if uses_tops else replace(preparation, zones=())


def _draw_subset(wells: Sequence[Well], scaled: Sequence[Floats], seed: int) -> Floats:
    """In random order, so that any thinning of it is as representative."""
    random = np.random.default_rng(seed)
    rows = [_good_rows(well, values) for well, values in zip(wells, scaled, strict=True)]
    share = _SUBSET / sum(map(len, rows))
    least = min(_LEAST_FROM_A_WELL, _SUBSET // len(wells) + 1)
    drawn = [random.permutation(own)[: max(round(share * len(own)), least)] for own in rows]
    return random.permutation(
        np.concatenate([values[own] for values, own in zip(scaled, drawn, strict=True)])
    )


def _good_rows(well: Well, scaled: Floats) -> Ints:
    """The samples in good hole, or if there are next to none, all that have a log."""
    has_log = ~np.isnan(scaled).all(axis=1)
    is_bad = (washout(well) > _WASHOUT_IN) | (np.abs(role_values(well, "DRHO")) > _DENSITY_CORRECTION)
    good = has_log & ~is_bad
    return np.flatnonzero(good if good.sum() >= _LEAST_FROM_A_WELL else has_log)


def _drop_strays(points: Floats) -> Floats:
    """Without the few that are farthest from any others."""
    from scipy.spatial import KDTree  # classifying does without SciPy

    if len(points) * _STRAY_SHARE < 1:
        return points
    distances = KDTree(points).query(points, [10])[0][:, 0]
    return points[distances <= np.quantile(distances, 1 - _STRAY_SHARE)]
