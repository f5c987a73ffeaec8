"""Time `opprof whatif` as a whole process, on a job with long steps."""

import argparse
import statistics
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

from tests.bench.processes import measure


def write_job(root, ranks, tasks, steps):
    """The work of a `training` step, repeated until one step has so many tasks and collectives."""
    from opprof.etl import synth
    from opprof.etl.writer.jobs import JOBS

    job = JOBS["training"](ranks)
    JOBS["long"] = lambda _: replace(job, step=job.step * -(-tasks // len(job.step)))
    synth(root, scenario="long", ranks=ranks, steps=steps)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ranks", type=int, default=8)
    parser.add_argument("--tasks", type=int, default=20_000, help="of each rank in a step")
    parser.add_argument("--steps", type=int, default=3)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--db", type=Path, help="keep the database here, or use it if it exists")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        job, db = Path(name, "job"), options.db or Path(name, "bench.duckdb")
        if not db.exists():
            # In a process of its own, since children inherit their parent's peak memory.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(write_job, job, options.ranks, options.tasks, options.steps).result()
            seconds, peak = measure("load", job, "--db", db, "--step-marker", "train_step")
            print(f"load: {seconds:.1f} s, peak {peak:.0f} MB")
        for label, scale in {"one change": ["--scale=op:MatMulV2=0.5"], "the list": []}.items():
            results = [measure("whatif", "--db", db, *scale) for _ in range(options.runs)]
            seconds, peaks = zip(*results, strict=True)
            print(
                f"{label}: {statistics.median(seconds):.2f} s "
                f"({min(seconds):.2f} to {max(seconds):.2f}), peak {max(peaks):.0f} MB"
            )


if __name__ == "__main__":
    main()
