"""DLIS and LIS files, read by dlisio."""
