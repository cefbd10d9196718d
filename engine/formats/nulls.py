"""Numbers that stand for a missing value."""

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask, equal_runs

_NULLS = (
    *(-999.0, -999.25, -999.9, -999.99, -9999.0, -9999.25, -9999.9, -9999.99, -32767.0, -32768.0),
    *(-99925.0, -99999.0, -99999.25, -99999.99, -999250.0, -999999.0, -999999.25, -9999999.0),
)
_LIMITS = np.sort(np.add.outer(_NULLS, [-0.005, 0.005]), axis=None)
_HUGE = 1e29
_UNSIGNED = (999.25, 9999.25)


def clear_declared(values: Floats, null: float) -> None:
    """Put NaN in place of the header's NULL.

    A NULL of -0.0 leaves true zeros alone, and an elevation keeps a NULL that it passes through.
    """
    found = values == null
    if null == 0 and np.signbit(null):
        found &= np.signbit(values)
    elif null <= -999 and found.any() and (values < null).any():
        at = 1 + np.flatnonzero(found[1:-1])
        at = at[(values[at - 1] < null) != (values[at + 1] < null)]
        found[at[_on_trend(values, at)]] = False
    values[found] = np.nan


def clear_undeclared(values: Floats) -> set[float]:
    """Put NaN in place of the usual null values, and say which ones there were."""
    lowest, highest = np.fmin.reduce(values, initial=0), np.fmax.reduce(values, initial=0)
    if lowest > -999 and highest < 999.25:
        return set()
    found = np.abs(values) >= _HUGE if max(-lowest, highest) >= _HUGE else np.zeros(len(values), bool)
    if lowest <= -999:
        # Single precision and unit conversions blur the last digits of a null.
        at = np.flatnonzero(values < -998.99)
        at = at[np.searchsorted(_LIMITS, values[at]) % 2 == 1]
        found[at[~_on_trend(values, at)]] = True
    for null in _UNSIGNED:
        if highest == null and ((same := values == null)[1:] & same[:-1]).any():
            found |= same
    met = values[found]
    nulls = set(met[equal_runs(met)[0]].tolist())
    values[found] = np.nan
    return nulls


def _on_trend(values: Floats, at: np.ndarray) -> Mask:
    """An elevation passes through -999 on its way down: such a value is beside others nearly like it."""
    beside = np.abs(values[np.clip([at - 1, at + 1], 0, len(values) - 1)] - values[at])
    inside = np.array([at > 0, at < len(values) - 1])
    return (((beside > 0) & (beside < 5)) | ~inside).all(axis=0) & inside.any(axis=0)
