"""Time `opprof load` and `opprof export` on a PyTorch capture, with four ranges to a kernel."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

OPTIONAL_FILES = ("torch.memory_usage", "torch.python_tracer_func", "torch.python_tracer_hash")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kernels", type=int, default=50_000)
    parser.add_argument("--everything", action="store_true", help="with memory and Python calls")
    parser.add_argument("--runs", default="3")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        job = Path(name, "job")
        synth = [Path(sys.executable).with_name("opprof"), "synth", job, "--pytorch"]
        size = ["--scenario=training", f"--launches={options.kernels}"]
        subprocess.run([*synth, *size], check=True, stdout=subprocess.DEVNULL)
        (capture,) = job.iterdir()
        for file in () if options.everything else OPTIONAL_FILES:
            (capture / "FRAMEWORK" / file).unlink()
        timer = [sys.executable, "-m", "tests.bench.load_and_export"]
        subprocess.run([*timer, "--capture", capture, "--runs", options.runs], check=True)


if __name__ == "__main__":
    main()
