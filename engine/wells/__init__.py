"""Wells and what belongs to them: curves, zones, surveys, core and predictions."""
