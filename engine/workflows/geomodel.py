"""The tables that a geomodeller asks for, from a project's final facies, its core and its rock properties."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.progress import steps
from lithoscope.engine.formats.tables.depths import usual_unit
from lithoscope.engine.learning.curves.target import Target
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.project.project import Project
from lithoscope.engine.summaries.geomodel import distributions, proportions
from lithoscope.engine.summaries.geomodel.distributions import PERMEABILITY, POROSITY, SATURATION, Values
from lithoscope.engine.summaries.geomodel.zoned_well import (
    CORE,
    FINAL,
    HELD_OUT,
    PREDICTION,
    FieldFrame,
    list_zones,
    zone_well,
)
from lithoscope.engine.summaries.pay import PaySummer, WellSums
from lithoscope.engine.summaries.pay_audit import SummedCurve, summed_curves
from lithoscope.engine.summaries.pay_options import PayOptions
from lithoscope.engine.wells.final_facies import DescribedFacies, lay_facies
from lithoscope.engine.wells.lumping import Lumping
from lithoscope.engine.wells.predictions import FaciesLog
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import zones_in_order, zones_of
from lithoscope.engine.workflows.pay import summer_without_range
from lithoscope.engine.workflows.predicting import classify_missing

if TYPE_CHECKING:
    from pandas import DataFrame

ABOUT = {
    "vertical_proportions": (
        "Each zone is cut into equal layers between its top and its base, and every well counts alike."
    ),
    "beds": "A bed ends where the core or the log ends, and at a top unless all zones are taken together.",
    "properties": "Plugs go by the final facies at their depths. A permeability of 0 counts as 0.000001 mD.",
}
"""How to read the tables."""
_PROPERTIES = {POROSITY: "porosity", PERMEABILITY: "typical_permeability", SATURATION: "saturation"}
"""The field of `PayCurves` that gives each."""


class GeomodelTables(NamedTuple):
    """Each table has a column Log, which says whose facies a row is of: the final ones, core's, and so on."""

    fractions: DataFrame
    """Of each facies, by zone for the field, and then by well and zone."""
    vertical_proportions: DataFrame
    """The fractions in each layer of each zone."""
    beds: DataFrame
    """The count of beds, and their P10, P50 and P90 thickness, by zone and facies."""
    properties: DataFrame
    """Statistics of porosity, log permeability and Sw, by zone and facies."""
    scheme: Scheme
    notes: list[str]


def geomodel_tables(
    project: Project, *, lumped: bool = True, selection: Selection | None = None, layers: int | None = None
) -> GeomodelTables:
    """Facies fractions, vertical proportion curves, beds and properties, with core beside the prediction.

    The facies are lumped as the project has saved, unless `lumped` is false. `selection` and `layers`
    take the place of those in its `HandOverOptions`. Wells are classified if they need it.
    """
    options = project.hand_over_options
    project = project.with_hand_over_options(
        selection=options.selection if selection is None else selection,
        layers=options.layers if layers is None else layers,
    )
    project = classify_missing(project, wells_to_hand_over(project))
    return tabulate_wells(project, wells_to_hand_over(project), lumped)


def wells_to_hand_over(project: Project) -> list[Well]:
    return list(filter(project.hand_over_options.selection.includes, project.wells.values()))


def tabulate_wells(project: Project, wells: Sequence[Well], lumped: bool) -> GeomodelTables:
    """As `geomodel_tables`, but a well whose facies are missing or stale is left out."""
    job, run, left_out = GeomodelJob.plan(project, wells, lumped), project.run_in_use, list[str]()

    def measure_each() -> Iterable[WellMeasures]:
        for well in steps(wells, "Summing up"):
            log = log_to_hand_over(project, well)
            if log or not run:
                yield job.measure(well, log, held_out_log(project, well), job.read_properties(well, log))
            else:
                left_out.append(well.name)

    tables = job.tabulate(measure_each())
    if project.hand_over_options.selection.wells:
        tables.notes.append("The hand-over is limited to some of the wells.")
    if left_out:
        tables.notes.append(f"Left out, with no facies that are up to date: {list_first_few(left_out)}.")
    return tables


def log_to_hand_over(project: Project, well: Well) -> FaciesLog | None:
    """Its current prediction. A well that failed has an empty one, if it has core or paint."""
    if not (run := project.run_in_use) or not (result := project.result(run.key, well.key)):
        return None
    if result.log:
        return project.current_log(run.key, well.key)
    model, rows = run.model, well.row_count
    if np.isnan(lay_facies(well, model.scheme, None).codes).all():
        return None
    return FaciesLog(
        *(well.key, well.digest, well.depth, model.scheme),
        codes=np.full(rows, np.nan),
        probabilities=np.full((rows, len(model.scheme.facies)), np.nan),
        unfamiliar=np.zeros(rows, bool),
        variant=np.full(rows, -1),
        variants=(),
        model_name=model.name,
        model_id=model.id,
        method=model.recipe.method,
        trained_here=well.key in run.well_keys,
    )


def held_out_log(project: Project, well: Well) -> FaciesLog | None:
    """That of a training well, if the whole well was held out and it still holds."""
    run = project.run_in_use
    log = run.held_out.get(well.key) if run and run.split == "wells" else None
    return log if run and log and log.belongs_to(well) and not run.is_held_out_stale(well) else None


class WellMeasures(NamedTuple):
    thicknesses: proportions.WellThicknesses
    layers: Floats
    beds: dict[str, Values]
    properties: dict[tuple[str, str], Values]
    curve_names: dict[str, list[str]]
    """By property."""
    open_zone: str
    """Its last zone, if that has facies but no base."""


@dataclass(frozen=True)
class GeomodelJob:
    """Measures one well after another, and then makes the tables."""

    frame: FieldFrame
    lumping: Lumping
    summer: PaySummer
    """It says which curves are the properties."""
    plugs: Mapping[str, Target]

    @classmethod
    def plan(cls, project: Project, wells: Sequence[Well], lumped: bool) -> Self:
        scheme, options = project.scheme_in_use, project.hand_over_options
        if not (scheme and wells):
            raise LithoscopeError("There are no facies to sum up. Import core, or classify wells.")
        lumping = project.lumping(scheme) if lumped else Lumping(scheme)
        zones, unit = list_zones(zones_in_order(wells), options.limit), usual_unit(wells[0].depth_unit)
        frame = FieldFrame(lumping.lumped, zones, unit, options.limit, options.layers)
        summer = summer_without_range(project, scheme)
        return cls(frame, lumping, summer, distributions.find_plug_targets(wells))

    def read_properties(self, well: Well, log: FaciesLog | None) -> dict[str, SummedCurve]:
        """Those that pay sums. A well that its cut-offs do not suit still has them."""
        facies, options = log or DescribedFacies(self.lumping.scheme), self.summer.options
        try:
            return summed_curves(WellSums(self.summer, well, facies))
        except LithoscopeError:
            names = {
                kind: getattr(options, kind) for kind in ("porosity", "permeability", "saturation", "shale")
            }
            return summed_curves(WellSums(replace(self.summer, options=PayOptions(**names)), well, facies))

    def measure(
        self,
        well: Well,
        log: FaciesLog | None,
        held_out: FaciesLog | None,
        properties: Mapping[str, SummedCurve],
    ) -> WellMeasures:
        scheme = self.lumping.scheme
        logs = {FINAL: lay_facies(well, scheme, log.codes if log else None).codes}
        if log:
            logs[PREDICTION] = log.codes
        if well.core.descriptions and not scheme.found_by:
            logs[CORE] = scheme.codes_at(well.core.facies, well.depth)
            if unseen := (held_out if log and log.trained_here else log):
                logs[HELD_OUT] = np.where(np.isnan(logs[CORE]), np.nan, unseen.codes)
        zoned = zone_well(
            well, {name: self.lumping.lump_codes(each) for name, each in logs.items()}, self.frame
        )
        curves = {name: properties[kind].values for name, kind in _PROPERTIES.items() if kind in properties}
        open_zones = (zone.label for zone in zones_of(well) if zone.base == np.inf)
        return WellMeasures(
            proportions.measure_thicknesses(zoned, self.frame),
            proportions.measure_layers(zoned, self.frame),
            distributions.measure_beds(zoned),
            distributions.measure_properties(zoned, curves, self.plugs),
            {name: properties[_PROPERTIES[name]].names for name in curves},
            next((name for name in open_zones if self.frame.zone_number(name) in zoned.zones), ""),
        )

    def tabulate(self, measures: Iterable[WellMeasures]) -> GeomodelTables:
        layers, wells = proportions.LayerTotals(self.frame), []
        for each in measures:
            layers.add(each.layers)
            wells.append(each._replace(layers=np.empty(0)))
        return GeomodelTables(
            proportions.fraction_table([each.thicknesses for each in wells], self.frame),
            layers.table(),
            distributions.bed_table([each.beds for each in wells], self.frame),
            distributions.property_table([each.properties for each in wells], self.frame),
            self.frame.scheme,
            self._describe(wells),
        )

    def _describe(self, wells: Sequence[WellMeasures]) -> list[str]:
        def name_wells(is_so: Callable[[proportions.WellThicknesses], object]) -> str:
            return list_first_few([each.thicknesses.well for each in wells if is_so(each.thicknesses)])

        notes = []
        if name_wells(lambda well: well.has(CORE)):
            notes.append("Final is paint, then shifted core, then the prediction.")
        if name_wells(lambda well: well.has(HELD_OUT)):
            notes.append(
                f"{HELD_OUT} is by a model that never saw the well, and is the one to compare with Core."
            )
            if lacking := name_wells(lambda well: well.has(CORE) and not well.has(HELD_OUT)):
                notes.append(f"It lacks {lacking}, so Core covers more rock.")
        if not (along_hole := name_wells(lambda well: well.reference == "MD")):
            notes.append("Thickness is vertical.")
        elif name_wells(lambda well: well.reference != "MD"):
            notes.append(f"Thickness is vertical, but along hole without a survey: {along_hole}.")
        else:
            notes.append("Thickness is along hole, as no well has a survey.")
        if empty := name_wells(lambda well: not well.has(FINAL)):
            notes.append(f"Nothing is added by a level hole, or one with no facies in the zones: {empty}.")
        if self.frame.selection:
            notes.append(f"Only the rock {self.frame.selection} counts.")
        if open_zones := [f"{each.open_zone} in {each.thicknesses.well}" for each in wells if each.open_zone]:
            notes.append(f"A zone with no base has no vertical proportions: {list_first_few(open_zones, 3)}.")
        for name in _PROPERTIES:
            if len(curves := dict.fromkeys(c for each in wells for c in each.curve_names.get(name, ()))) > 1:
                notes.append(f"{name} pools {' and '.join(curves)}. Choose one in Pay > Cut-offs.")
        return notes
