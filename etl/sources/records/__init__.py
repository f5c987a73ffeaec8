"""Fixed-size binary records: declaring their layouts and reading them in blocks."""
