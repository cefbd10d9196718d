"""Wells, facies and tops as files for other programs."""
