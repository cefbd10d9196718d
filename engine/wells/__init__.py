"""Wells, roles, units, zones, core and derived inputs."""
