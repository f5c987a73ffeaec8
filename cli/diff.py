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
_SIDE = (
    "Give the name of a run in --db, a database (FILE or FILE:RUN), or the folder, archive or file "
    "of a capture."
)


def _choosing(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel=CHOOSING)


def _percent(text: str) -> float:
    try:
        return float(text.removesuffix("%"))
    except ValueError:
        raise typer.BadParameter(f"{text!r} is not a percentage, such as 5 or 5%.") from None


def diff(
    base: Annotated[
        str, typer.Argument(metavar="BASE", help=f"The baseline, before the change. {_SIDE}")
    ],
    new: Annotated[
        str, typer.Argument(metavar="NEW", help=f"The version after the change. {_SIDE}")
    ],
    db: Database = DEFAULT_DB,
    fail_above: Annotated[
        float | None,
        typer.Option(
            metavar="PERCENT",
            parser=_percent,
            help="Exit with code 3 if NEW is slower than BASE by more than this percentage, such "
            "as 5. By default there is no limit, and the result is not judged.",
        ),
    ] = None,
    fail_on: Annotated[
        list[str] | None,
        typer.Option(
            metavar="MEASURE,...",
            help="Apply --fail-above only to these measures: step_time, step_period, span, "
            "op_time, compute_time, slowest_compute_time, communication_time, copy_time, "
            "chosen_op_time or launch_time. By default, the measures depend on whether steps, "
            "iterations, calls or whole captures are compared.",
        ),
    ] = None,
    warmup: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Exclude the first N steps, iterations or calls as warm-up. N can be 0. By "
            "default, the first step is excluded, and the warm-up of iterations and calls is "
            "detected from their durations. The last step is excluded too, because it may be "
            "incomplete. Steps that --steps or --window selects are not excluded by default.",
        ),
    ] = None,
    step_marker: Annotated[
        str | None,
        typer.Option(
            metavar="PATTERN",
            help="Start a step at each marker, PyTorch range, API call or operator whose whole "
            "name matches this pattern, where * matches any text. Applies only to a BASE or NEW "
            "that is not in a database yet. By default, steps are detected automatically.",
        ),
    ] = None,
    steps: Steps = None,
    ranks: Ranks = None,
    window: Window = None,
    phase: Phase = None,
    new_steps: Annotated[
        str | None,
        _choosing(
            "N,N-N",
            "Use these steps for NEW, such as 2,5-7. By default, --steps applies to both BASE and "
            "NEW.",
        ),
    ] = None,
    new_ranks: Annotated[
        str | None,
        _choosing(
            "N,N-N",
            "Use these ranks for NEW, for example to compare two ranks of one run. By default, "
            "--ranks applies to both BASE and NEW.",
        ),
    ] = None,
    iterations: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="The number of times that each capture repeats its work, including warm-up. Times "
            "are then compared per iteration instead of per step, even if BASE and NEW use "
            "different kernels. Cannot be combined with --steps, --new-steps, --phase or "
            "--step-marker.",
        ),
    ] = None,
    new_iterations: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="The number of iterations in NEW, if it differs from BASE. The default is the "
            "value of --iterations.",
        ),
    ] = None,
    ops: Annotated[
        list[str] | None,
        _choosing(
            "PATTERN,...",
            "Compare only the operators whose whole type or name matches one of these patterns, "
            "such as 'MatMul*,Add'. --fail-above then applies to each operator separately, except "
            "with --iterations, where it applies to their sum.",
        ),
    ] = None,
    ignore_ops: Annotated[
        list[str] | None,
        _choosing(
            "PATTERN,...",
            "Exclude the operators whose whole type or name matches one of these patterns, such as "
            "'Cast,Zeros*'. --fail-above then applies to the time of the remaining kernels, and "
            "not to the step time.",
        ),
    ] = None,
    top: Annotated[
        int,
        typer.Option(
            metavar="N",
            min=1,
            help="The maximum number of rows in each table. The default is 10. JSON output always "
            "has all rows.",
            show_default=False,
        ),
    ] = 10,
    format: Annotated[
        Literal["table", "json", "markdown"],
        typer.Option(
            help="The output format. The default is table. Use markdown for a comment on a pull "
            "request.",
            show_default=False,
        ),
    ] = "table",
    memory_limit: MemoryLimit = None,
    threads: Threads = None,
) -> None:
    """Compare two runs, and optionally fail on a performance regression.

    The exit code is 3 if NEW is slower than --fail-above allows, and 1 if the
    runs cannot be compared.
    """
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
            return "Not judged. BASE and NEW do different work, so their times are not comparable."
        return "Not judged. Use --fail-above PERCENT to set a limit."
    limit = f"{result.fail_above:g}%"
    if result.verdict == "passed":
        if result.doubts:
            return (
                f"Passed: no regression above {limit}, but the result is uncertain. "
                f"{' '.join(result.doubts)}"
            )
        return f"Passed: no regression above {limit}."
    names = dict.fromkeys(measure.name for measure in result.measures if measure.is_regression)
    return f"Regressed: {', '.join(names)} increased by more than {limit}."
