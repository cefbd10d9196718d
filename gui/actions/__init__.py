"""What the commands do. Each takes the window, as a parent for dialogs, and the workspace."""
