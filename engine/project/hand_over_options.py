"""What a project's hand-over and its report hold. The window, the command line and Python all read these."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypedDict

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import split_list
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.wells.predictions import source_name_for

SECTIONS = {
    "summary": "Summary",
    "data": "Data and core shifts",
    "facies": "Facies and their held-out scores",
    "parameters": "Parameters and formulas",
    "summation": "Summation",
    "proportions": "Proportions",
    "cpi": "Each well's CPI",
    "edits": "Edits and assumptions",
    "model": "Appendix: the model",
}
"""Those of the report, in order."""

CURVES = {
    "TVDSS": "True vertical depth below sea level, positive downward",
    "ZONE": "Zone, by its code in zones.csv",
    "FACIES": "Final facies, by its code in legend.csv: paint, then shifted core, then the prediction",
    "FACIES_SRC": "Source of the facies: 1 is the prediction, 2 is core and 3 is paint",
    "PROB_": "With a code after it, the probability of that facies. It is 1 or 0 in core and paint",
    "VSH": "Shale volume",
    "PHIT": "Total porosity",
    "PHIE": "Effective porosity",
    "PORO": "Porosity that pay sums, where that is not simply PHIE or PHIT",
    "SW": "Water saturation",
    "PERM": "Permeability, as pay sums it. Where it is predicted, that is its expected value",
    "PERM_GEO": "Predicted permeability as a geometric mean, for statistics of log permeability",
    "NET_FLAG": "1 in net, and 0 in other rock",
    "RES_FLAG": "1 in net reservoir",
    "PAY_FLAG": "1 in net pay",
}
"""The curves of a hand-over, by their usual names."""

USUAL_TITLE = "Petrophysical evaluation"
MOST_LAYERS = 200
_MNEMONIC = re.compile(r"[A-Za-z][\w-]{0,31}", re.ASCII)


class HandOverKeywords(TypedDict, total=False):
    """The fields of `HandOverOptions` as keywords, so that editors complete and check them."""

    title: str
    author: str
    date: str
    leave_out: Sequence[str]
    scale: int
    selection: Selection
    names: Mapping[str, str]
    curves: Sequence[str]
    layers: int


@dataclass(frozen=True)
class HandOverOptions:
    """The choices for a hand-over and its report. A project saves them, and keywords replace each."""

    title: str = ""
    """Of the report. If empty, "Petrophysical evaluation"."""
    author: str = ""
    date: str = ""
    """As it is to be printed. If empty, the day on which the report is written."""
    leave_out: tuple[str, ...] = ()
    """Of the report: summary, data, facies, parameters, summation, proportions, cpi, edits or model."""
    scale: int = 0
    """Of every CPI, as 500 for 1:500. If 0, a usual well takes two pages, or one among over 60 wells."""
    selection: Selection = field(default_factory=Selection)
    """The wells, zones and depths to hand over."""
    names: Mapping[str, str] = field(default_factory=dict)
    """Other names for curves, such as `{"FACIES": "LITH"}`."""
    curves: tuple[str, ...] = ()
    """Further logs, curves or formulas for the LAS files, such as GR."""
    layers: int = 10
    """Into how many each zone is cut, for its vertical proportion curve."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "leave_out", tuple(map(str.lower, split_list(self.leave_out))))
        object.__setattr__(self, "curves", split_list(self.curves))
        object.__setattr__(self, "names", self._check_names())
        if unknown := [name for name in self.leave_out if name not in SECTIONS]:
            raise LithoscopeError(
                f"The report has no section {unknown[0]}. Choose from {', '.join(SECTIONS)}."
            )
        if self.scale and not 10 <= self.scale <= 20_000:
            raise LithoscopeError("The scale must be from 1:10 to 1:20000. Give 500 for 1:500.")
        if not 1 <= self.layers <= MOST_LAYERS:
            raise LithoscopeError(f"A zone can be cut into 1 to {MOST_LAYERS} layers.")
        if self.selection.where or self.selection.lasso:
            raise LithoscopeError("A hand-over is limited by wells, zones and depths, and not by a cut-off.")

    def _check_names(self) -> dict[str, str]:
        usual = {name.upper(): name for name in (*self.curves, *CURVES)} | {"PROB": "PROB_"}
        names = {}
        for old, new in self.names.items():
            if not (known := usual.get(old.strip().upper())):
                choices = ", ".join([*CURVES, *self.curves])
                raise LithoscopeError(f"A hand-over has no curve {old} to rename. Choose from {choices}.")
            if not _MNEMONIC.fullmatch(new := new.strip()):
                raise LithoscopeError(f'"{new}" cannot be a LAS mnemonic. Use letters, digits and _.')
            if new != known:
                names[known] = new
        taken = ["DEPT", "DEPTH"]
        for name in (*CURVES, *self.curves):
            if (new := _name_among(names, name).upper()) in taken:
                raise LithoscopeError(f"A hand-over would have two curves called {new}. Rename or drop one.")
            taken.append(new)
        return names

    def name_of(self, curve: str) -> str:
        """What one of `CURVES`, or of the further curves, is to be called."""
        return _name_among(self.names, curve)

    @property
    def limit(self) -> Selection:
        """The zones and depths that are handed over, in whichever wells."""
        return replace(self.selection, wells=())

    @property
    def sections(self) -> list[str]:
        return [name for name in SECTIONS if name not in self.leave_out]


def _name_among(names: Mapping[str, str], curve: str) -> str:
    """The source follows the name of the facies, by which it is known when the file is opened again."""
    usual = source_name_for(names.get("FACIES", "FACIES")) if curve == "FACIES_SRC" else curve
    return names.get(curve, usual)
