"""`opprof report`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from opprof import etl
from opprof.cli.given import Paths, StepMarker, database_of, warn_of_other_runs
from opprof.cli.options import (
    DEFAULT_DB,
    Capture,
    Database,
    Job,
    MemoryLimit,
    Phase,
    Ranks,
    Run,
    Steps,
    Threads,
    Window,
)
from opprof.cli.terminal import complain, say
from opprof.etl.analysis.phrases import scope_notes


def report(
    context: typer.Context,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="The HTML file to write. The default is report.html. An existing file is replaced "
            "only if it is an .html file.",
            show_default=False,
        ),
    ] = Path("report.html"),
    paths: Paths = None,
    db: Database = DEFAULT_DB,
    run: Run = None,
    job: Job = None,
    capture: Capture = None,
    steps: Steps = None,
    ranks: Ranks = None,
    window: Window = None,
    phase: Phase = None,
    step_marker: StepMarker = None,
    memory_limit: MemoryLimit = None,
    threads: Threads = None,
) -> None:
    """Write an HTML report with findings and charts. It is one file, and works offline."""
    from opprof.etl.analysis.reporting import require_replaceable

    with database_of(context, check=lambda: require_replaceable(output)) as loaded:
        result = etl.report(
            output,
            db=loaded,
            run=run,
            job=job,
            capture=capture,
            steps=steps,
            ranks=ranks,
            window=window,
            phase=phase,
            memory_limit=memory_limit,
            threads=threads,
        )
    say(result.path)
    is_chosen = job or capture or result.summary.experiments
    if not is_chosen and len(result.summary.jobs) > 1:
        complain("warning", scope_notes(result.summary)[0])
    if run is None:
        warn_of_other_runs(result.summary)
