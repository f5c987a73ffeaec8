"""Runs that hold an old job, replicas or one process twice, and jobs that stall."""

import pytest

from fixtures.records import mstx
from fixtures.scenario_writer import Scenario
from fixtures.stepped import US
from opprof import etl
from opprof.etl.analysis.gate import Gate
from opprof.etl.writer.files import Machine

HOUR = 3600 * 10**9


def job(pid, *, hour=0, op_us=100, last_us=0, pauses=(10,), is_marked=True, device=0, **machine):
    """Fourteen steps of one op, with these pauses in turn."""
    start_ns = Machine().start_ns + hour * HOUR
    scenario, now = Scenario(Machine(pid=pid, start_ns=start_ns, **{"rank": 0, **machine})), 100
    for step in range(14):
        if is_marked:
            mstx(scenario, "step", (now - 1) * US)
        duration_us = op_us + last_us * (step == 13)
        scenario.kernel("MatMul", now * US, duration_us * US, scenario.task(device=device))
        now += op_us + pauses[step % len(pauses)]
    return scenario


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("jobs")
    runs = {
        "base": [job(1)],
        "stalled": [job(2, pauses=(10, 10, 10, 10, 10, 4000))],
        "idle": [job(3, pauses=(400,), is_marked=False)],
        "last stalls": [job(9, last_us=3000)],
        "got faster": [job(10, op_us=150), job(11, hour=1)],
        "leftover": [job(12, rank=1, device_ids=(1,), device=1), job(13, hour=1)],
        "got slower": [job(4), job(5, hour=1, op_us=150)],
        "twice": [job(6), job(6, hour=1, op_us=150)],
        "replicas": [job(7), job(8, device_ids=(0, 1))],
    }
    for run, scenarios in runs.items():
        for number, scenario in enumerate(scenarios):
            scenario.write(folder / run / f"PROF_{number}")
    paths = [folder / run for run in runs]
    result = etl.load(paths, db=folder / "profile.duckdb", step_marker="step")
    assert [warning[:45] for warning in sorted(result.warnings)] == [
        "In run replicas, several processes have rank ",
        "Run got faster contains 2 experiments, from 2",
        "Run got slower contains 2 experiments, from 2",
        "Run leftover contains the captures of 2 diffe",
    ]
    return folder / "profile.duckdb"


def failing(result):
    return [measure.name for measure in result.measures if measure.is_regression]


def test_another_job_another_process_and_another_capture_are_told_apart(db):
    query = """
        SELECT run, list((job_number, replica_number, repeat_number) ORDER BY name)
        FROM capture_jobs JOIN captures USING (run, capture_id) GROUP BY run HAVING count(*) > 1
    """
    with etl.connect(db) as connection:
        assert dict(connection.sql(query).fetchall()) == {
            "got slower": [(1, 1, 1), (2, 1, 1)],
            "got faster": [(1, 1, 1), (2, 1, 1)],
            "leftover": [(1, 1, 1), (2, 1, 1)],
            "twice": [(1, 1, 1), (1, 1, 2)],
            "replicas": [(1, 1, 1), (1, 2, 1)],
        }


def test_a_summary_is_of_one_job_and_counts_a_device_once(db):
    latest, earlier = etl.summary(db, run="got slower"), etl.summary(db, run="got slower", job=1)
    twice = etl.summary(db, run="twice")

    assert (latest.job, latest.device_count, latest.median_step_ns) == (2, 1, 150 * US)
    assert (earlier.kernel_count, earlier.median_step_ns) == (14, 100 * US)
    assert (twice.device_count, twice.repeat_count, twice.kernel_count) == (1, 2, 28)


def test_only_processes_that_worked_alone_get_a_table(db):
    rows = etl.summary(db, run="got slower").experiments

    assert [(row.name, row.per, row.p50_ns) for row in rows] == [
        ("PROF_0", "step", 100 * US),
        ("PROF_1", "step", 150 * US),
    ]
    assert etl.summary(db, run="leftover").experiments == []


def test_an_old_capture_does_not_dilute_a_regression(db):
    result = etl.diff("base", "got slower", db=db, fail_above=35)

    assert failing(result) == ["step_time", "step_period", "compute_time"]
    assert result.new.origin.startswith("the latest of 2 jobs in run got slower")


@pytest.mark.parametrize(
    ("base", "new", "limit", "reason"),
    [
        (
            "base",
            "twice",
            35,
            "increased by more than the limit with the last capture of each process",
        ),
        ("got slower", "twice", 15, "got slower/PROF_0, from .* as BASE"),
        ("base", "replicas", 5, r"BASE ran operators on 1 device\(s\), and NEW on 2"),
    ],
)
def test_a_gate_does_not_pass_by_pooling(db, base, new, limit, reason):
    with pytest.raises(etl.DiffError, match=reason):
        etl.diff(base, new, db=db, fail_above=limit)


def test_equal_repeats_in_another_order_pass_in_doubt(db):
    result = etl.diff("got faster", "got slower", db=db, fail_above=5)

    assert (result.verdict, failing(result)) == ("passed", [])
    assert result.doubts[0].startswith(
        "The latest job of NEW is slower than the latest job of BASE"
    )


def test_a_stall_in_a_step_that_does_not_count_puts_the_pass_in_doubt(db):
    result = etl.diff("base", "last stalls", db=db, fail_above=5)

    # 3,000 µs, where 14 steps took 1,530.
    assert result.doubts == [
        "The first and last steps are not counted, but their time increased by 196% of the total "
        "time of BASE."
    ]


def test_stalls_do_not_excuse_themselves(db):
    result = etl.diff("base", "stalled", db=db, fail_above=5)

    (period,) = (measure for measure in result.measures if measure.is_regression)
    assert (period.name, period.base_ns, period.new_ns) == ("step_period", 110 * US, 775 * US)
    assert period.noise_percent > period.change_percent
    assert result.doubts == []


def test_without_steps_idle_time_is_judged(db):
    assert failing(etl.diff("base", "idle", db=db, fail_above=5)) == ["span"]


def test_a_pass_within_the_noise_says_so_in_the_verdict(db, opprof):
    done = opprof(
        "diff", "stalled", "base", "--fail-above", "5", "--format", "markdown", "--db", db
    )

    assert done.returncode == 0
    assert done.stdout.startswith(
        "### Passed: no regression above 5%, but the result is uncertain. "
        "The limit is within the noise of step_period"
    )


@pytest.mark.parametrize(
    ("change", "steady_noise", "median_rise", "fails"),
    [(14, 10, 0, False), (16, 10, 0, True), (14, 10, 6, True), (56, 500, 0, True)],
)
def test_pauses_are_excused_by_noise_that_both_sides_have(change, steady_noise, median_rise, fails):
    row = {"name": "step_period", "kernel": None, "base_ns": 100, "new_ns": 100 + change}
    row |= {"change_percent": change, "noise_percent": 900, "steady_noise_percent": steady_noise}
    row["typical_rise_percent"] = median_rise

    assert Gate.of(5, None).judge(row, "step").is_regression == fails
    assert Gate.of(5, "step_period").judge(row, "step").is_regression
