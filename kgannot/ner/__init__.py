"""The GazSelfAttn tagger, and the typer that gives mentions their fine types."""
