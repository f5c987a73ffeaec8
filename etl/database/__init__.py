"""The DuckDB file: opening it, filling its raw tables and building its views."""
