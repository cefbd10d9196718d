"""Log ASCII Standard files: versions 1.2, 2.0 and 3.0 in, 2.0 out."""
