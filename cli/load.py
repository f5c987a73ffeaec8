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
            metavar="PATH",
            help="One or more inputs: a PROF_*, OPPROF_* or *_ascend_pt folder, parsed output such "
            "as trace_view.json or kernel_details.csv, a GPU trace, a folder that contains "
            "captures, a zip or tar archive, or another opprof database.",
        ),
    ],
    db: Database = DEFAULT_DB,
    run: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The name of the run to load the captures into. Ranks are compared only within a "
            "run, so load all ranks of a job into the same run. The default is the name of PATH.",
        ),
    ] = None,
    label: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=VALUE",
            help="Add a label to each capture, such as lr=0.1. Repeat the option to add several "
            "labels.",
        ),
    ] = None,
    label_pattern: Annotated[
        str | None,
        typer.Option(
            metavar="PATTERN",
            help="Read labels from the names of the folders that contain each capture. For "
            "example, '{op}/{impl}_b{batch}' gives mul/custom_b2/PROF_1 the labels op=mul, "
            "impl=custom and batch=2.",
        ),
    ] = None,
    strict: Annotated[
        bool,
        typer.Option(
            "--strict",
            help="Reject a capture that has data loss, and exit with code 1. By default, the "
            "remaining data is loaded and the loss is reported.",
        ),
    ] = False,
    replace: Annotated[
        bool,
        typer.Option(
            "--replace",
            help="Load a capture again if it is already in the database, for example to change its "
            "run, labels or step marker. A copy that has fewer records than the loaded capture is "
            "rejected.",
        ),
    ] = False,
    views: Views = None,
    step_marker: Annotated[
        str | None,
        typer.Option(
            metavar="PATTERN",
            help="Start a step at each marker, PyTorch range, API call or operator whose whole "
            "name matches this pattern, where * matches any text. By default, steps are detected "
            "automatically.",
        ),
    ] = None,
    swap: Annotated[
        bool,
        typer.Option(
            "--swap",
            help="Load into a copy of the database, and replace the original file at the end. Use "
            "this option while other programs have the database open read-only. It needs disk "
            "space for the copy.",
        ),
    ] = False,
    jobs: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="The number of processes that load captures in parallel. The default is one per "
            "CPU core, up to 8, if there are enough captures, and otherwise 1.",
        ),
    ] = None,
    scheduler: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            help="Distribute the load over the Dask cluster at this address, such as "
            "tcp://head:8786. The workers need the same version of opprof, and must see the "
            "captures at the same paths.",
        ),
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
    """Load captures into a database. Most captures need no options.

    The options for operator captures apply only to the output of msprof op. By
    default, opprof loads all launches, and detects the settings from the files
    of the capture.
    """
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
    """Upgrade a database from another version of opprof, or update your own views."""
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
            say(f"The files of this capture do not list the kernels. {WHERE_KERNELS_ARE}")
        elif capture.task_count and not capture.kernel_count:
            say(
                "No kernel ran, so the view `kernels` is empty. The view `tasks` has the work of "
                "the device."
            )
        show_issues(capture)
    new = (loaded.capture for loaded in result.captures if loaded.status != "unchanged")
    if any(issue.code == "setting_assumed" for capture in new for issue in capture.issues):
        say(
            "msprof op does not store every setting. "
            f"Run `opprof info{db_argument(result.db)}` to see which settings were assumed."
        )


def show_issues(capture: CaptureInfo, prefix: str = "") -> None:
    issues = [issue for issue in capture.issues if issue.severity != "info"]
    for issue in issues[:_ISSUES_SHOWN]:
        complain(issue.severity, prefix + issue_line(issue))
    if (more := len(issues) - _ISSUES_SHOWN) > 0:
        complain("warning", f"{prefix}{more} more. Run `opprof info` to list all load issues.")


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
