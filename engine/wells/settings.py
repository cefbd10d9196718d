"""What holds for a whole field: its table of parameters, its formulas and its normalisations.

A project owns one set, which all its wells refer to. A model keeps the part that its inputs need.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lithoscope.engine.wells.parameters import ParameterTable


@dataclass(frozen=True)
class Formula:
    """A named expression over curves, roles, zones and other formulas, such as `(GR - 20) / 100`."""

    name: str
    expression: str
    unit: str = ""
    depth_unit: str = ""
    """The unit in which the expression reads depths. If empty, each well's own."""
    curve_units: Mapping[str, str] = field(default_factory=dict)
    """The unit in which it reads each plain curve, where the expression itself does not show one."""
    as_written: bool = False
    """Whether it converts no unit that it has not recorded, as in a model saved in format 2."""
    fitted_to: str = ""
    """For a fit to plugs: a digest of the formulas and parameters that it rested on."""

    def __repr__(self) -> str:
        return f"<Formula {self.name} = {self.expression}>"


@dataclass(frozen=True)
class Normalisation:
    """Brings an input's low and high percentiles to those of a reference well."""

    input: str
    reference: str
    targets: tuple[tuple[str, float, float], ...]
    """Zone, low and high in the reference. The zone "" is the whole log."""
    counts_left_out: bool = False
    """Whether samples that are left out count towards the percentiles, as they do in models of format 1."""
    only_zones: tuple[str, ...] = ()
    only_depths: tuple[tuple[float, float], ...] = ()
    """In metres. Where a model's selection gives zones or depths, only their samples count."""


@dataclass(frozen=True)
class FieldSettings:
    parameters: ParameterTable = field(default_factory=ParameterTable)
    formulas: tuple[Formula, ...] = ()
    normalisations: tuple[Normalisation, ...] = ()

    def over(self, others: "FieldSettings") -> "FieldSettings":
        """With the others' too, but for those that it has of its own."""
        formulas = {each.name.casefold(): each for each in (*others.formulas, *self.formulas)}
        normalisations = {each.input: each for each in (*others.normalisations, *self.normalisations)}
        parameters = self.parameters.over(others.parameters)
        return FieldSettings(parameters, tuple(formulas.values()), tuple(normalisations.values()))
