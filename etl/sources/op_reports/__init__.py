"""The CSV files and the charts of `msprof op`, where its `dump/` was left behind."""
