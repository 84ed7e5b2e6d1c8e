"""Graph and Wikipedia dumps into the store."""
