"""What a database holds, and what its public views mean."""

from __future__ import annotations

import difflib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from opprof.etl.database.blank import blank_database
from opprof.etl.database.connection import DEFAULT_DB, StrPath, reading
from opprof.etl.database.jobs import Job
from opprof.etl.database.schema import is_current, stored_format
from opprof.etl.database.versions import reading_up_to_date
from opprof.etl.database.views import public_columns, user_views
from opprof.etl.engine.catalogue import default_catalogue
from opprof.etl.engine.evaluator import Evaluator
from opprof.etl.engine.templates import Template
from opprof.etl.errors import UsageError
from opprof.etl.sources.capture import Issue

_CAPTURE_COLUMNS = (
    *("capture_id", "name", "kind", "run", "path", "chip", "rank", "captured_at"),
    *("device_count", "task_count", "kernel_count", "launch_count", "input_format"),
    "is_local_time",
)


@dataclass(frozen=True)
class Coverage:
    measure: str
    found_count: int
    total_count: int


@dataclass(frozen=True)
class CaptureInfo:
    capture_id: int
    name: str
    kind: str
    run: str
    path: str
    chip: str | None
    rank: int | None
    captured_at: datetime | None
    device_count: int
    task_count: int
    kernel_count: int
    launch_count: int
    labels: dict[str, str]
    coverage: list[Coverage]
    issues: list[Issue]
    input_format: str
    lists_kernels: bool
    """False if the files of the capture do not list kernels. Ignore `kernel_count` in that case."""
    is_local_time: bool
    """Whether `captured_at` comes from a folder name, and is local time instead of UTC."""


@dataclass(frozen=True)
class DatabaseInfo:
    db: Path
    format_version: int
    captures: list[CaptureInfo]


@dataclass(frozen=True)
class ColumnInfo:
    name: str
    type: str
    description: str


@dataclass(frozen=True)
class ViewInfo:
    name: str
    description: str
    grain: str
    key: tuple[str, ...]
    scope: str
    version: int
    columns: list[ColumnInfo]

    @property
    def summary(self) -> str:
        """The description's first sentence."""
        return self.description and self.description.partition(". ")[0].rstrip(".") + "."


def info(db: StrPath = DEFAULT_DB) -> DatabaseInfo:
    """Return the captures in `db` in load order, with their coverage and load issues."""
    with reading(db) as connection:
        format_version, _ = stored_format(connection)
        if is_current(connection):
            return DatabaseInfo(Path(db), format_version, _every_capture(connection))
    with reading_up_to_date(db) as connection:
        return DatabaseInfo(Path(db), format_version, _every_capture(connection))


def _every_capture(connection: DuckDBPyConnection) -> list[CaptureInfo]:
    ids = connection.execute("SELECT capture_id FROM opprof_raw.captures ORDER BY load_number")
    return describe_captures(connection, [capture_id for (capture_id,) in ids.fetchall()])


def describe_captures(connection: DuckDBPyConnection, ids: Sequence[int]) -> list[CaptureInfo]:
    """All at once, since planning these queries takes longer than running them."""
    if not ids:
        return []
    listed = ", ".join(map(str, ids))

    def by_capture(query: str) -> dict[int, list[tuple[Any, ...]]]:
        rows = defaultdict(list)
        for row in connection.execute(query).fetchall():
            rows[row[0]].append(row[1:])
        return rows

    these = f"WHERE capture_id IN ({listed})"
    columns = ", ".join(_CAPTURE_COLUMNS)
    captures = by_capture(f"""
        SELECT capture_id, {columns}
        FROM (SELECT *, start_ns IS NULL AND captured_at IS NOT NULL AS is_local_time
          FROM opprof_v1.captures {these})
    """)
    coverage = by_capture(Evaluator(connection).select("commands.info.coverage", ids=listed))
    unlisted = by_capture(Evaluator(connection).select("commands.info.unlisted", ids=listed))
    issues = by_capture(f"""
        SELECT capture_id, severity, code, message, path, byte_offset, record_count
        FROM opprof_v1.load_issues {these}
        ORDER BY list_position(['data_loss', 'warning', 'info'], severity), code, path, byte_offset,
          message
    """)
    labels = by_capture(f"SELECT capture_id, key, value FROM opprof_v1.labels {these} ORDER BY key")
    return [
        CaptureInfo(
            **dict(zip(_CAPTURE_COLUMNS, captures[capture_id][0], strict=True)),
            lists_kernels=capture_id not in unlisted,
            labels=dict(labels[capture_id]),
            coverage=[Coverage(*row) for row in coverage[capture_id]],
            issues=[Issue(*row) for row in issues[capture_id]],
        )
        for capture_id in ids
    ]


def jobs_of(connection: DuckDBPyConnection, run: str) -> list[Job]:
    return [Job(**row) for row in Evaluator(connection).rows("commands.summary.jobs", run=run)]


def views(name: str | None = None, *, db: StrPath | None = None) -> list[ViewInfo]:
    """Return the public views with their documented columns, or only the view called `name`.

    With `db`, the result includes the views that `--views` added to that database.
    """
    templates = {template.relation: template for template in default_catalogue().layer("v1")}
    with reading(blank_database()) as connection:
        types = public_columns(connection)
    if db is not None:
        with reading(db) as connection:
            own = public_columns(connection, "user")
            templates |= {t.relation: t for t in user_views(connection) if t.relation in own}
            types |= own
    if name is not None:
        if name not in templates:
            close = difflib.get_close_matches(name, templates) or list(templates)
            raise UsageError(f"There is no view called {name!r}. Try {', '.join(close)}.")
        templates = {name: templates[name]}
    return [_describe_view(template, types[name]) for name, template in templates.items()]


def _describe_view(view: Template, types: dict[str, str]) -> ViewInfo:
    columns = [ColumnInfo(name, type, view.notes.get(name, "")) for name, type in types.items()]
    return ViewInfo(
        view.relation, view.description, view.grain, view.key, view.scope, view.version, columns
    )
