"""What is particular to learning facies from core."""
