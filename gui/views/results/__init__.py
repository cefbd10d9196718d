"""Scores of runs, and the wells that need a look."""
