"""`opprof synth`."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from opprof import etl
from opprof.cli.terminal import progress_bar, say
from opprof.etl.wording import counted


def _for_scenario(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel="With --scenario")


def synth(
    output: Annotated[
        Path,
        typer.Argument(
            metavar="OUT",
            help="The folder in which to write the captures. It must be new or empty.",
        ),
    ],
    scenario: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The job to simulate: training (eager mode, data parallel), graph (the same "
            "training as a static graph) or inference (eager mode, tensor parallel). Give either "
            "--scenario or --tables.",
        ),
    ] = None,
    tables: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="Write a capture from the scenario tables in this folder, instead of simulating a "
            "job. The tables are text files in the format of the tests of the msprof collector.",
        ),
    ] = None,
    steps: Annotated[
        int | None, _for_scenario("N", "The number of steps to simulate. The default is 10.")
    ] = None,
    launches: Annotated[
        int | None,
        _for_scenario(
            "N",
            "Simulate enough whole steps to launch N operators on each rank. Use this option "
            "instead of --steps.",
        ),
    ] = None,
    ranks: Annotated[
        int | None,
        _for_scenario(
            "N", "The number of ranks. Each rank gets its own capture. The default is 1."
        ),
    ] = None,
    chip: Annotated[
        str | None,
        _for_scenario(
            "NAME", "The chip to simulate: 910B, 310B, 310P, 910A or 950. The default is 910B."
        ),
    ] = None,
    seed: Annotated[
        int | None,
        _for_scenario("N", "The seed for the random variation of all times. The default is 0."),
    ] = None,
    slow_rank: Annotated[
        int | None,
        _for_scenario(
            "RANK",
            "Simulate a slow rank: the kernels of this rank take 1.5 times as long. Ranks are "
            "counted from 0. By default, no rank is slow.",
        ),
    ] = None,
    host_stall: Annotated[
        int | None,
        _for_scenario(
            "STEP",
            "Simulate a host stall: the host of rank 0 pauses for 50 ms in this step. Steps are "
            "counted from 1. By default, there is no stall.",
        ),
    ] = None,
    pytorch: Annotated[
        bool,
        typer.Option(
            "--pytorch",
            help="Write *_ascend_pt folders, as torch_npu.profiler does, instead of PROF_* "
            "folders.",
            rich_help_panel="With --scenario",
        ),
    ] = False,
    slice_bytes: Annotated[
        int,
        typer.Option(
            metavar="N",
            help="The maximum size of each data file (slice), in bytes. The default is 2097152 (2 "
            "MiB).",
            show_default=False,
        ),
    ] = 2**21,
    split_records: Annotated[
        bool,
        typer.Option(
            "--split-records",
            help="Split data files at exactly --slice-bytes, even in the middle of a record. By "
            "default, files are split between records.",
        ),
    ] = False,
) -> None:
    """Write simulated captures, to test a profiling tool without an NPU."""
    with progress_bar() as progress:
        result = etl.synth(
            output,
            scenario=scenario,
            tables=tables,
            steps=steps,
            launches=launches,
            ranks=ranks,
            chip=chip,
            seed=seed,
            slow_rank=slow_rank,
            host_stall=host_stall,
            pytorch=pytorch,
            slice_bytes=slice_bytes,
            split_records=split_records,
            progress=progress,
        )
    show_written(output, result.captures, result.steps)
    say(f"\nNext, try:\n  opprof load {shlex.quote(str(output))}")


def show_written(output: Path, captures: list[Path], steps: int | None) -> None:
    length = f" of {counted(steps, 'step')}" if steps else ""
    say(f"Wrote {counted(len(captures), 'capture')}{length} to {output}.")
