"""`OPPROF_*` folders, which `msprof op` writes."""
