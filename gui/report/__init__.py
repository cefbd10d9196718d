"""The report that is signed and handed over."""
