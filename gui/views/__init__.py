"""The views. They read the workspace and never call each other."""
