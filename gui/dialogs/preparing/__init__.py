"""Dialogs that get wells ready for training."""
