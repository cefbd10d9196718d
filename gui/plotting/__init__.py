"""Figures, legends, patterns and log tracks, on screen and on paper."""
