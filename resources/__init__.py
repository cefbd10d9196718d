"""Roles, schemes, track templates and icons: data, not code."""

from pathlib import Path

FOLDER = Path(__file__).parent
