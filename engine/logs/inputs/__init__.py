"""What models, charts and summaries read: inputs, formulas and selections."""
