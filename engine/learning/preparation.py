"""How a model turns any well into inputs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.base.errors import MissingCurve
from lithoscope.engine.base.names import name_key, zone_key
from lithoscope.engine.learning.held_out_inputs import refuse_held_out_curves, with_held_out_curves
from lithoscope.engine.learning.input_choice import (
    category_key,
    define_inputs,
    find_input,
    refuse_core_in_inputs,
)
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.logs.inputs.expressions import rename_input
from lithoscope.engine.logs.inputs.formulas import fix_units, formulas_needed
from lithoscope.engine.logs.inputs.lineage import parameters_read
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.logs.inputs.standard import INPUTS, Input
from lithoscope.engine.logs.inputs.values import (
    CATEGORY_MARK,
    are_measured,
    curve_for,
    default_inputs,
    formula_named,
    has_input,
    input_categories,
    input_values,
    is_modelled_as_log,
    measured_values,
    names_read,
)
from lithoscope.engine.logs.processing.aliases import aliases_of, inherit_aliases
from lithoscope.engine.logs.processing.bad_hole import combine_rules, left_out_mask, shared_rules
from lithoscope.engine.logs.processing.normalisation import limit_normalisation
from lithoscope.engine.logs.roles.values import has_role
from lithoscope.engine.logs.vertical import vertical_depth
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.wells.depths import METRES
from lithoscope.engine.wells.parameters import MARINE
from lithoscope.engine.wells.predictions import without_stale_predictions
from lithoscope.engine.wells.settings import FieldSettings, Normalisation
from lithoscope.engine.wells.well import Alias, Exclusions, Well
from lithoscope.engine.wells.zones import respell_zones, zone_limits, zones_of


@dataclass(frozen=True)
class Preparation:
    """How a model turns any well into inputs, the same in training as afterwards."""

    definitions: tuple[Input, ...]
    logarithms: tuple[str, ...]
    """The inputs that are taken as log10."""
    zones: tuple[str, ...]
    """The zones that it was trained on; empty if tops played no part."""
    settings: FieldSettings
    """The parameters, formulas and normalisations that its inputs and its selection need."""
    selection: Selection
    """Samples outside it are not classified. It names no wells."""
    bad_hole: Exclusions
    """The training wells' limits of washout and density correction, and whether logs were screened."""
    aliases: tuple[Alias, ...]
    ignores_signs: bool = False
    """Whether zones match by their letters and digits alone, as in a model saved in format 1."""

    @classmethod
    def learn(
        cls, wells: Sequence[Well], recipe: Recipe, labelled: Sequence[Mask], others: Iterable[Well] = ()
    ) -> Self:
        """From the training wells. The reference of a normalisation may be among the `others`."""
        named = [*recipe.inputs, *recipe.selection.input_names]
        refuse_held_out_curves(wells, named)
        wells = [with_held_out_curves(well, named) for well in wells]
        selection = replace(recipe.selection, wells=()).with_units_of(wells)
        definitions = define_inputs(wells, recipe.inputs or default_inputs(wells), recipe.scales)
        chosen = {find_input(wells, name).name: scale for name, scale in recipe.scales.items()}
        logarithms = [
            each.name
            for each in definitions
            if chosen.get(each.name, "log" if recipe.log10 and is_modelled_as_log(each) else "") == "log"
        ]
        names = [*(each.name for each in definitions), *selection.input_names]
        refuse_core_in_inputs(wells, selection.input_names)
        given = FieldSettings()
        for well in wells:
            given = well.settings.over(given)
        formulas = [fix_units(each, wells) for each in formulas_needed(names, given.formulas)]
        read = {name_key(name) for each in formulas for name in names_read(each, formulas)}
        read |= set(map(name_key, names))
        references = {well.name: well for well in (*others, *wells)}
        normalisations = [
            _limit_to(selection, each, references.get(each.reference))
            for each in given.normalisations
            if _is_read(each.input, read)
        ]
        in_formulas = [*(each.name for each in formulas), *selection.input_names]
        used = [
            each.name
            for each in parameters_read(wells[0].with_settings(parameters=given.parameters), in_formulas)
        ]
        parameters = given.parameters.for_model([*used, MARINE] if _is_read("NM-M", read) else used)
        selected = [mask & selection.mask(well) for well, mask in zip(wells, labelled, strict=True)]
        preparation = cls(
            tuple(definitions),
            tuple(logarithms),
            _labelled_zones(wells, selected),
            FieldSettings(parameters, tuple(formulas), tuple(normalisations)),
            selection,
            shared_rules(wells),
            aliases_of(wells),
        )
        if not are_measured(preparation.columns).any():
            raise MissingCurve(
                "There is no log to train on. Assign curves to roles, or name the curves to use as inputs."
            )
        return preparation

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.definitions)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """What a method sees: each input, or for categories one column each, which is 1 or 0."""
        columns = []
        for each in self.definitions:
            if each.scale == "categories":
                columns += [each.name + CATEGORY_MARK + category for category in each.categories]
            else:
                columns.append(each.name)
        return tuple(columns)

    @cached_property
    def parameter_names(self) -> tuple[str, ...]:
        """Those that it reads from a well's own table, where that has them."""
        return MARINE, *self.settings.parameters.columns

    def title_of(self, name: str) -> str:
        """An input's name as the method sees it."""
        return f"log10 {name}" if name in self.logarithms else name

    def prepare_well(self, well: Well) -> Well:
        """The well as the model reads it: with its settings, and with other models' curves held out."""
        return with_held_out_curves(self._with_settings(well), [*self.inputs, *self.selection.input_names])

    def _with_settings(self, well: Well) -> Well:
        """The well with the model's zones, reference, formulas, aliases and bad-hole rules."""
        parameters = well.settings.parameters.for_model(self.parameter_names).over(self.settings.parameters)
        prepared = replace(
            inherit_aliases(without_stale_predictions(well), self.aliases),
            settings=replace(self.settings, parameters=parameters),
            exclusions=combine_rules(well.exclusions, self.bad_hole),
            core=replace(well.core, plugs=None) if well.core.plugs else well.core,  # never an input
        )
        if not self.ignores_signs:
            return prepared
        normalised = [zone for each in self.settings.normalisations for zone, *_ in each.targets]
        return respell_zones(prepared, [*self.zones, *normalised])

    def with_model_formulas(self, well: Well) -> Well:
        """The well with the model's formulas and parameters beside its own, for exports and summaries.

        One that is named like a curve of the well, such as VSH, becomes VSH_MODEL, and hides nothing.
        """
        lent = [
            replace(each, as_written=False)
            for each in self.settings.formulas
            if not formula_named(well, each.name)
        ]
        for old in [each.name for each in lent if curve_for(well, each.name)]:
            new = f"{old}_MODEL"
            lent = [replace(each, name=new) if each.name == old else each for each in lent]
            lent = [replace(each, expression=rename_input(each.expression, old, new)) for each in lent]
        parameters = well.settings.parameters.over(self.settings.parameters)
        return well.with_settings(formulas=(*lent, *well.formulas), parameters=parameters)

    def prepare_for_pay(self, well: Well) -> Well:
        """The well with its logs as the model reads them, so that a cut-off reads the same ones.

        Predicted curves stay those of the final fit, as nothing is being scored.
        """
        prepared = self._with_settings(well)
        settings = FieldSettings(normalisations=prepared.settings.normalisations).over(well.settings)
        return self.with_model_formulas(replace(prepared, tops=well.tops, core=well.core, settings=settings))

    def missing_inputs(self, well: Well) -> list[str]:
        well = self.prepare_well(well)
        return [name for name in self.inputs if not has_input(well, name)]

    def lacks_tops(self, well: Well) -> bool:
        """Whether the model leans on stratigraphy, and the well has none."""
        if well.tops:
            return False
        needed = [each.name for each in self.definitions if each.source == "tops"]
        has_ready_made = any(has_role(well, name) for name in needed)
        return bool(self.selection.zones or (self.zones and needed and not has_ready_made))

    def logs(self, well: Well, in_any_zone: bool = False) -> WellLogs:
        """The well's inputs. They are missing outside the zones trained on, unless `in_any_zone`."""
        well = self.prepare_well(well)
        values = np.empty((well.row_count, len(self.columns)), order="F")
        columns = (column for each in self.definitions for column in self._columns_of(well, each))
        for position, column in enumerate(columns):
            values[:, position] = column
        values[left_out_mask(well)] = np.nan
        if self.selection:
            values[~self.selection.mask(well)] = np.nan
        zone = self._zone_positions(well)
        if zone is not None and not in_any_zone:
            values[zone < 0] = np.nan
        top, base = zone_limits(well) if self.zones else [np.full(len(values), np.nan)] * 2
        return WellLogs(
            depth=well.depth * well.metres,
            names=self.columns,
            values=values,
            zone_top=top * well.metres,
            zone_base=base * well.metres,
            zone=zone,
            tvdss=_tvdss_in_metres(well),
            location=well.location,
        )

    def _zone_positions(self, well: Well) -> Ints | None:
        """Each sample's place among the model's zones, or -1."""
        if not (self.zones and well.tops):
            return None
        known, zones = {zone_key(name): place for place, name in enumerate(self.zones)}, zones_of(well)
        places = [known.get(zone_key(zone.label), -1) for zone in zones]
        return np.array([*places, -1], np.int32)[zones.index_at(well.depth)]

    def _columns_of(self, well: Well, each: Input) -> list[Floats]:
        if each.scale != "categories":
            values = input_values(well, each.name, each.unit)
            return [np.log10(np.maximum(values, each.floor)) if each.name in self.logarithms else values]
        # A category that training never met counts as missing.
        found = input_categories(well, each.name)
        known = {category_key(each, name): float(number) for number, name in enumerate(each.categories)}
        numbers = np.array([*(known.get(category_key(each, name), np.nan) for name in found.names), np.nan])
        at_samples = numbers[found.positions]
        return [np.where(np.isnan(at_samples), np.nan, at_samples == number) for number in known.values()]


def _limit_to(selection: Selection, normalisation: Normalisation, reference: Well | None) -> Normalisation:
    """Samples outside the selected zones and depths count no more than those that are left out."""
    if reference is None or not (selection.zones or selection.depths):
        return normalisation
    metres = METRES.get(selection.depth_unit, reference.metres)
    depths = tuple((top * metres, base * metres) for top, base in selection.depths)
    values = measured_values(reference, normalisation.input)
    return limit_normalisation(normalisation, reference, values, selection.zones, depths)


def _tvdss_in_metres(well: Well) -> Floats | None:
    try:
        return vertical_depth(well, "TVDSS") * well.metres
    except MissingCurve:
        return None


def _is_read(name: str, keys: set[str]) -> bool:
    """A formula may call an input by its role, as RT for Rta."""
    roles = INPUTS[name].requires if name in INPUTS else ()
    return name_key(name) in keys or (len(roles) == 1 and name_key(roles[0]) in keys)


def _labelled_zones(wells: Sequence[Well], labelled: Sequence[Mask]) -> tuple[str, ...]:
    """The zones that hold labels, provided that most labels lie in one."""
    names: dict[str, str] = {}
    zoned = 0
    for well, mask in zip(wells, labelled, strict=True):
        zones = zones_of(well)
        index = zones.index_at(well.depth)[mask & ~left_out_mask(well)]
        zoned += int((index >= 0).sum())
        for number in np.unique(index[index >= 0]):
            names.setdefault(zone_key(zones.items[number].label), zones.items[number].label)
    return tuple(names.values()) if 2 * zoned >= sum(mask.sum() for mask in labelled) else ()
