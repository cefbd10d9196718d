"""Forms, panes, tables and other parts of views and dialogs."""
