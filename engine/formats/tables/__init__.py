"""Tops, zones, core and locations from the tables that people keep them in."""

from lithoscope.engine.formats.tables.headings import FIELDS
from lithoscope.engine.formats.tables.kinds import guess_kind
from lithoscope.engine.formats.tables.preview import TablePreview, preview_table

__all__ = ["FIELDS", "TablePreview", "guess_kind", "preview_table"]
