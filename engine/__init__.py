"""Everything that Lithoscope does, without a window."""
