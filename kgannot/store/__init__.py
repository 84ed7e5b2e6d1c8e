"""The DuckDB store: its schema, transactions and stage records."""
