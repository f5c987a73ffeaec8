"""The captures that the manual's examples name."""

from fixtures.faults import experts
from fixtures.launches import every_launch
from fixtures.operator_launch import Launch
from fixtures.operator_writer import write_launches
from fixtures.pytorch import training
from fixtures.sampled_capture import sampled
from fixtures.scenarios import everything, on_a_950
from fixtures.simulator import load_then_add
from opprof import etl

_SHARED_WORK = {8: 320_000, 9: 120_000, 62: 2**18, 1293: 2**18, 61: 2**17, 1292: 2**17, 76: 2**16}
"""By event: vector and scalar cycles, 32 MiB read, 16 MiB written, and additions."""
_MTE2, _MTE3, _STALLED_BY_MTE2 = 12, 13, 108


def write_folders(folder):
    """`profiles` is the job of the demo, and `add` has two versions of a kernel."""
    etl.synth(folder / "profiles", scenario="training", ranks=2, slow_rank=1, pytorch=True)
    for version, blocks, duration_ns in ((1, 8, 200_000), (2, 40, 50_000)):
        launches = [_add(blocks, duration_ns + 300 * n, start_ns=10**9 * (n + 1)) for n in range(5)]
        write_launches(folder / f"add/v{version}/OPPROF_2026010{version}120000_ADD", *launches)


def _add(blocks, duration_ns, start_ns):
    """Every version does the same work, which its blocks share."""
    cycles = duration_ns * 98 // 100
    counts = dict.fromkeys(range(2048), 0) | {
        event: n // blocks for event, n in _SHARED_WORK.items()
    }
    counts |= {_MTE2: cycles * 8 // 10, _MTE3: cycles * 3 // 10, _STALLED_BY_MTE2: cycles * 7 // 10}
    return Launch(
        "add_custom",
        block_dim=blocks,
        duration_ns=duration_ns,
        start_ns=start_ns,
        cycles=cycles,
        counts=counts,
    )


def write_database(folder):
    """It has rows for every query of the reference."""
    db, captures = folder / "profile.duckdb", folder / "captures"
    everything().write(captures / "base/PROF_1")
    training(pid=5000).write(captures / "base/torch")
    experts().write(captures / "experts")
    on_a_950(pid=950).write(captures / "950")
    sampled(7000).write(captures / "sampled")
    load_then_add().write(captures / "simulated", "logs", "charts")
    write_launches(captures / "launches", *every_launch(), Launch("Add_kernel"))
    return etl.load(sorted(captures.iterdir()), db=db).db
