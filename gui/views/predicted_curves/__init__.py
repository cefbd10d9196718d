"""Models of curves: how they score, and where they have predicted."""
