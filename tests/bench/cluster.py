"""Time the load of a job with many ranks, each capture's share of it, and `slow_ranks`."""

import argparse
import statistics
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from opprof import etl
from tests.bench.processes import measure, megabytes


def seconds_per_capture(path, db, **options):
    """From one capture's start to the next one's, as the writer sees them."""
    starts = {}
    etl.load(
        path,
        db=db,
        progress=lambda doing, _: starts.setdefault(doing.split()[-1], time.perf_counter()),
        **options,
    )
    return [later - earlier for earlier, later in pairwise([*starts.values(), time.perf_counter()])]


def describe(name, seconds):
    """By quarters, since about every fifteenth capture pays for a checkpoint."""
    quarter = max(len(seconds) // 4, 1)
    first, last = statistics.mean(seconds[:quarter]), statistics.mean(seconds[-quarter:])
    print(
        f"{name}: {statistics.mean(seconds):.2f} s a capture; the first {quarter} {first:.2f} s, "
        f"the last {last:.2f} s ({last / first:.2f} times)"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ranks", type=int, default=64)
    parser.add_argument("--launches", type=int, default=10_000)
    parser.add_argument("--capture", type=Path, help="time the captures in this folder instead")
    parser.add_argument("--serial", action="store_true", help="also time a load with one job")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        job, db = options.capture or folder / "job", folder / "job.duckdb"
        if not options.capture:
            size = (f"--ranks={options.ranks}", f"--launches={options.launches}")
            measure("synth", job, "--scenario=training", *size)
        seconds, _ = measure("load", job, "--db", db)
        print(f"load: {seconds:.1f} s, input {megabytes(job):.0f} MB, file {megabytes(db):.0f} MB")
        seconds, _ = measure("sql", "--db", db, "FROM slow_ranks")
        print(f"slow_ranks: {seconds:.2f} s")
        describe("the writer alone", seconds_per_capture(db, folder / "merged.duckdb"))
        if options.serial:
            describe("one job", seconds_per_capture(job, folder / "serial.duckdb", jobs=1))


if __name__ == "__main__":
    main()
