"""What models predict, a facies log or a curve; the curves in which a well or an export holds it; and how
those curves are known again, so that no prediction passes for a measurement or for core.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask, round_keeping_figures
from lithoscope.engine.base.errors import LithoscopeError, MissingCurve
from lithoscope.engine.base.names import name_key
from lithoscope.engine.wells.curve import Heading, Samples
from lithoscope.engine.wells.depths import resample
from lithoscope.engine.wells.final_facies import FaciesSource, FinalFacies, lay_facies
from lithoscope.engine.wells.log_sets import LogSet
from lithoscope.engine.wells.paint import painted_in
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well

if TYPE_CHECKING:
    from pandas import DataFrame

MARK = "predicted by Lithoscope"
"""In the description of every predicted curve, so that an export is known for one."""
FINAL_FIT = "trained on this well"
"""In the description and the lineage of a predicted curve whose fit saw the well's own measurements."""
PREDICTED_FACIES = "predicted facies"
"""In the lineage of whatever rests on them."""
FINAL_LOG, FACIES_SOURCE, LUMPED = "final facies", "source of facies", "lumped facies"
"""In the lineage of an exported final facies log, of its source, and of a log whose facies were lumped."""
INTERVAL_HEADINGS = ("Well", "Top", "Base", "Facies", "Code", "Unit", "UWI")
"""Those with which an export of beds begins."""

# What follows the name of a facies curve, or of a target, in the names of the curves that go with it.
CONFIDENCE, SECOND, UNFAMILIAR, VARIANT, EDITED = "_CONF", "_2ND", "_UNFAM", "_VAR", "_EDIT"
SECOND_CONFIDENCE = SECOND + CONFIDENCE
FINAL, SOURCE = "_FINAL", "_SRC"
PREDICTED = "_PRED"
_FACIES_ENDINGS = CONFIDENCE, SECOND, SECOND_CONFIDENCE, UNFAMILIAR, VARIANT, EDITED, SOURCE, r"_P-?\d+"
_CURVE_ENDINGS = (
    *(PREDICTED, "_LOW", "_HIGH", UNFAMILIAR, "_FILLED", "_FILL_FLAG", "_MEAN"),
    *("_HELD", "_HELD_LOW", "_HELD_HIGH", "_HELD_MEAN"),
)

_REALISATION = re.compile(r"REAL_\d{3,}(:\d+)?")
_BESIDE_FINAL = re.compile(r"PROB_-?\d+|(NET|RES|PAY)_FLAG|SUM_FAC")
_STALE = "STALE - "
_FIGURES = 5
_CAUSE = "and not core: a model that learns from predictions is only scored against itself."


@dataclass(frozen=True, eq=False, repr=False)
class FaciesLog:
    """The facies of one well. Each array has one row for each of its depths."""

    well_key: str
    well_digest: str
    """Of the well's samples, so that the log still fits the well when its file is opened again."""
    depth: Floats
    scheme: Scheme
    codes: Floats
    """NaN where the sample was not classified."""
    probabilities: Floats
    """One column per facies of the scheme, in its order; NaN where the sample was not classified."""
    unfamiliar: Mask
    """Where the logs are unlike anything in training."""
    variant: Ints
    """Which of `variants` classified the sample, or -1."""
    variants: tuple[str, ...]
    """Names such as PE and NoPE, for the inputs that were used."""
    model_name: str
    model_id: str
    method: str
    trained_here: bool = False
    """Whether this well's core was among the training data, so that agreement with it proves little."""
    edited: Mask | None = None
    """Where an interpreter's facies replaced the prediction. Only `with_paint` sets it."""
    outside: Mask | None = None
    """Where the well lies outside the model's cored interval. None if it nowhere does."""
    why_outside: str = ""
    """A sentence on what was done there, and why."""
    sources: Ints | None = field(default=None, metadata={"stored": False})
    """Where each code came from: 1 is the prediction, 2 core and 3 paint. Only `as_final` sets it."""

    @property
    def confidence(self) -> Floats:
        """The model's probability for the facies in `codes`."""
        return self.probabilities[np.arange(len(self.codes)), self.scheme.positions(self.codes)]

    @property
    def second(self) -> Floats:
        """The most likely facies apart from the one in `codes`."""
        others = np.fmax(self.probabilities, 0.0)  # a copy, with 0 for NaN
        others[np.arange(len(others)), self.scheme.positions(self.codes)] = 0.0
        best = others.argmax(axis=1)
        return np.where(others[np.arange(len(others)), best] > 0, np.array(self.scheme.codes)[best], np.nan)

    def belongs_to(self, well: Well) -> bool:
        """Whether it was made for this well, and the well's depths are still the same."""
        is_same_well = self.well_key == well.key or self.well_digest == well.digest
        return is_same_well and np.array_equal(self.depth, well.depth)

    def to_dataframe(self) -> "DataFrame":
        """By depth: the code, its name, the confidence, the unlike-training flag and each probability."""
        import pandas as pd

        names = np.array([*(facies.name for facies in self.scheme.facies), None])
        columns = {
            "Code": self.codes,
            "Facies": names[self.scheme.positions(self.codes)],
            "Confidence": self.confidence,
            "Unlike training": self.unfamiliar,
        }
        columns |= {f"P({name})": values for name, values in zip(names, self.probabilities.T, strict=False)}
        return pd.DataFrame(columns, pd.Index(self.depth, name="DEPTH"))

    def __repr__(self) -> str:
        classified = np.count_nonzero(~np.isnan(self.codes))
        return f"<FaciesLog by {self.model_name}: {classified} of {len(self.codes)} samples classified>"

    def at(self, rows: Ints) -> Self:
        """Those rows alone."""
        parts: dict[str, Any] = {name: a[rows] for name, a in vars(self).items() if isinstance(a, np.ndarray)}
        return replace(self, **parts)

    def final_facies(self, well: Well, with_core: bool = True) -> FinalFacies:
        """Which facies counts at each depth: the well's paint, then its shifted core, then the prediction."""
        return lay_facies(well, self.scheme, self.codes, with_core)

    def with_paint(self, well: Well) -> Self:
        """With the well's painted facies laid over the prediction, but not its core."""
        if not painted_in(well.paint, self.scheme):
            return self
        codes, sources = self.final_facies(well, with_core=False)
        return replace(self, codes=codes, edited=sources == FaciesSource.PAINT)

    def as_final(self, well: Well) -> Self:
        """The final facies log. In paint and core, the facies has a probability of 1."""
        codes, sources = self.final_facies(well)
        probabilities, is_certain = self.probabilities, sources > FaciesSource.PREDICTION
        if is_certain.any():
            probabilities = probabilities.copy()
            probabilities[is_certain] = np.equal.outer(codes[is_certain], self.scheme.codes)
        return replace(self, codes=codes, probabilities=probabilities, sources=sources)


class HeldOutCurve(NamedTuple):
    """A training well as predicted by a fit that never saw it. The fields are as in `PredictedCurve`."""

    values: Floats
    low: Floats
    high: Floats
    mean: Floats | None


@dataclass(frozen=True, eq=False, repr=False)
class PredictedCurve:
    """One well's prediction, in the target's unit. Each array has one row for each of its depths."""

    target: str
    unit: str
    depth: Floats
    values: Floats
    """NaN where the logs gave too little to go on."""
    low: Floats
    high: Floats
    """With `low`, the range that should hold the true value at 80 % of depths."""
    unfamiliar: Mask
    """Where the logs are unlike anything in training."""
    model_name: str
    lineage: tuple[str, ...]
    """All that it was made from."""
    mean: Floats | None = None
    """The expected value, to be summed or averaged. None unless the target is modelled as log10."""
    held_out: HeldOutCurve | None = None
    """In a training well, the `values`, `low`, `high` and `mean` of a fit that never saw it; else None."""
    filled: Floats | None = None
    """The measured curve, with a prediction in its gaps."""
    is_filled: Mask | None = None
    matrix: str = ""
    """Of a predicted neutron or density porosity."""
    filled_matrix: str = ""
    """Of `filled`, which stays on the matrix that the well was logged on."""
    is_edited: bool = False
    """Whether the measured part of `filled` has been edited."""
    why_outside: str = ""
    """Which of the well's depths lie outside the model's cored interval or zones."""

    def curves(self) -> dict[Heading, Floats]:
        """Each curve's header line and values, as they are exported."""
        names, stem, unit = curve_names(self.target), mnemonic_of(self.target), self.unit
        if self.held_out:
            curves = self._estimates(self, names.final, f", {FINAL_FIT}", (*self.lineage, FINAL_FIT))
            curves |= self._estimates(
                self.held_out, names.held_out, ", with this well held out", self.lineage
            )
        else:
            curves = self._estimates(self, names.final, "", self.lineage)
        unfamiliar = np.where(np.isnan(self.values), np.nan, self.unfamiliar)
        entries = [
            (names.unfamiliar, "", f"1 where {stem} was {MARK} from logs unlike any in training", unfamiliar)
        ]
        if self.filled is not None and self.is_filled is not None:
            filled = np.where(self.is_filled, _round_to_figures(self.filled), self.filled)
            flag = np.where(np.isnan(filled), np.nan, self.is_filled)
            state = "edited" if self.is_edited else "measured"
            state += f", on {self.filled_matrix} matrix" if self.filled_matrix else ""
            entries += [
                (names.filled, unit, f"{stem} as {state}, with its gaps {MARK}", filled),
                (names.fill_flag, "", f"1 where {names.filled} was {MARK}", flag),
            ]
        return curves | {
            Heading(name, unit, what, origin="model", lineage=self.lineage): values
            for name, unit, what, values in entries
        }

    def _estimates(
        self, found: "PredictedCurve | HeldOutCurve", names: Sequence[str], fit: str, lineage: tuple[str, ...]
    ) -> dict[Heading, Floats]:
        """The prediction, its range and any expected value. `fit` says which fit gave them."""
        stem, model = mnemonic_of(self.target), re.sub(r"[:\s]+", " ", self.model_name)
        on_matrix = f", on {self.matrix} matrix" if self.matrix else ""
        entries = [
            (f"{stem} {MARK} ({model}{fit})", found.values),
            (f"Low end of the 80 % range {MARK}{fit}", found.low),
            (f"High end of the 80 % range {MARK}{fit}", found.high),
            (f"Expected value of {stem}, for sums and averages, {MARK}{fit}", found.mean),
        ]
        return {
            Heading(name, self.unit, what + on_matrix, origin="model", lineage=lineage): _round_to_figures(
                values
            )
            for name, (what, values) in zip(names, entries, strict=True)
            if values is not None
        }

    def belongs_to(self, well: Well) -> bool:
        return np.array_equal(self.depth, well.depth)

    def add_to(self, well: Well) -> Well:
        """The well with these curves, in place of any earlier prediction of the same target."""
        well, curves = without_prediction(well, self.target), self.curves()
        if taken := [heading.mnemonic for heading in curves if heading.mnemonic in well.headings]:
            raise LithoscopeError(
                f"{well.name} already has a {taken[0]} that Lithoscope did not predict. Rename it first."
            )
        headings = {heading.mnemonic: heading for heading in curves}
        samples = Samples(self.depth, dict(zip(headings, curves.values(), strict=True)))
        return well.add_log_set(LogSet(well.index, headings, samples, f"Predicted {self.target}"))

    def __repr__(self) -> str:
        count = np.count_nonzero(~np.isnan(self.values))
        return f"<PredictedCurve {self.target} by {self.model_name}: {count} of {len(self.values)} samples>"


def _round_to_figures(values: Floats) -> Floats:
    """To as many decimals as give most values five figures, and the smallest at least two."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    if not len(sizes):
        return values
    ranked = np.sort(sizes[:: len(sizes) // 1000 + 1])
    decimals = _FIGURES - 1 - int(np.floor(np.log10(ranked[len(ranked) // 2])))
    return round_keeping_figures(values, max(decimals, 0), 2)


# The names of predicted curves


def probability_ending(code: int) -> str:
    return f"_P{code}"


def facies_family(name: str, names: Iterable[str]) -> list[str]:
    """Those of the names that belong to the facies curve of that name, itself included."""
    pattern = re.compile(f"{re.escape(name)}({'|'.join(_FACIES_ENDINGS)})?(:\\d+)?", re.I)
    return list(filter(pattern.fullmatch, names))


def free_name(names: Iterable[str], wanted: str = "FACIES") -> str:
    """FACIES, or the first of FACIES_2, FACIES_3... whose family would replace none of the names."""
    names = list(names)
    choices = (wanted if number == 1 else f"{wanted}_{number}" for number in count(1))
    return next(name for name in choices if not facies_family(name, names))


class CurveNames(NamedTuple):
    predicted: str
    low: str
    high: str
    unfamiliar: str
    filled: str
    fill_flag: str
    mean: str
    """The expected value, which is what adds up. Only a target that is modelled as log10 has one."""
    held: str
    held_low: str
    held_high: str
    held_mean: str

    @property
    def final(self) -> tuple[str, ...]:
        """Those that come from the final fit, even in a training well."""
        return self.predicted, self.low, self.high, self.mean

    @property
    def held_out(self) -> tuple[str, ...]:
        """The same four from a fit that never saw the well. Only a training well has them."""
        return self.held, self.held_low, self.held_high, self.held_mean


def mnemonic_of(target: str) -> str:
    """What a LAS mnemonic cannot hold becomes an underscore."""
    return re.sub(r"[^\w-]+", "_", target).strip("_") or "CURVE"


def curve_names(target: str) -> CurveNames:
    """The names of a target's predicted curves."""
    return CurveNames(*(mnemonic_of(target) + ending for ending in _CURVE_ENDINGS))


# Predicted curves in a well


def predicted_targets(well: Well) -> list[str]:
    """The targets, such as DTC, for which the well holds a prediction with its range."""
    stems = [name.removesuffix(PREDICTED) for name in well.headings if name.endswith(PREDICTED)]
    return [stem for stem in stems if set(curve_names(stem)[:3]) <= set(well.headings)]


def _curves_predicted_for(well: Well, target: str) -> set[str]:
    held = well.headings.keys() & curve_names(target)
    return {name for name in held if well.headings[name].origin == "model"}


def without_prediction(well: Well, target: str) -> Well:
    """The well without the curves that Lithoscope predicted for this target."""
    if not (names := _curves_predicted_for(well, target)):
        return well
    kept = [each.without(names) for each in well.log_sets]
    return well.with_log_sets([each for each in kept if each.headings] or kept[:1])


def mark_stale(well: Well, target: str, stale: bool) -> Well:
    """The well with a prediction marked as out of date, or unmarked. Exports carry the mark."""
    names = _curves_predicted_for(well, target)
    if not (stale or any(is_stale(well.headings[name]) for name in names)):
        return well
    delivered = [each for each in well.log_sets if not each.is_predicted]
    depth = well.with_log_sets(delivered).depth

    def mark(log_set: LogSet) -> LogSet:
        headings = dict(log_set.headings)
        for name in headings.keys() & names:
            description = (_STALE if stale else "") + headings[name].description.removeprefix(_STALE)
            headings[name] = headings[name]._replace(description=description)
        if headings.keys() <= names and not np.array_equal((old := log_set.data.load()).depth, depth):
            # On other depths than the logs', it would take a share in the well's depth axis.
            columns = {name: resample(old.depth, values, depth) for name, values in old.columns.items()}
            log_set = replace(log_set, data=Samples(depth, columns))
        return replace(log_set, headings=headings)

    return well.with_log_sets(map(mark, well.log_sets))


def is_stale(heading: Heading) -> bool:
    return heading.description.startswith(_STALE) and heading.origin == "model"


def _stale_targets(well: Well) -> list[str]:
    stale = [name for name, heading in well.headings.items() if is_stale(heading)]
    return [name.removesuffix(PREDICTED) for name in stale if name.endswith(PREDICTED)]


def note_stale_predictions(well: Well) -> list[str]:
    targets = _stale_targets(well)
    return [f"The predicted {target} of {well.name} is stale. Predict it again." for target in targets]


def without_stale_predictions(well: Well) -> Well:
    """As models and summaries see it. A stale curve is only for looking at."""
    return reduce(without_prediction, _stale_targets(well), well)


def refuse_missing_predictions(well: Well, missing_inputs: Mapping[str, str]) -> None:
    """A model that was trained on a predicted curve needs that curve to be predicted in a new well too.

    The inputs are given with their descriptions, as a measured curve too may have a name such as GR_MEAN.
    """
    for name, description in missing_inputs.items():
        target = name.rpartition("_")[0]
        if name.endswith(PREDICTED) or (MARK in description and name in curve_names(target).final):
            state = "only a stale" if name in well.headings else "no"
            raise MissingCurve(
                f"{well.name} has {state} {name}, which this model needs. Predict {target} in it first."
            )


# Predictions that are offered as core


def predicted_facies_curves(well: Well) -> set[str]:
    """The well's facies predictions, companions and realisations. A table keeps only their names."""
    names = list(well.headings)
    accompanied = set(_names_with_companions(names))
    facies = [name for name in names if well.headings[name].legend or name in accompanied]
    found = {member for name in facies for member in facies_family(name, names)}
    if finals := [
        each for name in names if (source := source_curve_of(well, name)) for each in (name, source)
    ]:
        found.update(finals, filter(_BESIDE_FINAL.fullmatch, names))
    return found | set(filter(_REALISATION.fullmatch, names if facies else ()))


def source_curve_of(well: Well, curve: str) -> str:
    """If the curve is an exported final facies log, the one that says where it is core; otherwise ""."""
    heading = well.headings.get(curve)
    if not heading or ((heading.legend or heading.lineage) and FINAL_LOG not in heading.lineage):
        return ""
    marked = [
        name for name, each in well.headings.items() if FACIES_SOURCE in each.lineage and heading.lineage
    ]
    source = source_name_of(curve, well.headings) or (marked[0] if len(marked) == 1 else "")
    if not source or well.values(source).dtype.kind != "f":
        return ""
    return source if np.isin(np.nan_to_num(well.values(source)), list(FaciesSource)).all() else ""


def source_name_of(name: str, names: Iterable[str]) -> str:
    """FACIES_SRC goes with FACIES_FINAL or, where FACIES is not the bare prediction, with FACIES."""
    key, by_key = name.strip().upper(), {each.strip().upper(): each for each in names}
    if key + FINAL in by_key or key + CONFIDENCE in by_key:
        return ""
    return by_key.get(source_name_for(key), "")


def source_name_for(final_name: str) -> str:
    return final_name.removesuffix(FINAL) + SOURCE


def refuse_own_prediction(well: Well, curve: str) -> None:
    """Raise if the curve, which is about to serve as core, is a model's output.

    A final facies log passes if some of it is core, as only that part is ever read.
    """
    if (source := source_curve_of(well, curve)) and (well.values(source) == FaciesSource.CORE).any():
        return
    if (heading := well.headings.get(curve)) and (
        heading.origin == "model"
        or PREDICTED_FACIES in heading.lineage
        or curve in predicted_facies_curves(well)
    ):
        raise LithoscopeError(
            f"{curve} in {well.name} is Lithoscope's own prediction, {_CAUSE} "
            "Use the core descriptions, or paint the beds that you have checked and train with edits."
        )


def refuse_predicted_table(headings: Sequence[str], file_name: str) -> None:
    """Raise if a table, which is about to be read as core, is an export of predictions."""
    keys = [name_key(heading) for heading in headings]
    if keys[: len(INTERVAL_HEADINGS)] == [name_key(heading) for heading in INTERVAL_HEADINGS]:
        raise LithoscopeError(
            f"{file_name} is an export of Lithoscope's own predictions, {_CAUSE} "
            "If you have replaced its beds with core descriptions, write core in their Source column."
        )
    if predicted := _names_with_companions(headings):
        raise LithoscopeError(
            f"{predicted[0]} in {file_name} is Lithoscope's own prediction, {_CAUSE} "
            "Import a table that holds only core descriptions."
        )


def _names_with_companions(names: Sequence[str]) -> list[str]:
    """Those beside which stand curves that only an export has. Other programs write a confidence too."""
    keys = {name.strip().upper() for name in names}

    def has_companions(key: str) -> bool:
        if any(key + ending in keys for ending in (SECOND_CONFIDENCE, UNFAMILIAR, VARIANT)):
            return True
        is_default_name = key.rstrip("_0123456789") == "FACIES"
        return key + CONFIDENCE in keys and (is_default_name or key + SECOND in keys)

    return [name for name in names if has_companions(name.strip().upper())]
