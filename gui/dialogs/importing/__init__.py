"""Dialogs that check a file before it is imported."""
