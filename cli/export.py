"""`opprof export`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from opprof import etl
from opprof.cli.given import Paths, StepMarker, database_of
from opprof.cli.options import DEFAULT_DB, Database, MemoryLimit, Threads
from opprof.cli.terminal import complain, progress_bar, say

if TYPE_CHECKING:
    from opprof.etl.exports.exporter import ExportResult

_MATCHED_BY_TIME = {"pytorch/trace_view", "pytorch/kernel_details"}
_SMALLER = "A smaller trace"
_CLUSTER = "With --only cluster_trace"


def _cut(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel=_SMALLER)


def export(
    context: typer.Context,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="DIR", help="Each capture gets a folder in here."),
    ],
    paths: Paths = None,
    db: Database = DEFAULT_DB,
    run: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this run, instead of all.")
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME,...",
            help="Write just these: reports such as op_summary or trace, views such as kernels, "
            "sqlite for the vendor's databases, or cluster_trace for one trace of all ranks.",
        ),
    ] = None,
    format: Annotated[
        Literal["csv", "json", "parquet"],
        typer.Option(help="The format of the tables. The trace is always JSON."),
    ] = "csv",
    absolute_time: Annotated[
        bool,
        typer.Option(
            "--absolute-time",
            help="Give the trace the vendor's epoch time stamps, which Perfetto rounds.",
        ),
    ] = False,
    arrows: Annotated[
        Literal["host_to_device", "acl_to_npu"],
        typer.Option(help="The kind of arrow in the trace. Older scripts look for acl_to_npu."),
    ] = "host_to_device",
    critical_path: Annotated[
        bool, typer.Option("--critical-path", help="Give the trace a lane with the critical path.")
    ] = False,
    window: Annotated[
        str | None, _cut("START:END", "Only this time since the capture began, such as 2s:2500ms.")
    ] = None,
    steps: Annotated[str | None, _cut("N,N-N", "Only the time of these steps.")] = None,
    devices: Annotated[str | None, _cut("N,N-N", "Only these devices, with the host.")] = None,
    lanes: Annotated[
        str | None, _cut("NAME,...", "Only these processes or lanes, such as 'CANN,Stream *'.")
    ] = None,
    gzip: Annotated[
        bool, typer.Option("--gzip", help="Compress it.", rich_help_panel=_SMALLER)
    ] = False,
    ranks: Annotated[
        str | None,
        typer.Option(metavar="N,N-N", help="Only these ranks.", rich_help_panel=_CLUSTER),
    ] = None,
    align_clocks: Annotated[
        bool,
        typer.Option(
            "--align-clocks",
            help="Shift each rank so that the collectives it shares end together.",
            rich_help_panel=_CLUSTER,
        ),
    ] = False,
    step_marker: StepMarker = None,
    memory_limit: MemoryLimit = None,
    threads: Threads = None,
) -> None:
    """Write the vendor's reports and a trace, or any view."""
    from opprof.etl.exports.selection import names_in, require_known, view_names

    names = names_in(",".join(only)) if only else []
    # A view can show the critical path, which no report does.
    replays = critical_path or bool(view_names(names))
    with (
        database_of(context, replays, check=lambda: require_known(names)) as loaded,
        progress_bar() as progress,
    ):
        result = etl.export(
            output,
            db=loaded,
            run=run,
            only=names or None,
            format=format,
            absolute_time=absolute_time,
            arrows=arrows,
            window=window,
            steps=steps,
            devices=devices,
            lanes=lanes,
            gzip=gzip,
            critical_path=critical_path,
            ranks=ranks,
            align_clocks=align_clocks,
            memory_limit=memory_limit,
            threads=threads,
            progress=progress,
        )
    show_exported(result)
    # That tool matches the trace with the tables by time, and does not notice when nothing matches.
    if not absolute_time and {file.report for file in result.files} >= _MATCHED_BY_TIME:
        complain("note", "For msprof-analyze's advisor and compare, export with --absolute-time.")


def show_exported(result: ExportResult) -> None:
    for file in result.files:
        say(file.path)
    for warning in result.warnings:
        complain("warning", warning)
    if not (result.files or result.warnings):
        complain("warning", "No report has any rows. `opprof info` shows what was collected.")
