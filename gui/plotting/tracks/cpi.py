"""The computer-processed interpretation: the logs, the rock properties with plugs, facies and flags."""

from collections.abc import Sequence
from dataclasses import replace

from lithoscope.engine.base.names import commonest_text
from lithoscope.engine.logs.inputs.plug_values import PLUGS
from lithoscope.engine.logs.inputs.values import curve_for, formula_named, has_input
from lithoscope.engine.logs.roles.curve_units import FRACTION
from lithoscope.engine.summaries.starting_values import CALCULATED
from lithoscope.engine.wells.final_facies import FINAL_FACIES
from lithoscope.engine.wells.well import Well
from lithoscope.gui.plotting.tracks.automatic import PLUG_COLOUR, ReadInput, rank_measurements, usual_track
from lithoscope.gui.plotting.tracks.template import CPI, FLAGS, Template, Trace, Track

_DELIVERED_COLOUR = "#8c96a1"
_VSH = Trace("VSH", 0, 1, "#5d6b2f", fill="left", unit=FRACTION)
_PHIT = Trace("PHIT", 0.4, 0, "#1c232b", unit=FRACTION)
_PHIE = Trace("PHIE", 0.4, 0, "#1f6fc4", fill="right", unit=FRACTION)
_SW = Trace("SW", 1, 0, "#0e8a8a", fill="left", unit=FRACTION)
_PERM = Trace("PERM", 0.01, 10_000, "#a23bb5", logarithmic=True, unit="mD")


def has_properties(wells: Sequence[Well]) -> bool:
    """Whether half of the wells have shale volume and effective porosity, as formulas or as delivered."""

    def has_both(well: Well) -> bool:
        return all(has_input(well, name) or has_input(well, name + CALCULATED) for name in ("VSH", "PHIE"))

    return 2 * sum(map(has_both, wells)) >= len(wells)


def cpi_template(wells: Sequence[Well], read: ReadInput) -> Template:
    """Every track is there even if it is empty, so that one well's plot is laid out as the next is."""

    def logged(*names: str) -> Track:
        present = [name for name in names if any(has_input(well, name) for well in wells)]
        return usual_track(wells, present or names[:1], read)

    gamma = (*logged("GR"), *(logged("CALI") if any(has_input(well, "CALI") for well in wells) else ()))
    porosity = [trace for each in (_PHIT, _PHIE) for trace in _traces_of(wells, each)]
    permeability = _traces_of(wells, _PERM) or [_PERM]
    plug_porosity, plug_permeability = _plug_names(wells)
    tracks = [
        gamma,
        logged("Rta", "Rs"),
        logged("RHOB", "NPHI"),
        _traces_of(wells, _VSH) or [_VSH],
        [*(porosity or [_PHIE]), *_plugs(plug_porosity, _PHIE)],
        _traces_of(wells, _SW) or [_SW],
        [*permeability, *_plugs(plug_permeability, _PERM)],
        *([Trace(source, 0, 1, _DELIVERED_COLOUR)] for source in (FINAL_FACIES, FLAGS)),
    ]
    return Template(CPI, tuple(map(tuple, tracks)))


def _traces_of(wells: Sequence[Well], trace: Trace) -> list[Trace]:
    """Where a delivered curve has the usual name, it is drawn in grey behind the formula."""
    is_there = any(formula_named(well, trace.source) or curve_for(well, trace.source) for well in wells)
    if not formula_named(wells[0], trace.source + CALCULATED):
        return [trace] if is_there else []
    delivered = [replace(trace, colour=_DELIVERED_COLOUR, fill="none")] if is_there else []
    return [*delivered, replace(trace, source=trace.source + CALCULATED)]


def _plugs(name: str, curve: Trace) -> list[Trace]:
    return [replace(curve, source=PLUGS + name, colour=PLUG_COLOUR, fill="none")] if name else []


def _plug_names(wells: Sequence[Well]) -> tuple[str, str]:
    """The fullest porosity and the fullest permeability, or ""."""
    porosities, permeabilities = [], []
    for _, of_pores, of_flow in map(rank_measurements, wells):
        porosities += [name for name in of_pores if name not in of_flow][:1]
        permeabilities += of_flow[:1]
    return commonest_text(porosities), commonest_text(permeabilities)
