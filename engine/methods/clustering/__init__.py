"""Methods that find electrofacies without core."""
