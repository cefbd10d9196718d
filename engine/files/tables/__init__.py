"""Tops, zones, core and locations from the tables that people keep them in."""

from lithoscope.engine.files.tables.headings import FIELDS
from lithoscope.engine.files.tables.kinds import guess_kind
from lithoscope.engine.files.tables.preview import TablePreview, preview_table

__all__ = ["FIELDS", "TablePreview", "guess_kind", "preview_table"]
