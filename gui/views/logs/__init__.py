"""The selected well's log plot."""
