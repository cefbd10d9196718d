"""Tracks that follow the data: the usual ones for the wells' logs, then whatever else matters."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import cycle

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.depth_matching import is_permeability, is_porosity
from lithoscope.engine.logs.inputs.plug_values import PLUGS
from lithoscope.engine.logs.inputs.values import (
    available_inputs,
    has_input,
    input_for,
    input_name_of,
    input_values,
)
from lithoscope.engine.logs.processing.edited_values import CURVE_PREFIX
from lithoscope.engine.wells.final_facies import FINAL_FACIES
from lithoscope.engine.wells.predictions import curve_names, predicted_targets
from lithoscope.engine.wells.well import Well
from lithoscope.gui.plotting.tracks.template import AUTOMATIC, CPI, FLAGS, Template, Trace, Track, built_in

_USUAL = (
    ("GR",),
    ("RHOB", "NPHI"),
    ("PHI",),
    ("N-D",),
    ("PE",),
    ("Rta", "Rm", "Rs"),
    ("DT",),
    ("Th", "K", "U"),
)
_WIDER_SCALES = {
    "GR": (0.0, 300.0),
    "RHOB": (1.7, 2.7),
    "NPHI": (0.6, 0.0),
    "DT": (240.0, 40.0),
    "PHI": (60.0, 0.0),
    "CALI": (6.0, 26.0),
}
"""Density and neutron still overlie in limestone."""
_MOST_OFF_SCALE = 0.15
_FEWEST_TRACKS = 4
_MOST_TRACKS = 9
_COLOURS = "#55606b", "#0e8a8a", "#a23bb5", "#b36b00", "#1f6fc4"
PLUG_COLOUR = "#b36b00"
_PREDICTED_COLOUR = "#1f6fc4"
_EXPECTED_COLOUR = "#0e8a8a"
_MEASURED_COLOUR = "#1c232b"


ReadInput = Callable[[Well, str], Floats]


def automatic_template(
    wells: Sequence[Well], model_inputs: Collection[str] = (), read: ReadInput = input_values
) -> Template:
    """Tracks for what at least half of the wells have, and for the model's inputs even if absent."""
    wanted = [name for track in _USUAL for name in track if _is_logged(wells, name)]
    if "RHOB" in wanted:  # density over neutron says all that these two do
        wanted = [name for name in wanted if name not in ("PHI", "N-D")]
    elif "PHI" in wanted:
        wanted = [name for name in wanted if name != "NPHI"]
    wanted += [name for name in model_inputs if name in ("GR", "PE", "Rta", "DT")]
    groups = ([name for name in track if name in wanted] for track in _USUAL)
    tracks = [usual_track(wells, group, read) for group in groups if group]

    usual = {name for track in _USUAL for name in track}
    colours = cycle(_COLOURS)
    counts = available_inputs(wells)
    others = [name for name, count in counts.items() if 2 * count >= len(wells) and name != "DPHI"]
    for name in dict.fromkeys([*model_inputs, *others]):
        has_room = len(tracks) < (_MOST_TRACKS if name in model_inputs else _FEWEST_TRACKS)
        well = next((well for well in wells if has_input(well, name)), None)
        if has_room and name not in usual and well and _is_measurement(well, name):
            tracks.append((suggest_trace(well, name, next(colours)),))
    return Template(AUTOMATIC, (*tracks, *(_plug_tracks(wells[0]) if len(wells) == 1 else ())))


def with_predicted_tracks(well: Well, template: Template) -> list[Track]:
    """Its tracks, and one for each predicted curve that it lacks: its line and range, and what was measured.

    A training well also has its held-out curve, as only that can be judged against the measurements.
    Plugs that the template has already are joined there, and not drawn again.
    """
    tracks = list(template.tracks)
    shown = {trace.name for track in tracks for trace in track}
    for target in predicted_targets(well):
        names = curve_names(target)
        if names.predicted in shown:
            continue
        line, low, high, _ = names.final
        measured = well.core.plugs.measurements if well.core.plugs else ()
        plugs = [PLUGS + name for name in measured if curve_names(name) == names]
        place = next((at for at, track in enumerate(tracks) if any(t.source in plugs for t in track)), None)
        if place is None:
            scale = suggest_trace(well, line, band=(low, high))
            scale = replace(scale, band=(), unit=well.headings[line].unit if plugs else "")
            others = [replace(scale, source=source, colour=PLUG_COLOUR) for source in plugs]
        else:
            others = list(tracks[place])
            scale = next(trace for trace in others if trace.source in plugs)
            if len(others) == 1 and template.name == AUTOMATIC:  # its scale was fitted to the plugs alone
                fitted = suggest_trace(well, line, band=(low, high))
                scale = replace(fitted, band=(), unit=well.headings[line].unit)
                others = [replace(scale, source=others[0].source, colour=PLUG_COLOUR)]
        track = [replace(scale, source=line, colour=_PREDICTED_COLOUR, band=(low, high))]
        further = [name for name in (names.held, names.mean) if name in well.headings and name not in shown]
        if further and template.name != CPI:
            track.append(replace(scale, source=further[0], colour=_EXPECTED_COLOUR, dashed=True))
        track += others
        for source in input_name_of(target), target:
            meaning = input_for(well, source) if has_input(well, source) else None
            if meaning and meaning.unit in ("", well.headings[line].unit):
                if all(trace.source != source for trace in track):
                    track.append(replace(scale, source=source, colour=_MEASURED_COLOUR))
                break
        if place is None:
            tracks.append(tuple(track))
        else:
            tracks[place] = tuple(track)
    return tracks


def suggest_trace(well: Well, source: str, colour: str = _COLOURS[0], band: tuple[str, ...] = ()) -> Trace:
    """The usual style for a standard log, and otherwise a scale that fits the well's values."""
    if source in _usual_traces():
        return replace(_usual_traces()[source], fill="none")
    trace = Trace(source, 0, 1, colour, band=band)
    if source in (FLAGS, FINAL_FACIES):
        return trace
    if source.startswith(PLUGS):
        plugs = well.core.plugs.measurements.get(trace.name) if well.core.plugs else None
        values = plugs.values if plugs else np.empty(0)
        logarithmic = bool(plugs and is_permeability(trace.name, plugs.unit))
    else:
        meaning = input_for(well, source)
        values = np.concatenate([input_values(well, name) for name in band or [source]])
        logarithmic = bool(meaning and meaning.scale == "log")
    values = values[:: len(values) // 20_000 + 1]
    values = values[np.isfinite(values) & (values > (0 if logarithmic else -np.inf))]
    if not len(values):
        return trace
    low, high = np.percentile(values, (0.5, 99.5))
    if logarithmic:
        left, right = 10 ** np.floor(np.log10(low)), 10 ** (np.floor(np.log10(high)) + 1)
        return replace(trace, left=float(left), right=float(right), logarithmic=True)
    step = 10 ** np.floor(np.log10((high - low) or 1))
    left, right = np.floor(low / step) * step, (np.floor(high / step) + 1) * step
    return replace(trace, left=float(f"{left:.10g}") + 0.0, right=float(f"{right:.10g}"))


def usual_track(wells: Sequence[Well], names: Sequence[str], read: ReadInput) -> Track:
    """On the wider scales, if the usual ones would lose much of a curve."""
    traces = [_usual_traces()[name] for name in names]
    if any(
        trace.source in _WIDER_SCALES and _share_off_scale(wells, trace, read) > _MOST_OFF_SCALE
        for trace in traces
    ):
        scales = [_WIDER_SCALES[trace.source] for trace in traces]
        traces = [
            replace(each, left=left, right=right) for each, (left, right) in zip(traces, scales, strict=True)
        ]
    return tuple(traces)


def _share_off_scale(wells: Sequence[Well], trace: Trace, read: ReadInput) -> float:
    """Of the samples that only the wider scale would show."""
    values = np.concatenate([read(well, trace.source)[:: well.row_count // 2000 + 1] for well in wells])

    def is_within(ends: tuple[float, float]) -> Mask:
        return (values >= min(ends)) & (values <= max(ends))

    gained = is_within(_WIDER_SCALES[trace.source]).sum() - is_within((trace.left, trace.right)).sum()
    return float(gained / max(np.isfinite(values).sum(), 1))


def _plug_tracks(well: Well) -> list[Track]:
    """The fullest porosity and the fullest permeability, or else the fullest measurement of any kind."""
    names, porosities, permeabilities = rank_measurements(well)
    chosen = porosities[:1] + permeabilities[:1]
    return [(suggest_trace(well, PLUGS + name, PLUG_COLOUR),) for name in chosen or names[:1]]


def rank_measurements(well: Well) -> tuple[list[str], list[str], list[str]]:
    """Of its plugs, fullest first: all the measurements, the porosities, and the permeabilities."""
    measured = well.core.plugs.measurements if well.core.plugs else {}
    names = sorted(measured, key=lambda name: np.isnan(measured[name].values).sum())
    permeabilities = [name for name in names if is_permeability(name, measured[name].unit)]
    return names, list(filter(is_porosity, names)), permeabilities


def _is_logged(wells: Sequence[Well], name: str) -> bool:
    having = [well for well in wells if has_input(well, name) and (name != "RHOB" or name in well.roles)]
    return 2 * len(having) >= len(wells)


def _is_measurement(well: Well, name: str) -> bool:
    """Not a label, a prediction, a depth or a coordinate."""
    try:
        meaning = input_for(well, name)
    except LithoscopeError:  # a formula that this well's units do not suit
        return False
    if meaning is None or meaning.source == "tops" or meaning.scale == "categories":
        return False
    if meaning.source != "curve":
        return True
    curve = name.removeprefix(CURVE_PREFIX)
    has_other_role = any(chosen.curve == curve for chosen in well.roles.values())
    is_predicted = curve in well.headings and well.curves[curve].origin == "model"
    is_depth = curve.upper().startswith(("DEPT", "MD", "TVD"))
    return not (curve == well.core.curve or has_other_role or is_predicted or is_depth)


def _usual_traces() -> dict[str, Trace]:
    traces = [trace for template in built_in().values() for track in template.tracks for trace in track]
    return {trace.source: trace for trace in reversed(traces)}
