"""From a recipe and wells to a calibrated model."""
