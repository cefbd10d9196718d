"""Dialogs that import, prepare, train and export."""
