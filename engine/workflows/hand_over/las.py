"""The LAS file of one well in a hand-over. Its names and zone codes are the same in every well."""

from collections.abc import Sequence

import numpy as np

from lithoscope.engine.base.arrays import round_keeping_figures
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import zone_key
from lithoscope.engine.formats.export.files import Curves, final_curves, input_curves, rows_within
from lithoscope.engine.formats.las.header import Item, escape_text
from lithoscope.engine.formats.las.header_text import DEPTH_UNITS, export_depths
from lithoscope.engine.formats.las.legend import facies_curves
from lithoscope.engine.formats.las.stamp import Stamp
from lithoscope.engine.formats.las.write import LasContents
from lithoscope.engine.logs.inputs.lineage import CORE_FACIES, lineage_of
from lithoscope.engine.logs.inputs.values import InputReader
from lithoscope.engine.logs.processing.bad_hole import left_out_mask
from lithoscope.engine.logs.vertical import vertical_depth_or_nan
from lithoscope.engine.project.hand_over_options import CURVES, HandOverOptions
from lithoscope.engine.summaries.pay_audit import SummedCurve, flags_in_zones
from lithoscope.engine.summaries.pay_curves import porosities_in
from lithoscope.engine.summaries.starting_values import CALCULATED
from lithoscope.engine.wells.curve import Heading
from lithoscope.engine.wells.final_facies import FaciesSource
from lithoscope.engine.wells.predictions import PREDICTED_FACIES, FaciesLog
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import zones_of
from lithoscope.engine.workflows.hand_over.study import StudiedWell

_DECIMALS = 4
_FROM_FACIES = (CORE_FACIES, PREDICTED_FACIES)


def hand_over_contents(studied: StudiedWell, zones: Sequence[str], options: HandOverOptions) -> LasContents:
    """`zones` are the field's, whose codes count from 1."""
    well, final, sums = studied.well, studied.final, studied.sums
    curves = _place_curves(well, zones, options) | _facies_curves(final, studied.is_lumped, options)
    curves |= _property_curves(studied, options)
    for name, flags in flags_in_zones(sums.flags, sums.zones).items() if sums else ():
        curves[Heading(options.name_of(name), "", CURVES[name], lineage=_FROM_FACIES)] = flags
    for name in options.curves:
        for heading, values in input_curves(well, [name]).items():
            curves[heading._replace(mnemonic=options.name_of(name))] = values
    is_painted = bool((final.sources == FaciesSource.PAINT).any())  # type: ignore[union-attr]
    stamp, kept = Stamp.of(well, "hand-over", is_painted), rows_within(well, options.selection)
    contents = LasContents(well, curves, own=[], stamp=stamp, kept=kept)
    return contents.with_remark(options.name_of("FACIES"), final.why_outside)


def _place_curves(well: Well, zones: Sequence[str], options: HandOverOptions) -> Curves:
    unit = "" if well.depth_unit_guessed else DEPTH_UNITS.get(well.depth_unit, "FT")
    below_sea = export_depths(well, vertical_depth_or_nan(well, "TVDSS", well.depth)).round(_DECIMALS)
    codes, own = {zone_key(name): code for code, name in enumerate(zones, 1)}, zones_of(well)
    by_sample = np.array([*(codes[zone_key(zone.label)] for zone in own), np.nan])[own.index_at(well.depth)]
    legend = (
        Item(f"_CODE{code}", "", str(code), escape_text(name)).line for code, name in enumerate(zones, 1)
    )
    return {
        Heading(options.name_of("TVDSS"), unit, CURVES["TVDSS"]): below_sea,
        Heading(
            options.name_of("ZONE"), "", "Zone code, named in the parameters", "\n".join(legend)
        ): by_sample,
    }


def _facies_curves(final: FaciesLog, is_lumped: bool, options: HandOverOptions) -> Curves:
    (heading,) = facies_curves(final, options.name_of("FACIES"), probabilities=False, confidence=False)
    curves = final_curves(final, heading, options.name_of("FACIES_SRC"), is_lumped)
    for facies, values in zip(final.scheme.facies, final.probabilities.T, strict=True):
        name, about = f"{options.name_of('PROB_')}{facies.code}", f"Probability of {facies.name}"
        curves[Heading(name, "", about, lineage=_FROM_FACIES)] = values.astype(float).round(_DECIMALS)
    return curves


def _property_curves(studied: StudiedWell, options: HandOverOptions) -> Curves:
    """Those that pay sums, in v/v and mD."""
    well, found = studied.well, studied.properties
    named = {"VSH": found.get("shale")}
    if porosity := found.get("porosity"):
        kinds = {name.upper().removesuffix(CALCULATED) for name in porosity.names}
        named |= {name: _read_porosity(studied, name, porosity) for name in ("PHIT", "PHIE")}
        named[kinds.pop() if kinds in ({"PHIE"}, {"PHIT"}) else "PORO"] = porosity
    named |= {"SW": found.get("saturation"), "PERM": found.get("permeability")}
    if (typical := found.get("typical_permeability")) and not _is_same(typical, found["permeability"]):
        named["PERM_GEO"] = typical
    curves: Curves = {}
    for name, curve in named.items():
        if curve:
            about, read = CURVES[name].partition(",")[0], ", ".join(curve.names)
            about += "" if read == options.name_of(name) else f", from {read}"
            unit, lineage = "mD" if "PERM" in name else "v/v", tuple(sorted(lineage_of(well, curve.names)))
            heading = Heading(options.name_of(name), unit, about, lineage=lineage)
            # The permeability of tight rock must not become 0.
            with_figures = round_keeping_figures(curve.values, _DECIMALS, _DECIMALS)
            curves[heading] = with_figures if unit == "mD" else curve.values.round(_DECIMALS)
    return curves


def _read_porosity(studied: StudiedWell, kind: str, summed: SummedCurve) -> SummedCurve | None:
    """Pay sums only one, but a geomodeller may want both the total and the effective."""
    name = kind + (CALCULATED if summed.names[0].upper().endswith(CALCULATED) else "")
    reader = studied.sums.flags.reader if studied.sums else InputReader(studied.well)
    try:
        found = porosities_in(reader, name)
    except LithoscopeError:  # as for any curve that is in doubt
        return None
    return SummedCurve([name], np.where(left_out_mask(studied.well), np.nan, found[name])) if found else None


def _is_same(one: SummedCurve, other: SummedCurve) -> bool:
    return np.array_equal(one.values, other.values, equal_nan=True)
