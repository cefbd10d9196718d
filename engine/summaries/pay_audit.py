"""What lets a pay summary be checked: its flags and its curves by sample, and all that it rests on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask, round_keeping_figures
from lithoscope.engine.base.names import zone_key
from lithoscope.engine.base.tables import Cell
from lithoscope.engine.learning.facies.model import ClusterModel, Model
from lithoscope.engine.logs.inputs.formulas import formulas_needed
from lithoscope.engine.logs.inputs.lineage import CORE_FACIES, lineage_of
from lithoscope.engine.logs.inputs.selections import format_depth_ranges
from lithoscope.engine.summaries.pay import PaySummer, WellSums
from lithoscope.engine.summaries.pay_curves import USUAL_CURVES
from lithoscope.engine.summaries.pay_flags import FLAGS, LEVELS, PayFlags
from lithoscope.engine.summaries.zone_pay import ZonePay
from lithoscope.engine.summaries.zone_slices import ZoneSlice
from lithoscope.engine.wells.curve import Heading
from lithoscope.engine.wells.parameters import ORDER
from lithoscope.engine.wells.predictions import PREDICTED_FACIES, curve_names, predicted_targets
from lithoscope.engine.wells.well import Well

FIRST_USUAL_CURVE = "The first usual curve that a well has. Each row's remarks name it"
_DECIMALS = 6
_SUMMED_CURVES = (
    ("SUM_PHI", "v/v", "Porosity", "porosity"),
    ("SUM_PERM", "mD", "Permeability", "permeability"),
    ("SUM_KGEO", "mD", "Permeability for the geometric mean", "typical_permeability"),
    ("SUM_SW", "v/v", "Water saturation", "saturation"),
    ("SUM_VSH", "v/v", "Shale volume", "shale"),
)
"""Each one's mnemonic, unit and title, and its field in `PayCurves`."""


def flags_in_zones(flags: PayFlags, zones: Sequence[ZoneSlice]) -> dict[str, Floats]:
    """By name. Outside the zones and depths that are summed, they are missing."""
    is_summed = _is_summed(zones, flags.well.row_count)
    return {name: np.where(is_summed, flag, np.nan) for name, flag in zip(FLAGS, flags.levels, strict=True)}


def audit_curves(summer: PaySummer, sums: WellSums) -> dict[Heading, Floats]:
    """The flags, and each sample's thickness, facies and properties, just as they were summed."""
    well, zones = sums.well, sums.zones
    flags = flags_in_zones(sums.flags, zones)
    curves = {
        Heading(name, "", f"1 in {level.lower()}, which is {rule}".replace(":", " ")): flags[name]
        for name, level, rule in zip(FLAGS, LEVELS, describe_levels(summer), strict=True)
    }
    thickness = zones[0].by_sample(well.row_count) if zones else np.zeros(well.row_count)
    curves[Heading("SUM_H", well.depth_unit, f"Thickness in {sums.flags.reference}, as summed")] = thickness
    curves[Heading("SUM_FAC", "", "Paint, then core, then the prediction, as summed")] = sums.flags.codes
    summed = summed_curves(sums)
    is_summed = _is_summed(zones, well.row_count)
    for name, unit, title, kind in _SUMMED_CURVES:
        if found := summed.get(kind):
            heading = Heading(name, unit, f"{title}, as summed ({', '.join(found.names)})")
            curves[heading] = np.where(is_summed, found.values, np.nan)
    read = [*summer.options.input_names, *(name for found in summed.values() for name in found.names)]
    lineage = tuple(sorted({CORE_FACIES, PREDICTED_FACIES, *lineage_of(well, list(dict.fromkeys(read)))}))
    return {
        heading._replace(lineage=lineage): round_keeping_figures(values, _DECIMALS, _DECIMALS)
        for heading, values in curves.items()
    }


class SummedCurve(NamedTuple):
    names: list[str]
    """Zones may differ in the curve that they use."""
    values: Floats


def summed_curves(sums: WellSums) -> dict[str, SummedCurve]:
    """By field of `PayCurves`, what is summed. Outside the zones, the first zone's curve holds."""
    choices = [(zone, sums.choose_curves(zone)) for zone in sums.zones[1:] or sums.zones]
    found = {}
    for *_, kind in _SUMMED_CURVES:
        if curves := getattr(sums.curves, kind):
            field = kind.removeprefix("typical_")
            names = [getattr(chosen, field) or next(iter(curves)) for _, chosen in choices]
            values = curves[next(iter(names or curves))].copy()
            for name, (zone, _) in zip(names, choices, strict=True):
                values[zone.rows] = curves[name][zone.rows]
            found[kind] = SummedCurve(list(dict.fromkeys(names)) or list(curves)[:1], values)
    return found


def _is_summed(zones: Sequence[ZoneSlice], count: int) -> Mask:
    is_summed = np.zeros(count, bool)
    is_summed[zones[0].rows if zones else []] = True
    return is_summed


def rows_summed(sums: WellSums, row: ZonePay, level: int) -> Ints:
    """The samples that make up one of the `LEVELS` in a row of the summary."""
    zone = next((each for each in sums.zones if zone_key(each.zone) == zone_key(row.zone)), None)
    if zone and row.facies:
        zone = sums.slice_by_facies(zone).get(row.facies)
    return zone.rows[sums.flags.levels[level][zone.rows] == 1] if zone else np.empty(0, int)


def describe_levels(summer: PaySummer) -> list[str]:
    """What each of the `LEVELS` is, in words."""
    options, is_net = summer.options, summer.is_net
    assert is_net is not None
    names = [facies.name for facies, is_own in zip(summer.scheme.facies, is_net, strict=True) if is_own]
    net = [
        "any rock" if is_net.all() else ", ".join(names),
        str(options.cut_offs) if options.cut_offs else "",
    ]
    pay = [
        "net reservoir" if options.pay or options.water_contact else "all net reservoir",
        f"where {options.pay}" if options.pay else "",
        f"above a TVDSS of {_describe_contact(summer, options.water_contact)}"
        if options.water_contact
        else "",
    ]
    reservoir = f"net where {options.reservoir}" if options.reservoir else "all net"
    return [" ".join(filter(None, net)), reservoir, " ".join(filter(None, pay))]


def describe_basis(summer: PaySummer, model: Model | None, wells: Sequence[Well]) -> list[list[Cell]]:
    """Every choice behind a summary, as rows of an item and its value. `wells` are some of those summed."""
    options, selection = summer.options, summer.options.selection
    items = {
        **dict(zip(LEVELS, describe_levels(summer), strict=True)),
        "Gas contact, TVDSS": options.gas_contact and _describe_contact(summer, options.gas_contact),
        "Thinnest bed": f"{options.min_bed:g} m" if options.min_bed else "None",
        "Thickness": "Along hole" if options.depth == "MD" else f"Vertical ({options.depth})",
        "Zones": f"Even zones of {options.zone_thickness:g} m" if options.zone_thickness else "From the tops",
        "Only the wells": ", ".join(selection.wells),
        "Only the zones": ", ".join(selection.zones),
        "Only the depths": f"{format_depth_ranges(selection.depths)} {selection.depth_unit}"
        if selection.depths
        else "",
        "Porosity": options.porosity or FIRST_USUAL_CURVE,
        "Permeability": options.permeability or FIRST_USUAL_CURVE,
        "Water saturation": options.saturation or FIRST_USUAL_CURVE,
        "Shale volume": options.shale or FIRST_USUAL_CURVE,
        "Range": describe_range(summer, model),
        "Scheme": f"{summer.scheme.name}: {', '.join(facies.label for facies in summer.scheme.facies)}",
        **(_describe_model(model) if model else {}),
        "Normalised": "; ".join(
            f"{each.input} to {each.reference}" for well in wells[:1] for each in well.settings.normalisations
        ),
        "Which row of the parameters wins": ORDER
        if any(well.settings.parameters.cells for well in wells)
        else "",
    }
    return [
        [item, text[0].upper() + text[1:] if item in LEVELS else text] for item, text in items.items() if text
    ]


def describe_formulas(summer: PaySummer, wells: Sequence[Well]) -> list[list[Cell]]:
    """The name, unit and definition of each formula that the summary may read, and of predicted curves."""
    names, rows = [*summer.options.input_names, *USUAL_CURVES], dict[str, list[Cell]]()
    for well in wells:
        for formula in formulas_needed(names, well.formulas):
            rows.setdefault(formula.name, [formula.name, formula.unit, formula.expression])
        for name in (curve_names(target).predicted for target in predicted_targets(well)):
            rows.setdefault(name, [name, well.headings[name].unit, well.headings[name].description])
    return list(rows.values())


def describe_range(summer: PaySummer, model: Model | None) -> str:
    if model is None or summer.is_net is None or summer.is_net.all():
        return ""
    if summer.net_range is not None:
        return (
            "Only Net has a range. It is made to hold the truth in four zones out of five, and covers only "
            "the predicted facies: core, paint, cut-offs and curves are taken as exact."
        )
    if isinstance(model, ClusterModel):
        return "Net has no range, as electrofacies were never compared with core."
    if model.predictor.net_trials is None:
        return "Net has no range, as this model was not calibrated for one. Train it again."
    return "Net has no range, as too little of the training core is in the net facies."


def _describe_model(model: Model) -> dict[str, str]:
    has_core = not isinstance(model, ClusterModel)
    return {
        "Facies": "Paint, then core, then the prediction" if has_core else "Paint, then the electrofacies",
        "Model": f"{model.name} (id {model.id})",
        "Method": model.recipe.method,
        "Inputs": ", ".join(model.preparation.inputs),
        "Trained on": ", ".join(model.wells),
    }


def _describe_contact(summer: PaySummer, text: str) -> str:
    contact = summer.options.contact_of(text)
    return f"{text} {contact.depth_unit}".strip() if contact.expression == text else text
