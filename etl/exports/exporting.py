"""Writing reports: each is a template, whose rows go to a file or are the text of one."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import get_args

import duckdb
from duckdb import DuckDBPyConnection

from opprof.etl.database.connection import DEFAULT_DB, StrPath, spill_to
from opprof.etl.database.limits import Limits
from opprof.etl.database.versions import reading_up_to_date
from opprof.etl.engine.evaluator import Evaluator
from opprof.etl.errors import ExportError, UsageError, require_choice
from opprof.etl.exports.cluster_trace import ClusterTraces
from opprof.etl.exports.destination import InputFiles, require_outside_captures
from opprof.etl.exports.exporter import Exporter, ExportResult
from opprof.etl.exports.options import Arrows, ExportOptions, Format
from opprof.etl.exports.reports import CLUSTER_TRACE
from opprof.etl.exports.selection import KeptRun, Selection
from opprof.etl.exports.trace_cut import TraceCut
from opprof.etl.files import scratch_in
from opprof.etl.progress import Progress, no_progress
from opprof.etl.ranges import Numbers, parse_ranges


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
    """Write the reports and the trace of each capture into its own folder under `output`.

    `run` exports only the captures of one run.

    `only` selects reports, public views, `sqlite`, `pytorch/sqlite`, `msprof_output` or
    `cluster_trace`. `ranks` and `align_clocks` apply only to `cluster_trace`. A view or a cluster
    trace is written as one file directly in `output`.

    The arguments from `window` to `critical_path` apply to the traces of system and PyTorch
    captures.
    """
    require_choice("format", format, get_args(Format))
    require_choice("arrows", arrows, get_args(Arrows))
    cut = TraceCut.of(window, steps, devices, lanes)
    rank_ranges = parse_ranges("--ranks", ranks)
    options = ExportOptions(format, absolute_time, arrows, cut, critical_path)
    result = ExportResult(Path(output), [], [])
    limits = Limits.of(memory_limit, threads)
    with reading_up_to_date(db, limits) as connection:
        chosen = Selection.of(only, connection)
        kept = None if run is None else KeptRun.of(connection, run, db)
        if (rank_ranges or align_clocks) and not chosen.has_cluster_trace:
            raise UsageError(f"--ranks and --align-clocks need --only {CLUSTER_TRACE}.")
        if (cut or gzip) and not chosen.has_trace:
            raise UsageError(
                "--window, --steps, --devices, --lanes and --gzip apply only to traces, and --only "
                "includes no trace that accepts them. To filter a view, use `opprof sql`."
            )
        if critical_path:
            _require_paths(connection, chosen, run)
        clusters = ClusterTraces(connection, options, rank_ranges, align_clocks, gzip, run)
        try:
            require_outside_captures(result.output)
            result.output.mkdir(parents=True, exist_ok=True)
            with scratch_in(result.output) as scratch:
                inputs = InputFiles(connection, result.output)
                exporter = Exporter(
                    connection, limits, options, gzip, scratch, result, inputs, kept
                )
                spill_to(connection, scratch / "spill")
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


def _require_paths(connection: DuckDBPyConnection, chosen: Selection, run: str | None) -> None:
    if not chosen.has_trace:
        raise UsageError("--critical-path applies only to traces, and --only includes no trace.")
    (paths,) = Evaluator(connection).rows("export.paths", run=run)
    if not paths["are_current"]:
        raise ExportError(
            "A load stopped before it calculated the critical paths. Run `opprof upgrade`."
        )
    if not paths["path_count"]:
        raise ExportError(
            "No step has a critical path. A critical path needs a timeline, and a long capture "
            "also needs steps: load it with --step-marker."
        )
