"""`opprof plan`."""

from __future__ import annotations

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from opprof import etl
from opprof.cli import operator_options as operator
from opprof.cli.terminal import say, show_table
from opprof.etl.wording import counted


def plan(
    soc_version: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="The chip, such as Ascend910B4, or the chip family: 910B, 310P or A5.",
        ),
    ],
    application: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="-- APPLICATION",
            help="The program to profile, with its arguments. It is copied into the printed "
            "command, and is not run.",
        ),
    ] = None,
    aic_metrics: operator.AicMetrics = None,
    replay_mode: operator.ReplayMode = None,
    warm_up: operator.WarmUp = None,
    mstx: operator.Mstx = None,
    mstx_include: operator.MstxInclude = None,
    kill: operator.Kill = None,
    custom_input: operator.CustomInput = None,
    kernel_name: operator.KernelName = None,
    launch_count: operator.LaunchCount = None,
    launch_skip_before_match: operator.LaunchSkip = None,
    core_id: operator.CoreId = None,
    plan: operator.Plan = None,
    output: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="The folder in which msprof op writes the capture. It is copied into the printed "
            "command.",
        ),
    ] = None,
    format: Annotated[
        Literal["table", "json"],
        typer.Option(help="The output format. The default is table.", show_default=False),
    ] = "table",
) -> None:
    """Show the passes that msprof op needs to collect metrics, and the command to run."""
    result = etl.plan(
        soc_version,
        aic_metrics=aic_metrics,
        replay_mode=replay_mode,
        plan=plan,
        kernel_name=kernel_name,
        launch_count=launch_count,
        launch_skip_before_match=launch_skip_before_match,
        core_id=core_id,
        custom_input=custom_input,
        warm_up=warm_up,
        mstx=None if mstx is None else mstx == "on",
        mstx_include=mstx_include,
        kill=None if kill is None else kill == "on",
        output=output,
        application=application or (),
    )
    if format == "json":
        print(json.dumps(asdict(result)))
        return
    count = counted(len(result.passes), "pass", "passes")
    say(
        f"Plan {result.plan}: {count} on {result.family}. Event 0 means that a counter is "
        "unused.\n",
        bold=True,
    )
    headers = ["events"] if result.family == "310P" else ["cube events", "vector events"]
    rows = [(each.number, _listed(each.cube), _listed(each.vector)) for each in result.passes]
    show_table(["pass", *headers], [row[: 1 + len(headers)] for row in rows], [True])
    say(f"\n{result.command}")


def _listed(events: list[int | None]) -> str:
    return " ".join("?" if event is None else str(event) for event in events)
