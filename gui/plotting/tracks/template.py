"""Track templates. A trace names an input, a curve or a plug measurement, so one template serves any well."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import cache
from typing import Any, Self

import numpy as np
from PySide6.QtCore import QSettings

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.logs.inputs.plug_values import PLUGS
from lithoscope.engine.logs.processing.edited_values import CURVE_PREFIX
from lithoscope.resources import FOLDER

FILLS = {
    "none": "No fill",
    "left": "To the left",
    "right": "To the right",
    "zero": "Either side of zero",
    "crossover": "Crossover with the curve above",
}
AUTOMATIC = "Automatic"
"""The name of the tracks that follow the data: the CPI where there are rock properties, or the usual logs."""
CPI, USUAL_LOGS = "CPI", "Usual logs"
"""These two have no tracks until they are fitted to a well."""
FLAGS = "flags:Net and pay"
"""As a trace's source, it stands for the columns of flags, as FACIES_FINAL does for one of facies."""


@dataclass(frozen=True)
class Trace:
    source: str
    left: float
    right: float
    colour: str
    logarithmic: bool = False
    dashed: bool = False
    wrap: bool = False
    fill: str = "none"
    band: tuple[str, ...] = ()
    """Two sources, low and high, between which its range is shaded."""
    unit: str = ""
    """That of its scale, to which each well's values are brought. If empty, they are drawn as they are."""

    @property
    def name(self) -> str:
        return self.source.removeprefix(CURVE_PREFIX).removeprefix(PLUGS).removeprefix("flags:")

    def share_of(self, values: Floats) -> Floats:
        """How far across the track each lies, from 0 at the left to 1 at the right."""
        left, right = self.left, self.right
        if self.logarithmic:
            values, left, right = np.log(np.maximum(values, 1e-9)), np.log(left), np.log(right)
        return np.clip((values - left) / (right - left), -3, 4)


Track = tuple[Trace, ...]


@dataclass(frozen=True)
class Template:
    name: str
    tracks: tuple[Track, ...]

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        def read_trace(item: Mapping[str, Any]) -> Trace:
            return replace(Trace(**item), band=tuple(item.get("band", ())))

        return cls(data["name"], tuple(tuple(map(read_trace, track["traces"])) for track in data["tracks"]))

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "tracks": [{"traces": list(map(asdict, track))} for track in self.tracks]}


@cache
def built_in() -> dict[str, Template]:
    found = (
        Template.from_json(json.loads(path.read_bytes())) for path in sorted(FOLDER.glob("templates/*.json"))
    )
    return {template.name: template for template in (Template(CPI, ()), Template(USUAL_LOGS, ()), *found)}


def templates() -> dict[str, Template]:
    """The built-in ones, and those that this user has saved."""
    saved = map(Template.from_json, json.loads(str(QSettings().value("templates", "[]"))))
    return built_in() | {template.name: template for template in saved}


def save_template(template: Template) -> None:
    kept = (templates() | {template.name: template}).values()
    QSettings().setValue("templates", json.dumps([t.to_json() for t in kept if t != built_in().get(t.name)]))


def template_of(layout: Mapping[str, Any]) -> Template | None:
    """The project's chosen template, or None if its tracks follow the data."""
    return Template.from_json(layout["template"]) if layout.get("template") else None
