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
_SMALLER = "Making the trace smaller"
_CLUSTER = "With --only cluster_trace"


def _cut(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel=_SMALLER)


def export(
    context: typer.Context,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="DIR",
            help="The output folder. The files of each capture are written to a subfolder that is "
            "named after the capture.",
        ),
    ],
    paths: Paths = None,
    db: Database = DEFAULT_DB,
    run: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Export only the captures of this run. The default is all runs. If you give "
            "captures as PATH, this option names their run.",
        ),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME,...",
            help="Write only these outputs: reports such as op_summary or trace, views such as "
            "kernels, sqlite for the .db files of msprof and torch_npu, msprof_output for the "
            "folder layout of msprof, or cluster_trace for one trace of all ranks. The default is "
            "the trace and all other reports, without views, sqlite, msprof_output and "
            "cluster_trace.",
        ),
    ] = None,
    format: Annotated[
        Literal["csv", "json", "parquet"],
        typer.Option(
            help="The file format of the tables. The default is csv. Traces and communication "
            "files are always JSON.",
            show_default=False,
        ),
    ] = "csv",
    absolute_time: Annotated[
        bool,
        typer.Option(
            "--absolute-time",
            help="Write the timestamps of the trace as time since the Unix epoch, as msprof does. "
            "The advisor and compare commands of msprof-analyze need this, but Perfetto rounds "
            "such timestamps. By default, timestamps are relative.",
        ),
    ] = False,
    arrows: Annotated[
        Literal["host_to_device", "acl_to_npu"],
        typer.Option(
            help="The kind of arrow (flow event) that links a launch to its task in the trace. The "
            "default is host_to_device. Use acl_to_npu for older scripts that expect it.",
            show_default=False,
        ),
    ] = "host_to_device",
    critical_path: Annotated[
        bool,
        typer.Option(
            "--critical-path",
            help="Add a lane that shows the critical path to the Overlap Analysis of each device "
            "in the trace.",
        ),
    ] = False,
    window: Annotated[
        str | None,
        _cut(
            "START:END",
            "Keep only this time range in the trace, measured from the start of the capture, such "
            "as 2s:2500ms. The units are s, ms, us and ns. You can omit START or END.",
        ),
    ] = None,
    steps: Annotated[
        str | None,
        _cut("N,N-N", "Keep only the steps with these step ids in the trace, such as 2,5-7."),
    ] = None,
    devices: Annotated[
        str | None,
        _cut("N,N-N", "Keep only these devices in the trace, such as 0,4-7. The host is kept too."),
    ] = None,
    lanes: Annotated[
        str | None,
        _cut(
            "NAME,...",
            "Keep only the processes and lanes with these names in the trace, such as 'CANN,Stream "
            "*', where * matches any text.",
        ),
    ] = None,
    gzip: Annotated[
        bool,
        typer.Option(
            "--gzip",
            help="Compress the trace with gzip. Perfetto opens the compressed file directly.",
            rich_help_panel=_SMALLER,
        ),
    ] = False,
    ranks: Annotated[
        str | None,
        typer.Option(
            metavar="N,N-N",
            help="Include only these ranks in the cluster trace, such as 0,8-11. The default is "
            "all ranks.",
            rich_help_panel=_CLUSTER,
        ),
    ] = None,
    align_clocks: Annotated[
        bool,
        typer.Option(
            "--align-clocks",
            help="Correct clock differences between hosts in the cluster trace. Each rank is "
            "shifted in time, so that the collectives that it shares with other ranks end "
            "together.",
            rich_help_panel=_CLUSTER,
        ),
    ] = False,
    step_marker: StepMarker = None,
    memory_limit: MemoryLimit = None,
    threads: Threads = None,
) -> None:
    """Export timelines and reports in the layout of msprof and torch_npu, or any view."""
    from opprof.etl.exports.selection import names_in, require_built_in, view_names

    names = names_in(",".join(only)) if only else []
    # A view can show the critical path, which no report does.
    replays = critical_path or bool(view_names(names))
    with (
        database_of(context, replays, check=lambda: require_built_in(names)) as loaded,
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
        complain(
            "warning",
            "Nothing was exported, because all reports are empty. Run `opprof info` to see what "
            "was collected.",
        )
