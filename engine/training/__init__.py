"""Recipes, models, splits and metrics."""
