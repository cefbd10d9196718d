"""Views for knowing the data: what is there, what is missing, and what was assumed."""
