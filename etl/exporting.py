"""Writing reports: each is a template, whose rows go to a file or are the text of one."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import duckdb
from duckdb import DuckDBPyConnection

from opprof.etl.database.catalogue import Catalogue, kinds_within
from opprof.etl.database.connection import DEFAULT_DB, StrPath, reading
from opprof.etl.database.limits import Limits
from opprof.etl.database.quoting import literal
from opprof.etl.database.schema import is_current
from opprof.etl.database.scope import CaptureScope
from opprof.etl.errors import DatabaseError, ExportError, UsageError
from opprof.etl.progress import Progress, no_progress, part_of
from opprof.etl.reports import REPORTS, Arrows, Format, Report, Trace
from opprof.etl.trace_cut import Numbers, TraceCut

MOST_EVENTS_FOR_VIEWERS = 4_000_000
"""About a gigabyte of JSON. A browser gives a page two to four."""


@dataclass(frozen=True)
class ExportedFile:
    capture_id: int
    report: str
    path: Path
    row_count: int


@dataclass(frozen=True)
class ExportResult:
    output: Path
    files: list[ExportedFile]
    """A report with no rows writes no file."""
    warnings: list[str]


def export(
    output: StrPath,
    *,
    db: StrPath = DEFAULT_DB,
    only: str | Iterable[str] | None = None,
    format: Format = "csv",
    absolute_time: bool = False,
    arrows: Arrows = "host_to_device",
    window: str | None = None,
    steps: Numbers | None = None,
    devices: Numbers | None = None,
    lanes: str | Iterable[str] | None = None,
    gzip: bool = False,
    memory_limit: str | None = None,
    threads: int | None = None,
    progress: Progress = no_progress,
) -> ExportResult:
    """Write each capture's reports and trace into a folder of its own under `output`.

    The options from `window` to `gzip` apply to the traces of system and PyTorch captures.
    """
    reports = _chosen(only)
    _require_one_of("format", format, get_args(Format))
    _require_one_of("arrows", arrows, get_args(Arrows))
    cut = TraceCut.of(window, steps, devices, lanes)
    catalogue = Catalogue(format=format, absolute_time=absolute_time, arrows=arrows, cut=cut)
    result = ExportResult(Path(output), [], [])
    with reading(db, Limits.of(memory_limit, threads)) as connection:
        if not is_current(connection, catalogue):
            raise DatabaseError(
                f"{db} was written by another version of opprof. Run `opprof upgrade` on it first."
            )
        try:
            result.output.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".opprof-", dir=result.output) as scratch:
                exporter = _Exporter(
                    connection, catalogue, format, cut, gzip, Path(scratch).absolute(), result
                )
                exporter.write_all(reports, progress)
        except OSError as error:
            cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
            raise ExportError(
                f"Cannot write to {error.filename}: {cause}. Choose another folder with -o."
            ) from error
        except duckdb.IOException as error:
            raise ExportError(f"Cannot write to {output}: {error}") from error
    return result


@dataclass(frozen=True)
class _Exporter:
    connection: DuckDBPyConnection
    catalogue: Catalogue
    format: Format
    cut: TraceCut
    gzip: bool
    scratch: Path
    """On the same disk as the output, so that a finished file can be moved into place."""
    result: ExportResult

    def write_all(self, reports: list[Report], progress: Progress) -> None:
        self.connection.execute(f"SET temp_directory = {literal(self.scratch / 'spill')}")
        places = self.connection.sql(
            "SELECT capture_id, kind, folder, stamp FROM opprof_export.folders ORDER BY folder"
        ).fetchall()
        for _, _, folder, _ in places:
            _require_no_capture(self.result.output / folder)
        for index, (capture_id, kind, folder, stamp) in enumerate(places):
            scope = CaptureScope(self.connection, self.catalogue, capture_id)
            own = [report for report in reports if report.kind in kinds_within(kind)]
            for done, report in enumerate(own):
                step = part_of(progress, index, len(places))
                step(f"Writing {report.name} of {folder}", done / len(own))
                self._write(scope, report, capture_id, self.result.output / folder, stamp)
            scope.drop_temporaries()

    def _write(
        self, scope: CaptureScope, report: Report, capture_id: int, folder: Path, stamp: str
    ) -> None:
        is_trace = isinstance(report, Trace)
        if is_trace and self.cut and (why := _why_nothing_is_left(scope, self.cut)):
            self.result.warnings.append(f"{folder.name} gets no trace: {why}.")
            return
        is_zipped = is_trace and self.gzip
        for launch, row_count in self._drafts(scope.select(report.template), report, is_zipped):
            path = folder / (report.file_name(stamp, self.format, launch) + ".gz" * is_zipped)
            path.parent.mkdir(parents=True, exist_ok=True)
            self._draft.replace(path)
            self.result.files.append(ExportedFile(capture_id, report.name, path, row_count))
            if is_trace and row_count > MOST_EVENTS_FOR_VIEWERS:
                self.result.warnings.append(
                    f"{path} has {row_count:,} events, which is more than a browser can open. "
                    "Cut it with --window, --steps, --devices or --lanes."
                )

    @property
    def _draft(self) -> Path:
        return self.scratch / "report"

    def _drafts(self, query: str, report: Report, is_zipped: bool) -> Iterator[tuple[str, int]]:
        """Write each of the report's files to `_draft`, and yield its launch and its row count."""
        if report.is_per_launch(self.format):
            files = self.connection.execute(f"SELECT path, text, row_count FROM (\n{query}\n)")
            while file := files.fetchone():
                self._draft.write_bytes(file[1].encode())
                yield file[0], file[2]
            return
        options = report.copy_options(self.format) + ", COMPRESSION gzip" * is_zipped
        copy = f"COPY (\n{query}\n) TO {literal(self._draft)} ({options})"
        if row_count := self.connection.execute(copy).fetchall()[0][0]:
            yield ".", row_count


def _why_nothing_is_left(scope: CaptureScope, cut: TraceCut) -> str | None:
    if cut.steps and not scope.rows("model.kept_times"):
        return "it has none of these steps" + " in this window" * bool(cut.window)
    if cut.window and not scope.rows("model.kept_times"):
        return "it had ended before this window"
    devices = [row["device_id"] for row in scope.rows("model.devices")]
    if cut.devices and not any(a <= device <= b for device in devices for a, b in cut.devices):
        return "it has none of these devices"
    if not scope.rows("model.kept_lanes"):
        return "it has none of these lanes"
    return None


def _require_no_capture(folder: Path) -> None:
    """Reports would replace the vendor's, which it can make only on the device."""
    if not folder.is_dir():
        return
    from opprof.etl.discovery import KINDS  # It needs numpy, which most exports can do without.

    if any(kind.parts_at(folder) for kind in KINDS):
        raise ExportError(f"{folder} is a capture, which is never written to. Choose another -o.")


def _chosen(only: str | Iterable[str] | None) -> list[Report]:
    if only is None:
        return list(REPORTS)
    names = [name.strip() for name in (only.split(",") if isinstance(only, str) else only)]
    for name in names:
        _require_one_of("report", name, dict.fromkeys(report.name for report in REPORTS))
    return [report for report in REPORTS if report.name in names]


def _require_one_of(option: str, value: str, choices: Iterable[str]) -> None:
    if value not in choices:
        raise UsageError(f"There is no {option} {value!r}. Choose from {', '.join(choices)}.")
