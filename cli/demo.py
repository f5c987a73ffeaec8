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
from opprof.cli.terminal import say

_QUERY = """\
SELECT op_type, count(*) AS calls, sum(duration_ns) // 1000 AS total_us
FROM kernels GROUP BY ALL ORDER BY total_us DESC"""


def demo(
    folder: Annotated[
        Path, typer.Argument(metavar="[DIR]", help="Where to put the capture and the results.")
    ] = Path("opprof-demo"),
) -> None:
    """Write a sample capture, load it, query it and export it."""
    from opprof.etl.writer.demo import write_demo

    capture, db, output = write_demo(folder), folder / "profile.duckdb", folder / "out"
    say(f"$ opprof load{db_argument(db)} {capture}", bold=True)
    show_loaded(etl.load(capture, db=db, replace=True))
    say(f'\n$ opprof sql{db_argument(db)} "{_QUERY}"', bold=True)
    run_query(_QUERY, db)
    say(f"\n$ opprof export{db_argument(db)} -o {output}", bold=True)
    show_exported(etl.export(output, db=db))
    say("\nOpen the msprof_*.json file at https://ui.perfetto.dev to see the timeline.")
