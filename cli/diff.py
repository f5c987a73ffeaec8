"""`opprof diff`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from opprof import etl
from opprof.cli.diff_tables import tables
from opprof.cli.layout import Heading, as_markdown, print_json, show
from opprof.cli.options import (
    CHOOSING,
    DEFAULT_DB,
    Database,
    MemoryLimit,
    Phase,
    Ranks,
    Steps,
    Threads,
    Window,
)
from opprof.cli.terminal import complain, progress_bar

if TYPE_CHECKING:
    from opprof.etl.analysis.comparison import Comparison

_REGRESSION_EXIT_CODE = 3
_SIDE = "A run of --db, a database (FILE or FILE:RUN), or a capture's folder, archive or file."


def _choosing(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel=CHOOSING)


def diff(
    base: Annotated[str, typer.Argument(metavar="BASE", help=_SIDE)],
    new: Annotated[str, typer.Argument(metavar="NEW", help="The same, after the change.")],
    db: Database = DEFAULT_DB,
    fail_above: Annotated[
        float | None,
        typer.Option(metavar="PERCENT", help="Exit with 3 if NEW is slower by more than this."),
    ] = None,
    fail_on: Annotated[
        list[str] | None,
        typer.Option(metavar="MEASURE,...", help="Judge by just these, such as compute_time."),
    ] = None,
    warmup: Annotated[
        int | None,
        typer.Option(metavar="N", help="Leave out this many first steps, iterations or calls."),
    ] = None,
    step_marker: Annotated[
        str | None,
        typer.Option(metavar="PATTERN", help="As for load, when a side is not loaded yet."),
    ] = None,
    steps: Steps = None,
    ranks: Ranks = None,
    window: Window = None,
    phase: Phase = None,
    new_steps: Annotated[str | None, _choosing("N,N-N", "Other steps for NEW.")] = None,
    new_ranks: Annotated[
        str | None, _choosing("N,N-N", "Other ranks for NEW, as to compare two of one run.")
    ] = None,
    iterations: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Without steps: how often a capture repeats its work, with any warm-up. "
            "Totals are then per iteration, whichever kernels do it.",
        ),
    ] = None,
    new_iterations: Annotated[
        int | None, typer.Option(metavar="N", help="Another count of iterations for NEW.")
    ] = None,
    ops: Annotated[
        list[str] | None, _choosing("PATTERN,...", "Only these ops. The gate judges each alone.")
    ] = None,
    ignore_ops: Annotated[
        list[str] | None,
        _choosing("PATTERN,...", "Leave these ops out. The gate judges the other kernels' time."),
    ] = None,
    top: Annotated[
        int, typer.Option(metavar="N", min=1, help="The rows of each table. JSON has them all.")
    ] = 10,
    format: Annotated[
        Literal["table", "json", "markdown"], typer.Option(help="How to print the result.")
    ] = "table",
    memory_limit: MemoryLimit = None,
    threads: Threads = None,
) -> None:
    """Show what changed between two runs, and fail on a regression."""
    try:
        with progress_bar() as progress:
            result = etl.diff(
                base,
                new,
                db=db,
                fail_above=fail_above,
                fail_on=",".join(fail_on) if fail_on else None,
                warmup=warmup,
                step_marker=step_marker,
                steps=steps,
                ranks=ranks,
                window=window,
                phase=phase,
                new_steps=new_steps,
                new_ranks=new_ranks,
                iterations=iterations,
                new_iterations=new_iterations,
                ops=",".join(ops) if ops else None,
                ignore_ops=",".join(ignore_ops) if ignore_ops else None,
                memory_limit=memory_limit,
                threads=threads,
                progress=progress,
            )
    except etl.DiffError as error:
        _print(error.result, format, top)
        raise
    _print(result, format, top)
    if result.verdict == "regressed":
        raise typer.Exit(_REGRESSION_EXIT_CODE)


def _print(result: Comparison, format: str, top: int) -> None:
    if format == "json":
        print_json(result)
    elif format == "markdown":
        # Whoever reads a comment on a change does not see stderr.
        notes = [*result.obstacles, *(f"Warning: {warning}" for warning in result.warnings)]
        print(as_markdown([Heading(_verdict(result)), *notes, *tables(result, top)]))
    else:
        show([*tables(result, top), Heading(_verdict(result))])
    for warning in result.warnings:
        complain("warning", warning)


def _verdict(result: Comparison) -> str:
    if result.verdict == "incomparable":
        return "These runs cannot be compared."
    if result.verdict == "compared":
        if any(work.status == "differs" for work in result.work):
            return "Not judged. The work differs, so the times are of different things."
        return "Not judged. --fail-above PERCENT sets a limit."
    limit = f"{result.fail_above:g}%"
    if result.verdict == "passed":
        if result.doubts:
            return f"Passed the limit of {limit}, but in doubt. {' '.join(result.doubts)}"
        return f"Passed: no regression above {limit}."
    names = dict.fromkeys(measure.name for measure in result.measures if measure.is_regression)
    return f"Regressed: {', '.join(names)} rose by more than {limit}."
