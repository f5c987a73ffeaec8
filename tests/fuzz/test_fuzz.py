import re
import subprocess
import sys
from pathlib import Path

import pytest

from opprof.etl.sources.msprof.layouts import IN_DEVICE_FOLDER, IN_HOST_FOLDER, TEXT_TABLES
from opprof.etl.sources.torch_npu.layouts import STREAMS
from tests.fuzz.mutate import write_corpus

pytestmark = pytest.mark.replays


def test_the_corpus_has_every_stream(tmp_path):
    names = {file.name for _, file in write_corpus(tmp_path)}
    streams = {layout.stream for layout in (*IN_HOST_FOLDER, *IN_DEVICE_FOLDER)} | set(TEXT_TABLES)
    streams |= set(STREAMS)

    assert {stream for stream in streams if not any(stream in name for name in names)} == set()


def test_damaged_files_are_read_or_refused_within_the_caps():
    command = [sys.executable, "-m", "tests.fuzz.mutate", "--decodes=600", "--loads=3"]

    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)

    assert done.returncode == 0, done.stdout + done.stderr
    assert int(re.search(r"(\d+) read", done.stdout)[1]) > 400
