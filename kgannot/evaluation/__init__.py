"""Labels against other labels."""
