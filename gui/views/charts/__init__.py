"""Crossplots, histograms, maps and other charts."""
