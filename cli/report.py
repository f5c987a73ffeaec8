"""`opprof report`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from opprof import etl
from opprof.cli.options import DEFAULT_DB, Database, MemoryLimit, Threads
from opprof.cli.summary import Run, warn_of_other_runs
from opprof.cli.terminal import say


def report(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The HTML file to write.")
    ] = Path("report.html"),
    db: Database = DEFAULT_DB,
    run: Run = None,
    memory_limit: MemoryLimit = None,
    threads: Threads = None,
) -> None:
    """Write the findings and charts to one HTML file that works offline."""
    result = etl.report(output, db=db, run=run, memory_limit=memory_limit, threads=threads)
    say(result.path)
    if run is None:
        warn_of_other_runs(result.summary)
