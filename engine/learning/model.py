"""A recipe once trained."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.base.errors import MissingCurve
from lithoscope.engine.base.names import name_key
from lithoscope.engine.learning.examples import Example
from lithoscope.engine.learning.familiarity import Familiarity
from lithoscope.engine.learning.predictor import Prediction, Predictor
from lithoscope.engine.learning.preparation import Preparation
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.learning.variants import name_variants
from lithoscope.engine.logs.inputs import has_input
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.wells.predictions import FaciesLog
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import ZONE_INPUTS, in_zones


@dataclass(frozen=True, eq=False)
class Model:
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

    @classmethod
    def assemble(
        cls,
        examples: Sequence[Example],
        recipe: Recipe,
        preparation: Preparation,
        scheme: Scheme,
        predictor: Predictor,
    ) -> Self:
        examples = [example for example in examples if (example.labels >= 0).any()]
        identity = hashlib.sha1(repr((recipe, preparation, scheme.codes)).encode(), usedforsecurity=False)
        for example in examples:
            identity.update(example.labels.tobytes() + np.nan_to_num(example.logs.values).tobytes())
        return cls(
            name=recipe.title,
            id=identity.hexdigest()[:10],
            recipe=replace(recipe, inputs=preparation.inputs),
            preparation=preparation,
            scheme=scheme,
            class_codes=scheme.codes,
            predictor=predictor,
            familiarity=Familiarity.learn([e.logs for e in examples], [e.labels >= 0 for e in examples]),
            wells=tuple(example.well.name for example in examples),
            digests=tuple(example.well.digest for example in examples),
            class_counts=np.array(
                [np.bincount(e.labels + 1, minlength=predictor.classes + 1)[1:] for e in examples]
            ),
        )

    def classify(self, well: Well) -> FaciesLog:
        """The well's facies. It raises MissingCurve, with the cause, if not one sample can be classified."""
        return self.classify_logs(well, self.preparation.logs(well))

    def classify_logs(self, well: Well, logs: WellLogs) -> FaciesLog:
        if self.preparation.lacks_tops(well):
            raise MissingCurve(
                f"{well.name} has no tops, so it is not known where this model's zones lie. "
                "Import its tops, or train without NM-M and RPos."
            )
        prediction = self.predict(logs)
        if (prediction.choice < 0).all():
            raise MissingCurve(self._why_not(well))
        return self.facies_log(well, logs, prediction)

    def predict(self, logs: WellLogs) -> Prediction:
        """With one column per facies of the scheme, and the recipe's minimum bed thickness."""
        merging = None if self.class_codes == self.scheme.codes else self.merging
        return self.predictor.decide(self.predictor.predict(logs), logs.depth, merging, self.recipe.min_bed)

    def facies_log(self, well: Well, logs: WellLogs, prediction: Prediction) -> FaciesLog:
        variant, variants = name_variants(prediction.used, logs.names)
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
            trained_here=self.trained_on(well),
        )

    def trained_on(self, well: Well) -> bool:
        named = name_key(well.name) in map(name_key, self.wells)
        return self.from_core and (named or well.digest in self.digests)

    @property
    def merging(self) -> Mask:
        """Class by facies: which facies each class counts as."""
        return np.equal.outer(self.class_codes, self.scheme.codes)

    def with_scheme(self, scheme: Scheme, new_codes: Mapping[int, int] | None = None) -> Self:
        """The model with its facies renamed or, where `new_codes` maps two to one, merged."""
        codes = tuple((new_codes or {}).get(code, code) for code in self.class_codes)
        return replace(self, scheme=scheme, class_codes=codes)

    def missing_inputs(self, well: Well) -> list[str]:
        prepared = self.preparation.prepare_well(well)
        return [name for name in self.preparation.inputs if not has_input(prepared, name)]

    def _why_not(self, well: Well) -> str:
        zones = self.preparation.zones
        if zones and well.tops and not in_zones(well, zones).any():
            return (
                f"No sample of {well.name} lies in the zones that this model was trained on "
                f"({', '.join(zones[:4])}{'...' if zones[4:] else ''}). Check its tops and their depth unit."
            )
        if missing := [name for name in self.missing_inputs(well) if name not in ZONE_INPUTS]:
            return (
                f"{well.name} has no {', '.join(missing)}, which leaves this model too little to go on. "
                f"Assign some of {', '.join(list(well.headings)[:12]) or 'its curves'} to those roles, "
                "or train without them."
            )
        return f"No sample of {well.name} has enough logs for this model, once those left out are set aside."
