"""Whatever looks like a capture is loaded, or named with the reason why not."""

import pytest

from fixtures.operator_launch import Launch
from fixtures.operator_writer import write_launches
from fixtures.pytorch import training
from fixtures.scenarios import one_kernel
from opprof import etl
from opprof.etl.sources.discovery import find_captures


def put(path, text="x"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def searched(job):
    search = find_captures(job)
    assert search.failures == []
    found = [place.root.relative_to(job).as_posix() for place in search.found]
    return found, {str(each.path).removeprefix(f"{job}/"): each.reason for each in search.skipped}


@pytest.mark.parametrize(
    ("file", "named", "reason"),
    [
        ("rank1.tar.xz", "rank1.tar.xz", "To load it, give its path"),
        ("rank1.7z", "rank1.7z", "Unpack this file yourself"),
        ("rank1.tar.lz4", "rank1.tar.lz4", "Unpack this file yourself"),
        ("rank1.tar.gz.aa", "rank1.tar.gz.aa", "Unpack this file yourself"),
        ("host1.duckdb", "host1.duckdb", "To merge databases"),
        ("PROF_2/host/collect.log", "PROF_2", "The profiler failed"),
        ("OPPROF_2/log.txt", "OPPROF_2", "The profiler failed"),
        ("OPPROF_2/dump/core0.veccore0.reg_log.dump", "OPPROF_2", "none of the simulator's files"),
        ("sent/visualize_data.bin", "sent/visualize_data.bin", "describes no launch"),
        ("sent/OpBasicInfo.csv", "sent/OpBasicInfo.csv", "does not have the columns"),
        ("a_ascend_pt/logs/profiler.log", "a_ascend_pt", "The profiler failed"),
        ("a_ascend_ms/FRAMEWORK/mindspore.op_range", "a_ascend_ms/FRAMEWORK", "mindspore.op_range"),
        ("PROF_1/device_1 (1)/data/hwts.data.1.slice_0", "PROF_1/device_1 (1)", "raw records"),
        (".old/PROF_2/host/sample.json", ".old", "is hidden"),
    ],
)
def test_what_is_not_read_is_named(tmp_path, file, named, reason):
    one_kernel().write(tmp_path / "PROF_1")
    put(tmp_path / file)

    found, skipped = searched(tmp_path)

    assert (found, list(skipped)) == (["PROF_1"], [named])
    assert reason in skipped[named]


def test_what_belongs_to_a_capture_or_to_none_is_not_named(tmp_path):
    name = one_kernel().write(tmp_path / "PROF_1_20260716125852").name
    training().write(tmp_path / "a_ascend_pt")
    for file in (
        f"{name}/mindstudio_profiler_output/op_summary_1.csv",
        "a_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv",
        "a_ascend_pt/FRAMEWORK/.DS_Store",
        "train.log.gz",
        ".git/HEAD",
    ):
        put(tmp_path / file)

    assert searched(tmp_path) == ([name, "a_ascend_pt"], {})


def test_a_capture_inside_another_is_found(tmp_path):
    one_kernel(pid=2).write(one_kernel().write(tmp_path / "PROF_1") / "before/PROF_2")

    assert searched(tmp_path) == (["PROF_1", "PROF_1/before/PROF_2"], {})


def test_the_framework_beside_a_prof_folder_is_named(tmp_path):
    (inner,) = training().write(tmp_path / "a_ascend_pt").glob("PROF*")

    (skipped,) = find_captures(inner).skipped

    assert f"Load {inner.parent} to include it" in str(skipped)


def test_a_bad_link_costs_only_itself(tmp_path):
    job = tmp_path / "job"
    one_kernel().write(job / "PROF_1")
    write_launches(job / "OPPROF_1", Launch("Add"), Launch("Mul"))
    (job / "OPPROF_1/Add/1").symlink_to("1")
    (job / "PROF_0").symlink_to("/not/mounted")
    (job / "PROF_1/device_0/data/l2_cache.data.0.slice_0").symlink_to("/not/mounted")

    result = etl.load(job, db=tmp_path / "profile.duckdb")

    operator, system = (loaded.capture for loaded in result.captures)
    assert (operator.launch_count, system.kernel_count) == (2, 1)
    assert [(issue.severity, issue.code) for issue in system.issues] == [
        ("data_loss", "file_unreadable")
    ]
    assert result.skipped == [f"{job}/OPPROF_1/Add/1", f"{job}/PROF_0"]
    assert "is a link to /not/mounted that cannot be reached" in result.warnings[1]


def test_strict_fails_for_a_rank_that_left_nothing_and_loads_the_others(tmp_path):
    one_kernel().write(tmp_path / "PROF_1")
    (tmp_path / "PROF_2").mkdir()

    with pytest.raises(etl.LoadError, match="PROF_2 contains no raw data") as failed:
        etl.load(tmp_path, db=tmp_path / "profile.duckdb", strict=True)

    assert len(failed.value.result.captures) == 1


def test_two_files_of_a_simulated_core_are_two_runs_but_in_its_folder(tmp_path):
    names = ["mine/core0.veccore0_instr_exe_v1.csv", "mine/core0.veccore0_instr_exe_v2.csv"]
    names += [f"run/core0.veccore0/core0.veccore0_instr_exe_{time}.csv" for time in (1, 2)]
    for name in names:
        put(tmp_path / name)

    found, skipped = searched(tmp_path)

    assert sorted(found) == [*names[:2], "run"]
    assert "_2.csv, which was read" in skipped[names[2]]
