"""Which parsed files make one capture."""

import gzip
import shutil

import pytest

from fixtures.pytorch import training
from fixtures.scenarios import one_kernel
from opprof.etl.sources.discovery import find_captures

OUTPUT = "ASCEND_PROFILER_OUTPUT"
CONTENTS = {
    "ops": "Name,Accelerator Core,Start Time(us),Duration(us)\nAdd,AI_CORE,10.000,1.000\n",
    "trace": '[{"name": "process_name", "ph": "M", "args": {"name": "Ascend Hardware"}}]',
    "cluster": '[{"name": "process_name", "ph": "M", "args": {"name": "Rank 0 CANN"}}]',
    "totals": "Step,Computing,Communication(Not Overlapped),Free\n1,1,0,0\n",
    "summary": "OP Type,Count,Total Time(us)\nAdd,1,1\n",
    "other": "epoch,loss\n1,0.5\n",
    "empty": "",
    "memory": "Name,Size(KB),Allocation Time(us)\naten::empty,1,10.000\n",
    "cut_database": "SQLite format 3\0" + "x" * 200,
}


def gathered(top, files, given="."):
    """The files of each capture that is read from files, by its name; and what is skipped."""
    for name, content in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        text = CONTENTS[content].encode()
        (top / name).write_bytes(gzip.compress(text) if name.endswith(".gz") else text)
    search = find_captures(top / given)
    places = [each.supplement or each for each in search.found]
    captures = {
        place.name: [file.path.name for file in place.open({}).files] if place.group else "raw"
        for place in places
    }
    return captures, search.failures + [str(each) for each in search.skipped]


@pytest.mark.parametrize("given", [".", "a_ascend_pt", f"a_ascend_pt/{OUTPUT}"])
def test_the_frameworks_files_stand_for_those_of_cann(tmp_path, given):
    inner = "a_ascend_pt/PROF_1/mindstudio_profiler_output"
    files = {
        f"a_ascend_pt/{OUTPUT}/trace_view.json": "trace",
        f"a_ascend_pt/{OUTPUT}/kernel_details.csv": "ops",
        f"a_ascend_pt/{OUTPUT}/op_statistic.csv": "summary",
        f"{inner}/msprof_20260101000000.json": "trace",
        f"{inner}/op_summary_20260101000000.csv": "ops",
        "a_ascend_pt/loss.csv": "other",
    }

    assert gathered(tmp_path, files, given) == (
        {"a_ascend_pt": ["trace_view.json", "kernel_details.csv"]},
        [],
    )


def test_of_several_exports_the_last_is_read_with_all_its_slices(tmp_path):
    names = [f"op_summary_slice_{n}_2026010100000{time}.csv" for time in (0, 1) for n in (0, 1)]
    files = {f"PROF_1/mindstudio_profiler_output/{name}": "ops" for name in names}

    assert gathered(tmp_path, files) == ({"PROF_1": names[2:]}, [])


def test_the_older_layout_has_a_folder_for_each_device(tmp_path):
    files = {f"PROF_1/device_{n}/summary/op_summary_{n}_1.csv": "ops" for n in (0, 1)}
    files["PROF_1/device_0/sample.json"] = "empty"

    assert gathered(tmp_path, files) == (
        {"PROF_1": ["op_summary_0_1.csv", "op_summary_1_1.csv"]},
        [],
    )


@pytest.mark.parametrize(
    "names",
    [
        ("rank0.csv", "rank1.csv"),
        ("op_summary_20260101000000.csv", "op_summary_20260102000000.csv"),
        ("kernel_details_0.csv", "kernel_details_1.csv"),
        ("kernel_details.csv", "kernel_details (1).csv"),
    ],
)
def test_files_of_one_form_in_a_plain_folder_are_each_a_capture(tmp_path, names):
    captures, skipped = gathered(tmp_path, dict.fromkeys(names, "ops"))

    assert (captures, skipped) == ({name: [name] for name in names}, [])


def test_the_files_of_ranks_in_one_folder_go_by_the_marks_in_their_names(tmp_path):
    reports = {"trace_view.json": "trace", "operator_memory.csv": "memory"}
    files = {f"r{rank}_{name}": content for rank in (0, 1) for name, content in reports.items()}

    captures, (message,) = gathered(tmp_path, files | {"whose.csv": "memory"})

    assert captures == {
        f"r{n}_trace_view.json": [f"r{n}_{name}" for name in reports] for n in (0, 1)
    }
    assert "whose.csv does not show which capture it belongs to" in message


def test_a_file_alone_in_its_folder_is_named_after_that(tmp_path):
    files = {f"{name}/kernel_details.csv": "ops" for name in ("a", "b")} | {"b/notes.txt": "other"}

    assert list(gathered(tmp_path, files)[0]) == ["a", "kernel_details.csv"]


def test_parsed_files_stand_in_for_the_records_of_devices_that_are_gone(tmp_path):
    shutil.rmtree(one_kernel().write(tmp_path / "PROF_1") / "device_0/data")
    files = {"PROF_1/mindstudio_profiler_output/msprof_1.json": "trace"}

    assert gathered(tmp_path, files) == ({"PROF_1": ["msprof_1.json"]}, [])


def test_a_renamed_file_without_times_goes_with_its_only_neighbour(tmp_path):
    files = {"sent/a.txt": "ops", "sent/b.txt": "totals"}

    assert gathered(tmp_path, files) == ({"sent": ["a.txt", "b.txt"]}, [])


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("step_trace_time.csv", "totals", "does not show which capture it belongs to"),
        ("op_statistic.csv", "summary", "has only totals"),
        ("kernel_details.csv", "empty", "is empty"),
        ("op_summary.csv", "other", "without the name and time columns"),
        ("rank1.db", "cut_database", "damaged or truncated"),
        ("rank1.csv.gz", "ops", "Unpack it"),
        ("all.json", "cluster", "combines the traces of several captures"),
    ],
)
@pytest.mark.parametrize("is_named", [False, True])
def test_what_cannot_be_loaded_alone_says_why(tmp_path, name, content, reason, is_named):
    captures, (message,) = gathered(tmp_path, {name: content}, name if is_named else ".")

    assert not captures
    assert message.startswith(f"{tmp_path / name} ")
    assert reason in message


def test_raw_data_wins_over_its_output_and_its_export(tmp_path):
    name = one_kernel().write(tmp_path / "PROF_1_20260716125852").name
    training().write(tmp_path / "a_ascend_pt")
    files = {
        f"{name}/mindstudio_profiler_output/op_summary_1.csv": "ops",
        f"out/{name}/op_summary.csv": "ops",
        f"a_ascend_pt/{OUTPUT}/trace_view.json": "trace",
    }

    assert gathered(tmp_path, files) == ({name: "raw", "a_ascend_pt": "raw"}, [])


def test_files_that_the_program_has_open_are_searched_like_any_other(tmp_path):
    gathered(tmp_path, {"ops.csv": "ops"})

    with (tmp_path / "train.log").open("w"), (tmp_path / "ops.csv").open("r+"):
        assert gathered(tmp_path, {}) == ({"ops.csv": ["ops.csv"]}, [])
