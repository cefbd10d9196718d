"""The most that a table may hold. Each is well above what people bring, and bounds memory and time."""

from lithoscope.engine.formats.text import MEGABYTE

MOST_BYTES = 512 * MEGABYTE
"""Of a file, and of a workbook once unpacked."""
MOST_CHARACTERS = 10_000
"""In a cell."""
MOST_ROWS = 2_000_000
MOST_CELLS = 20_000_000
"""A table of logs is held as numbers, and has the next two limits in place of these."""
MOST_LOG_VALUES = 100_000_000
MOST_LOG_CHARACTERS = 250_000_000
"""In a column of text, whose every cell takes as much room as its longest."""
MOST_STATIONS = 200_000
MOST_PLUGS = 200_000
MOST_CORE_SHIFTS = 5000
"""These three are for one well."""
