"""Dialogs that get wells ready: tables, roles, core shifts, normalisation and schemes."""
