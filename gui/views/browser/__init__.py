"""The list of wells, and what is known about each."""
