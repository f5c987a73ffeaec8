"""The benchmark's own checks. Nothing here is timed."""

import pytest

from fixtures.scenarios import one_kernel
from opprof import etl
from tests.bench.load_and_export import time_peer, write_copies


def test_a_peer_counts_only_if_it_writes_its_reports(tmp_path):
    capture = one_kernel().write(tmp_path / "it's")
    (capture / "op_summary_old.csv").touch()

    time_peer("touch {}/op_summary_1.csv {}/msprof_1.json", capture, tmp_path / "sound")
    with pytest.raises(SystemExit, match="did not write op_summary"):
        time_peer("touch {}/msprof_1.json", capture, tmp_path / "idle")


def test_copies_of_a_capture_load_as_different_ones(tmp_path):
    copies = write_copies(one_kernel().write(tmp_path / "PROF_1"), 3, tmp_path / "copies")

    result = etl.load(copies, db=tmp_path / "profile.duckdb")

    assert [loaded.status for loaded in result.captures] == ["loaded"] * 3
