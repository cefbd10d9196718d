"""Several wells side by side."""
