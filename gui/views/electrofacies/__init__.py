"""Finding electrofacies, and working on them."""
