"""Looking at a part of a job, and comparing like with like. Times are in microseconds."""

import json

import pytest

from fixtures.stepped import US, stepped
from opprof import etl

pytestmark = pytest.mark.replays


def server(prefill_every, slower=1.0, count=22, **machine):
    """A decode step is 20 + 80, a prefill 200 + 800, and each is followed by a pause of 10."""

    def step(number):
        is_prefill = number % prefill_every == 0
        op, size = ("PromptFlashAttention", 10) if is_prefill else ("PagedAttention", 1)
        return [(op, 8, 20 * size), ("MatMul", size, round(80 * size * slower))]

    return stepped([step(number) for number in range(1, count + 1)], **machine)


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("choosing")
    runs = {
        "base": [server(5, pid=1)],
        "busier": [server(2, pid=2)],
        "slower": [server(10, 1.25, pid=3)],
        "decoding": [server(100, pid=4)],
        "pair": [server(5, pid=5, rank=0), server(5, 1.5, pid=6, rank=1)],
    }
    for run, scenarios in runs.items():
        for number, scenario in enumerate(scenarios):
            scenario.write(folder / run / f"PROF_{run}_{number}")
    db = folder / "profile.duckdb"
    return etl.load([folder / run for run in runs], db=db, step_marker="step").db


def measure(result, name):
    return next(each.change_percent for each in result.measures if each.name == name)


def test_another_mix_of_phases_is_no_change(db):
    result = etl.diff("base", "busier", db=db, fail_above=0.1)

    assert result.verdict == "passed"
    assert [(p.phase, p.base_ratio, p.new_ratio) for p in result.phases] == [
        ("decode", 0.8, 0.5),
        ("prefill", 0.2, 0.5),
    ]
    assert {op.change_ns for op in result.ops} | {c.change_ns for c in result.causes} == {0}


def test_slower_kernels_fail_though_there_are_fewer_prefills(db):
    result = etl.diff("base", "slower", db=db, fail_above=5)

    assert (result.verdict, measure(result, "step_time")) == ("regressed", 20)
    # Four decodes in five gain 20, and a prefill 200.
    assert (result.causes[0].cause, result.causes[0].change_ns) == ("computing", 56 * US)


def test_a_phase_that_one_side_lacks_is_left_out_and_doubted(db):
    result = etl.diff("base", "decoding", db=db, fail_above=5)

    assert (result.verdict, measure(result, "step_time")) == ("passed", 0)
    assert "Only BASE has prefill steps" in result.doubts[0]
    with pytest.raises(etl.DiffError, match="prefill steps leaves no step on a device of NEW"):
        etl.diff("base", "decoding", db=db, phase="prefill")


def test_the_gate_judges_chosen_ops_or_leaves_them_out(db):
    def judged(**options):
        result = etl.diff("base", "slower", db=db, fail_above=5, **options)
        return {m.kernel or m.name: m.change_percent for m in result.measures if m.is_gated}

    assert judged(ops="Mat*,PagedAttention") == {"MatMul": 25, "PagedAttention": 0}
    assert judged(ignore_ops=["MatMul"]) == {"compute_time": 0}
    with pytest.raises(etl.UsageError, match="matches 'Matmul'"):
        judged(ignore_ops="Matmul")


def test_two_ranks_of_one_run_are_compared(db, opprof):
    options = "--ranks", "0", "--new-ranks", "1", "--steps", "1-4", "--format", "json"
    result = json.loads(opprof("diff", "pair", "pair", "--db", db, *options).stdout)

    assert (result["base"]["step_count"], result["warnings"]) == (4, [])
    assert (result["measures"][0]["base_ns"], result["measures"][0]["new_ns"]) == (100_000, 140_000)


@pytest.mark.parametrize(
    ("choice", "kernel_count", "causes"),
    [
        ({"steps": "2-3,6"}, 6, {"computing": 300, "idle": 30}),
        ({"steps": "2-", "phase": "prefill"}, 8, {"computing": 4000, "idle": 40}),
        # From the middle of the first step's MatMul to the middle of the second pause.
        ({"window": "150us:315us"}, 2, {"computing": 150, "idle": 15}),
    ],
)
def test_a_summary_is_of_the_chosen_time_alone(db, choice, kernel_count, causes):
    result = etl.summary(db, run="pair", ranks=0, **choice)
    found = {
        "computing" if cause.category == "computing" else "idle": cause.duration_ns / US
        for cause in result.causes
    }

    assert (result.device_count, result.kernel_count) == (1, kernel_count)
    assert found == causes
    assert result.breakdown.duration_ns == sum(causes.values()) * US
    assert sum(op.execution_count for op in result.top_ops) == kernel_count


def test_a_report_says_what_was_chosen_and_a_choice_of_nothing_is_refused(db, tmp_path):
    page = etl.report(tmp_path / "r.html", db=db, run="base", phase="decode").path

    assert "This result covers only decode steps." in page.read_text("utf-8")
    with pytest.raises(etl.UsageError, match="no work in this selection: rank 7"):
        etl.summary(db, run="pair", ranks=7)


def test_export_takes_a_run(db, tmp_path):
    result = etl.export(tmp_path, db=db, run="pair", only="op_summary,ops,slow_ranks")

    assert {file.path.relative_to(tmp_path).parts[0]: file.row_count for file in result.files} == {
        "PROF_pair_0": 44,
        "PROF_pair_1": 44,
        "ops.csv": 88,
        "slow_ranks.csv": 2,
    }
    with pytest.raises(etl.CaptureError, match="has no run 'other'"):
        etl.export(tmp_path, db=db, run="other")
