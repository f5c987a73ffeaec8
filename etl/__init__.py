"""opprof as a library. Only the names in `__all__` are promised to later releases."""

from opprof.etl.database.connection import connect
from opprof.etl.errors import CaptureError, DatabaseError, ExportError, OpprofError, UsageError
from opprof.etl.exporting import export
from opprof.etl.inspection import info, views
from opprof.etl.loading import LoadError, load, upgrade

__all__ = [
    "CaptureError",
    "DatabaseError",
    "ExportError",
    "LoadError",
    "OpprofError",
    "UsageError",
    "connect",
    "export",
    "info",
    "load",
    "upgrade",
    "views",
]
