"""The main window, its menus and its recovery of unsaved work."""
