"""Dialogs that set up a run."""
