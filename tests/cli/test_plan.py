import json
import shlex

import pytest

from fixtures.operator_launch import Launch
from fixtures.operator_writer import write_launches
from opprof import etl


def test_kernel_replay_collects_the_full_plan_whatever_is_asked():
    plan = etl.plan("Ascend910B3", aic_metrics="Memory")

    assert (plan.plan, len(plan.passes)) == ("B10", 10)
    assert plan.passes[2].vector == [61, 62, 67, 68, 0, 0, 0, 0]


def test_application_replay_packs_the_events_of_its_groups():
    plan = etl.plan("910B", aic_metrics=["Memory"], replay_mode="application")

    assert [each.cube for each in plan.passes] == [
        [1292, 1293, 1294, 19, 49, 50, 518, 524],
        [4, 5, 6, 526, 13, 12, 770, 0],
    ]


@pytest.mark.parametrize(
    ("chip", "options", "count"),
    [
        ("310P", {"aic_metrics": "Memory", "replay_mode": "application"}, 7),
        ("A5", {"aic_metrics": "Roofline", "replay_mode": "application"}, 6),
        ("A5", {"aic_metrics": "BasicInfo"}, 1),
        ("910B", {"aic_metrics": "BasicInfo,MemoryUB"}, 10),
        ("910B", {"plan": "B6a"}, 6),
    ],
)
def test_the_number_of_passes(chip, options, count):
    assert len(etl.plan(chip, **options).passes) == count


@pytest.mark.parametrize(
    ("chip", "options", "cause"),
    [
        ("310P", {"replay_mode": "range", "mstx": True}, "--replay-mode range is not available"),
        ("310P", {"aic_metrics": "Occupancy"}, "--aic-metrics Occupancy is not available"),
        ("910B", {"aic_metrics": "PCSampling"}, "--aic-metrics PCSampling is not available"),
        ("910B", {"aic_metrics": "PMSampling"}, "no group 'PMSampling' on a device"),
        ("910B", {"replay_mode": "range"}, "needs --mstx on"),
        (
            "910B",
            {"aic_metrics": "Source", "replay_mode": "range", "mstx": True},
            "cannot be combined with",
        ),
        (
            "A5",
            {"aic_metrics": "Roofline", "replay_mode": "range", "mstx": True},
            "cannot be combined with",
        ),
        (
            "910B",
            {"aic_metrics": "TimelineDetail", "replay_mode": "application"},
            "cannot be combined with",
        ),
        ("A5", {"aic_metrics": "PipeTimeline,InstrTimeline"}, "not both"),
        ("910B", {"mstx_include": "step"}, "needs --mstx on"),
        ("910B", {"mstx_include": "a b", "mstx": True}, "--mstx-include accepts"),
        ("910B", {"warm_up": 501}, "from 0 to 500"),
        ("910B", {"core_id": "0"}, "only with --aic-metrics TimelineDetail"),
        ("910B", {"output": "a" * 201}, "200 characters"),
        (
            "910B",
            {"plan": "B6b", "aic_metrics": "Memory", "replay_mode": "application"},
            "does not know how plan",
        ),
    ],
)
def test_what_the_vendor_refuses_is_refused(chip, options, cause):
    with pytest.raises(etl.UsageError, match=cause):
        etl.plan(chip, **options)


def test_the_command_line_survives_a_shell(opprof):
    options = [
        "--replay-mode",
        "range",
        "--mstx",
        "on",
        "--kernel-name",
        "Add*|Mul",
        "--kill",
        "off",
    ]
    options += ["--warm-up", "0", "--aic-metrics", "memory", "--", "./run me", "--fast"]

    shown = opprof("plan", "--soc-version", "Ascend910B4", *options)
    as_json = opprof("plan", "--soc-version", "Ascend910B4", "--format", "json", *options)

    command = shown.stdout.splitlines()[-1]
    assert shlex.split(command) == [
        *("msprof", "op", "--aic-metrics=Memory", "--replay-mode=range", "--kernel-name=Add*|Mul"),
        *("--warm-up=0", "--mstx=on", "--kill=off", "./run me", "--fast"),
    ]
    assert "1032 1033 1280 1282 1283 1292 0 0" in shown.stdout
    assert json.loads(as_json.stdout)["command"] == command


def test_a_refusal_is_a_usage_error(opprof):
    done = opprof("plan", "--soc-version", "310P", "--aic-metrics", "Source")

    assert (done.returncode, done.stdout) == (2, "")


def test_load_takes_the_options_and_names_the_one_that_it_lacks(opprof, tmp_path):
    write_launches(tmp_path / "OPPROF", Launch(info={"Run Soc Version": None}))

    first = opprof("load", "OPPROF")
    second = opprof("load", "OPPROF", "--replace", "--soc-version", "Ascend910B4", "--core-id", "1")

    assert "--soc-version" in first.stderr
    assert "Replaced OPPROF: 1 launch (910B)." in second.stdout
    assert (
        opprof("sql", "SELECT block_id FROM launch_blocks", "--format", "csv").stdout
        == "block_id\n1\n"
    )
