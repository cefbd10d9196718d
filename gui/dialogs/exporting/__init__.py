"""Dialogs that hand work over."""
