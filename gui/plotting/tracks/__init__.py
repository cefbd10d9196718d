"""Log plots, on screen and on paper."""
