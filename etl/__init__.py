"""opprof as a library. Only the names in `__all__` are promised to later releases."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from opprof.etl.errors import CaptureError, DatabaseError, ExportError, OpprofError, UsageError

if TYPE_CHECKING:
    from opprof.etl.analysis.comparison import DiffError
    from opprof.etl.analysis.diffing import diff
    from opprof.etl.analysis.predicting import whatif
    from opprof.etl.analysis.reporting import report
    from opprof.etl.analysis.summarising import summary
    from opprof.etl.database.connection import connect
    from opprof.etl.database.inspection import info, views
    from opprof.etl.database.removal import remove
    from opprof.etl.exports.exporting import export
    from opprof.etl.loading.loading import LoadError, load, upgrade
    from opprof.etl.loading.thresholds import thresholds
    from opprof.etl.sources.msprof_op.planning import plan
    from opprof.etl.writer.capture_writer import CaptureWriter
    from opprof.etl.writer.synthesis import synth

__all__ = [
    "CaptureError",
    "CaptureWriter",
    "DatabaseError",
    "DiffError",
    "ExportError",
    "LoadError",
    "OpprofError",
    "UsageError",
    "connect",
    "diff",
    "export",
    "info",
    "load",
    "plan",
    "remove",
    "report",
    "summary",
    "synth",
    "thresholds",
    "upgrade",
    "views",
    "whatif",
]

_MODULES = {
    "DiffError": "analysis.comparison",
    "diff": "analysis.diffing",
    "report": "analysis.reporting",
    "summary": "analysis.summarising",
    "whatif": "analysis.predicting",
    "connect": "database.connection",
    "export": "exports.exporting",
    "info": "database.inspection",
    "views": "database.inspection",
    "LoadError": "loading.loading",
    "load": "loading.loading",
    "upgrade": "loading.loading",
    "thresholds": "loading.thresholds",
    "plan": "sources.msprof_op.planning",
    "remove": "database.removal",
    "CaptureWriter": "writer.capture_writer",
    "synth": "writer.synthesis",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `--help` waits for no library and a query not for numpy."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
