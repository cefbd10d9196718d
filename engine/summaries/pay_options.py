"""What counts as net, as reservoir and as pay, and which curves are summed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self, TypedDict

import numpy as np

from lithoscope.engine.base.arrays import Mask
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.inputs.expressions import parse_expression
from lithoscope.engine.logs.inputs.formulas import (
    check_formula,
    find_absent_texts,
    fix_units,
    refuse_false_facies,
    refuse_unknown_texts,
    shared_depth_unit,
)
from lithoscope.engine.logs.inputs.parameter_values import parameter_named
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.logs.inputs.values import WELL, has_input, is_depth_in_formula, unknown_input
from lithoscope.engine.logs.vertical import DEPTH_REFERENCES, depth_references
from lithoscope.engine.wells.matching import well_key
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.settings import Formula
from lithoscope.engine.wells.well import Well

EVERY_FACIES = "all"
_TYPED_DEPTH = re.compile(r"(?i)([-+]?\d+(?:\.\d*)?)\s*(m|ft)?")


class PayChoices(TypedDict, total=False):
    """The fields of `PayOptions` but `net`, as keywords, so that editors complete and check them."""

    selection: Selection
    porosity: str
    permeability: str
    depth: str
    zone_thickness: float
    reservoir: str
    pay: str
    saturation: str
    shale: str
    water_contact: str
    gas_contact: str
    min_bed: float


@dataclass(frozen=True)
class PayOptions:
    """The choices for a pay summary. Every function that sums up pay takes these as keywords."""

    net: tuple[str, ...] = ()
    """The facies that are net, by name or code, or "all". If empty, the key facies; failing those, all."""
    selection: Selection = field(default_factory=Selection)
    """Its wells, zones and depths are what is summed. Its cut-off and lasso must hold for rock to be net."""
    porosity: str = ""
    """A curve or formula. If empty, the first of PHIE, PHIF, PHIT and PHI that covers a zone's net."""
    permeability: str = ""
    """A curve or formula. If empty, a well's one curve with a name such as PERM or KLOGH."""
    depth: str = "MD"
    """MD for thickness along hole; TVD or TVDSS for vertical thickness."""
    zone_thickness: float = 0.0
    """In metres. If given, wells are cut into zones so thick, and tops are ignored."""
    reservoir: str = ""
    """The cut-off that net must also pass to be net reservoir, such as `"PHIE > PHI_CUT"`."""
    pay: str = ""
    """The cut-off that net reservoir must also pass to be net pay, such as `"SW < 0.5"`."""
    saturation: str = ""
    """The curve or formula of water saturation. If empty, SW, or the SWE or SWT that suits the porosity."""
    shale: str = ""
    """The curve or formula of shale volume. If empty, VSH or VCL."""
    water_contact: str = ""
    """The TVDSS below which there is no pay: a depth such as `"2150 m"`, or the name of a parameter."""
    gas_contact: str = ""
    """Likewise, the TVDSS above which pay is gas, and below which it is oil."""
    min_bed: float = 0.0
    """In metres. A thinner bed of net, reservoir or pay does not count."""
    recorded: tuple[Formula, ...] = ()
    """The cut-offs and contacts, with the units that they are meant in. It is filled in."""

    def __post_init__(self) -> None:
        net = [self.net] if isinstance(self.net, str | int) else self.net
        object.__setattr__(self, "net", tuple(map(str, net)))
        object.__setattr__(self, "depth", self.depth.upper())
        for name in "reservoir", "pay", "water_contact", "gas_contact":  # a contact may come as a number
            text = getattr(self, name)
            object.__setattr__(self, name, "" if text is None else str(text).strip())
        if self.depth not in DEPTH_REFERENCES:
            raise LithoscopeError(f"There is no depth called {self.depth}. Choose MD, TVD or TVDSS.")
        if self.zone_thickness and not 1 <= self.zone_thickness < np.inf:
            raise LithoscopeError("Zones must be 1 m thick or more.")
        if not 0 <= self.min_bed < np.inf:
            raise LithoscopeError("The thinnest bed must be 0 m or more.")

    @property
    def cut_offs(self) -> Selection:
        """What rock must pass to be net."""
        return replace(self.selection, wells=(), zones=(), depths=())

    @property
    def conditions(self) -> list[Formula]:
        """Every cut-off that was given."""
        further = [self.formula_of(text) for text in (self.reservoir, self.pay) if text]
        return [self.selection.cut_off, *further] if self.selection.where else further

    @property
    def contacts(self) -> list[Formula]:
        return [self.contact_of(text) for text in (self.water_contact, self.gas_contact) if text]

    @property
    def has_reservoir_or_pay(self) -> bool:
        """Whether either can differ from net."""
        return bool(self.reservoir or self.pay or self.water_contact)

    @property
    def named_curves(self) -> list[str]:
        return list(filter(None, [self.porosity, self.permeability, self.saturation, self.shale]))

    @property
    def input_names(self) -> list[str]:
        """The curves, formulas and parameters that it names."""
        read = [
            name
            for each in self.conditions + self.contacts
            for name in parse_expression(each.expression).names
        ]
        return list(dict.fromkeys([*self.selection.input_names, *read, *self.named_curves]))

    def formula_of(self, cut_off: str) -> Formula:
        return self._as_recorded(Formula("the cut-off", cut_off))

    def contact_of(self, text: str) -> Formula:
        """A formula that gives its TVDSS, in the formula's own depth unit."""
        if typed := _TYPED_DEPTH.fullmatch(text):
            contact = Formula("the contact", typed[1], depth_unit=(typed[2] or "").lower())
            return contact if contact.depth_unit else self._as_recorded(contact)
        return self._as_recorded(Formula("the contact", f"[{text}]"))

    def net_facies(self, scheme: Scheme) -> Mask | None:
        """Which of the scheme's facies are net; None if nothing says what is."""
        if EVERY_FACIES in map(str.casefold, self.net):
            return np.ones(len(scheme.facies), bool)
        chosen = [scheme.find(label) for label in self.net]
        if unknown := [label for label, facies in zip(self.net, chosen, strict=True) if not facies]:
            names = ", ".join(facies.name for facies in scheme.facies)
            raise LithoscopeError(f"There is no facies {unknown[0]} to count as net. Choose from {names}.")
        if self.net:
            return np.isin(scheme.codes, [facies.code for facies in chosen if facies])
        if (key := np.array([facies.key for facies in scheme.facies])).any():
            return key
        return np.ones(len(scheme.facies), bool) if self.cut_offs or self.conditions else None

    def settle(self, wells: Sequence[Well], are_all: bool = True) -> Self:
        """With the units that these wells give its cut-offs. It refuses what would blank every figure.

        Unless those `are_all` the wells, it may name a zone or a curve that they lack.
        """
        if not wells:
            return self
        self._check_contacts(wells, are_all)
        for condition in self.conditions:
            check_formula(condition, wells[0].formulas, wells)
            for well in wells:
                refuse_false_facies(well, condition)
            if are_all:
                refuse_unknown_texts(find_absent_texts(condition, wells[0].formulas, wells), wells)
        if are_all:
            self.selection.check(wells)
            for name in self.named_curves:
                if not any(has_input(well, name) for well in wells):
                    raise unknown_input(name, wells)
        cut_offs = [fix_units(self.formula_of(text), wells) for text in (self.reservoir, self.pay) if text]
        contacts = [_with_depth_unit(each, wells) for each in self.contacts if not each.depth_unit]
        kept = [each for each in self.contacts if each in self.recorded]
        selection = self.selection.with_units_of(wells)
        return replace(self, selection=selection, recorded=(*cut_offs, *contacts, *kept))

    def find_absent_names(self, well: Well) -> set[tuple[str, str]]:
        """As `Selection.find_absent_names`, for all the cut-offs, and the wells and curves that it names."""
        absent = [find_absent_texts(each, well.formulas, [well]) for each in self.conditions]
        absent.append(
            {(WELL, name) for name in self.selection.wells if well_key(name) != well_key(well.name)}
        )
        absent.append({(name, "") for name in self.named_curves if not has_input(well, name)})
        return self.selection.find_absent_names(well).union(*absent)

    def _as_recorded(self, formula: Formula) -> Formula:
        same = (
            each
            for each in self.recorded
            if (each.name, each.expression) == (formula.name, formula.expression)
        )
        return next(same, formula)

    def _check_contacts(self, wells: Sequence[Well], are_all: bool) -> None:
        for text in filter(None, [self.water_contact, self.gas_contact]):
            if not _TYPED_DEPTH.fullmatch(text) and not parameter_named(wells[0], text):
                raise LithoscopeError(
                    f"The contact {text} is neither a depth nor a parameter. Write its TVDSS, as in 2150 m, "
                    "or add it to the table of parameters."
                )
            if (column := parameter_named(wells[0], text)) and column.unit.lower() not in ("", "m", "ft"):
                raise LithoscopeError(
                    f"{text} is in {column.unit}, and a contact is in m or ft. Choose another."
                )
            if are_all and not any("TVDSS" in depth_references(well) for well in wells):
                raise LithoscopeError(
                    "A contact is in TVDSS, which no well can give. Import surveys and reference elevations."
                )


def _with_depth_unit(contact: Formula, wells: Sequence[Well]) -> Formula:
    """A parameter that states m or ft can be read in either. A bare number is in the wells' one unit."""
    states_unit = any(
        is_depth_in_formula(wells[0], name) for name in parse_expression(contact.expression).names
    )
    return replace(contact, depth_unit="m" if states_unit else shared_depth_unit(wells, "the contact"))
