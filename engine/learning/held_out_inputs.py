"""One model's curve as another's input. In a training well of the first, the second reads it held out.

The final fit has seen that well's own plugs or sonic, and would flatter the score of whatever read it.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from lithoscope.engine.base.errors import LithoscopeError, MissingCurve
from lithoscope.engine.logs.inputs.lineage import curves_read, lineage_of_curve
from lithoscope.engine.wells.log_sets import LogSet
from lithoscope.engine.wells.predictions import FINAL_FIT, PREDICTED, curve_names, predicted_targets
from lithoscope.engine.wells.well import Well


def with_held_out_curves(well: Well, inputs: Sequence[str]) -> Well:
    """The well in which each final fit that these inputs read has the values of its held-out curve."""
    if not _may_hold_predictions(well):
        return well
    final = {curve for curve in curves_read(well, inputs) if FINAL_FIT in lineage_of_curve(well, curve)}
    if not final:
        return well
    log_sets = []
    for log_set in well.log_sets:
        own = sorted(final & log_set.headings.keys())
        pairs = tuple((curve, _find_held_out(well, log_set, curve)) for curve in own)
        log_sets.append(_swap_curves(log_set, pairs) if pairs else log_set)
    return well.with_log_sets(log_sets)


def refuse_held_out_curves(wells: Sequence[Well], inputs: Sequence[str]) -> None:
    """No new well would have them."""
    for well in filter(_may_hold_predictions, wells):
        read = curves_read(well, inputs)
        for names in map(curve_names, predicted_targets(well)):
            for held, final in zip(names.held_out, names.final, strict=True):
                if held in read:
                    raise LithoscopeError(
                        f"Only training wells have {held}, so it cannot be an input. "
                        f"Use {final}, which a model reads as {held} in those wells."
                    )


def _may_hold_predictions(well: Well) -> bool:
    return any(
        each.lineage or each.origin == "model" or each.mnemonic.endswith(PREDICTED)
        for each in well.headings.values()
    )


def _find_held_out(well: Well, log_set: LogSet, curve: str) -> str:
    """It must be of the same log set, as one from another file may come from another model."""
    mnemonic = log_set.headings[curve].mnemonic
    names = curve_names(mnemonic.rpartition("_")[0])
    wanted = dict(zip(names.final, names.held_out, strict=True)).get(mnemonic)
    if found := next((name for name, each in log_set.headings.items() if each.mnemonic == wanted), None):
        return found
    cause = f"{curve} in {well.name} comes from a fit that was trained on that well"
    if wanted:
        raise MissingCurve(
            f"{cause}, and would flatter a model that read it. Its held-out curve, {wanted}, has been lost. "
            "Predict it again, or open an export that has both."
        )
    raise MissingCurve(
        f"{cause}, and would flatter a model that read it. It has no held-out curve. "
        "Use the predicted curve that it was made from, or define it again as a formula of that curve."
    )


@lru_cache(maxsize=16)  # a well's curves are brought to one axis again for each new log set
def _swap_curves(log_set: LogSet, pairs: tuple[tuple[str, str], ...]) -> LogSet:
    samples, headings = log_set.data.load(), dict(log_set.headings)
    columns = dict(samples.columns)
    for curve, held in pairs:
        columns[curve] = columns[held]
        headings[curve] = headings[held]._replace(mnemonic=headings[curve].mnemonic)
    return replace(log_set, headings=headings, data=replace(samples, columns=columns))
