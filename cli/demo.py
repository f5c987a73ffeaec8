"""`opprof demo`."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Annotated

import typer

from opprof import etl
from opprof.cli.load import show_loaded
from opprof.cli.options import db_argument, db_arguments
from opprof.cli.sql import run_query
from opprof.cli.summary import show_summary
from opprof.cli.synth import show_written
from opprof.cli.terminal import say
from opprof.cli.whatif import show_prediction
from opprof.etl.wording import counted

_FASTER_RANK = "rank:1=0.67"
_QUERY = """\
SELECT module, source_line, sum(self_device_ns) // 1000 AS device_us
FROM torch_ops WHERE module IS NOT NULL GROUP BY ALL ORDER BY device_us DESC LIMIT 5"""


def demo(
    folder: Annotated[
        Path,
        typer.Argument(
            metavar="DIR",
            help="The folder for the results. The captures are written to DIR/training. The "
            "default is opprof-demo.",
            show_default=False,
        ),
    ] = Path("opprof-demo"),
) -> None:
    """Simulate a two-rank training job with a slow rank, and analyze it. No NPU is needed."""
    job, db = folder / "training", folder / "profile.duckdb"
    page, output, on_db = folder / "report.html", folder / "out", db_argument(db)
    # A second demo uses the first one's captures, because synth overwrites nothing.
    if not any(job.glob("*_ascend_pt")):
        _announce(
            "Simulate a training job",
            "synth",
            job,
            "--scenario training --ranks 2 --slow-rank 1 --pytorch",
        )
        written = etl.synth(job, scenario="training", ranks=2, slow_rank=1, pytorch=True)
        show_written(job, written.captures, written.steps)
    _announce("Load the captures", f"load{on_db}", job)
    show_loaded(etl.load(job, db=db, replace=True))
    _announce("Where does the time go?", f"summary{on_db}")
    show_summary(etl.summary(db), arguments=db_arguments(db))
    _announce("What if rank 1 needed a third less time?", f"whatif{on_db} --scale {_FASTER_RANK}")
    show_prediction(etl.whatif(db, scale=_FASTER_RANK))
    _announce("Which lines of Python use the most device time?", f'sql{on_db} "{_QUERY}"')
    with etl.connect(db) as connection:
        run_query(_QUERY, connection)
    _announce(
        "Export timelines and CSV files in the layout of torch_npu", f"export{on_db} -o", output
    )
    say(f"Wrote {counted(len(etl.export(output, db=db).files), 'file')} to {output}.")
    say("Open a trace_view.json at https://ui.perfetto.dev to see the timeline of a rank.")
    _announce("Write an HTML report with all findings and charts", f"report{on_db} -o", page)
    say(f"Open {etl.report(page, db=db).path} in a browser.")


def _announce(purpose: str, *arguments: str | Path) -> None:
    words = (shlex.quote(str(each)) if isinstance(each, Path) else each for each in arguments)
    say(f"\n# {purpose}\n$ opprof {' '.join(words)}", bold=True)
