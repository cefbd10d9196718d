"""Statistics, thickness and pay, by well and zone."""
