"""The manual, read from the pages that are installed with the program."""
