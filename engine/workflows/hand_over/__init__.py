"""Handing a study over: one folder for the geomodeller, and a report to sign."""
