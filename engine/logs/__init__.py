"""From curves to inputs: roles, units, formulas, edits, selections and merging."""
