"""`opprof load` and `opprof upgrade`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from opprof import etl
from opprof.cli import operator_options as operator
from opprof.cli.describe import chip_of, issue_line, work_of
from opprof.cli.options import DEFAULT_DB, Database, MemoryLimit, Threads, Views, db_argument, pairs
from opprof.cli.terminal import complain, progress_bar, say
from opprof.etl.analysis.phrases import WHERE_KERNELS_ARE
from opprof.etl.wording import counted

if TYPE_CHECKING:
    from opprof.etl.database.inspection import CaptureInfo
    from opprof.etl.loading.loader import LoadResult

_ISSUES_SHOWN = 5


def load(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH", help="A capture, a folder above some, an archive, or a database."
        ),
    ],
    db: Database = DEFAULT_DB,
    run: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The job's name, instead of the name of PATH."),
    ] = None,
    label: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="A label for the captures. Can be repeated."),
    ] = None,
    label_pattern: Annotated[
        str | None,
        typer.Option(
            metavar="PATTERN",
            help="Read labels from the folders above each capture, as in {op}/{impl}_b{batch}.",
        ),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Refuse a capture that has lost data.")
    ] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Load a capture again if it is already there.")
    ] = False,
    views: Views = None,
    step_marker: Annotated[
        str | None,
        typer.Option(
            metavar="PATTERN",
            help="Begin a step at each marker, API or op so named. * is any text.",
        ),
    ] = None,
    swap: Annotated[
        bool,
        typer.Option("--swap", help="Work on a copy and swap it in, while others read the file."),
    ] = False,
    jobs: Annotated[
        int | None,
        typer.Option(metavar="N", help="How many captures to work on at once."),
    ] = None,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Share the work out on this Dask cluster."),
    ] = None,
    memory_limit: MemoryLimit = None,
    threads: Threads = None,
    aic_metrics: operator.AicMetrics = None,
    replay_mode: operator.ReplayMode = None,
    soc_version: operator.SocVersion = None,
    custom_input: operator.CustomInput = None,
    kernel_name: operator.KernelName = None,
    launch_count: operator.LaunchCount = None,
    launch_skip_before_match: operator.LaunchSkip = None,
    core_id: operator.CoreId = None,
    plan: operator.Plan = None,
    core_mhz: operator.CoreMhz = None,
    cores: operator.Cores = None,
    tick_khz: operator.TickKhz = None,
    memory_vendor: operator.MemoryVendor = None,
    block_dim: operator.BlockDim = None,
) -> None:
    """Load captures into a database. Most need no option."""
    from opprof.etl.sources.registry import options_among

    of_sources = options_among(locals())
    labels = pairs(label or [], "KEY=VALUE", "--label")
    try:
        with progress_bar() as progress:
            result = etl.load(
                paths,
                db=db,
                run=run,
                labels=labels,
                label_pattern=label_pattern,
                strict=strict,
                replace=replace,
                step_marker=step_marker,
                views=views,
                swap=swap,
                jobs=jobs,
                scheduler=scheduler,
                memory_limit=memory_limit,
                threads=threads,
                progress=progress,
                **of_sources,
            )
    except etl.LoadError as error:
        show_loaded(error.result)
        raise
    show_loaded(result)
    _suggest_next(result)


def upgrade(
    db: Database = DEFAULT_DB,
    views: Views = None,
    memory_limit: MemoryLimit = None,
    threads: Threads = None,
) -> None:
    """Rebuild the views of a database that another version of opprof wrote, or your own."""
    result = etl.upgrade(db, views=views, memory_limit=memory_limit, threads=threads)
    for warning in result.warnings:
        complain("warning", warning)
    say(f"Upgraded {db}." if result.was_upgraded else f"{db} is up to date.")


def show_loaded(result: LoadResult) -> None:
    for warning in result.warnings:
        complain("warning", warning)
    for loaded in result.captures:
        capture = loaded.capture
        if loaded.status == "unchanged":
            say(f"{capture.name} is already in {result.db}, in run {capture.run}; nothing changed.")
            continue
        chip = chip_of(capture)
        if capture.kind == "operator":
            contents = f"{work_of(capture)} ({chip})"
        else:
            contents = f"{counted(capture.device_count, 'device')} ({chip}), {work_of(capture)}"
        say(f"{loaded.status.capitalize()} {capture.name}: {contents}.")
        if not capture.lists_kernels:
            say(f"Its files do not list the kernels. {WHERE_KERNELS_ARE}")
        elif capture.task_count and not capture.kernel_count:
            say("No kernel ran, so `kernels` is empty. The device's work is in `tasks`.")
        show_issues(capture)
    new = (loaded.capture for loaded in result.captures if loaded.status != "unchanged")
    if any(issue.code == "setting_assumed" for capture in new for issue in capture.issues):
        say("A dump does not store every setting. `opprof info` lists those that were assumed.")


def show_issues(capture: CaptureInfo, prefix: str = "") -> None:
    issues = [issue for issue in capture.issues if issue.severity != "info"]
    for issue in issues[:_ISSUES_SHOWN]:
        complain(issue.severity, prefix + issue_line(issue))
    if (more := len(issues) - _ISSUES_SHOWN) > 0:
        complain("warning", f"{prefix}{more} more; `opprof info` lists them.")


def _suggest_next(result: LoadResult) -> None:
    db = db_argument(result.db)
    has_kernels = any(loaded.capture.kernel_count for loaded in result.captures)
    has_launches = any(loaded.capture.launch_count for loaded in result.captures)
    view = "kernels" if has_kernels else "launches" if has_launches else "api_calls"
    if not (has_launches or any(loaded.capture.lists_kernels for loaded in result.captures)):
        view = "collectives"
    query = f"SELECT name, count(*), sum(duration_ns) FROM {view} GROUP BY ALL ORDER BY 3 DESC"
    say("\nNext, try:", bold=True)
    for command in ("summary", "report", *(["whatif"] if has_kernels else [])):
        say(f"  opprof {command}{db}")
    say(f'  opprof sql{db} "{query}"\n  opprof export{db} -o out')
