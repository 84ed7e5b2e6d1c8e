"""The sentence classifier."""
