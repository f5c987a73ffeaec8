"""`opprof demo`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from opprof import etl
from opprof.cli.export import show_exported
from opprof.cli.load import show_loaded
from opprof.cli.options import db_argument
from opprof.cli.sql import run_query
from opprof.cli.summary import show_summary
from opprof.cli.synth import show_written
from opprof.cli.terminal import say

_QUERY = """\
SELECT module, source_line, sum(self_device_ns) // 1000 AS device_us
FROM torch_ops GROUP BY ALL ORDER BY device_us DESC LIMIT 5"""


def demo(
    folder: Annotated[
        Path, typer.Argument(metavar="[DIR]", help="Where to put the captures and the results.")
    ] = Path("opprof-demo"),
) -> None:
    """Write a two-rank PyTorch training job, load it, sum it up, query it and export it."""
    job, db, output = folder / "training", folder / "profile.duckdb", folder / "out"
    # A second demo uses the first one's captures, since synth overwrites nothing.
    if not any(job.glob("*_ascend_pt")):
        say(f"$ opprof synth {job} --scenario training --ranks 2 --pytorch", bold=True)
        written = etl.synth(job, scenario="training", ranks=2, pytorch=True)
        show_written(job, written.captures, written.steps)
        say()
    say(f"$ opprof load{db_argument(db)} {job}", bold=True)
    show_loaded(etl.load(job, db=db, replace=True))
    say(f"\n$ opprof summary{db_argument(db)}", bold=True)
    show_summary(etl.summary(db))
    say(f'\n$ opprof sql{db_argument(db)} "{_QUERY}"', bold=True)
    with etl.connect(db) as connection:
        run_query(_QUERY, connection)
    say(f"\n$ opprof export{db_argument(db)} -o {output}", bold=True)
    show_exported(etl.export(output, db=db))
    say("\nOpen a trace_view.json at https://ui.perfetto.dev to see a rank's timeline.")
