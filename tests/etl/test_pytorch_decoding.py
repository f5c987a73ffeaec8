"""The files of FRAMEWORK/, and which folders are PyTorch captures, without a database."""

import shutil
import struct
from collections import defaultdict

import pytest

from fixtures.pytorch import training
from opprof.etl import CaptureError
from opprof.etl.sources.capture import Columns, Issue
from opprof.etl.sources.discovery import find_captures
from opprof.etl.sources.torch_npu import framing


def framed(number, data):
    return struct.pack("<HI", number, len(data)) + data


def op_range(name, start=10, name_id=2, flags=b"\7\0", more=b""):
    fixed = struct.pack("<3q4Q", start, start + 5, -1, 40, 41, 42, 1) + flags
    return framed(1, fixed + framed(name_id, name) + more)


def opened(root):
    (found,) = find_captures(root).found
    return found.open({})


def decoded(folder, name, data):
    """The file's rows, with texts in the place of their ids, and its issues."""
    (folder / "FRAMEWORK").mkdir(exist_ok=True)
    (folder / "FRAMEWORK" / name).write_bytes(data)
    tables, issues = defaultdict(list), []
    for item in opened(folder).decode():
        if isinstance(item, Columns):
            columns = {column: values.tolist() for column, values in item.arrays.items()}
            rows = zip(*columns.values(), strict=True)
            tables[item.table] += [dict(zip(columns, row, strict=True)) for row in rows]
        elif isinstance(item, Issue) and item.path == f"FRAMEWORK/{name}":
            issues.append((item.code, item.byte_offset))
    texts = {row["text_id"]: row["text"] for row in tables.pop("torch_texts", [])}
    tables.pop("torch_descriptors", None)
    rows = [row for table in tables.values() for row in table]
    for row in rows:
        for column in {"name_id", "input_shapes_id", "call_stack_id"} & row.keys():
            row[column.removesuffix("_id")] = texts.get(row[column])
    return rows, issues


def has(row, **expected):
    return {column: row.get(column) for column in expected} == expected


@pytest.mark.parametrize(
    ("flags", "name_id", "shapes_id", "stack_id", "scope"),
    [(b"\1", 3, 5, 6, None), (b"\7\1", 3, 5, 8, 7), (b"\7\1", 2, 4, 8, 7)],
    ids=["A to C", "D", "E and F"],
)
def test_a_range_in_each_layout(tmp_path, flags, name_id, shapes_id, stack_id, scope):
    more = framed(shapes_id, b"2,3;") + framed(99, b"unused") + framed(stack_id, b"a.py(1): f")

    (row,), issues = decoded(tmp_path, "torch.op_range", op_range(b"add", 10, name_id, flags, more))

    assert issues == []
    assert has(row, start_tick=10, end_tick=15, sequence_number=-1, process_id=40, thread_id=41)
    assert has(row, end_thread_id=42, forward_thread=1, scope=scope, is_async=1)
    assert has(row, name="add", input_shapes="2,3;", call_stack="a.py(1): f")


@pytest.mark.parametrize(("type", "name_id"), [(1, 2), (2, 1)], ids=["A to D", "E and F"])
def test_a_mark_in_each_layout(tmp_path, type, name_id):
    data = framed(type, struct.pack("<q4Q", 10, 3, 7, 41, 40) + framed(name_id, b"aclnnAdd"))

    (row,), _ = decoded(tmp_path, "torch.op_mark", data)

    assert has(row, tick=10, category=3, correlation_id=7, thread_id=41, name="aclnnAdd")


@pytest.mark.parametrize(
    ("type", "middle", "expected"),
    [
        (1, b"\x14\3", {"kind": None, "stream": None}),
        (1, struct.pack("<2q3B", 6, 7, 20, 3, 2), {"kind": 2, "stream": 7, "allocator": None}),
        (1, struct.pack("<2q4B", 6, 7, 20, 3, 2, 1), {"kind": 2, "allocator": 1}),
        (3, struct.pack("<2q4B", 6, 7, 20, 3, 2, 1), {"kind": 2, "component": None}),
        (3, struct.pack("<2q5B", 6, 7, 20, 3, 1, 2, 0), {"kind": 2, "component": 1}),
    ],
    ids=["A", "B", "C and D", "E", "F"],
)
def test_a_memory_record_in_each_layout(tmp_path, type, middle, expected):
    body = struct.pack("<5q", 1, 2, -3, 4, 5) + middle + struct.pack("<2Q", 41, 40)

    (row,), _ = decoded(tmp_path, "torch.memory_usage", framed(type, body))

    assert has(row, address=1, tick=2, size_bytes=-3, allocated_bytes=4, reserved_bytes=5)
    assert has(row, device_type=20, device_index=3, thread_id=41, process_id=40, **expected)


def test_the_bare_arrays_keep_their_whole_rows(tmp_path):
    event = struct.pack("<4QB", 10, 41, 40, 2**63 + 1, 2)
    (tmp_path / "other").mkdir()

    (call,), cut = decoded(tmp_path, "torch.python_tracer_func", event + event[:9])
    padded = struct.pack("<3Q", 40, 10, 15) + bytes(100)
    (pause,), clean = decoded(tmp_path / "other", "torch.gc_record", padded)

    assert has(call, tick=10, thread_id=41, key=2**63 + 1, tag=2)
    assert (cut, clean) == ([("cut_record", 33)], [])
    assert has(pause, process_id=40, start_tick=10, end_tick=15)


A, B, C = (op_range(name, 1000 + n) for n, name in enumerate((b"a", b"b", b"c")))


def with_length(record, length):
    return record[:2] + struct.pack("<I", length) + record[6:]


@pytest.mark.parametrize("block_bytes", [2**24, 50])
@pytest.mark.parametrize(
    ("data", "names", "issues"),
    [
        (A + B + C + bytes(200), "abc", []),
        (A + B + C[:-1], "ab", [("cut_record", 142)]),
        (A + B + C[:3], "ab", [("cut_record", 142)]),
        (A[:30], "", [("cut_record", 0)]),
        (A + with_length(B, 2**32 - 1) + C, "ac", [("bad_framing", 71)]),
        (with_length(A, 5000) + B + C, "bc", [("bad_framing", 0)]),
        (A + with_length(B, 85) + C + A, "aca", [("bad_framing", 71)]),
        (A + with_length(B, 3) + C, "ac", [("bad_framing", 71)]),
        (A + b"\xff" * 300 + B, "ab", [("bad_framing", 71)]),
        (A + op_range(b"b", more=b"\4\0\xff\xff\0\0") + C, "abc", [("bad_field", 71)]),
        (A + op_range(b"\xff") + C, "a\ufffdc", [("text_not_utf8", 71)]),
        (op_range(b"a", name_id=9) + B, "", [("unknown_layout", 0)]),
    ],
    ids=range(12),
)
def test_damage_costs_only_what_it_touches(tmp_path, monkeypatch, block_bytes, data, names, issues):
    monkeypatch.setattr(framing, "BLOCK_BYTES", block_bytes)

    rows, found = decoded(tmp_path, "torch.op_range", data)

    assert ("".join(row["name"] for row in rows), found) == (names, issues)


def test_a_memory_record_that_has_lost_bytes_is_not_read_askew(tmp_path):
    records = [framed(3, struct.pack("<3q", 1, n, 512) + bytes(53)) for n in range(4)]
    records[1] = records[1][:20] + records[1][24:]

    rows, issues = decoded(tmp_path, "torch.memory_usage", b"".join(records))

    assert [(row["tick"], row["size_bytes"]) for row in rows] == [(0, 512), (3, 512)]
    assert [code for code, _ in issues] == ["bad_framing"]


@pytest.fixture
def root(tmp_path):
    return training().write(tmp_path / "job" / "renamed")


def issue_codes(root):
    return {(item.severity, item.code) for item in opened(root).decode() if isinstance(item, Issue)}


def test_a_renamed_folder_and_its_prof_are_one_capture_with_the_id_of_either(root):
    whole, inner = opened(root.parent), opened(root / "PROF_000001")
    shutil.rmtree(root / "PROF_000001")

    assert (type(whole).__name__, type(inner).__name__) == ("PyTorchCapture", "SystemCapture")
    assert set(whole.fingerprints) == {*inner.fingerprints, *opened(root).fingerprints}


def test_a_zeroed_start_does_not_make_two_captures_one(root, tmp_path):
    other = training(pid=9).write(tmp_path / "other")
    for folder in (root, other):
        (folder / "FRAMEWORK/torch.op_range").write_bytes(bytes(512))

    assert not set(opened(root).fingerprints) & set(opened(other).fingerprints)


@pytest.mark.parametrize(
    ("gone", "issue"),
    [
        ("FRAMEWORK", ("data_loss", "framework_missing")),
        ("FRAMEWORK/torch.op_range", ("data_loss", "framework_missing")),
        ("PROF_000001", ("data_loss", "prof_missing")),
        ("PROF_000001/*/info.json*", ("data_loss", "prof_unusable")),
        ("profiler_info_1.json", ("warning", "profiler_json_missing")),
        ("profiler_metadata.json", ("warning", "profiler_json_missing")),
    ],
)
def test_a_missing_part_is_named(root, gone, issue):
    for path in list(root.glob(gone)):
        shutil.rmtree(path) if path.is_dir() else path.unlink()

    assert issue_codes(root) == {issue}


def test_json_is_read_as_people_save_it_or_else_named(root):
    info = root / "profiler_info_1.json"
    info.write_text(info.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert issue_codes(root) == set()

    info.write_text(info.read_text("utf-8")[:50], "utf-8")
    assert issue_codes(root) == {("warning", "profiler_json_unreadable")}


def test_a_folder_whose_raw_data_was_deleted_names_the_setting_that_keeps_it(root):
    shutil.rmtree(root / "FRAMEWORK")
    shutil.rmtree(root / "PROF_000001")
    (root / "ASCEND_PROFILER_OUTPUT").mkdir()

    with pytest.raises(CaptureError, match="data_simplification=False"):
        opened(root)


def test_a_second_prof_folder_is_a_capture_of_its_own(root):
    training(pid=9).files.write(root / "PROF_000002")

    kinds = [found.source.kind for found in find_captures(root).found]

    assert kinds == ["pytorch", "system"]
