"""A table of facies, with their codes and looks. `formats/schemes.py` reads and writes it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from lithoscope.engine.formats.schemes import HEADINGS, load_scheme
from lithoscope.engine.formats.tables.guess import has_fields
from lithoscope.engine.formats.tables.kinds.contract import AnyProject, Imported, TableKind
from lithoscope.engine.formats.tables.layout import Layout
from lithoscope.engine.wells.scheme import Scheme


class SchemeKind(TableKind):
    name = "scheme"
    headings = HEADINGS

    def recognises(self, layout: Layout) -> bool:
        return has_fields(layout, "code", "name") or has_fields(layout, "name", "colour")

    def read_without_preview(self, path: Path) -> Callable[[AnyProject], Imported]:
        return partial(_use_scheme, load_scheme(path))


KIND = SchemeKind()


def _use_scheme(scheme: Scheme, project: AnyProject) -> Imported:
    project = project.with_scheme(scheme, keep=True)
    doubts = [f"It has no facies {label}." for label in scheme.unknown(project.core_labels)]
    return Imported(project, f"Core is now read with the scheme “{scheme.name}”.", doubts)
