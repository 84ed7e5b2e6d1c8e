"""What all models share: settings, the loop, vectors, encoders and the model folder. None of it needs DuckDB."""
