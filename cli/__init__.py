"""The `opprof` command."""
