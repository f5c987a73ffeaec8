"""From slices to records, and what is said about the bytes that are left out."""

import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fixtures.scenario_writer import Scenario
from fixtures.scenarios import one_kernel
from opprof.etl.sources.capture import Columns, Issue, TextLines
from opprof.etl.sources.msprof import dictionaries, framing
from opprof.etl.sources.msprof.capture import SystemCapture
from tests.scenarios import with_scenario

CALLS = "host/data/aging.api_event.data.slice_{}"
KERNELS = "SELECT name, offset_ns, duration_ns FROM kernels ORDER BY start_ns"


def write_calls(root, count, slice_bytes):
    """Calls of 40 bytes each, whose lengths count from 0."""
    scenario = Scenario()
    lengths = np.arange(count)
    scenario.host.call("aclrtFree", lengths * 1000, lengths * 1001)
    return scenario.write(root, slice_bytes)


def decode(root):
    lengths, issues = [], []
    for block in SystemCapture(root).decode():
        if isinstance(block, Issue):
            issues.append((block.code, block.path, block.byte_offset))
        elif isinstance(block, Columns):
            lengths += (block.arrays["end_tick"] - block.arrays["begin_tick"]).tolist()
    return lengths, issues


def edit(path, change):
    path.write_bytes(change(path.read_bytes()))


@settings(derandomize=True, deadline=None, max_examples=30)
@given(count=st.integers(1, 40), slice_bytes=st.integers(13, 300), block_bytes=st.integers(40, 500))
def test_every_record_is_read_whatever_the_slice_and_block_size(count, slice_bytes, block_bytes):
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr(framing, "BLOCK_BYTES", block_bytes)

        assert decode(write_calls(Path(folder), count, slice_bytes)) == (list(range(count)), [])


def test_a_dictionary_line_may_straddle_slices_and_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(dictionaries, "BLOCK_BYTES", 5)
    scenario = Scenario()
    keys = [scenario.files.hash(text) for text in ("矩阵乘法", "OpType::SEND")]

    blocks = SystemCapture(scenario.write(tmp_path, slice_bytes=7)).decode()

    lines = [block.text for block in blocks if isinstance(block, TextLines)]
    assert lines == [f"{keys[0]}:矩阵乘法", f"{keys[1]}:OpType::SEND"]


def test_a_cut_tail_costs_one_record(tmp_path):
    root = write_calls(tmp_path, 5, slice_bytes=1000)
    edit(root / CALLS.format(0), lambda data: data[:-17])

    assert decode(root) == (
        [0, 1, 2, 3],
        [("slice_cut", CALLS.format(0), 183), ("cut_record", CALLS.format(0), 160)],
    )


def test_a_stream_that_begins_inside_a_record_is_aligned_on_the_magic_number(tmp_path):
    root = write_calls(tmp_path, 8, slice_bytes=100)
    (root / CALLS.format(0)).unlink()
    edit(root / CALLS.format(3), lambda data: data[:-7])
    (root / (CALLS.format(3) + ".done")).unlink()

    lengths, issues = decode(root)

    assert lengths == [3, 4, 5, 6]
    assert [code for code, _, _ in issues] == ["slices_aged", "cut_record", "cut_record"]


def test_no_record_is_joined_across_a_missing_slice(tmp_path):
    root = write_calls(tmp_path, 8, slice_bytes=100)
    (root / CALLS.format(1)).unlink()

    assert decode(root) == (
        [0, 1, 5, 6, 7],
        [("slices_missing", CALLS.format(2), 0), ("cut_record", CALLS.format(0), 80)],
    )


def test_lost_last_slices_are_known_from_their_done_files(tmp_path):
    root = write_calls(tmp_path, 6, slice_bytes=80)
    for number in (1, 2):
        (root / CALLS.format(number)).unlink()

    assert decode(root) == ([0, 1], [("slices_missing", CALLS.format(1), None)])


def lost_stream(folder, stream):
    root = one_kernel().write(folder)
    for path in root.glob(f"*/data/*{stream}*"):
        path.unlink()


@pytest.mark.parametrize(
    ("stream", "code"), [("stars_soc", "task_log_missing"), ("task_track", "launches_missing")]
)
@with_scenario(lost_stream)
def test_a_whole_side_that_is_lost_is_reported(profile, code):
    assert profile.issues == [("data_loss", code, 1)]


def test_a_bad_magic_number_costs_one_record(tmp_path):
    root = write_calls(tmp_path, 4, slice_bytes=100)
    edit(root / CALLS.format(1), lambda data: data[:20] + b"??" + data[22:])

    assert decode(root) == ([0, 1, 2], [("bad_magic", CALLS.format(1), 20)])


def test_padding_empty_slices_and_clutter_are_no_issue(tmp_path):
    root = write_calls(tmp_path, 3, slice_bytes=1000)
    edit(root / CALLS.format(0), lambda data: data.ljust(4096, b"\0"))
    (root / CALLS.format(1)).touch()
    for name in (".DS_Store", "._aging.api_event.data.slice_0", "all_file.complete"):
        (root / "host/data" / name).write_text("clutter")

    assert decode(root) == ([0, 1, 2], [])


def unknown_streams(folder):
    root = one_kernel().write(folder)
    (root / "device_0/data/tscpu.data.0.slice_0").write_bytes(b"x" * 48)
    (root / "device_0/data/ts_track.data.0.slice_0").write_bytes(b"\1\15\50\0".ljust(40, b"\1"))
    (root / "host/data/notes.txt").write_text("hello")


@with_scenario(unknown_streams)
def test_streams_that_are_not_decoded_are_listed(profile):
    assert profile.rows("SELECT severity, code, path FROM load_issues ORDER BY path") == [
        ("warning", "records_not_decoded", "device_0/data/ts_track.data.0.slice_0"),
        ("warning", "stream_not_decoded", "device_0/data/tscpu.data.0.slice_0"),
        ("warning", "stream_not_decoded", "host/data/notes.txt"),
    ]


def aging_and_unaging(scenario):
    scenario.kernel("Lasting", 100, 10, thread=scenario.thread(1, aging=False))
    scenario.kernel("Passing", 200, 10)


@with_scenario(aging_and_unaging)
def test_aging_and_unaging_streams_are_read_together(profile):
    assert profile.report("op_summary", "Op Name", "OP State") == [
        ("Lasting", "static"),
        ("Passing", "dynamic"),
    ]


def test_a_raw_row_leads_back_to_its_bytes(tmp_path, load):
    profile = load(write_calls(tmp_path / "PROF", 4, slice_bytes=100))

    assert profile.rows("""
        SELECT file.path, record.stream_offset - file.stream_offset
        FROM opprof_raw.api_event AS record
        JOIN opprof_raw.files AS file USING (capture_id, file_id)
        ORDER BY record.begin_tick
    """) == [
        (CALLS.format(0), 0),
        (CALLS.format(0), 40),
        (CALLS.format(0), 80),
        (CALLS.format(1), 20),
    ]


def saved_on_windows(folder):
    root = one_kernel(host_hz=500_000_000).write(folder)
    for path in [*root.glob("*/*.*"), *root.glob("*/*_info"), *root.glob("host/data/*_dic.*")]:
        edit(path, lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b" \r\n") + b"\r\n")


@with_scenario(saved_on_windows)
def test_text_saved_on_windows_gives_the_clean_result(profile):
    assert (profile.rows(KERNELS), profile.issues) == ([("Add", 1000, 500)], [])


def no_dictionaries(folder):
    root = one_kernel().write(folder)
    for path in root.glob("host/data/*_dic.*"):
        path.unlink()


@with_scenario(no_dictionaries)
def test_a_missing_dictionary_leaves_numbers_and_says_so(profile):
    assert profile.rows(KERNELS) == [(str(Scenario().files.hash("Add")), 1000, 500)]
    assert profile.issues == [("data_loss", "unknown_names", 2)]
