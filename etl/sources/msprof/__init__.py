"""System captures: the `PROF_*` folders that `msprof` writes."""
