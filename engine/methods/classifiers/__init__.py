"""Methods that learn facies from core."""
