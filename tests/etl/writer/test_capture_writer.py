"""`CaptureWriter`, the mirror of the vendor's reporting API."""

import re
import runpy
import struct
from pathlib import Path

import pytest

from opprof import etl
from opprof.etl.writer.record_kinds import payload_fields, record_layouts

MANUAL = (Path(__file__).parents[3] / "docs/reference/synth.md").read_text("utf-8")
KINDS = [(form, kind) for form in ("compact", "additional") for kind in record_layouts(form)]


@pytest.fixture
def writer(tmp_path):
    return etl.CaptureWriter(tmp_path / "PROF", pid=7)


def test_the_example_in_the_manual_gives_its_kernel(tmp_path, monkeypatch, load):
    (example,) = re.findall(r"```python\n([^`]*CaptureWriter\([^`]*)```", MANUAL)
    (tmp_path / "example.py").write_text(example)
    monkeypatch.chdir(tmp_path)

    runpy.run_path("example.py")

    profile = load(tmp_path / "PROF_mine")
    assert profile.issues == []
    assert profile.rows("SELECT name, op_type, input_shapes, duration_ns FROM kernels") == [
        ("layer0/add", "Add", "8,1024", 40_000)
    ]


@pytest.mark.parametrize(("form", "kind"), KINDS)
def test_a_kind_has_the_fields_that_the_manual_promises(writer, form, kind):
    layout = record_layouts(form)[kind]
    fields = {field.name: 1 for field in payload_fields(layout)}
    item = {field.name: 1 for field in layout.repeated.fields} if layout.repeated else {}
    (row,) = re.findall(rf"^\| `{kind}` \| {form} \|(.*)", MANUAL, re.MULTILINE)
    promised = set(re.findall(r"`(\w+)`", row)) - {"items"}

    with writer:
        getattr(writer, f"report_{form}")(kind, 5, **fields, **({"items": [item]} if item else {}))

    # Of a numbered field, the manual gives the first and the last.
    assert promised <= {*fields, *item}
    assert {name.rstrip("0123456789") for name in (*fields, *item)} == {
        name.rstrip("0123456789") for name in promised
    }
    assert (writer.path / f"host/data/aging.{form}.{kind}.slice_0").stat().st_size == layout.size


def test_the_manual_has_every_method():
    methods = [name for name in vars(etl.CaptureWriter) if not name.startswith("_")]

    assert methods
    assert [name for name in methods if f"`{name}(" not in MANUAL] == []


def test_records_keep_their_order_and_their_lifetime(writer):
    with writer:
        writer.register_type("acl", 0x50001, "aclnnAdd")
        writer.report_api("acl", "aclnnAdd", 30, 40, item_id=2**64 - 1, aging=False)
        writer.report_event(15000, 2, 10, item_id=3, request_id=4, thread_id=8, aging=False)

    data, boot = writer.path / "host/data", 5000 * 10**9
    records = (data / "unaging.api_event.data.slice_0").read_bytes()
    assert list(struct.iter_unpack("<HHIIIQQQ", records)) == [
        (0x5A5A, 20000, 0x50001, 7, 0, boot + 30, boot + 40, 2**64 - 1),
        (0x5A5A, 15000, 2, 8, 4, boot + 10, 2**64 - 1, 3),
    ]
    assert (
        "20000_327681:aclnnAdd\n" in (data / "unaging.additional.type_info_dic.slice_0").read_text()
    )


def test_a_models_steps_counters_and_markers_are_found(tmp_path, load):
    with etl.CaptureWriter(tmp_path / "PROF", device_ids=[0, 3], rank=5) as writer:
        writer.load_model(9, device_id=3)
        name = writer.hash_id("Attention")
        writer.report_api("node", "launch", 100, 200, item_id=name)
        writer.report_compact("node_basic_info", 150, op_name_hash=name, op_task_type=4)
        writer.report_additional("context_id_info", 150, items=[{"context_id": 0}])
        writer.report_compact("task_track", 150, device_word=3, stream_id=2, task_type=108)
        writer.report_marker("épreuve", 50, 250)
        writer.report_marker("done", 300)
        writer.log_task(2, 0, 1000, 2000, device_id=3)
        writer.log_subtask(2, 0, 1100, 1900, device_id=3)
        writer.log_counters(2, 0, 1100, 1900, 1000, [250], core="MIX_AIC", device_id=3)
        for point_id, at in ((0, 900), (1, 2100)):
            writer.log_step_point(2, 1, at, model_id=9, point_id=point_id)

    profile = load(writer.path)

    assert profile.rows("SELECT device_id, model_id, duration_ns FROM steps") == [(3, 9, 1200)]
    assert profile.rows("SELECT name, duration_ns FROM markers ORDER BY start_ns") == [
        ("épreuve", 200),
        ("done", 0),
    ]
    assert profile.report("op_summary", "Task Duration(us)", "aic_mac_ratio") == [("0.800", "0.25")]


def test_starts_nest_and_the_last_stop_writes(writer):
    writer.start()
    with writer:
        writer.report_api("acl", "aclInit", 1, 2)
    assert not writer.path.exists()

    writer.stop()

    assert sorted(path.name for path in writer.path.iterdir()) == ["device_0", "host"]
    with pytest.raises(etl.UsageError, match="has stopped"):
        writer.start()


def test_reporting_needs_a_start(writer):
    with pytest.raises(etl.UsageError, match="has not started"):
        writer.report_api("acl", "aclInit", 1, 2)


def test_an_exception_writes_nothing(writer):
    with pytest.raises(KeyError), writer:
        writer.report_api("acl", "aclInit", 1, 2)
        raise KeyError

    assert not writer.path.exists()


def test_a_capture_that_appeared_meanwhile_is_not_mixed_with(writer):
    writer.start()
    (writer.path / "host").mkdir(parents=True)

    with pytest.raises(etl.CaptureError, match="already contains host"):
        writer.stop()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda w: w.report_api("user", "f", 1, 2), "no level 'user'"),
        (lambda w: w.report_api("acl", "f", 2, 1), "end_ns is 1"),
        (lambda w: w.report_api("acl", "f", 1.5, 2), "begin_ns is 1.5"),
        (lambda w: w.report_compact("tensor_info", 1), "no compact record 'tensor_info'"),
        (lambda w: w.report_compact("task_track", 1, stream=2), "no field 'stream'"),
        (lambda w: w.report_compact("task_track", 1, task_id=65536), "from 0 to 65535"),
        (lambda w: w.report_compact("node_basic_info", 1, op_name_hash="Add"), "whole number"),
        (lambda w: w.report_additional("tensor_info", 1, items=[{}] * 6), "from 0 to 5"),
        (lambda w: w.report_additional("context_id_info", 1, items=[0]), "list of dicts"),
        (lambda w: w.report_marker("x" * 156, 1), "from 1 to 155"),
        (lambda w: w.hash_id("two\nlines"), "one line"),
        (lambda w: w.register_type("node", 5, "mine"), "is 'launch'"),
        (lambda w: w.log_task(2, 0, 1, 2, device_id=1), r"one of \[0\]"),
        (lambda w: w.log_counters(2, 0, 1, 2, 1, [0] * 9), "from 0 to 8"),
        (lambda w: w.log_step_point(2, 0, 1, model_id=1, point_id=0), "load_model first"),
    ],
)
def test_a_value_that_does_not_fit_is_named(writer, call, message):
    writer.start()

    with pytest.raises(etl.UsageError, match=message):
        call(writer)
