"""The workspace and its jobs."""
