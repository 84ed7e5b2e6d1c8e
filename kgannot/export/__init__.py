"""The stored corpus as files, with a dataset card."""
