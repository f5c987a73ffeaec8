"""The vendor's scenario tables."""

import os
from pathlib import Path

import pytest

from opprof import etl
from tests.scenarios import with_scenario

CASES = os.environ.get("OPPROF_CASES")
GRAPH = Path(CASES or "no cases", "tables/910b-graph")
TABLES = {
    "host_api_data.txt": "1 5 10000 7 2000 3000\n0 5 10000 7 4000 5000\n",
    "host_event_data.txt": "0 2 15000 7 3500 9\n0 2 15000 7 5500 9\n",
    "host_node_basic_data.txt": "1 0 10000 7 3000 加_1 Add\n0 0 10000 7 5000 mix_2 Attention\n",
    "host_runtime_track_data.txt": "1 802 5000 7 2500 3 2 0\n0 802 5000 7 4500 3 2 1\n",
    "host_context_data.txt": "0 4 10000 7 5000 0 1 0\n",
    "device_ffts_acsq_data.txt": (
        "0 0 2 0 300\n1 0 2 0 310\n0 1 2 1 0\n34 1 2 1 1\n35 1 2 1 6\n1 1 2 1 7\n"
    ),
}


def replay(folder, tables):
    folder.mkdir()
    for name, text in tables.items():
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return etl.synth(folder / "out", tables=folder).captures[0]


@with_scenario(lambda folder: replay(folder.with_suffix(".tables"), TABLES))
def test_each_table_becomes_its_records(profile):
    assert profile.issues == []
    assert profile.rows("""
        SELECT name, op_type, device_id, model_id, offset_ns, duration_ns FROM kernels ORDER BY 5
    """) == [
        ("加_1", "Add", 3, None, 5000, 200),
        ("mix_2", "Attention", 3, 9, 20 * 2**32 - 980, 100),
    ]


def test_tabs_crlf_a_bom_and_blank_lines_change_nothing(tmp_path):
    untidy = {
        name: "\ufeff\r\n" + text.replace(" ", " \t").replace("\n", " \r\n\r\n").rstrip()
        for name, text in TABLES.items()
    }

    # The name has a digest of the records.
    assert replay(tmp_path / "untidy", untidy).name == replay(tmp_path / "tidy", TABLES).name


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"1 5 10000 7 2000", r"found 5 field\(s\), but a line must have 6"),
        (b"2 5 10000 7 2000 3000", "aging is '2', but must be a whole number from 0 to 1"),
        (b"1 5 10000 -7 2000 3000", "thread is '-7'"),
        (b"1 5 10000 7 2e3 3000", "begin is '2e3'"),
        (b"1 5 70000 7 2000 3000", "level is '70000'"),
        (b"1 5 10000 7 3000 2000", r"the call ends \(2000\) before it begins"),
        (b"\xff", "not UTF-8"),
    ],
)
def test_a_bad_line_is_reported_with_its_file_and_number(tmp_path, line, message):
    with pytest.raises(etl.CaptureError, match=rf"host_api_data\.txt, line 3: {message}"):
        replay(tmp_path / "tables", {"host_api_data.txt": b"1 5 10000 7 1 2\r\n\r\n" + line})
    assert not (tmp_path / "tables/out").exists()


def test_a_folder_without_tables_is_told_their_names(tmp_path):
    with pytest.raises(etl.CaptureError, match=r"no table with a record.*host_api_data\.txt"):
        replay(tmp_path / "tables", {"notes.txt": "1 2 3"})


@pytest.mark.skipif(not CASES, reason="set OPPROF_CASES to the reference cases")
@with_scenario(lambda folder: etl.synth(folder.with_suffix(".out"), tables=GRAPH).captures[0])
def test_the_vendors_graph_gives_the_ops_of_its_result(profile):
    lines = (line.split() for line in (GRAPH / "result.txt").read_text("utf-8").splitlines())
    expected = [
        (name, kind, int(ns)) for _, _, name, kind, ns, *_ in lines if name != "keypoint_op"
    ]

    assert len(expected) == 76
    assert (
        profile.rows("SELECT name, op_type, duration_ns FROM kernels ORDER BY start_ns") == expected
    )
