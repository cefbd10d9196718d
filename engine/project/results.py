"""What runs have made of the wells of a project, and whether it still holds."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Protocol

from lithoscope.engine.base.digests import Digests, digest
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.evaluation.review import Review, rescore_review
from lithoscope.engine.evaluation.run import AnyRun, Run
from lithoscope.engine.learning.curves.model import CurveModel
from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.learning.model import BaseModel
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.wells.final_facies import DescribedFacies, FaciesInUse, FinalFacies, lay_facies
from lithoscope.engine.wells.predictions import FaciesLog, curve_names, is_stale
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well


class SavedLog(Protocol):
    """A facies log that is loaded only when it is needed."""

    def load(self) -> FaciesLog: ...


@dataclass(frozen=True, repr=False)
class Result:
    """One well, as one run classified it or predicted a curve in it."""

    review: Review
    inputs: Digests = field(default_factory=Digests)
    """What the prediction read."""
    reviewed: str = ""
    """A digest of what else the review read."""
    log: SavedLog | None = None
    """None if the well could not be classified. A predicted curve is kept in the well itself."""

    @classmethod
    def of(cls, model: BaseModel, well: Well, logs: WellLogs, review: Review) -> "Result":
        inputs = Digests(model.digest_settings(well), model.digest_inputs(well, logs))
        return cls(review, inputs, digest_reviewed(model, well))

    def __repr__(self) -> str:
        return f"<Result for {self.review.well}: {self.review.outcome}>"

    def facies_log(self, model: Model) -> FaciesLog | None:
        """The log under the model's present name and scheme, unless facies have been merged since."""
        if self.log is None:
            return None
        log = self.log.load()
        return replace(
            log,
            model_name=model.name,
            scheme=model.scheme if log.scheme.codes == model.scheme.codes else log.scheme,
        )

    def is_stale(self, model: BaseModel, well: Well) -> bool:
        if self.review.problem:
            return False
        return not self.inputs.hold(model.digest_settings(well), lambda: _digest_inputs(model, well))

    def with_present_review(self, run: AnyRun, well: Well) -> "Result":
        """With the review of the well's present core and name. A stale result waits to be made again."""
        reviewed = digest_reviewed(run.model, well, run.changed_wells.get(well.key) == "labels")
        if reviewed == self.reviewed:
            return self
        renamed = replace(self, review=replace(self.review, well=well.name))
        if not isinstance(run, Run) or not (log := self.facies_log(run.model)):
            return replace(renamed, reviewed=reviewed)
        if not log.belongs_to(well) or self.is_stale(run.model, well):
            return renamed
        is_held_out = run.split == "wells" and not run.is_held_out_stale(well)
        held_out = run.held_out.get(well.key) if is_held_out else None
        try:
            review = rescore_review(self.review, run.model, well, log, held_out)
        except LithoscopeError:  # its tops have since become faulty, outside the zones that were classified
            return renamed
        return replace(self, review=review, reviewed=reviewed)

    def review_of_curve(self, model: CurveModel, well: Well) -> Review:
        """Its review or, once the well's curve has been marked as stale, one that says so."""
        name = curve_names(model.target.name).predicted
        if self.review.problem or (name in well.headings and not is_stale(well.headings[name])):
            return self.review
        problem = f"The inputs of {well.name} changed, so its predicted {model.target.name} is stale."
        return Review(well.name, f"{problem} Predict again.")


@dataclass(frozen=True, eq=False)
class _ResultFacies:
    """A result's prediction, under the well's core and paint. A stale one gives no facies."""

    model: Model
    result: Result
    checked: Well
    """The well as its project has it. Others made from it, as for a preview, share its facies."""

    @property
    def scheme(self) -> Scheme:
        return self.model.scheme

    @cached_property
    def _is_stale(self) -> bool:
        return self.result.is_stale(self.model, self.checked)

    def final_facies(self, well: Well) -> FinalFacies:
        log = None if self._is_stale else self.result.facies_log(self.model)
        return lay_facies(well, self.scheme, log.codes if log and log.belongs_to(well) else None)

    def __reduce__(self) -> tuple[object, ...]:
        """A worker gives a well facies of its own, and must not be sent the model again with each."""
        return DescribedFacies, (self.scheme,)


def facies_of_result(
    well: Well, scheme: Scheme | None, model: Model | None, result: Result | None
) -> FaciesInUse | None:
    """What the well's formulas should read. That is the one that it has, if that still holds."""
    own = well.facies_in_use
    if model and result and result.log:
        is_same = isinstance(own, _ResultFacies) and own.model is model and own.result is result
        return own if is_same else _ResultFacies(model, result, replace(well, facies_in_use=None))
    if isinstance(own, DescribedFacies) and own.scheme is scheme:
        return own
    return DescribedFacies(scheme) if scheme else None


def digest_reviewed(model: BaseModel, well: Well, has_new_labels: bool = False) -> str:
    return digest(well.name, model.subject.label_records(well), has_new_labels)


@lru_cache(maxsize=256)
def _digest_inputs(model: BaseModel, well: Well) -> str:
    return model.digest_inputs(well, model.read_logs(well))
