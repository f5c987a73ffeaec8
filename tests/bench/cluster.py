"""Time the load of jobs with many ranks, the writer's share of it, and their answers."""

import argparse
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.bench.processes import measure, megabytes


def timed_load(job, db):
    """Seconds in all, and those of CPU time that the writer took, without its jobs."""
    from opprof import etl

    began = time.perf_counter()
    count = len(etl.load(job, db=db).captures)
    own = resource.getrusage(resource.RUSAGE_SELF)
    return count, time.perf_counter() - began, own.ru_utime + own.ru_stime


def time_job(job, folder):
    db, page = folder / "job.duckdb", folder / "report.html"
    with ProcessPoolExecutor(1) as pool:
        count, seconds, writer_seconds = pool.submit(timed_load, job, db).result()
    print(f"{count:,} ranks, input {megabytes(job):,.0f} MB, file {megabytes(db):,.0f} MB")
    print(f"  load    {seconds:6.1f} s; the writer's CPU {writer_seconds / count:.3f} s a capture")
    commands = {
        "merge": ("load", db, "--db", folder / "merged.duckdb"),
        "summary": ("summary", "--db", db),
        "report": ("report", "--db", db, "-o", page),
    }
    for name, arguments in commands.items():
        seconds, peak = measure(*arguments)
        print(f"  {name:<8}{seconds:6.1f} s, peak {peak:,.0f} MB", flush=True)
    print(f"  The report has {megabytes(page):.1f} MB.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ranks", type=int, nargs="+", default=[64])
    parser.add_argument("--launches", type=int, default=10_000)
    parser.add_argument("--capture", type=Path, help="time the captures in this folder instead")
    options = parser.parse_args()
    for ranks in [None] if options.capture else options.ranks:
        with tempfile.TemporaryDirectory() as name:
            job = options.capture or Path(name, "job")
            if not options.capture:
                size = (f"--ranks={ranks}", f"--launches={options.launches}")
                measure("synth", job, "--scenario=training", *size)
            time_job(job, Path(name))


if __name__ == "__main__":
    main()
