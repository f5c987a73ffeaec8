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
    output: Annotated[Path, typer.Argument(metavar="OUT", help="A new or empty folder.")],
    scenario: Annotated[
        str | None, typer.Option(metavar="NAME", help="The job: training, graph or inference.")
    ] = None,
    tables: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Replay these scenario tables instead.")
    ] = None,
    steps: Annotated[int | None, _for_scenario("N", "Steps to run; 10 by default.")] = None,
    launches: Annotated[
        int | None, _for_scenario("N", "Or as many steps as run N ops on each rank.")
    ] = None,
    ranks: Annotated[int | None, _for_scenario("N", "Ranks, each a capture; 1 by default.")] = None,
    chip: Annotated[
        str | None, _for_scenario("NAME", "910B (the default), 310B, 310P, 910A or 950.")
    ] = None,
    seed: Annotated[int | None, _for_scenario("N", "Seed of the jitter; 0 by default.")] = None,
    slow_rank: Annotated[
        int | None, _for_scenario("RANK", "This rank's kernels take 1.5 times as long.")
    ] = None,
    host_stall: Annotated[
        int | None, _for_scenario("STEP", "Rank 0's host stops for 50 ms in this step, from 1.")
    ] = None,
    pytorch: Annotated[
        bool,
        typer.Option(
            "--pytorch",
            help="Write *_ascend_pt folders, as torch_npu.profiler does.",
            rich_help_panel="With --scenario",
        ),
    ] = False,
    slice_bytes: Annotated[
        int, typer.Option(metavar="N", help="The most that one data file holds.")
    ] = 2**21,
    split_records: Annotated[
        bool, typer.Option("--split-records", help="Let a record straddle two files.")
    ] = False,
) -> None:
    """Write made-up captures, to test a profiling tool without a device."""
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
