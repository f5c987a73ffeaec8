"""What `summary`, `diff` and `report` work out. Their queries are in `sql/commands/`."""
