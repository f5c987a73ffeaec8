"""What `export --only` and `--run` choose."""

from __future__ import annotations

import difflib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from duckdb import DuckDBPyConnection

from opprof.etl.database.blank import blank_database
from opprof.etl.database.connection import StrPath, connect
from opprof.etl.database.runs import chosen_run, runs_of
from opprof.etl.engine.quoting import identifier, literal
from opprof.etl.engine.templates import SCHEMAS, VIEW_NAME
from opprof.etl.errors import UsageError
from opprof.etl.exports.msprof_output import OUTPUT_REPORTS
from opprof.etl.exports.reports import CLUSTER_TRACE, REPORTS, PyTorchDocument, VendorReport
from opprof.etl.exports.sqlite_reports import PYTORCH_SQLITE, SQLITE, SQLITE_REPORTS, SqliteFiles

_EVERY_REPORT = (*REPORTS, *OUTPUT_REPORTS, *SQLITE_REPORTS)
REPORT_NAMES = list(dict.fromkeys([*(report.name for report in _EVERY_REPORT), CLUSTER_TRACE]))


@dataclass(frozen=True)
class Selection:
    reports: list[VendorReport]
    views: dict[str, str] = field(default_factory=dict)
    """Each as SQL names it, by the name that it was asked for."""
    has_cluster_trace: bool = False
    named: list[VendorReport] = field(default_factory=list)
    """The reports that were asked for by name."""

    @property
    def has_trace(self) -> bool:
        """One that can be cut and compressed."""
        return self.has_cluster_trace or any(report.takes_cut for report in self.reports)

    @property
    def has_sqlite(self) -> bool:
        return _has_sqlite(self.reports)

    @classmethod
    def of(cls, only: str | Iterable[str] | None, connection: DuckDBPyConnection) -> Selection:
        """A name that a report and a view share means both, so no new one takes another's place."""
        if only is None:
            return cls(list(REPORTS))
        names, views = names_in(only), _public_views(connection)
        _require_known(names, views)
        if SQLITE in names:
            # That writes these files too.
            names = [name for name in names if name != PYTORCH_SQLITE]
        named = [report for report in _EVERY_REPORT if report.name in names]
        return cls(
            [*named, *_companions(named)],
            {name: views[name] for name in names if name in views},
            CLUSTER_TRACE in names,
            named,
        )


def names_in(only: str | Iterable[str]) -> list[str]:
    return [name.strip() for name in (only.split(",") if isinstance(only, str) else only)]


def view_names(names: list[str]) -> list[str]:
    return [name for name in names if name not in REPORT_NAMES]


def require_built_in(names: list[str]) -> None:
    """For captures that are not loaded yet, whose database will have no views of the user's."""
    if view_names(names):
        with connect(blank_database()) as connection:
            _require_known(names, _public_views(connection))


def _require_known(names: list[str], views: Collection[str]) -> None:
    for name in view_names(names):
        if name not in views:
            stem = name.partition(".")[0]  # As in kernel_details.csv.
            same = [each for each in REPORT_NAMES if each.rpartition("/")[2] == stem]
            close = same or difflib.get_close_matches(name, [*REPORT_NAMES, *views], n=1)
            every = f"Choose from {', '.join(REPORT_NAMES)}, or a view that `opprof views` lists."
            hint = f"Did you mean {close[0]}?" if close else every
            raise UsageError(f"There is no report or view {name!r}. {hint}")


@dataclass(frozen=True)
class KeptRun:
    name: str
    capture_ids: list[int]

    @classmethod
    def of(cls, connection: DuckDBPyConnection, run: str, db: StrPath) -> KeptRun:
        runs = runs_of(connection)
        return cls(run, runs[chosen_run(runs, run, db)])

    def rows_of(self, connection: DuckDBPyConnection, name: str, view: str) -> str:
        columns = connection.sql(f"FROM {view}").columns
        if "capture_id" in columns:
            return f"(FROM {view} WHERE capture_id IN {self.capture_ids})"
        if "run" in columns:
            return f"(FROM {view} WHERE run = {literal(self.name)})"
        raise UsageError(
            f"--run cannot filter the rows of {name}, because the view has no capture_id column."
        )


def _companions(reports: list[VendorReport]) -> list[VendorReport]:
    """The vendor's tools read the rank and the groups beside a SQLite file too."""
    documents = [report for report in REPORTS if isinstance(report, PyTorchDocument)]
    return [*documents] if _has_sqlite(reports) else []


def _has_sqlite(reports: list[VendorReport]) -> bool:
    return any(isinstance(report, SqliteFiles) for report in reports)


def _public_views(connection: DuckDBPyConnection) -> dict[str, str]:
    """A bare name is the user's if they have it, as in `ref()` and in `main`."""
    views = {}
    for layer in ("v1", "user"):
        query = "SELECT view_name FROM duckdb_views() WHERE schema_name = ?"
        for (name,) in connection.execute(query, [SCHEMAS[layer]]).fetchall():
            if VIEW_NAME.fullmatch(name):
                views[name] = views[f"{layer}.{name}"] = f"{SCHEMAS[layer]}.{identifier(name)}"
    return views
