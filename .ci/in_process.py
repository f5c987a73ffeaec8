"""Runs a checking tool, with its hundreds of `opprof` commands in this process.

Each would otherwise spend over half of its time on its imports and its templates.
"""

import gc
import io
import runpy
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from unittest.mock import patch

from opprof.cli.main import main

run_apart = subprocess.run


def run(command, **options):
    if command[0] != "opprof":
        return run_apart(command, **options)
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    code = 0
    with patch("sys.argv", command), redirect_stdout(out), redirect_stderr(err):
        try:
            main()
        except SystemExit as stop:
            code = stop.code or 0
    texts = (stream.buffer.getvalue().decode() for stream in (out, err))
    return subprocess.CompletedProcess(command, code, *texts)


if __name__ == "__main__":
    gc.set_threshold(200_000)  # as the command does
    subprocess.run, sys.argv = run, sys.argv[1:]
    # The tools read nothing of the replay, which the tests run on the real cases.
    with patch("opprof.etl.loading.routes.refresh_replays"):
        runpy.run_path(sys.argv[0], run_name="__main__")
