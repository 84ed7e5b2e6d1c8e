"""Corpus files."""
