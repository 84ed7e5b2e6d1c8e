"""What all models share: settings, the training loop, vectors, encoders and the model folder. None of it needs DuckDB."""
