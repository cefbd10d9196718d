"""How well a model does on wells that it never saw."""
