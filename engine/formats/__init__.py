"""Files to wells and back. Nothing here knows of models."""
