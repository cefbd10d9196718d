"""A model of facies: a recipe once trained."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from lithoscope.engine.base.arrays import LONG_BLOCK, Floats, Ints, Mask
from lithoscope.engine.base.digests import digest, digest_bytes
from lithoscope.engine.base.errors import MissingCurve
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.learning.examples import Subject, Training
from lithoscope.engine.learning.facies.expectation import (
    CoreScore,
    Expectation,
    ExpectedShare,
    estimate_share,
    thin_classified,
)
from lithoscope.engine.learning.facies.labels import FaciesLabels
from lithoscope.engine.learning.facies.log_checks import LogChecks
from lithoscope.engine.learning.facies.predictor import Prediction, Predictor, name_variants
from lithoscope.engine.learning.input_choice import unused_curves
from lithoscope.engine.learning.model import BaseModel, describe_training, digest_logs, digest_records
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.wells.predictions import FaciesLog
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well

_LEAST_PROPORTION_GAP = 0.25
_NO_RECORD = Expectation(np.empty(0), np.empty(0))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Model(BaseModel):
    """A trained recipe, with all that it needs to classify new wells. It holds no source curves."""

    scheme: Scheme
    class_codes: tuple[int, ...]
    """The facies of each of the predictor's classes. Merged electrofacies share a code."""
    predictor: Predictor
    class_counts: Floats
    """Training samples by well and class."""
    expectation: Expectation | None
    unused_curves: tuple[str, ...] = ()
    """The curves of the training wells that no input reads."""
    log_checks: LogChecks | None = None
    held_out_scores: tuple[CoreScore | None, ...] = ()
    """For each training well, if whole wells were held out."""

    @classmethod
    def assemble(
        cls, training: Training, scheme: Scheme, predictor: Predictor, for_new_wells: bool = True
    ) -> Self:
        shared, logs = describe_training(training, for_new_wells)
        examples, preparation, wells = training.examples, training.preparation, training.wells
        counts = [np.bincount(each.labels + 1, minlength=predictor.classes + 1)[1:] for each in examples]
        model = cls(
            **shared,
            scheme=scheme,
            class_codes=scheme.codes,
            predictor=predictor,
            class_counts=np.array(counts),
            expectation=Expectation.learn(examples, predictor.classes),
        )
        if not for_new_wells:
            return model
        return replace(
            model,
            unused_curves=tuple(unused_curves([*map(preparation.prepare_well, wells)], preparation.inputs)),
            log_checks=LogChecks.learn(logs, [well.location for well in wells], preparation.logarithms),
        )

    @cached_property
    def subject(self) -> Subject:
        return FaciesLabels(self.scheme, self.recipe.use_edits)

    def __repr__(self) -> str:
        facies, inputs = len(self.scheme.facies), list_first_few(self.preparation.inputs, 8)
        return (
            f"<Model {self.name}: {facies} facies from {inputs}; trained on {len(self.wells)} of the wells>"
        )

    def classify(self, well: Well, everywhere: bool = False) -> FaciesLog:
        """The well's facies, where the model's core lay or else `everywhere`.

        Faulty tops, or too few logs, raise an error; doubtful tops give a warning.
        """
        self._warn_of_doubts(well)
        model = self.with_everywhere() if everywhere else self
        return model.classify_logs(well, model.read_logs(well))

    def classify_logs(self, well: Well, logs: WellLogs, features: Floats | None = None) -> FaciesLog:
        """As `classify`, for a well that has been checked and whose inputs are at hand."""
        prediction, logs = self.predict_well(well, logs, features)
        if (prediction.choice < 0).all():
            raise MissingCurve(self._explain_empty_result(well, logs))
        return self.facies_log(well, logs, prediction)

    def predict_well(
        self, well: Well, logs: WellLogs, features: Floats | None = None
    ) -> tuple[Prediction, WellLogs]:
        """With the logs of every sample that it classified.

        The rock outside is predicted apart, so that asking for it changes no facies in the interval.
        """
        prediction = self.predict(logs, features)
        if not self.recipe.everywhere or logs.inside is None or logs.inside.all():
            return prediction, logs
        whole = self.read_logs_in_any_zone(well)
        for own, other in zip(prediction, self.predict(whole), strict=True):
            own[~logs.inside] = other[~logs.inside]
        return prediction, whole._replace(inside=logs.inside)

    def predict(self, logs: WellLogs, features: Floats | None = None) -> Prediction:
        """With one column per facies of the scheme, and the recipe's minimum bed thickness."""
        merging = None if self.class_codes == self.scheme.codes else self.merging
        prediction = self.predictor.predict(logs, features)
        return self.predictor.decide(prediction, logs.depth, merging, self.recipe.min_bed)

    def facies_log(self, well: Well, logs: WellLogs, prediction: Prediction) -> FaciesLog:
        variant, variants = name_variants(prediction.used, logs.names)
        outside = None if logs.inside is None or logs.inside.all() else ~logs.inside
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

    def digest_settings(self, well: Well) -> str:
        return digest(digest_records(well, self.preparation), self.recipe.everywhere, self.class_codes)

    def digest_inputs(self, well: Well, logs: WellLogs) -> str:
        """The parts are spelt as in format 2, so that the results saved then can still be checked."""
        content = f"('{digest_logs(logs)}', ({', '.join(map(str, self.class_codes))}))".encode()
        if logs.inside is not None and not logs.inside.all():
            if self.recipe.everywhere:
                content += digest_logs(self.read_logs_in_any_zone(well)).encode()
            elif self.cored_depths:
                content += logs.inside.tobytes()
        also_read = self.predictor.estimator.reads_beside_logs()
        if "zone" in also_read and logs.zone is not None:
            content += logs.zone.tobytes()
        if "location" in also_read:
            place = "Location(x={}, y={}, geographic={})".format(*logs.location) if logs.location else "None"
            content += place.encode()
        if "tvdss" in also_read and logs.tvdss is not None:
            content += np.nan_to_num(logs.tvdss, nan=np.inf).astype(np.float32).tobytes()
        return digest_bytes(content)

    @property
    def sample_count(self) -> int:
        return int(self.class_counts.sum())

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

    def find_range(self, estimate: float, samples: int) -> ExpectedShare:
        """The share correct to expect of so many classified samples, corrected by the held-out wells."""
        # A short log, or a model that knows few wells, may stray further than the held-out wells did.
        shortness = self.sample_count / len(self.wells) / samples
        widening = min(max(float(shortness), 1.0) ** 0.25, 2.0) * (1 + 1 / len(self.wells) ** 2 / 2)
        return (self.expectation or _NO_RECORD).find_range(estimate, widening)

    def with_errors(self, errors: Sequence[float]) -> Self:
        """With how far the share correct of each held-out well was from its estimate."""
        return replace(self, expectation=self.expectation and replace(self.expectation, errors=tuple(errors)))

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
        identity = digest(self.id, "without its core summary")[:10]
        return replace(self, id=identity, predictor=predictor, held_out_scores=())


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ClusterModel(Model):
    """Electrofacies. They were found in the logs alone, so no well is in training or has a score."""

    @cached_property
    def subject(self) -> Subject:
        return Subject()

    def find_training_well(self, well: Well, logs: WellLogs | None = None) -> None:
        return None

    def find_range(self, estimate: float, samples: int) -> ExpectedShare:
        return ExpectedShare(np.nan, np.nan, np.nan)
