"""Electrofacies: finding them without core, changing them, and colouring them."""
