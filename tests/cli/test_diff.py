"""`diff`, as a function and as the command that a CI job runs."""

import json
import shutil

import pytest

from fixtures.operator_launch import Launch
from fixtures.operator_writer import write_launches
from fixtures.records import step_points
from fixtures.stepped import US, stepped
from opprof import etl
from opprof.cli.layout import Name, Table, as_markdown

STEP = [("MatMul", 8, 60), ("MatMul", 16, 20), ("Add", 8, 10), ("Relu", 8, 10)]
WORSE = [("MatMul", 8, 75), ("MatMul", 16, 20), *[("Add", 8, 12)] * 3, ("Gelu", 8, 19)]
COLD = [("MatMul", 8, 900), *STEP[1:]]
HASH = "0123456789abcdef" * 2


def job(step=STEP, count=4, **options):
    """With a slow first step, and a last one that the capture's end cuts short."""
    return stepped([COLD, *[step] * count, step[:1]], **options)


def lossy(lost_count, **options):
    scenario = job(**options)
    for n in range(lost_count):
        scenario.launch("Add", 5000 * US + 100 * n)
        scenario.device.run(scenario.task(stream=4), 5000 * US + 100 * n, None)
    return scenario


def graph(**options):
    """Five iterations of 50 µs, each followed by an eager op of 20 that is in no step."""
    scenario = stepped([], **options)
    for index in range(5):
        start = (100 + 100 * index) * US
        step_points(scenario, (0, start), (1, start + 50 * US), index=index + 1)
        scenario.kernel("MatMul", start + US, 40 * US)
        scenario.kernel("Adam", start + 60 * US, 20 * US)
    return scenario


def launches(name, *microseconds, seed):
    return [
        Launch(name, duration_ns=us * US, cycles=us * 900, start_ns=(n + 1) * 10**9, seed=seed)
        for n, us in enumerate(microseconds)
    ]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("diff")
    jobs = {
        "base": [job(rank=0, pid=1)],
        "paused": [job(count=7, pause_us=32, level=0, pid=2)],
        "worse": [job(WORSE, count=2, rank=0, pid=3)],
        "pair": [job(rank=0, pid=4), job(WORSE, count=1, rank=1, pid=5)],
        "unmarked": [lossy(1, is_marked=False, pid=6)],
        "graph": [graph(pid=7)],
        "lossy": [lossy(20, pid=8)],
        "empty": [stepped([], pid=9)],
    }
    for run, scenarios in jobs.items():
        for number, scenario in enumerate(scenarios):
            scenario.write(folder / run / f"PROF_{number}")
    kernels = {
        "v1": [*launches("Add", 10, 10, seed=1), *launches("Mul", 40, seed=1)],
        "v2": [*launches("Add", 12, 12, 12, seed=2), *launches("Mul", 20, seed=2)],
        "add": launches("Add", 10, 10, 90, seed=3),
        "tiled": launches(f"Add_{HASH}_2", 10, 10, 90, seed=4),
    }
    for run, listed in kernels.items():
        write_launches(folder / run, *listed)
    runs = [folder / run for run in (*jobs, *kernels)]
    etl.load(runs, db=folder / "profile.duckdb", step_marker="step")
    return folder


@pytest.fixture
def diff(folder, monkeypatch):
    """Returns the result whether or not the sides can be compared."""
    monkeypatch.chdir(folder)

    def diff(base, new, **options):
        try:
            result = etl.diff(base, new, **options)
        except etl.DiffError as error:
            assert error.result.verdict == "incomparable"
            assert not any(measure.is_gated for measure in error.result.measures)
            return error.result
        assert result.verdict != "incomparable"
        return result

    return diff


def changes(result):
    return {m.kernel or m.name: (m.base_ns / US, m.new_ns / US) for m in result.measures}


def failing(result):
    return [m.kernel or m.name for m in result.measures if m.is_regression]


def test_more_calls_are_told_from_slower_calls(diff):
    result = diff("base", "worse", fail_above=50)

    assert [
        (op.op, op.shapes, op.status, op.new_calls, op.from_calls_ns, op.from_duration_ns)
        for op in result.ops
    ] == [
        ("Add", "8", "matched", 3, 20 * US, 6 * US),
        ("Gelu", "8", "new", 1, 19 * US, 0),
        ("MatMul", "8", "matched", 1, 0, 15 * US),
        ("Relu", "8", "vanished", 0, -10 * US, 0),
        ("MatMul", "16", "matched", 1, 0, 0),
    ]
    assert changes(result) == {
        "step_time": (100, 150),
        "step_period": (110, 160),
        "op_time": (100, 150),
        "compute_time": (100, 150),
    }
    assert (result.base.step_count, result.new.step_count) == (4, 2)
    assert (result.verdict, result.warnings) == ("passed", [])


def test_a_longer_pause_fails_though_no_op_changed(diff):
    result = diff("base", "paused", fail_above=5)

    assert (result.verdict, failing(result)) == ("regressed", ["step_period"])
    assert changes(result)["step_period"] == (110, 132)
    assert result.matched_on == "name"
    assert [(op.op, op.new_calls, op.change_ns) for op in result.ops] == [
        ("MatMul", 2, 0),
        ("Add", 1, 0),
        ("Relu", 1, 0),
    ]
    assert "levels differ" in result.warnings[0]


def test_a_warm_up_that_is_counted_shows_as_noise(diff):
    result = diff("paused", "base", warmup=0, fail_above=5, fail_on="compute_time")

    assert changes(result)["compute_time"] == (100 + 840 / 8, 100 + 840 / 5)
    assert failing(result) == ["compute_time"]
    assert "within the noise of compute_time" in result.warnings[-1]


def test_ranks_weigh_the_same_however_many_steps_they_have(diff):
    result = diff("pair", "pair")

    assert changes(result)["compute_time"] == (125, 125)
    assert changes(result)["slowest_compute_time"] == changes(result)["step_time"] == (150, 150)
    assert sum(op.base_ns for op in result.ops) == 125 * US
    assert (result.verdict, result.warnings) == ("compared", ["The same capture is on both sides."])


def test_an_op_between_steps_counts_with_the_one_before(diff):
    result = diff("graph", "graph")

    assert [(op.op, op.new_calls, op.new_ns / US) for op in result.ops] == [
        ("MatMul", 1, 40),
        ("Adam", 1, 20),
    ]
    assert changes(result)["step_time"] == (50, 50)


def test_whole_captures_are_compared_where_a_side_has_no_steps(diff):
    result = diff("base", "unmarked", fail_above=5)

    assert (result.per, result.verdict) == ("capture", "passed")
    assert changes(result)["op_time"] == (940 + 400 + 60,) * 2
    assert "NEW has lost some data" in result.warnings[0]
    assert "no steps in NEW" in result.warnings[1]


def test_steps_of_another_size_do_not_pass_for_a_gain(diff):
    result = diff("base", "./base", step_marker="MatMul", fail_above=5)

    assert result.obstacles[0].startswith("Per step, NEW calls most operators 0.5 times as often")


@pytest.mark.parametrize(
    ("base", "new", "options", "reason"),
    [
        ("base", "empty", {}, "NEW has no op"),
        ("pair", "base", {}, "NEW has no operators on rank 1."),
        ("paused", "pair", {}, "BASE ran operators on 1 device(s), and NEW on 2."),
        ("base", "lossy", {}, "NEW is missing 49% of the tasks"),
        ("unmarked", "paused", {}, "NEW calls most operators 1.6 times as often"),
        ("base", "unmarked", {"fail_above": 1}, "The data that was lost, 4.5% of"),
        ("base", "unmarked", {"warmup": 1}, "--warmup, --steps, --phase and --step-marker"),
        ("base", "worse", {"warmup": 4}, "--warmup leaves no step on a device of NEW"),
        ("base", "v1", {}, "Only BASE has a capture of a whole job"),
        ("base", "worse", {"fail_above": 5, "fail_on": "span"}, "--fail-on names span"),
    ],
)
def test_sides_that_cannot_be_compared(diff, base, new, options, reason):
    assert diff(base, new, **options).obstacles[0].startswith(reason)


def test_each_kernel_of_an_operator_capture_is_judged_alone(diff):
    result = diff("v1", "v2", fail_above=5)

    assert changes(result) == {"Add": (10, 12), "Mul": (40, 20)}
    assert failing(result) == ["Add"]
    assert {
        (metric.kernel, metric.base, metric.new, metric.change_percent)
        for metric in result.metrics
        if metric.metric == "time"
    } == {("Add", 9000, 10800, 20), ("Mul", 36000, 18000, -50)}


def test_a_gate_does_not_pass_a_kernel_that_was_not_measured_alike(diff):
    vanished, other_mix = diff("v1", "add", fail_above=500).obstacles

    assert vanished == "NEW has no measurement of Mul."
    assert "The launches of Add vary widely" in other_mix


def test_a_lone_kernel_is_followed_through_a_change_of_its_hash(diff):
    result = diff("add", "tiled", fail_above=5)

    assert result.verdict == "passed"
    assert result.warnings[0].startswith(f"Add is paired with Add_{HASH}_2")


@pytest.mark.parametrize(
    ("base", "options", "message"),
    [
        ("nope", {}, "not a file, a folder or a run of profile.duckdb. Its runs are base, paused"),
        ("profile.duckdb", {}, "has 12 runs.*as in profile.duckdb:base"),
        ("profile.duckdb:nope", {}, "has no run 'nope'"),
        ("base", {"fail_above": float("nan")}, "0 or more"),
        ("base", {"fail_on": "span"}, "needs a limit"),
        ("base", {"fail_above": 5, "fail_on": "speed"}, "no measure 'speed'"),
        ("base", {"warmup": -1}, "0 or more"),
        ("./empty/PROF_0/host/info.json", {}, "not an opprof database"),
    ],
)
def test_bad_arguments(diff, base, options, message):
    with pytest.raises(etl.OpprofError, match=message):
        diff(base, "worse", **options)


def test_a_run_is_not_taken_for_the_newer_captures_in_its_folder(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(folder / "worse", "base")

    with pytest.raises(etl.UsageError, match=r"both a run .* \./base for the folder"):
        etl.diff("base", "paused", db=folder / "profile.duckdb")


def test_the_command_fails_an_archive_against_a_database(folder, tmp_path, installed_opprof):
    shutil.make_archive(tmp_path / "nightly", "zip", folder / "worse")

    gate = ("--step-marker", "step", "--fail-above", "49", "--format", "markdown")
    done = installed_opprof("diff", f"{folder}/profile.duckdb:base", "nightly.zip", *gate)

    assert (done.returncode, done.stderr) == (3, "")
    assert done.stdout.startswith(
        r"### Regressed: step_time, compute_time increased by more than 49%."
    )
    assert "| `Add [8]` | 1 → 3 | 10.0 µs → 12.0 µs | +20.0 µs | +6.00 µs |" in done.stdout
    assert [path.name for path in tmp_path.iterdir()] == ["nightly.zip"]


def test_the_command_s_other_exits(folder, opprof):
    db = ("--db", folder / "profile.duckdb")

    passed = opprof("diff", "v2", "v1", "--fail-above", "100", *db)
    refused = opprof("diff", "base", "empty", "--format", "json", *db)

    assert passed.returncode == 0
    assert "Mul 20.0 µs 40.0 µs +100.0% ok" in " ".join(passed.stdout.split())
    assert (refused.returncode, json.loads(refused.stdout)["verdict"]) == (1, "incomparable")
    assert refused.stderr.startswith("error: NEW has no op")


def test_names_stay_text_in_markdown():
    blocks = ["run <b>_x_", Table(["op"], [[Name("a|b `c`\n<img src=x>")]])]

    assert as_markdown(blocks).splitlines() == [
        r"run \<b\>\_x\_",
        "",
        "| op |",
        "| --- |",
        r"| `` a\|b `c` <img src=x> `` |",
    ]
