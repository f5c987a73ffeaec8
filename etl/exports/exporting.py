"""Writing reports: each is a template, whose rows go to a file or are the text of one."""

from __future__ import annotations

import filecmp
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import get_args

import duckdb
from duckdb import DuckDBPyConnection

from opprof.etl.database.connection import DEFAULT_DB, StrPath
from opprof.etl.database.limits import Limits
from opprof.etl.database.versions import reading_up_to_date
from opprof.etl.engine.evaluator import Evaluator
from opprof.etl.engine.quoting import literal
from opprof.etl.engine.scopes import Captures
from opprof.etl.errors import ExportError, UsageError
from opprof.etl.exports.cluster_trace import ClusterTraces
from opprof.etl.exports.destination import InputFiles, require_no_capture, require_outside_captures
from opprof.etl.exports.draft import Draft
from opprof.etl.exports.empty_trace import why_nothing_is_left
from opprof.etl.exports.msprof_output import OUTPUT_REPORTS
from opprof.etl.exports.options import Arrows, ExportOptions, Format
from opprof.etl.exports.parsed_files import (
    require_no_parsed_file,
    require_no_parsed_files,
    require_no_stale_databases,
)
from opprof.etl.exports.reports import CLUSTER_TRACE, REPORTS, LaunchReport, VendorReport
from opprof.etl.exports.selection import KeptRun, Selection
from opprof.etl.exports.trace_cut import TraceCut
from opprof.etl.exports.view_files import write_view
from opprof.etl.files import put_in_place, scratch_in
from opprof.etl.progress import Progress, no_progress, part_of
from opprof.etl.ranges import Numbers, parse_ranges
from opprof.etl.wording import listed

MOST_EVENTS_FOR_VIEWERS = 4_000_000
"""About a gigabyte of JSON. A browser gives a page two to four."""


@dataclass(frozen=True)
class ExportedFile:
    capture_id: int | None
    """None for a view or a cluster trace, which holds many."""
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
    run: str | None = None,
    only: str | Iterable[str] | None = None,
    format: Format = "csv",
    absolute_time: bool = False,
    arrows: Arrows = "host_to_device",
    window: str | None = None,
    steps: Numbers | None = None,
    devices: Numbers | None = None,
    lanes: str | Iterable[str] | None = None,
    gzip: bool = False,
    critical_path: bool = False,
    ranks: Numbers | None = None,
    align_clocks: bool = False,
    memory_limit: str | None = None,
    threads: int | None = None,
    progress: Progress = no_progress,
) -> ExportResult:
    """Write each capture's reports and trace into a folder of its own under `output`.

    `run` leaves out the captures of other runs.

    `only` names reports, public views, `sqlite`, `pytorch/sqlite`, `msprof_output` or
    `cluster_trace`, to which `ranks` and `align_clocks` apply. A view or a cluster trace is one
    file in `output` itself.

    The options from `window` to `critical_path` apply to the traces of system and PyTorch captures.
    """
    _require_one_of("format", format, get_args(Format))
    _require_one_of("arrows", arrows, get_args(Arrows))
    cut = TraceCut.of(window, steps, devices, lanes)
    rank_ranges = parse_ranges("--ranks", ranks)
    options = ExportOptions(format, absolute_time, arrows, cut, critical_path)
    result = ExportResult(Path(output), [], [])
    with reading_up_to_date(db, Limits.of(memory_limit, threads)) as connection:
        chosen = Selection.of(only, connection)
        kept = None if run is None else KeptRun.of(connection, run, db)
        if (rank_ranges or align_clocks) and not chosen.has_cluster_trace:
            raise UsageError(f"--ranks and --align-clocks need --only {CLUSTER_TRACE}.")
        if (cut or gzip) and not chosen.has_trace:
            raise UsageError(
                "--window, --steps, --devices, --lanes and --gzip apply only to traces, and --only "
                "names none that takes them. To filter a view, use `opprof sql`."
            )
        if critical_path:
            _require_paths(connection, chosen, run)
        clusters = ClusterTraces(connection, options, rank_ranges, align_clocks, gzip, run)
        try:
            require_outside_captures(result.output)
            result.output.mkdir(parents=True, exist_ok=True)
            with scratch_in(result.output) as scratch:
                inputs = InputFiles(connection, result.output)
                exporter = _Exporter(connection, options, gzip, scratch, result, inputs, kept)
                connection.execute(f"SET temp_directory = {literal(exporter.scratch / 'spill')}")
                exporter.write_reports(chosen, progress)
                if chosen.has_cluster_trace:
                    exporter.write_cluster_traces(clusters, progress)
                exporter.write_views(chosen.views, progress)
        except OSError as error:
            cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
            raise ExportError(
                f"Cannot write to {error.filename}: {cause}. Choose another folder with -o."
            ) from error
        except (duckdb.IOException, sqlite3.OperationalError) as error:
            raise ExportError(f"Cannot write to {output}: {error}") from error
    return result


@dataclass(frozen=True)
class _Place:
    """A row of `export.folders`."""

    capture_id: int
    sources: list[str]
    layouts: list[str]
    folder: str
    stamp: str

    def files(self, reports: Iterable[VendorReport], format: Format) -> dict[str, VendorReport]:
        """Its reports by their files. Some files, such as a GPU's one trace, have two names."""
        own = (report for report in reports if report.layout in self.layouts)
        return {report.file_name(self.stamp, format): report for report in own}


@dataclass(frozen=True)
class _Exporter:
    connection: DuckDBPyConnection
    options: ExportOptions
    gzip: bool
    scratch: Path
    """On the same disk as the output, so that a finished file can be moved into place."""
    result: ExportResult
    inputs: InputFiles
    kept: KeptRun | None

    def write_reports(self, chosen: Selection, progress: Progress) -> None:
        if not chosen.reports:
            return
        places = [_Place(**row) for row in Evaluator(self.connection).rows("export.folders")]
        if self.kept:
            places = [place for place in places if place.capture_id in self.kept.capture_ids]
        for place in places:
            folder = self.result.output / place.folder
            require_no_capture(folder)
            tables = {
                folder / name: partial(self._is_as_written, place, report, folder / name)
                for name, report in place.files((*REPORTS, *OUTPUT_REPORTS), "csv").items()
                # `InputFiles` guards the reports of `msprof op`.
                if not isinstance(report, LaunchReport)
            }
            require_no_parsed_files(folder, place.stamp, tables)
            if not chosen.has_sqlite:
                require_no_stale_databases(folder, place.stamp)
        for index, place in enumerate(places):
            evaluator, folder = (
                self._evaluator(place, self.options),
                self.result.output / place.folder,
            )
            own = place.files(chosen.reports, self.options.format)
            for done, report in enumerate(own.values()):
                step = part_of(progress, index, len(places))
                step(f"Writing {report.name} of {place.folder}", done / len(own))
                self._write(evaluator, report, place.capture_id, folder, place.stamp)
            evaluator.drop_temporaries()
        self.result.warnings.extend(self._why_unwritten(chosen.named, places))

    def write_cluster_traces(self, clusters: ClusterTraces, progress: Progress) -> None:
        for name, event_count in clusters.drafts(self._draft, progress):
            self._keep(ExportedFile(None, CLUSTER_TRACE, self.result.output / name, event_count))
            self._warn_if_too_large(self.result.files[-1], "--window, --steps, --ranks or --lanes")
        self.result.warnings.extend(clusters.warnings)

    def write_views(self, views: dict[str, str], progress: Progress) -> None:
        # Unlike the reports, views are written for a planner that chooses the order of joins.
        self.connection.execute("RESET disabled_optimizers")
        for done, (name, view) in enumerate(views.items()):
            progress(f"Writing {name}", done / len(views))
            rows = self.kept.rows_of(self.connection, name, view) if self.kept else view
            row_count = write_view(self.connection, rows, self.options.format, self._draft)
            path = self.result.output / f"{name}.{self.options.format}"
            require_no_parsed_file(path)
            self._keep(ExportedFile(None, name, path, row_count))

    def _evaluator(self, place: _Place, options: ExportOptions) -> Evaluator:
        capture = Captures([place.capture_id], place.sources)
        return Evaluator(self.connection, capture, options=options)

    def _is_as_written(self, place: _Place, report: VendorReport, path: Path) -> bool:
        evaluator = self._evaluator(place, ExportOptions())
        draft = Draft(self.connection, evaluator, self._draft, place.stamp)
        draft.copy(report.template, report.copy_options(draft.format))
        evaluator.drop_temporaries()
        return filecmp.cmp(self._draft, path, shallow=False)

    def _why_unwritten(self, reports: list[VendorReport], places: list[_Place]) -> Iterator[str]:
        """A trace that a cut leaves nothing of has said so itself."""
        written = {(file.report, file.capture_id) for file in self.result.files}
        traces = {report.name for report in reports if report.takes_cut}
        for name in dict.fromkeys(report.name for report in reports if report.name not in traces):
            layouts = {report.layout for report in reports if report.name == name}
            lacking = [place for place in places if (name, place.capture_id) not in written]
            if empty := [place.folder for place in lacking if layouts & {*place.layouts}]:
                yield f"{name} is not written for {listed(empty)}: there is no data for it."
            if places and not any({*layouts, "gpu"} & {*place.layouts} for place in places):
                yield f"{name} is not written: it is a report of another kind of capture."
            if gpus := [place.folder for place in lacking if "gpu" in place.layouts]:
                yield (
                    f"{name} is not written for {listed(gpus)}: a GPU gets no report of Ascend's. "
                    "Export its trace, or a view such as kernels."
                )

    def _write(
        self, evaluator: Evaluator, report: VendorReport, capture_id: int, folder: Path, stamp: str
    ) -> None:
        if evaluator.is_skipped(report.template):
            return
        cut = self.options.cut
        if report.takes_cut and cut and (why := why_nothing_is_left(evaluator, cut)):
            self.result.warnings.append(f"{folder.name} gets no trace: {why}.")
            return
        draft = Draft(
            self.connection, evaluator, self._draft, stamp, self.options.format, self.gzip
        )
        for name, row_count in report.drafts(draft):
            if report.has_common_name:
                require_no_parsed_file(folder / name)
            self._keep(ExportedFile(capture_id, report.name, folder / name, row_count))
            if report.smaller_with:
                self._warn_if_too_large(self.result.files[-1], report.smaller_with)

    def _keep(self, file: ExportedFile) -> None:
        if original := self.inputs.in_place_of(file.path, file.capture_id, file.report):
            self.result.files.append(replace(file, path=original))
            return
        file.path.parent.mkdir(parents=True, exist_ok=True)
        put_in_place(self._draft, file.path)
        self.result.files.append(file)

    def _warn_if_too_large(self, trace: ExportedFile, options: str) -> None:
        if trace.row_count > MOST_EVENTS_FOR_VIEWERS:
            self.result.warnings.append(
                f"{trace.path} has {trace.row_count:,} events, which is more than a browser can "
                f"open. Cut it with {options}."
            )

    @property
    def _draft(self) -> Path:
        return self.scratch / "report"


def _require_paths(connection: DuckDBPyConnection, chosen: Selection, run: str | None) -> None:
    if not chosen.has_trace:
        raise UsageError("--critical-path applies only to traces, and --only names none.")
    (paths,) = Evaluator(connection).rows("export.paths", run=run)
    if not paths["are_current"]:
        raise ExportError(
            "A load stopped before it found the critical paths. Run `opprof upgrade`."
        )
    if not paths["path_count"]:
        raise ExportError(
            "No step has a critical path. That needs a timeline, and a long capture needs steps: "
            "load it with --step-marker."
        )


def _require_one_of(option: str, value: str, choices: Iterable[str]) -> None:
    if value not in choices:
        raise UsageError(f"There is no {option} {value!r}. Choose from {', '.join(choices)}.")
