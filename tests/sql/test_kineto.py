import csv
import gzip
import json
import os
from pathlib import Path

import pytest

from fixtures.kineto import BASE_NS, CHIP, START_NS, Trace, training
from opprof import etl
from opprof.etl.sources.discovery import find_captures
from opprof.etl.sources.kineto.capture import KinetoCapture
from opprof.etl.sources.kineto.files import form_of
from tests.scenarios import with_scenario

ISSUES = "SELECT code, record_count FROM load_issues ORDER BY ALL"


def one_step(folder):
    training(steps=1).write(folder)


@with_scenario(one_step)
def test_a_trace_is_a_pytorch_capture(profile):
    assert profile.rows("""
        SELECT kind, input_format, hostname, pid, process_name, rank, world_size, chip, start_ns,
          duration_ns
        FROM captures
    """) == [("pytorch", "trace", "gpu-host", 4000, "python3", 0, 2, CHIP, START_NS, 910_000)]
    assert profile.rows(ISSUES) == []


@with_scenario(one_step)
def test_each_task_has_its_launch_operator_and_step(profile):
    assert profile.rows("""
        SELECT task.offset_ns, api_calls.name, torch_op, step_id, copy_bytes, copy_direction
        FROM tasks AS task JOIN api_calls USING (api_call_key) JOIN steps USING (step_key)
        ORDER BY 1
    """) == [
        (30_000, "cudaMemcpyAsync", "aten::copy_", 1, 512, "host to device"),
        (160_000, "cudaLaunchKernel", "aten::addmm", 1, None, None),
        (450_000, "cudaLaunchKernel", "aten::mm", 1, None, None),
        (630_000, "cudaLaunchKernelExC", "c10d::allreduce_", 1, None, None),
    ]
    assert profile.rows("SELECT name, block_count FROM kernels") == [("gemm", 8)] * 2
    assert profile.rows("""
        SELECT sum(compute_ns), sum(exposed_communication_ns), sum(copy_ns) FROM time_breakdown
    """) == [(30_000, 40_000, 5_000)]


@with_scenario(one_step)
def test_the_backward_pass_has_the_module_of_its_forward_pass(profile):
    assert profile.rows("""
        SELECT name, kind, is_backward, module, input_shapes, input_data_types, device_ns
        FROM torch_ops WHERE name IN ('aten::addmm', 'AddmmBackward0') ORDER BY start_ns
    """) == [
        (
            *("aten::addmm", "operator", False, "Model_0/Linear_0"),
            *("4;8,16;16,4;;", "float;float;float;Scalar;Scalar", 10_000),
        ),
        ("AddmmBackward0", "backward", True, "Model_0/Linear_0", None, None, 20_000),
    ]


@with_scenario(one_step)
def test_python_calls_nest(profile):
    assert profile.rows("SELECT depth, name, kind, self_ns FROM python_calls ORDER BY 1") == [
        (0, "Model_0", "module", 2_000),
        (1, "model.py(12): forward", "function", 98_000),
        (2, "Linear_0", "module", 100_000),
    ]


@with_scenario(one_step)
def test_an_allocation_lasts_until_its_release(profile):
    assert profile.rows("SELECT name, size_bytes, offset_ns, duration_ns FROM allocations") == [
        ("aten::addmm", 512, 145_000, 415_000)
    ]
    assert profile.rows("""
        SELECT value FROM samples WHERE series = 'torch_allocated_memory' ORDER BY offset_ns
    """) == [(1024,), (512,)]


@with_scenario(one_step)
def test_no_finding_gives_advice_for_an_npu(profile):
    rows = profile.rows("SELECT rule, status, evidence || advice FROM findings")
    unchecked = {rule for rule, status, _ in rows if status == "not_checked"}
    assert unchecked == {"slow_link", "slow_rank"}
    for word in ("msprof", "--", "npu-smi", "CANN", "ASCEND", "level 1"):
        assert [text for _, _, text in rows if word in text] == []


@with_scenario(one_step)
def test_the_report_gives_no_advice_about_msprof(profile, tmp_path):
    page = etl.report(tmp_path / "report.html", db=profile.db).path.read_text("utf-8")
    assert "gemm" in page
    assert "<code>msprof" not in page


def communication(folder):
    trace = Trace(rank=3, world_size=4)
    trace.collective("_allgather_base", 10, 5, counts=(100, 400))
    trace.collective("_reduce_scatter_base", 20, 5, counts=(200, 100), group="1", ranks=[1, 3])
    trace.collective("recv", 30, 5)
    trace.kernel("ncclDevKernel_AllReduce_Sum_f32_RING_LL(ncclDevComm*)", 40, 5)
    trace.write(folder)


@with_scenario(communication)
def test_a_kernel_of_nccl_is_a_collective(profile):
    assert profile.rows("""
        SELECT op_type, group_name, sequence_number, group_rank, rank_count, size_bytes
        FROM collectives ORDER BY start_ns
    """) == [
        ("_allgather_base", "0", 0, 3, 4, 400),
        ("_reduce_scatter_base", "1", 0, 1, 2, 400),
        ("recv", "0", 1, 3, 4, 1024),
        ("AllReduce", None, 0, None, None, None),
    ]
    assert profile.rows("FROM kernels") == []


def rank_one_is_late(folder):
    for rank in range(3):
        trace = Trace(rank, 3, pid=4000 + rank, device=rank)
        for at in range(0, 40_000, 1000):
            busy = 800 if rank == 1 else 300
            trace.kernel("gemm", at + 10, busy, trace.launch(at + 1))
            trace.collective("allreduce", at + 10 + busy, 900 - busy, trace.launch(at + 5))
        trace.write(folder)


@with_scenario(rank_one_is_late)
def test_collectives_are_matched_across_ranks(profile):
    found = "SELECT rank FROM findings WHERE rule = 'slow_rank' AND status = 'found'"
    assert profile.rows(found) == [(1,)]


def graph(folder):
    trace = Trace()
    for number in (1, 2):
        trace.step(number, number * 1000, 100)
        replay = trace.call("cudaGraphLaunch", number * 1000 + 10, 5)
        trace.kernel("a", number * 1000 + 16, 10, replay)
        trace.kernel("b", number * 1000 + 200, 10, replay)
    trace.write(folder)


@with_scenario(graph)
def test_a_graph_is_launched_by_the_call_that_replays_it(profile):
    assert profile.rows("""
        SELECT step_id, count(*), bool_and(is_replay), count(DISTINCT api_call_key)
        FROM kernels JOIN steps USING (step_key) GROUP BY ALL ORDER BY 1
    """) == [(1, 2, True, 1), (2, 2, True, 1)]
    causes = profile.rows("SELECT cause FROM idle_gaps ORDER BY start_ns")
    assert causes == [("graph_replay",), ("late_launch",), ("graph_replay",)]


def loose_ends(folder):
    trace = Trace()
    trace.kernel("from before", 1, 1)
    trace.launch(2)
    trace.kernel("void ns::(anonymous namespace)::whole<4, a<b> >(int)", 10, 1, trace.launch(5))
    trace.kernel("lost its call", 20, 1)
    trace.kernel("no time", 30, 1)["ts"] = 0
    trace.kernel("backwards", 30, -1)
    trace.write(folder)


@with_scenario(loose_ends)
def test_a_task_without_a_launch_is_kept_and_one_without_a_time_is_not(profile):
    assert profile.rows("SELECT op_type, api_call_key > 0 FROM kernels ORDER BY start_ns") == [
        ("from before", None),
        ("ns::whole", True),
        ("lost its call", None),
    ]
    assert profile.rows(ISSUES) == [
        ("calls_without_kernel", 1),
        ("garbled_records", 2),
        ("tasks_without_call", 1),
    ]


def merged(folder):
    trace = Trace()
    trace.kernel("whose", 10, 1, launch := trace.launch(1))
    trace.events.append({**launch, "pid": 1})
    trace.write(folder)


@with_scenario(merged)
def test_a_task_takes_no_launch_that_may_be_another_process_s(profile):
    assert profile.rows("SELECT api_call_key FROM kernels") == [(None,)]
    assert ("several_processes", 2) in profile.rows(ISSUES)


def old_release(folder):
    trace = Trace()
    outer, inner = trace.op("aten::linear", 1, 9), trace.op("aten::addmm", 1, 9)
    launch = trace.launch(2, thread=-5)
    launch["args"]["External id"] = inner["args"]["External id"]
    trace.kernel("gemm", 5, 1, launch).update(cat="Kernel", tid="stream 7")
    trace.copy(7, 1, 64, way="DtoH (Device -> Pageable)")["cat"] = "Memcpy"
    outer["cat"], inner["cat"], launch["cat"] = "Operator", "Operator", "Runtime"
    del trace.header["baseTimeNanoseconds"]
    for event in trace.events:
        event["ts"] += BASE_NS // 1000
    trace.write(folder)


@with_scenario(old_release)
def test_an_old_release_has_other_spellings_and_coarser_times(profile):
    assert profile.rows("""
        SELECT start_ns, stream_id, torch_op, copy_direction FROM tasks ORDER BY 1
    """) == [
        (START_NS + 5000, 7, "aten::addmm", None),
        (START_NS + 7000, 7, None, "device to host"),
    ]


def host_only(folder):
    trace = Trace()
    trace.op("aten::cat", 1.001, 2.5, [[[1, 2], [3, 2]], []])
    trace.write(folder)


@with_scenario(host_only)
def test_a_trace_without_a_gpu_has_its_operators(profile):
    assert profile.rows("SELECT start_ns, duration_ns, input_shapes FROM torch_ops") == [
        (START_NS + 1001, 2500, "[1,2],[3,2];")
    ]
    assert profile.rows("FROM devices") == []


def cut_off(folder):
    folder.mkdir()
    trace = training(steps=1)
    # Or else it is a copy of `one_step`.
    trace.header["baseTimeNanoseconds"] += 10**12
    text = trace.text()
    (folder / "renamed").write_text(text[: text.index("AddmmBackward0")])


@with_scenario(cut_off)
def test_a_trace_that_is_cut_off_has_no_end(profile):
    assert profile.rows("SELECT kernel_count, end_ns FROM captures") == [(1, None)]
    assert profile.rows(ISSUES) == [("trace_cut_off", None)]


def test_nothing_is_stored_but_what_is_read(tmp_path):
    trace, token = training(), "hf_planted_token"
    trace.header["metadata"] = {"environment": {"HF_TOKEN": token}, "host_name": token}
    trace.header["distributedInfo"]["store"] = token
    trace.events[1]["args"]["Concrete Inputs"] = [token]
    trace.span("other", token, 1, 1, {"name": token})
    db = etl.load(trace.write(tmp_path / "trace.json.gz"), db=tmp_path / "a.duckdb").db
    with etl.connect(db) as connection:
        tables = connection.sql("SELECT schema_name || '.' || table_name FROM duckdb_tables()")
        rows = str([connection.sql(f"FROM {name}").fetchall() for (name,) in tables.fetchall()])
    assert "gpu-host" in rows
    assert token not in rows
    assert token.encode() not in db.read_bytes()


def test_copies_of_a_trace_are_one_capture_and_ranks_are_not(tmp_path):
    def fingerprint(content):
        (tmp_path / "trace").write_bytes(content)
        return KinetoCapture(tmp_path / "trace").fingerprints

    text = training().text().encode()
    parsed = json.loads(text)
    reordered = {"traceEvents": parsed["traceEvents"], **parsed}
    for copy in (gzip.compress(text), text[:-2000], json.dumps(reordered).encode()):
        assert fingerprint(copy) == fingerprint(text)
    reordered["distributedInfo"]["rank"] = 1
    assert fingerprint(json.dumps(reordered).encode()) != fingerprint(text)


ASCEND = [
    {"ph": "X", "name": "aten::add", "cat": "cpu_op", "ts": "1.5", "args": {"Sequence number": 0}},
    {"ph": "M", "name": "process_name", "pid": 1, "args": {"name": "Python"}},
]


@pytest.mark.parametrize(
    "content", [ASCEND, {"traceEvents": ASCEND}, {"schemaVersion": 1}, {"External id": 1}, []]
)
def test_other_json_is_not_claimed(tmp_path, content):
    (tmp_path / "trace.json").write_text(json.dumps(content))
    assert form_of(tmp_path / "trace.json") is None


@pytest.mark.parametrize(
    ("content", "reason"),
    [(b"", "is empty"), (b"<html>", "is not JSON"), (b'{"a": 1}', "does not begin with")],
)
def test_a_file_with_a_trace_s_name_is_not_passed_over_in_silence(tmp_path, content, reason):
    training().write(tmp_path)
    (tmp_path / "other.pt.trace.json.gz").write_bytes(gzip.compress(content))
    search = find_captures(tmp_path)
    assert len(search.found) == 1
    assert [(each.is_lost, reason in each.reason) for each in search.skipped] == [(True, True)]


def test_a_trace_may_begin_with_a_long_header(tmp_path):
    trace = training()
    trace.header = {"metadata": "x" * 10**5, **trace.header}
    assert form_of(trace.write(tmp_path / "a.pt.trace.json")) == "trace/kineto"


CASES = sorted(Path(os.environ.get("OPPROF_CASES", "no cases")).glob("gpu/*/capture"))


@pytest.mark.parametrize("capture", CASES, ids=lambda capture: capture.parent.name)
@with_scenario(lambda capture: capture)
def test_real_traces_agree_with_their_reference(profile, capture):
    with (capture.parent / "reference/gpu_timeline.csv").open() as file:
        busy_ms = {row["type"]: float(row["time ms"]) for row in csv.DictReader(file)}["busy_time"]
    (trace,) = capture.iterdir()
    events = json.loads(gzip.decompress(trace.read_bytes()))["traceEvents"]
    tasks = [each for each in events if each.get("cat") in ("kernel", "gpu_memcpy", "gpu_memset")]
    assert profile.rows("""
        SELECT sum(duration_ns) FILTER (api_call_key IS NOT NULL) / 1e6, count(*) FROM tasks
    """) == [(pytest.approx(busy_ms, rel=0.01), len(tasks))]
