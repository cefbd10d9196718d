"""Errors, arrays, names, progress and parallel work: what every other layer uses."""
