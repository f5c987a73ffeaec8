"""Time `opprof summary`, `report` and `diff` as whole processes, against their targets."""

import argparse
import statistics
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.bench.load_and_export import write_capture
from tests.bench.processes import measure, megabytes

TARGET_SECONDS = {"summary": 3, "report": 10}
TARGET_MEGABYTES = 5


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--launches", type=int, default=1_000_000, help="size of the capture")
    parser.add_argument("--db", type=Path, help="time this database of one run instead")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        db, page = options.db or Path(name, "bench.duckdb"), Path(name, "report.html")
        if not options.db:
            # In a process of its own, since children inherit their parent's peak memory.
            with ProcessPoolExecutor(1) as pool:
                capture = pool.submit(write_capture, options.launches, Path(name, "job")).result()
            measure("load", capture, "--db", db, "--step-marker", "train_step")
        commands = {
            "summary": ("--db", db),
            "report": ("--db", db, "-o", page),
            "diff": (db.absolute(), db.absolute()),
        }
        for command, arguments in commands.items():
            results = [measure(command, *arguments) for _ in range(options.runs)]
            seconds, peaks = zip(*results, strict=True)
            target = f", target {TARGET_SECONDS[command]} s" if command in TARGET_SECONDS else ""
            print(
                f"{command:<8}{statistics.median(seconds):6.2f} s "
                f"({min(seconds):.2f} to {max(seconds):.2f}), peak {max(peaks):.0f} MB{target}"
            )
        print(f"The report has {megabytes(page):.2f} MB, target {TARGET_MEGABYTES} MB.")


if __name__ == "__main__":
    main()
