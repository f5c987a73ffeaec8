"""Operator dumps with the vendor's results, where a folder of them is at hand."""

import gzip
import json
import os
import re
import shutil
from pathlib import Path

import pytest

from opprof import etl
from tests.profiles import Profile
from tests.scenarios import with_options, with_scenario

CASES = Path(os.environ.get("OPPROF_CASES", "no cases"))
SYNTHETIC = CASES / "operator-synthetic"
pytestmark = pytest.mark.skipif(not SYNTHETIC.is_dir(), reason="set OPPROF_CASES")

# The vendor takes four volumes as 0. That drops some points, and shifts the bytes or peak of these.
SHIFTED = {"L1 Read + Write", "Write to L1", "MTE1", "MTE2", "MTE3", "FIXP"}
METRICS = "SELECT block_id, core, sub_block_id, metric, value FROM block_metrics ORDER BY ALL"


def cases(pattern):
    found = sorted(path.parents[pattern.count("/") - 2] for path in CASES.glob(pattern))
    return pytest.mark.parametrize("case", found, ids=lambda case: case.name)


def options_of(case):
    words = json.loads((case / "case.json").read_text()).get("load_options", [])
    pairs = zip(words[::2], words[1::2], strict=True)
    return {
        name[2:].replace("-", "_"): int(text) if text.isdigit() else text for name, text in pairs
    }


def as_the_case_says(case):
    return with_options(case / "capture", **options_of(case))


def copy_of(case, target):
    (root,) = (case / "capture").iterdir()
    shutil.copytree(root, target, copy_function=shutil.copyfile)
    for folder in (target, target / "dump"):
        folder.chmod(0o755)
    return target


@cases("operator-synthetic/*/reference/roofline.json")
@with_scenario(as_the_case_says)
def test_the_roofline_is_the_vendors_but_for_its_lost_volumes(profile, case):
    vendor = json.loads((case / "reference/roofline.json").read_text())
    rows = profile.rows("""
        SELECT chart || if(unit = 'both', '', '(' || upper(unit[1]) || unit[2:] || ')'), path,
          peak_tib_per_s, peak_tops, ops_per_byte, tops, coalesce(roof_ratio, -1)
        FROM roofline
    """)
    ours = {row[:2]: row[2:] for row in rows}

    assert bool(ours) == bool(vendor["multiple_rooflines"])
    for chart in vendor["multiple_rooflines"]:
        for line in chart["rooflines"]:
            ratio = -1 if line["ratio"] == "NA" else float(line["ratio"])
            theirs = (line["bw"], line["computility"], *line["point"], ratio)
            point = chart["title"], line["bw_name"]
            if "Cube" not in chart["title"] or line["bw_name"] not in SHIFTED:
                assert ours[point] == pytest.approx(theirs, rel=1e-5, abs=1e-6), point
    assert set(profile.column("SELECT bound FROM roofline")) == (
        {vendor["advice"]} if ours else set()
    )


@cases("operator-synthetic/*/reference/occupancy.json")
@with_scenario(as_the_case_says)
def test_the_occupancy_is_the_vendors(profile, case):
    vendor = json.loads((case / "reference/occupancy.json").read_text())
    rows = profile.rows("""
        SELECT block_id, core, sub_block_id, cycles, moved_bytes, l2_hit_ratio * 100,
          coalesce(simt_instruction_count, -1), coalesce(simt_instructions_per_cycle, -1)
        FROM occupancy
    """)
    theirs = {
        (block["core_id"], core["subcore_type"], int(core["subcore_id"])): pytest.approx(
            (
                *(float(core[name]) for name in ("cycles", "throughput", "L2cache_hit_rate")),
                core.get("simt_vf_instructions", {}).get("instructions", -1),
                core.get("simt_vf_instructions", {}).get("instruction_per_cycle", -1),
            ),
            rel=1e-6,
        )
        for block in vendor["op_detail"]
        for core in block["core_detail"]
    }

    assert {row[:3]: row[3:] for row in rows} == theirs
    advice = "".join(line for line in vendor["advice"].splitlines() if "more time" in line)
    named = re.findall(r"((?:\w+\d, )*\w+\d) of core\[([\d,]+)\]", advice)
    slow = profile.rows("SELECT count(*) FROM occupancy WHERE cycles_z_score >= 0.405")
    assert slow == [(sum(len(subs.split(",")) * len(ids.split(",")) for subs, ids in named),)]


@cases("operator-synthetic/*/expected/trace.json.gz")
@with_scenario(as_the_case_says)
def test_a_trace_has_the_vendors_lanes_colours_and_args(profile, case, assert_imports_whole):
    def described(events):
        for event in events:
            args = {k: v for k, v in event.get("args", {}).items() if k != "bandwidth(GB/s)"}
            place = event["pid"], event["tid"].partition(" ")[0]
            yield (event["ph"], event["name"], *place, event.get("cname", ""), str(args))

    vendor = json.loads(gzip.decompress((case / "expected/trace.json.gz").read_bytes()))
    ours = profile.trace()
    on_own_lanes = [e for e in ours["traceEvents"] if e["ph"] == "X" or " " not in e["tid"]]

    assert sorted(described(on_own_lanes)) == sorted(described(vendor["traceEvents"]))
    assert {**ours, "traceEvents": None} == {**vendor, "traceEvents": None}
    assert_imports_whole(profile.file("trace"))


def minimal(name):
    return SYNTHETIC / f"minimal-{name.lower()}"


def three_chips_unnamed(folder, name, soc_version, more):
    for other in ("910B", "310P", "A5"):
        copy = copy_of(minimal(other), folder / f"device{other}")
        (copy / "dump/op_basic_info.txt").unlink()
    options = options_of(minimal(name))
    options.pop("plan", None)
    return with_options(folder, soc_version=soc_version, **options, **more)


@pytest.mark.parametrize(
    ("name", "soc_version", "more"),
    [
        ("910B", "Ascend910B4", {}),
        ("310P", "Ascend310P3", {"block_dim": 3}),
        ("A5", "Ascend950PR_9589", {}),
    ],
)
@with_scenario(lambda name: as_the_case_says(minimal(name)), three_chips_unnamed)
def test_a_minimal_dump_needs_only_its_chip_named(profiles):
    whole, profile = profiles

    assert profile.rows(METRICS) == whole.rows(METRICS)
    messages = profile.column("SELECT message FROM load_issues WHERE code = 'chip_unknown'")
    assert ["--soc-version" in message for message in messages] == [True, True]


def with_the_vendors_csvs(folder, name):
    copy = copy_of(CASES / name, folder)
    for report in (CASES / name / "expected").glob("*.csv"):
        shutil.copyfile(report, copy / report.name)


@pytest.mark.parametrize(
    ("name", "setting", "value"),
    [
        ("operator-real/910b-mix", "tick_khz", "49999"),
        ("operator-real/910b-mix", "kernel_scale", "false"),
        ("operator-real/910b-2025-march", "kernel_scale", "false"),
        ("operator-real/910b-vector", "memory_vendor", "default"),
        ("operator-synthetic/910b-cube-all", "memory_vendor", "cj"),
        ("operator-synthetic/910b-mix-kernelscale", "kernel_scale", "true"),
        ("operator-synthetic/a5-mix-all", "kernel_scale", "false"),
        ("operator-synthetic/910b-mix-subset-app", "aic_metrics", "Memory,ResourceConflictRatio"),
        ("operator-synthetic/a5-mix-subset-app", "aic_metrics", "PipeUtilization,L2Cache,MemoryUB"),
        ("operator-synthetic/910b-basicinfo", "aic_metrics", "BasicInfo"),
    ],
)
@with_scenario(with_the_vendors_csvs)
def test_the_vendors_csvs_give_a_setting_away(profile, setting, value):
    assert profile.assumed(setting) == (value, "vendor_files")


def without_its_last_passes(folder, kept):
    copy = copy_of(CASES / "operator-real/910b-mix", folder)
    for name in ["L2Cache.bin", *(f"DeviceProf{n}.bin" for n in range(kept + 1, 11))]:
        (copy / "dump" / name).unlink()


@pytest.mark.parametrize("kept", [6, 7])
@with_scenario(without_its_last_passes)
def test_a_real_copy_without_its_last_passes_is_no_older_plan(profile):
    assert profile.assumed("plan") == ("B10", "dump")
    assert set(profile.metric("scalar_ratio")) == {None}


@cases("operator-real/*/capture")
@with_scenario(lambda case: case / "capture", strict=True)
def test_a_real_dump_loses_nothing(profile):
    assert profile.column("SELECT count(*) FROM launches") == [1]


@pytest.mark.parametrize("family", ["910B", "A5"])
def test_every_application_plan_is_the_vendors(family):
    def planned(groups):
        try:
            passes = etl.plan(family, aic_metrics=groups, replay_mode="application").passes
        except etl.UsageError:
            return None
        return {
            "aic": [event for each in passes for event in each.cube],
            "aiv": [event for each in passes for event in each.vector],
        }

    vendor = json.loads((CASES / "application-plans.json").read_text())[family]

    assert {groups: planned(groups) for groups in vendor} == vendor


def test_the_vendors_reports_give_the_launches_of_their_dumps(tmp_path):
    every_case = sorted(path.parent for path in CASES.glob("operator-*/*/expected"))
    query = """
        SELECT
          regexp_extract(capture.path, 'operator-[a-z]+/([^/]+)/(capture|expected)', 1),
          launch.name, kernel_name, kernel_type, device_id, launch.pid, block_dim, mix_block_dim,
          launch.duration_ns
        FROM launches AS launch JOIN captures AS capture USING (capture_id)
        ORDER BY ALL
    """
    for part in ("capture", "expected"):
        etl.load([case / part for case in every_case], db=tmp_path / f"{part}.duckdb")
    dumps, reports = (
        Profile(tmp_path / f"{p}.duckdb").rows(query) for p in ("capture", "expected")
    )

    assert len(reports) == len(every_case)
    assert [row[:-1] for row in reports] == [row[:-1] for row in dumps]
    # The vendor measures the rate of the clock, which a dump alone does not give.
    assert [row[-1] for row in reports] == pytest.approx([row[-1] for row in dumps], rel=1e-4)
