"""LAS, tables, projects and models: the only code that touches disk."""
