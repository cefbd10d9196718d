"""Whole jobs, which the window, the command line and the API share."""
