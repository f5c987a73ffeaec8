"""Time `opprof load` and `opprof export` as whole processes, with their peak memory."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path


def write_capture(launches, root):
    from opprof.etl import synth

    # A lone rank would have no collectives.
    first, second = synth(root, scenario="training", launches=launches, ranks=2).captures
    shutil.rmtree(second)
    return first


def write_operator_capture(launches, root):
    from fixtures.operator_launch import Launch
    from fixtures.operator_writer import write_launches

    shape = {"kernel_type": "mix", "block_dim": 20, "duration_ns": 200_000}
    kernels = [
        Launch(f"Attention{n % 50}", start_ns=(n + 1) * 10**8, **shape) for n in range(launches)
    ]
    return write_launches(root, *kernels)


def measure(*arguments, program=None):
    """Seconds and peak megabytes of one run."""
    began = time.perf_counter()
    program = Path(program or Path(sys.executable).with_name("opprof"))
    process = subprocess.Popen([program, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{program.name} {arguments[0]} failed")
    return time.perf_counter() - began, usage.ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e6 / 1024
    )


def megabytes(path):
    return sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file()) / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--launches", type=int, default=100_000, help="size of the capture to write"
    )
    parser.add_argument("--operator", action="store_true", help="write an operator capture")
    parser.add_argument("--capture", type=Path, help="time this capture instead")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        db, output, capture = folder / "bench.duckdb", folder / "out", options.capture
        if not capture:
            # In a process of its own, since children inherit their parent's peak memory.
            with ProcessPoolExecutor(1) as pool:
                write = write_operator_capture if options.operator else write_capture
                capture = pool.submit(write, options.launches, folder / "capture").result()
        runs = {"load": [], "export": []}
        for _ in range(options.runs):
            db.unlink(missing_ok=True)
            shutil.rmtree(output, ignore_errors=True)
            runs["load"].append(measure("load", capture, "--db", db))
            runs["export"].append(measure("export", "--db", db, "-o", output))
        runs["both"] = [(a[0] + b[0], max(a[1], b[1])) for a, b in zip(*runs.values(), strict=True)]
        print(
            f"input {megabytes(capture):.1f} MB, database {megabytes(db):.1f} MB, "
            f"reports {megabytes(output):.1f} MB"
        )
    for stage, results in runs.items():
        seconds, peaks = zip(*results, strict=True)
        spread = f"{min(seconds):.2f} to {max(seconds):.2f}"
        print(f"{stage:<7}{statistics.median(seconds):7.2f} s ({spread}), peak {max(peaks):.0f} MB")


if __name__ == "__main__":
    main()
