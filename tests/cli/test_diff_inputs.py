"""`diff` between a GPU and an NPU, and between the forms of one recording."""

import json
import os
from itertools import count
from pathlib import Path

import pytest

from fixtures.kineto import Trace
from fixtures.operator_launch import Launch
from fixtures.operator_writer import write_launches
from fixtures.scenario_writer import PyTorchScenario, Scenario
from fixtures.stepped import US
from opprof import etl
from opprof.etl.writer.files import Machine
from opprof.etl.writer.framework import ANNOTATION, BACKWARD
from opprof.etl.writer.host import Tensor
from opprof.etl.writer.launcher import CollectiveTask

ENGINE = "autograd::engine::evaluate_function: "
AUTOGRAD = 77
STEPS = range(4)

# One model, with the device's µs in a step:
#
# | Operator         | GPU                        | NPU                                   |
# |------------------|----------------------------|---------------------------------------|
# | linear, twice    | addmm, 10 each             | matmul > mm, 12 and 3 each            |
# | attention        | _flash_attention, 20       | npu_fusion_attention, 50              |
# | a norm           | pow, 8                     | npu_rms_norm, 3                       |
# | copy_            | a copy, 5                  | a kernel, 6                           |
# | backward of one  | AddmmBackward0 > mm, 20,   | MatmulBackward0 > matmul_backward, 25 |
# | of the linears   | and the engine's sum, 2    | and the engine's sum, 4               |
# | an all-reduce    | 40                         | 60                                    |


def on_gpu(pid, batch=8, replay_us=0):
    trace = Trace(0, 2, pid=pid)

    def run(names, at, microseconds, **facts):
        for depth, name in enumerate(names):
            trace.op(name, at + depth, 30 - 2 * depth, **facts)
        launch = trace.launch(at + 10, thread=facts.get("thread"))
        trace.kernel(f"cuda_kernel_{at % 1000}", at + 20, microseconds, launch)

    for step in STEPS:
        at = 1000 * step
        trace.step(step, at + 10, 900)
        trace.annotation("train::forward", at + 20, 450)
        trace.module("Model_0", at + 50, 400)
        for n in (0, 1):
            trace.module(f"Linear_{n}", at + 95 + 50 * n, 40)
            facts = {"shapes": [[batch, 16]], "sequence": 2 * step + n}
            run(["aten::linear", "aten::addmm"], at + 100 + 50 * n, 10, **facts)
        trace.module("Attention_0", at + 195, 40)
        run(["aten::scaled_dot_product_attention", "aten::_flash_attention_forward"], at + 200, 20)
        run(["aten::pow"], at + 300, 8)
        trace.op("aten::copy_", at + 350, 30)
        trace.copy(at + 370, 5, 512, trace.call("cudaMemcpyAsync", at + 360))
        backward = {"sequence": 2 * step + 1, "is_backward": True, "thread": AUTOGRAD}
        trace.op(ENGINE + "AddmmBackward0", at + 490, 110, **backward)
        trace.op("AddmmBackward0", at + 495, 45, **backward)
        run(["aten::mm"], at + 500, 20, thread=AUTOGRAD)
        run(["aten::sum"], at + 550, 2, thread=AUTOGRAD)
        if replay_us:
            trace.kernel("replayed", at + 620, replay_us, trace.call("cudaGraphLaunch", at + 610))
        trace.op("c10d::allreduce_", at + 700, 30)
        trace.collective("allreduce", at + 720, 40, trace.launch(at + 710))
    return trace


def on_npu():
    """Under DistributedDataParallel, and with a copy after each step's last op."""
    scenario, numbers = PyTorchScenario(Machine(pid=5000, rank=0)), count(1)
    torch = scenario.torch

    def span(name, at, duration, **facts):
        torch.range(name, at * US, (at + duration) * US, **facts)

    def queue(at, thread=None):
        enqueue, dequeue = (at * US, at * US + 100), (at * US + 500, (at + 2) * US)
        torch.queue("aclnn", next(numbers), enqueue, dequeue, thread)
        return (at + 1) * US

    def run(names, at, *microseconds, **facts):
        for depth, name in enumerate(names):
            span(name, at + depth, 30 - 2 * depth, **facts)
        start = at + 20
        for n, us in enumerate(microseconds):
            launched = queue(at + 10 + 3 * n, facts.get("thread"))
            kernel = f"Kernel{at % 1000 + n}"
            scenario.kernel(kernel, start * US, us * US, launched=launched, inputs=[Tensor((8,))])
            start += us

    def module(name, address, at, duration):
        torch.module(name, address, at * US, (at + duration) * US)

    for step in STEPS:
        at = 1000 * step
        span(f"ProfilerStep#{step}", at + 10, 900, scope=ANNOTATION)
        span("train::forward", at + 20, 450, scope=ANNOTATION)
        module("DistributedDataParallel", 1, at + 40, 420)
        module("Model", 2, at + 50, 400)
        for n in (0, 1):
            module("Linear", 3 + n, at + 95 + 50 * n, 40)
            facts = {"input_shapes": "8,16", "input_types": "float"}
            names = ["aten::linear", "aten::matmul", "aten::mm", "aclnnMm"]
            run(names, at + 100 + 50 * n, 12, 3, sequence_number=2 * step + n, **facts)
        module("Attention", 5, at + 195, 40)
        run(["aten::scaled_dot_product_attention", "npu::npu_fusion_attention"], at + 200, 50)
        run(["npu::npu_rms_norm"], at + 300, 3)
        run(["aten::copy_", "aclnnInplaceCopy"], at + 350, 6)
        backward = {"sequence_number": 2 * step + 1, "forward_thread": 1, "scope": BACKWARD}
        span(ENGINE + "MatmulBackward0", at + 490, 110, thread=AUTOGRAD)
        span("MatmulBackward0", at + 495, 45, thread=AUTOGRAD, **backward)
        run(["aten::matmul_backward"], at + 500, 25, thread=AUTOGRAD)
        run(["aten::sum"], at + 550, 4, thread=AUTOGRAD)
        span("c10d::allreduce_", at + 700, 30)
        torch.queue(
            "Hccl", next(numbers), ((at + 705) * US,) * 2, ((at + 706) * US, (at + 725) * US)
        )
        part = CollectiveTask("Memcpy", 0, 60 * US, size_bytes=64)
        scenario.collective("hcom_allReduce_", (at + 720) * US, [part])
        scenario.copy((at + 850) * US, 7 * US, launched=(at + 840) * US)
    return scenario


def other_model():
    trace = Trace(0, 2, pid=4003)
    for step in STEPS:
        trace.step(step, 1000 * step + 10, 900)
        trace.module("ConvNet_0", 1000 * step + 50, 400)
        trace.op("aten::conv2d", 1000 * step + 100, 30)
        trace.kernel("conv", 1000 * step + 120, 800, trace.launch(1000 * step + 110))
    return trace


def collectives_file(npu: Path) -> str:
    with etl.connect(npu) as connection:
        rows = connection.sql("SELECT name, start_ns FROM collectives ORDER BY 2").fetchall()
    steps = {}
    for step, (name, start_ns) in enumerate(rows):
        times = {"Start Timestamp(us)": start_ns / US, "Elapse Time(ms)": 0.06}
        op = {"Communication Time Info": times, "Communication Bandwidth Info": {}}
        steps[f"step{step}"] = {"p2p": {}, "collective": {f"{name}@123": op}}
    return json.dumps(steps)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The GPUs are runs of one database. The NPU and each of its forms have their own."""
    folder = tmp_path_factory.mktemp("inputs")
    gpus = {
        "gpu": on_gpu(4000),
        "wide": on_gpu(4001, batch=32),
        "graph": on_gpu(4002, replay_us=35),
        "other": other_model(),
        "older": on_gpu(4004),
    }
    gpus["older"].header["deviceProperties"][0]["name"] = "NVIDIA A100"
    paths = [trace.write(folder / "traces" / run) for run, trace in gpus.items()]
    etl.load(paths, db=folder / "profile.duckdb")
    npu = folder / "npu.duckdb"
    etl.load(on_npu().write(folder / "rank0_ascend_pt"), db=npu)
    etl.export(folder / "out", db=npu, only="pytorch/trace_view,pytorch/kernel_details")
    (folder / "out" / "communication.json").write_text(collectives_file(npu))
    for name in ("trace_view.json", "kernel_details.csv", "communication.json"):
        (file,) = (folder / "out").rglob(name)
        etl.load(file, db=folder / f"{file.stem}.duckdb")
    return folder


@pytest.fixture
def diff(folder, monkeypatch):
    monkeypatch.chdir(folder)

    def diff(base, new, **options):
        try:
            return etl.diff(base, new, **options)
        except etl.DiffError as error:
            return error.result

    return diff


def times(result):
    return {m.kernel or m.name: (m.base_ns / US, m.new_ns / US) for m in result.measures}


def numbers(part):
    calls, kernels = (part.base_calls, part.new_calls), (part.base_kernels, part.new_kernels)
    return part.is_backward, calls, kernels, (part.base_ns / US, part.new_ns / US)


@pytest.mark.parametrize("npu", ["npu.duckdb", "trace_view.duckdb"])
def test_a_port_is_matched_on_its_outermost_operators_and_its_modules(diff, npu):
    result = diff("gpu", npu)

    assert (result.matched_on, result.warnings) == ("operator", [])
    assert (result.base.device_kind, result.new.device_kind) == ("GPU", "NPU")
    assert [(op.op, op.status, *numbers(op)) for op in result.ops] == [
        ("aten::scaled_dot_product_attention", "matched", False, (1, 1), (1, 1), (20, 50)),
        ("all_reduce", "matched", False, (1, 1), (0, 0), (40, 60)),
        ("aten::linear", "matched", False, (2, 2), (2, 4), (20, 30)),
        ("aten::pow", "vanished", False, (1, 0), (1, 0), (8, 0)),
        ("aten::linear", "matched", True, (1, 1), (2, 2), (22, 29)),
        ("npu::npu_rms_norm", "new", False, (0, 1), (0, 1), (0, 3)),
        ("aten::copy_", "matched", False, (1, 1), (0, 1), (5, 6)),
    ]
    assert [(module.module, *numbers(module)) for module in result.modules] == [
        ("Model/Attention", False, (1, 1), (1, 1), (20, 50)),
        ("Model/Linear", False, (2, 2), (2, 4), (20, 30)),
        ("Model/Linear", True, (1, 1), (2, 2), (22, 29)),
        ("Model", False, (1, 1), (1, 2), (13, 9)),
    ]
    assert result.new.unattributed_ns == 7 * US
    assert times(result)["op_time"] == (115, 178 + 7)


def test_a_port_is_judged_by_its_totals_either_way_round(diff):
    slower, faster = (
        diff("gpu", "npu.duckdb", fail_above=5),
        diff("npu.duckdb", "gpu", fail_above=5),
    )

    assert times(slower)["compute_time"] == (70, 118)
    assert (slower.verdict, faster.verdict, faster.doubts) == ("regressed", "passed", [])


def test_a_replayed_graph_is_no_operator_s_gain_or_loss(diff):
    result = diff("npu.duckdb", "graph")

    assert result.new.unattributed_ns == 35 * US
    assert sum(op.new_ns for op in result.ops) == 115 * US
    assert result.warnings[0].startswith("23% of the device time of NEW has no PyTorch operator")


def test_a_side_without_operators_is_told_which_file_has_them(diff):
    result = diff("gpu", "kernel_details.duckdb")

    assert [(op.op, op.change_ns) for op in result.ops] == [("all_reduce", 20 * US)]
    assert (result.new.unattributed_ns, result.modules) == (118 * US, [])
    assert "trace_view.json" in result.doubts[0]


def test_another_model_or_batch_size_is_not_taken_for_the_same_work(diff):
    other, wide = diff("other", "npu.duckdb", fail_above=5), diff("wide", "npu.duckdb")

    assert other.obstacles[0].startswith("These seem to be different models")
    assert "aten::linear has input float [32,16] in BASE and float [8,16] in NEW" in wide.doubts[0]


def test_only_gpus_of_one_model_are_matched_on_their_kernels(diff):
    assert diff("gpu", "wide").matched_on == "type"
    assert diff("gpu", "older").matched_on == "operator"


def test_the_command_takes_a_gpu_s_file_and_an_npu_s_folder(folder, tmp_path, opprof):
    trace = on_gpu(4000).write(tmp_path / "gpu.pt.trace.json.gz")

    done = opprof("diff", trace, folder / "rank0_ascend_pt")

    text = " ".join(done.stdout.split())
    assert (done.returncode, done.stderr) == (0, "")
    assert "because different kinds of device (GPU and NPU) have different kernels" in text
    assert "aten::linear (backward) 1 2 22.0 µs 29.0 µs +7.00 µs" in text
    assert "in BASE only operator calls kernels time" in text
    assert "NEW 7.00 µs 3.8%" in text
    assert "Model/Linear 2 2 → 4 20.0 µs 30.0 µs +10.0 µs" in text


@pytest.mark.parametrize(("form", "step_us"), [("trace_view", 737), ("kernel_details", 660)])
def test_a_parsed_copy_shows_no_change(diff, form, step_us):
    """The table lacks the copy that ends each step, so the step ends before it on both sides."""
    result = diff(f"{form}.duckdb", "npu.duckdb", fail_above=0)

    assert result.verdict == "passed"
    assert times(result)["step_time"] == (step_us, step_us)
    assert {(op.status, op.change_ns) for op in result.ops} == {("matched", 0)}
    assert result.warnings == ["Both sides are the same recording, read from different files."]


def test_missing_kernels_are_no_gain(diff):
    result = diff("npu.duckdb", "communication.duckdb", fail_above=5)

    assert times(result) == {"communication_time": (60, 60)}
    assert [op.status for op in result.ops] == ["matched"]
    assert result.obstacles == ["The runs have no measure that --fail-above can judge."]
    assert any("have no kernels" in doubt for doubt in result.doubts)


def test_missing_collectives_are_no_gain_and_a_slower_kernel_still_fails(diff, folder, tmp_path):
    (table,) = (folder / "out").rglob("kernel_details.csv")
    lines = [line for line in table.read_text().splitlines() if "hcom_" not in line]
    edited = tmp_path / "edited.csv"
    edited.write_text("\n".join(lines).replace(",50.000,", ",70.000,") + "\n")

    result = diff("npu.duckdb", edited, fail_above=5)

    assert times(result)["op_time"] == (118, 138)
    assert "communication_time" not in times(result)
    assert result.verdict == "regressed"
    assert result.doubts[0].startswith("The files of NEW have no collectives")


def test_a_table_is_compared_by_the_kernels_and_the_names_that_it_lists(diff, tmp_path):
    scenario = Scenario()
    scenario.kernel("Add", 100 * US, 10 * US)
    unnamed = scenario.task()
    scenario.host.submit(unnamed, 190 * US, "KERNEL_AICORE")
    scenario.device.run(unnamed, 200 * US, 230 * US)
    raw = tmp_path / "raw.duckdb"
    etl.load(scenario.write(tmp_path / "PROF_1"), db=raw)
    etl.export(tmp_path / "out", db=raw, only="op_summary,task_time")

    ops, tasks = (
        diff(next(tmp_path.rglob(f"{table}*.csv")), raw, fail_above=0)
        for table in ("op_summary", "task_time")
    )

    assert (ops.verdict, times(ops)["compute_time"]) == ("passed", (10, 10))
    assert any("unnamed kernels of the other side are excluded" in doubt for doubt in ops.doubts)
    assert (tasks.verdict, times(tasks)["compute_time"]) == ("passed", (40, 40))
    assert [(op.op, op.change_ns) for op in tasks.ops] == [("(unnamed)", 0), ("Add_kernel", 0)]


def test_an_operator_s_reports_show_no_change_from_its_dump(diff, tmp_path):
    write_launches(tmp_path / "dump", Launch("Add", duration_ns=10_120, cycles=9000))
    etl.load(tmp_path / "dump", db=tmp_path / "dump.duckdb")
    etl.export(tmp_path / "reports", db=tmp_path / "dump.duckdb")

    result = diff(tmp_path / "reports", tmp_path / "dump.duckdb", fail_above=0)

    assert (result.verdict, times(result)) == ("passed", {"Add": (10.12, 10.12)})
    assert [(m.base, m.new) for m in result.metrics if m.metric == "time"] == [(9000, 9000)]
    assert result.warnings[0].startswith(
        "A side without dump/ uses the metrics in the reports of msprof op"
    )


@pytest.mark.skipif("OPPROF_CASES" not in os.environ, reason="needs the reference cases")
def test_real_captures_of_other_models_get_no_verdict(diff):
    cases = Path(os.environ["OPPROF_CASES"])

    result = diff(cases / "gpu/h100-bert/capture", cases / "parsed/db-level0/capture", fail_above=5)

    assert result.obstacles[-1].startswith("These seem to be different models")
    assert sum(op.new_ns for op in result.ops) / US == pytest.approx(
        times(result)["op_time"][1], 0.01
    )
