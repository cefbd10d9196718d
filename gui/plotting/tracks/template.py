"""Track templates. A trace names an input or a mnemonic, so that one template serves every well."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any, Self

from PySide6.QtCore import QSettings

from lithoscope.resources import FOLDER

FILLS = {
    "none": "No fill",
    "left": "To the left",
    "right": "To the right",
    "zero": "Either side of zero",
    "crossover": "Crossover with the curve above",
}
RAW = "curve:"
"""Marks a source as a curve just as it was read, where otherwise it is an input."""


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


@dataclass(frozen=True)
class Template:
    name: str
    tracks: tuple[tuple[Trace, ...], ...]

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(
            data["name"],
            tuple(tuple(Trace(**trace) for trace in track["traces"]) for track in data["tracks"]),
        )

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "tracks": [{"traces": list(map(asdict, track))} for track in self.tracks]}


@cache
def built_in() -> dict[str, Template]:
    found = (
        Template.from_json(json.loads(path.read_bytes())) for path in sorted(FOLDER.glob("templates/*.json"))
    )
    return {template.name: template for template in found}


def templates() -> dict[str, Template]:
    """The built-in ones, and those that this user has saved."""
    saved = map(Template.from_json, json.loads(str(QSettings().value("templates", "[]"))))
    return built_in() | {template.name: template for template in saved}


def save_template(template: Template) -> None:
    kept = (templates() | {template.name: template}).values()
    QSettings().setValue("templates", json.dumps([t.to_json() for t in kept if t != built_in().get(t.name)]))


def template_of(layout: Mapping[str, Any]) -> Template:
    return Template.from_json(layout["template"]) if "template" in layout else built_in()["Dubois 2004"]
