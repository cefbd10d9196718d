"""A recipe once trained."""

import hashlib
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.base.errors import LithoscopeWarning, MissingCurve
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.learning.boreholes import fingerprints, keep_fingerprints, shares_readings
from lithoscope.engine.learning.cored_depths import CoredDepths
from lithoscope.engine.learning.examples import Example
from lithoscope.engine.learning.expectation import CoreScore, Expectation, estimate_share, thin_classified
from lithoscope.engine.learning.familiarity import Familiarity
from lithoscope.engine.learning.input_choice import unused_curves
from lithoscope.engine.learning.log_checks import LogChecks
from lithoscope.engine.learning.predictor import Prediction, Predictor
from lithoscope.engine.learning.preparation import Preparation
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.learning.stratigraphy import Stratigraphy, check_tops
from lithoscope.engine.learning.variants import name_variants
from lithoscope.engine.logs.inputs.values import are_measured, has_input
from lithoscope.engine.methods.fitted import LONG_BLOCK, WellLogs
from lithoscope.engine.wells.matching import uwi_key, well_key
from lithoscope.engine.wells.predictions import FaciesLog, refuse_missing_predictions
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well, describe_depths

_LEAST_PROPORTION_GAP = 0.25


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A trained recipe, with all that it needs to classify new wells. It holds no source curves."""

    name: str
    id: str
    """The same for the same recipe on the same data."""
    recipe: Recipe
    preparation: Preparation
    scheme: Scheme
    class_codes: tuple[int, ...]
    """The facies of each of the predictor's classes. Merged electrofacies share a code."""
    predictor: Predictor
    familiarity: Familiarity
    wells: tuple[str, ...]
    """The wells that it was trained on."""
    digests: tuple[str, ...]
    """Of those wells' samples, to know them under another name."""
    class_counts: Floats
    """Training samples by well and class."""
    from_core: bool = True
    """False for electrofacies, which are found in the logs alone."""
    uwis: tuple[str, ...] = ()
    inputs_digests: tuple[str, ...] = ()
    """Of each training well's inputs. Like all that follows, models of format 1 lack them."""
    fingerprints: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    """Of the training samples, to know them in a copy or a sidetrack."""
    unused_curves: tuple[str, ...] = ()
    """The curves of the training wells that no input reads."""
    stratigraphy: Stratigraphy = field(default_factory=Stratigraphy)
    log_checks: LogChecks | None = None
    expectation: Expectation | None = None
    held_out_scores: tuple[CoreScore | None, ...] = ()
    """For each training well, if whole wells were held out."""
    cored_depths: CoredDepths | None = None
    """None if only its zones limit the model: it has no core, or labels through kilometres of section."""

    @classmethod
    def assemble(
        cls,
        examples: Sequence[Example],
        recipe: Recipe,
        preparation: Preparation,
        scheme: Scheme,
        predictor: Predictor,
        for_new_wells: bool = True,
        from_core: bool = True,
    ) -> Self:
        """A model that only serves to score one fold is not `for_new_wells`, and skips their checks."""
        examples = [example for example in examples if (example.labels >= 0).any()]
        wells, logs = [example.well for example in examples], [example.logs for example in examples]
        labelled = [example.labels >= 0 for example in examples]
        identity = hashlib.sha1(repr((recipe, preparation, scheme.codes)).encode(), usedforsecurity=False)
        for example in examples if for_new_wells else ():
            identity.update(example.labels.tobytes() + np.nan_to_num(example.logs.values).tobytes())
        cored_depths = CoredDepths.learn(examples) if from_core else None
        # A new well is judged by its logs in the cored interval, so that is what it is compared with.
        inside = [cored_depths.mask(e.well, e.logs) if cored_depths else None for e in examples]
        compared = [each._replace(inside=rows) for each, rows in zip(logs, inside, strict=True)]
        model = cls(
            name=recipe.title,
            id=identity.hexdigest()[:10],
            recipe=replace(recipe, inputs=preparation.inputs),
            preparation=preparation,
            scheme=scheme,
            class_codes=scheme.codes,
            predictor=predictor,
            familiarity=Familiarity.learn(compared, labelled),
            wells=tuple(well.name for well in wells),
            digests=tuple(well.digest for well in wells),
            class_counts=np.array(
                [np.bincount(e.labels + 1, minlength=predictor.classes + 1)[1:] for e in examples]
            ),
            expectation=Expectation.learn(examples, predictor.classes),
            from_core=from_core,
            cored_depths=cored_depths,
        )
        if not for_new_wells:
            return model
        return replace(
            model,
            uwis=tuple(well.uwi for well in wells),
            inputs_digests=tuple(map(digest_logs, logs)),
            fingerprints=np.unique(np.concatenate(list(map(keep_fingerprints, logs, labelled)))),
            unused_curves=tuple(unused_curves([*map(preparation.prepare_well, wells)], preparation.inputs)),
            stratigraphy=Stratigraphy.learn(wells, preparation.zones),
            log_checks=LogChecks.learn(compared, [well.location for well in wells], preparation.logarithms),
        )

    def __repr__(self) -> str:
        facies, inputs = len(self.scheme.facies), list_first_few(self.preparation.inputs, 8)
        return (
            f"<Model {self.name}: {facies} facies from {inputs}; trained on {len(self.wells)} of the wells>"
        )

    def classify(self, well: Well, everywhere: bool = False) -> FaciesLog:
        """The well's facies, where the model's core lay or else `everywhere`.

        Faulty tops, or too few logs, raise an error; doubtful tops give a warning.
        """
        for doubt in check_tops(self.preparation, self.stratigraphy, well):
            warnings.warn(f"{well.name}: {doubt}.", LithoscopeWarning, stacklevel=2)
        model = self.with_everywhere() if everywhere else self
        return model.classify_logs(well, model.read_logs(well))

    def with_everywhere(self, everywhere: bool = True) -> Self:
        """The model that also classifies outside its cored interval or, given False, one that does not."""
        return replace(self, recipe=replace(self.recipe, everywhere=everywhere))

    def read_logs(self, well: Well) -> WellLogs:
        """The well's inputs, and which of its samples lie in the cored interval."""
        logs = self.mark_inside(well, self.preparation.logs(well))
        if logs.zone is None or logs.inside is None or not (is_new := logs.inside & (logs.zone < 0)).any():
            return logs
        # A zone that training never met has no facies if the model needs to know which zone it is.
        values = self.preparation.logs(well, in_any_zone=True).values
        is_placed = ~np.isnan(values[:, ~are_measured(logs.names)]).any(axis=1)
        logs.values[is_new & is_placed] = values[is_new & is_placed]
        return logs._replace(inside=logs.inside & (is_placed | ~is_new))

    def mark_inside(self, well: Well, logs: WellLogs) -> WellLogs:
        if self.cored_depths:
            return logs._replace(inside=self.cored_depths.mask(well, logs))
        return logs if logs.zone is None else logs._replace(inside=logs.zone >= 0)

    def classify_logs(self, well: Well, logs: WellLogs, features: Floats | None = None) -> FaciesLog:
        """As `classify`, for a well whose tops have been checked and whose inputs are at hand."""
        refuse_missing_predictions(well, self.missing_inputs(well, logs) if self._reads_curves else ())
        prediction = self.predict_well(well, logs, features)
        if (prediction.choice < 0).all():
            raise MissingCurve(self._explain_empty_result(well, logs))
        return self.facies_log(well, logs, prediction)

    def predict_well(self, well: Well, logs: WellLogs, features: Floats | None = None) -> Prediction:
        """The rock outside is predicted apart, so that asking for it changes no facies in the interval."""
        prediction = self.predict(logs, features)
        if self.recipe.everywhere and logs.inside is not None and not logs.inside.all():
            whole = self.predict(self.preparation.logs(well, in_any_zone=True))
            for own, other in zip(prediction, whole, strict=True):
                own[~logs.inside] = other[~logs.inside]
        return prediction

    def predict(self, logs: WellLogs, features: Floats | None = None) -> Prediction:
        """With one column per facies of the scheme, and the recipe's minimum bed thickness."""
        merging = None if self.class_codes == self.scheme.codes else self.merging
        prediction = self.predictor.predict(logs, features)
        return self.predictor.decide(prediction, logs.depth, merging, self.recipe.min_bed)

    def facies_log(self, well: Well, logs: WellLogs, prediction: Prediction) -> FaciesLog:
        variant, variants = name_variants(prediction.used, logs.names)
        outside = None if logs.inside is None or logs.inside.all() else ~logs.inside
        if outside is not None and self.recipe.everywhere:
            logs = self.preparation.logs(well, in_any_zone=True)._replace(inside=logs.inside)
        return FaciesLog(
            well_key=well.key,
            well_digest=well.digest,
            depth=well.depth,
            scheme=self.scheme,
            codes=np.array([*self.scheme.codes, np.nan])[prediction.choice],
            probabilities=prediction.probabilities,
            unfamiliar=self.familiarity.unfamiliar(logs) & (prediction.choice >= 0),
            variant=variant,
            variants=variants,
            model_name=self.name,
            model_id=self.id,
            method=self.recipe.method,
            trained_here=self.trained_on(well, logs),
            outside=outside,
            why_outside="" if outside is None else self._explain_outside(well, logs, outside),
        )

    def trained_on(self, well: Well, logs: WellLogs | None = None) -> bool:
        """Whether it is a training well by name, UWI or content, or is cored and shares their samples."""
        if not self.from_core:
            return False
        uwi, namesakes = (
            uwi_key(well.uwi) if well.uwi else "",
            self._uwis_by_name.get(well_key(well.name), ()),
        )
        if well.digest in self.digests or any(not (uwi and other) or uwi == other for other in namesakes):
            return True
        if uwi and any(uwi in uwis for uwis in self._uwis_by_name.values()):
            return True
        if not (well.core.descriptions and len(self.fingerprints)):
            return False
        return shares_readings(self.fingerprints, fingerprints(logs or self.preparation.logs(well)))

    def held_out_score(self, logs: WellLogs) -> CoreScore | None:
        """How a well with exactly these inputs scored when it was held out."""
        scores = dict(zip(self.inputs_digests, self.held_out_scores, strict=False))
        return scores.get(digest_logs(logs)) if scores else None

    @cached_property
    def _reads_curves(self) -> bool:
        return any(each.source in ("curve", "formula") for each in self.preparation.definitions)

    @cached_property
    def _uwis_by_name(self) -> dict[tuple[str, ...], list[str]]:
        found: dict[tuple[str, ...], list[str]] = {}
        for name, uwi in zip(self.wells, self.uwis or [""] * len(self.wells), strict=True):
            found.setdefault(well_key(name), []).append(uwi_key(uwi) if uwi else "")
        return found

    @property
    def merging(self) -> Mask:
        """Class by facies: which facies each class counts as."""
        return np.equal.outer(self.class_codes, self.scheme.codes)

    @cached_property
    def proportions(self) -> Floats:
        """Each facies' share of the training samples."""
        counts = self.class_counts.sum(axis=0) @ self.merging
        return counts / counts.sum()

    @cached_property
    def commonest(self) -> int:
        """The position in the scheme of the facies that is commonest in training."""
        return int(self.proportions.argmax())

    def proportion_gap(self, choice: Ints) -> float:
        """The share of classified samples that must change facies to give the training proportions."""
        counts = np.bincount(choice + 1, minlength=len(self.proportions) + 1)[1:]
        return float(np.abs(counts / counts.sum() - self.proportions).sum() / 2)

    @cached_property
    def training_gaps(self) -> tuple[float, float]:
        """The mean and the largest `proportion_gap` of the training wells' labels."""
        counts = self.class_counts @ self.merging
        # A well of one facies, such as a collection of samples, says nothing of how wells differ.
        varied = counts[(counts > 0).sum(axis=1) > 1]
        gaps = np.abs(varied / varied.sum(axis=1, keepdims=True) - self.proportions).sum(axis=1) / 2
        return float(gaps.sum()) / max(len(gaps), 1), float(gaps.max(initial=_LEAST_PROPORTION_GAP))

    def find_features(self, logs: WellLogs) -> Floats | None:
        """What the fit sees, to be shared by `predict` and `expect_share`; None for a very long log."""
        if len(logs.depth) > LONG_BLOCK:
            return None
        parts = [block for _, block in self.predictor.estimator.feature_blocks(logs)]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def expect_share(self, logs: WellLogs, features: Floats | None, choice: Ints, confidence: float) -> float:
        """The share correct to expect, before any correction from held-out wells."""
        if self.expectation is None or self.class_codes != self.scheme.codes:
            return confidence
        rows, agreement = thin_classified(choice), None
        if features is not None:
            agreement = self.predictor.estimator.measure_agreement(features[rows], choice[rows])
        misfit = self.expectation.measure_misfit(logs, rows, choice[rows])
        return estimate_share(
            confidence, agreement, misfit, self.proportion_gap(choice) - self.training_gaps[0]
        )

    def with_scheme(self, scheme: Scheme, new_codes: Mapping[int, int] | None = None) -> Self:
        """The model with its facies renamed or, where `new_codes` maps two to one, merged."""
        codes = tuple((new_codes or {}).get(code, code) for code in self.class_codes)
        scores = self.held_out_scores if len(scheme.codes) == len(self.scheme.codes) else ()
        scheme = replace(scheme, found_by=self.scheme.found_by)
        return replace(self, scheme=scheme, class_codes=codes, held_out_scores=scores)

    @property
    def has_core_summary(self) -> bool:
        """Whether it holds its cored wells' facies by depth, which their owner may not want to share."""
        return self.predictor.estimator.has_core_summary()

    def without_core_summary(self) -> Self:
        """It may then classify less well, so its held-out scores no longer apply."""
        if not self.has_core_summary:
            return self
        predictor = self.predictor.map_estimators(lambda fit: fit.without_core_summary())
        identity = hashlib.sha1(f"{self.id} without".encode(), usedforsecurity=False).hexdigest()[:10]
        return replace(self, id=identity, predictor=predictor, held_out_scores=())

    def missing_inputs(self, well: Well, logs: WellLogs | None = None) -> list[str]:
        """The model's inputs that the well cannot give. Its `logs` save asking about those that it has."""
        if logs is None:
            return self.preparation.missing_inputs(well)
        logged = set(np.compress(~np.isnan(logs.values).all(axis=0), logs.names).tolist())
        empty = [name for name in self.preparation.inputs if name not in logged]
        prepared = self.preparation.prepare_well(well) if empty else well
        return [name for name in empty if not has_input(prepared, name)]

    def _describe_cored_interval(self, well: Well, logs: WellLogs) -> str:
        if self.cored_depths and logs.zone is None:
            return f"the cored interval and its margins ({self.cored_depths.describe(well, logs)})"
        zones = f"the zones that this model was trained on ({list_first_few(self.preparation.zones, 4)})"
        is_cut_short = (
            logs.inside is not None and logs.zone is not None and (logs.zone[~logs.inside] >= 0).any()
        )
        return f"the cored interval of {zones}" if is_cut_short else zones

    def _explain_outside(self, well: Well, logs: WellLogs, outside: Mask) -> str:
        depths, interval = describe_depths(well, outside), self._describe_cored_interval(well, logs)
        if self.recipe.everywhere:
            return f"The facies at {depths} lie outside {interval}, so no core vouches for them."
        return f"There is no facies at {depths}, which is outside {interval}."

    def _explain_empty_result(self, well: Well, logs: WellLogs) -> str:
        preparation = self.preparation
        if logs.inside is not None and not logs.inside.any() and not self.recipe.everywhere:
            remedy = "Check its depth unit, or train with tops that mark the reservoir"
            if preparation.zones:
                remedy = "Check its tops and their depth unit" if well.tops else "Import its tops"
            return (
                f"No sample of {well.name} lies in {self._describe_cored_interval(well, logs)}. {remedy}. "
                "To classify it anyway, give --everywhere, or tick Facies > Classify everywhere."
            )
        from_tops = {each.name for each in preparation.definitions if each.source == "tops"}
        missing = [name for name in self.missing_inputs(well) if name not in from_tops]
        if preparation.selection and not preparation.selection.mask(preparation.prepare_well(well)).any():
            lacking = f" It has no {', '.join(missing)}." if missing else ""
            return (
                f"This model classifies only samples {preparation.selection}, and {well.name} has none."
                f"{lacking} Check its tops, depths and logs, or train on a wider selection."
            )
        if missing:
            return (
                f"{well.name} has no {', '.join(missing)}, which leaves this model too little to go on. "
                f"Assign some of {', '.join(list(well.headings)[:12]) or 'its curves'} to those roles, "
                "or train without them."
            )
        return f"No sample of {well.name} has enough logs for this model, once those left out are set aside."


def digest_logs(logs: WellLogs) -> str:
    """The same for the same inputs. Single precision hides the last digits, in which machines differ."""
    columns = np.column_stack([logs.depth, logs.values, logs.zone_top, logs.zone_base]).astype(np.float32)
    return hashlib.sha1(
        np.where(np.isnan(columns), np.inf, columns).tobytes(), usedforsecurity=False
    ).hexdigest()
