"""The CSV files of `msprof op`, where its `dump/` was left behind."""
