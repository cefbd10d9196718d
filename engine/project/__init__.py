"""The user's work, and whether its results still hold."""
