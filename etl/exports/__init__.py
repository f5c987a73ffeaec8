"""`export`: the vendor's reports, traces, the SQLite file and public views, as files."""
