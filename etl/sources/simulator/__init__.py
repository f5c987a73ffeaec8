"""The output of `msprof op simulator`: its CSV files, its traces and its logs."""
