"""Tops, zones, core, plugs, surveys and locations from the tables that people keep them in."""

from lithoscope.engine.formats.tables.headings import FIELDS
from lithoscope.engine.formats.tables.kinds import guess_kind
from lithoscope.engine.formats.tables.preview import TablePreview, preview_table
from lithoscope.engine.formats.tables.table import TableChoices, columns_chosen

__all__ = ["FIELDS", "TableChoices", "TablePreview", "columns_chosen", "guess_kind", "preview_table"]
