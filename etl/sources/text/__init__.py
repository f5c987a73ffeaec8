"""CSV and JSON files, which DuckDB reads."""
