"""What is done to a log before it is used: splices, edits, aliases, bad hole and normalisation."""
