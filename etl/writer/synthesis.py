"""`synth`: whole captures, from a made-up job or from the vendor's scenario tables."""

from __future__ import annotations

import hashlib
import os
from dataclasses import dataclass, replace
from datetime import datetime, timezone
from pathlib import Path

from opprof.etl.errors import UsageError
from opprof.etl.progress import Progress, no_progress
from opprof.etl.writer.checks import whole_number
from opprof.etl.writer.chips import chip_named
from opprof.etl.writer.destination import filling
from opprof.etl.writer.files import Machine
from opprof.etl.writer.jobs import JOBS
from opprof.etl.writer.recorder import Recorder
from opprof.etl.writer.slices import DEFAULT_SLICE_BYTES, SliceFiles
from opprof.etl.writer.tables import read_tables, replay
from opprof.etl.writer.timeline import Faults, simulate
from opprof.etl.writer.torch_recorder import TorchRecorder
from opprof.etl.writer.work import Job

_DEFAULT_STEPS = 10
_DEVICES_PER_HOST = 8
_MOST_RANKS = 4096


@dataclass(frozen=True)
class SynthResult:
    captures: list[Path]
    """The paths of the captures, one per rank, in rank order."""
    steps: int | None
    """The number of simulated steps. None if `tables` was given."""


def synth(
    output: str | os.PathLike[str],
    *,
    scenario: str | None = None,
    tables: str | os.PathLike[str] | None = None,
    steps: int | None = None,
    launches: int | None = None,
    ranks: int | None = None,
    chip: str | None = None,
    seed: int | None = None,
    slow_rank: int | None = None,
    host_stall: int | None = None,
    pytorch: bool = False,
    slice_bytes: int = DEFAULT_SLICE_BYTES,
    split_records: bool = False,
    progress: Progress = no_progress,
) -> SynthResult:
    """Write simulated captures of a `scenario`, or a capture from `tables`, into `output`.

    `output` must be a new or empty folder. The arguments from `steps` to `pytorch` apply only to a
    scenario.
    """
    slicing = _Slicing(whole_number("--slice-bytes", slice_bytes, 1), split_records)
    if (scenario is None) == (tables is None):
        raise UsageError(f"Give either --scenario ({', '.join(JOBS)}) or --tables DIR.")
    if tables is not None:
        _refuse_with_tables(
            steps=steps,
            launches=launches,
            ranks=ranks,
            chip=chip,
            seed=seed,
            slow_rank=slow_rank,
            host_stall=host_stall,
            pytorch=pytorch or None,
        )
        return _write_tables(Path(output), Path(tables), slicing)
    if scenario not in JOBS:
        raise UsageError(f"There is no scenario {scenario!r}. Choose from {', '.join(JOBS)}.")
    ranks = whole_number("--ranks", 1 if ranks is None else ranks, 1, _MOST_RANKS)
    job = JOBS[scenario](ranks)
    steps = _step_count(job, steps, launches)
    faults = Faults(
        None if slow_rank is None else whole_number("--slow-rank", slow_rank, 0, ranks - 1),
        None if host_stall is None else whole_number("--host-stall", host_stall, 1, steps),
    )
    seed = whole_number("--seed", 0 if seed is None else seed, 0)
    hardware = chip_named("910B" if chip is None else chip)
    content = (scenario, steps, ranks, seed, faults)
    first = _identified(hardware.machine, (content, "pytorch") if pytorch else content)
    name_of = _pytorch_folder_name if pytorch else _folder_name
    machines = [
        replace(first, pid=first.pid + rank, rank=rank, device_ids=(rank % _DEVICES_PER_HOST,))
        for rank in range(ranks)
    ]
    with filling(Path(output)) as folder:
        recorders: list[Recorder | TorchRecorder] = []
        for machine in machines:
            parent, thread = folder, None
            if pytorch:
                parent = folder / name_of(machine)
                recorders.append(framework := TorchRecorder(job, machine, ranks, parent))
                thread = framework.queue_thread
            slices = slicing.under(parent, machine)
            recorders.append(Recorder(job, hardware, machine, ranks, slices, thread))
        for some in simulate(job, steps, ranks, seed, faults):
            progress(f"Writing {scenario}", some.indexes[0] / steps)
            for recorder in recorders:
                recorder.record(some)
        for recorder in recorders:
            recorder.finish()
    progress(f"Writing {scenario}", 1)
    return SynthResult([Path(output, name_of(machine)) for machine in machines], steps)


@dataclass(frozen=True)
class _Slicing:
    slice_bytes: int
    split_records: bool

    def under(self, folder: Path, machine: Machine) -> SliceFiles:
        root = folder / _folder_name(machine)
        return SliceFiles(root, self.slice_bytes, split_records=self.split_records)


def _write_tables(output: Path, source: Path, slicing: _Slicing) -> SynthResult:
    tables = read_tables(source)
    files = replay(tables, _identified(chip_named("910B").machine, tables))
    with filling(output) as folder:
        files.finish(slicing.under(folder, files.machine))
    return SynthResult([output / _folder_name(files.machine)], None)


def _refuse_with_tables(**options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise UsageError(
                f"--{name.replace('_', '-')} applies only to --scenario, and not to --tables."
            )


def _step_count(job: Job, steps: int | None, launches: int | None) -> int:
    if launches is None:
        return whole_number("--steps", _DEFAULT_STEPS if steps is None else steps, 1)
    if steps is not None:
        raise UsageError("--steps and --launches both set the size. Give one of them.")
    return -(-whole_number("--launches", launches, 1) // job.ops_per_step)


def _identified(machine: Machine, content: object) -> Machine:
    """A process and a start of its own, by which `load` tells one capture from another."""
    digest = hashlib.blake2b(repr((machine.chip_id, content)).encode(), digest_size=8).digest()
    pid, milliseconds = divmod(int.from_bytes(digest, "little"), 3_600_000)
    start_ns = machine.start_ns + milliseconds * 10**6
    return replace(machine, pid=10_000 + pid % 1_000_000, start_ns=start_ns)


def _folder_name(machine: Machine) -> str:
    return f"PROF_{max(machine.rank, 0) + 1:06}_{_stamp(machine)}_{machine.pid:08}SYNTH"


def _pytorch_folder_name(machine: Machine) -> str:
    return f"rank{machine.rank}_{machine.pid}_{_stamp(machine)}_ascend_pt"


def _stamp(machine: Machine) -> str:
    seconds, milliseconds = divmod(machine.start_ns // 10**6, 1000)
    return f"{datetime.fromtimestamp(seconds, timezone.utc):%Y%m%d%H%M%S}{milliseconds:03}"
