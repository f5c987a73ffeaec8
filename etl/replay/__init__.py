"""Replaying a job's graph of dependencies, which `sql/commands/graph/` gives."""
