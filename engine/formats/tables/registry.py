"""The kinds of table, and the files that hold them. The window uses this before any reader is imported."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from lithoscope.engine.formats.tables.kinds.contract import TableKind


class Entry(NamedTuple):
    title: str
    """In File > Import, or "" for a kind that is not imported."""
    tip: str = ""
    tried: float = 0
    """A table that several kinds recognise is of the one that is tried first."""
    applied: float = 9
    """Tables that come together are applied in this order, as vertical tops need their survey."""


KINDS = {
    "tops": Entry("&Tops", "Import formation tops", tried=4, applied=5),
    "zones": Entry("&Zones", "Import a table of which zones are marine", tried=6, applied=6),
    "core": Entry("&Core", "Import core facies, as intervals or samples", tried=3, applied=7),
    "plugs": Entry("Core &plugs", "Import a laboratory's measurements on core plugs", tried=1, applied=8),
    "parameters": Entry(
        "Table of p&arameters", "Import numbers by well, zone and facies", tried=0.5, applied=8.5
    ),
    "survey": Entry("&Deviation surveys", "Import surveys, for true vertical depth", tried=2, applied=4),
    "elevations": Entry("Reference &elevations", tried=9, applied=3),
    "locations": Entry("&Locations", tried=7, applied=2),
    "scheme": Entry("&Scheme", tried=8, applied=1),
    "logs": Entry("", tried=5),
}
"""Each is the `KIND` of the file of its name in `kinds`."""

TABLE_SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".tab", ".dat", ".prn", ".asc", ".xlsx", ".xlsm", ".xls"),
    *(".dev", ".tops", ".rmswell", ".w"),
)
UNREAD_SUFFIXES = (".xlsb", ".ods", ".numbers")
"""Of spreadsheets that must first be saved in another format."""

TABLE_PATTERNS = " ".join(f"*{suffix}" for suffix in TABLE_SUFFIXES)
"""For a file dialog."""


def table_kind(name: str) -> "TableKind":
    return import_module(f"{__package__}.kinds.{name}").KIND


def all_kinds() -> "list[TableKind]":
    return list(map(table_kind, KINDS))


def kinds_as_applied() -> "list[TableKind]":
    return sorted(all_kinds(), key=lambda kind: KINDS[kind.name].applied)


def previewed_kinds() -> list[str]:
    """The names of those whose columns the user can check and choose."""
    return [kind.name for kind in all_kinds() if kind.needed]
