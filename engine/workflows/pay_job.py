"""Summing up wells by a model, with the choices and settings that a project or a command gives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.evaluation.review import classify_and_review
from lithoscope.engine.evaluation.run import check_gives_facies
from lithoscope.engine.formats.export.files import Export
from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.learning.model import BaseModel
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.logs.inputs.values import has_input
from lithoscope.engine.summaries.cut_off_sweep import CutOffSweep
from lithoscope.engine.summaries.pay import PaySummer, WellSums
from lithoscope.engine.summaries.pay_audit import audit_curves
from lithoscope.engine.summaries.pay_options import PayOptions
from lithoscope.engine.summaries.zone_pay import ZonePay
from lithoscope.engine.wells.final_facies import DescribedFacies
from lithoscope.engine.wells.parameters import ParameterCell
from lithoscope.engine.wells.predictions import FaciesLog, is_stale
from lithoscope.engine.wells.settings import FieldSettings
from lithoscope.engine.wells.well import Well

if TYPE_CHECKING:
    from lithoscope.engine.project.project import Project


class WellPay(NamedTuple):
    zones: list[ZonePay]
    absent_names: set[tuple[str, str]]
    """As `Selection.find_absent_names` gives them. Only the whole batch can show that one is misspelt."""
    swept: Floats | None = None
    """What `CutOffSweep.sum_well` gave, in place of zones."""
    own_parameters: tuple[ParameterCell, ...] = ()
    """The rows that name this well, which a batch may have given to it alone."""


@dataclass(frozen=True)
class PayJob:
    """Classifies a well and sums it up."""

    model: Model
    summer: PaySummer
    settings: FieldSettings
    """Those of the project, on whose parameters, formulas and normalisations a cut-off may rest."""
    by_facies: bool = False
    sweep: CutOffSweep | None = None

    @classmethod
    def choose(
        cls, source: Model | Project, project: Project | None, options: dict[str, Any], has_own_wells: bool
    ) -> Self:
        """The options, over any that the project has saved. Each part of a selection counts by itself."""
        model = check_gives_facies(source if isinstance(source, BaseModel) else source.model_in_use())
        model = model.with_everywhere() if options.pop("everywhere", False) else model
        by_facies = options.pop("by_facies", False)
        saved = project.pay_options(model.scheme) if project else PayOptions()
        selection = saved.selection if has_own_wells else replace(saved.selection, wells=())
        selection = selection.updated_by(options.pop("selection", Selection()))
        summer = PaySummer.for_model(model, replace(saved, selection=selection, **options))
        if summer.is_net is None:
            names = ", ".join(facies.name for facies in model.scheme.facies)
            raise LithoscopeError(
                f"The scheme has no key facies. Give a cut-off, or say which are net (--net): {names}."
            )
        return cls(model, summer, project.settings if project else FieldSettings(), by_facies)

    def check(self, given: Sequence[Well], are_all: bool = True) -> Self:
        """With the units that the wells give its cut-offs. It refuses what would make every figure blank."""
        options, wells = self.summer.options, self.prepare_wells(given)
        for name in options.input_names:
            holder = next((well for well in given if name in well.headings), None)
            if (
                holder
                and is_stale(holder.headings[name])
                and not any(has_input(well, name) for well in wells)
            ):
                raise LithoscopeError(f"{name} is stale in every well. Predict it again.")
        return replace(self, summer=replace(self.summer, options=options.settle(wells, are_all)))

    def varying(self, curve: str, wells: Sequence[Well]) -> Self:
        """A job that sweeps the limit on a curve. These wells show which limits to try."""
        return replace(self, sweep=CutOffSweep.plan(self.summer, curve, self.prepare_wells(wells)))

    def prepare_wells(self, wells: Sequence[Well]) -> list[Well]:
        """As cut-offs read them, but before they are classified."""
        facies, prepare = DescribedFacies(self.model.scheme), self.model.preparation.prepare_for_pay
        return [replace(prepare(self.with_settings(well)), facies_in_use=facies) for well in wells]

    def with_settings(self, well: Well) -> Well:
        return (
            well
            if well.settings == self.settings
            else replace(well, settings=well.settings.over(self.settings))
        )

    def __call__(self, _: int, well: Well, doubts: list[str]) -> WellPay:
        well, options = self.with_settings(well), self.summer.options
        absent = options.find_absent_names(self.prepare_wells([well])[0] if options.named_curves else well)
        if not options.selection.includes(well):
            return WellPay([], absent)
        log, review = classify_and_review(self.model, well)
        if self.sweep:
            return WellPay([], absent, self.sweep.sum_well(well, log))
        zones = self.summer.sum_well(well, log, self.by_facies)
        if reasons := [*review.reasons, *doubts]:
            remark = f"Needs a look: {'; '.join(reasons)}."
            zones = [
                each if each.facies else each._replace(remarks=f"{each.remarks} {remark}".strip())
                for each in zones
            ]
        return WellPay(zones, absent, own_parameters=well.settings.parameters.cells_of_well(well.name))

    def add_flags(self, export: Export, well: Well, log: FaciesLog) -> Export:
        """The export with the flags, and with the curves that were summed."""
        contents = export.contents
        if not self.summer.options.selection.includes(well):
            return export._replace(notes=[*export.notes, f"{well.name} is not summed, so it has no flags."])
        curves = audit_curves(self.summer, WellSums(self.summer, well, log))
        taken = [heading.mnemonic for heading in curves if heading.mnemonic in well.headings]
        notes = [f"{well.name} already has a {name} curve, so the new one is numbered." for name in taken[:1]]
        return Export(contents._replace(added={**contents.added, **curves}), export.notes + notes)
