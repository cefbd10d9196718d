"""Tops, zones, core, plugs, surveys and locations from the tables that people keep them in."""
