"""What the vendor's parsers write: SQLite files, traces and tables."""
