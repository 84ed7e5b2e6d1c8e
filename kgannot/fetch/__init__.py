"""Dumps, and chosen articles with their graph, from Wikimedia."""
