"""Timing whole processes."""

import os
import subprocess
import sys
import time
from pathlib import Path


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
