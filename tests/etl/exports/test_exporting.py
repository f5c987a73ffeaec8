"""Where files go, and in which formats."""

import json
from decimal import Decimal

import duckdb
import pytest

from fixtures.scenarios import one_kernel
from opprof import etl


def listing(folder):
    return sorted(
        path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()
    )


def test_files_have_the_vendors_names_and_an_empty_report_has_none(tmp_path, load):
    name = "PROF_000001_20260716125852996_ABC"
    profile = load(one_kernel().write(tmp_path / name))

    etl.export(tmp_path / "out", db=profile.db)

    assert listing(tmp_path / "out") == [
        f"{name}/api_statistic_20260716125852.csv",
        f"{name}/msprof_20260716125852.json",
        f"{name}/op_statistic_20260716125852.csv",
        f"{name}/op_summary_20260716125852.csv",
        f"{name}/task_time_20260716125852.csv",
    ]


def test_a_second_capture_of_the_same_name_moves_no_file_of_the_first(tmp_path, load):
    db, out = load(one_kernel(pid=1).write(tmp_path / "a/prof")).db, tmp_path / "out"
    first = etl.export(out, db=db, only="op_summary").files[0].path
    first.write_text("stale")
    (first.parent / "notes.txt").write_text("mine")
    second = etl.load(one_kernel(pid=2).write(tmp_path / "b/Prof"), db=db).captures[0].capture

    etl.export(out, db=db, only=["op_summary"])

    assert listing(out) == [
        f"Prof_{second.capture_id}/op_summary_20270115080000.csv",
        "prof/notes.txt",
        "prof/op_summary_20270115080000.csv",
    ]
    assert first.read_text().startswith("Device_id,")


def test_json_and_parquet_have_plain_values_and_exact_times(load):
    scenario = one_kernel()
    scenario.kernel("=Mul", 2001, 1)
    profile = load(scenario)
    columns = ["Op Name", "Task Start Time(us)", "Task Duration(us)", "Context ID"]

    row = json.loads(profile.file("op_summary", format="json").read_text())[1]
    table = duckdb.read_parquet(str(profile.file("op_summary", format="parquet")))

    assert [row[column] for column in columns] == ["=Mul", "1800000000000002.001", 0.001, None]
    assert table.project(", ".join(f'"{column}"' for column in columns)).fetchall()[1] == (
        "=Mul",
        Decimal("1800000000000002.001"),
        Decimal("0.001"),
        None,
    )


@pytest.mark.parametrize("option", [{"format": "xlsx"}, {"arrows": "none"}])
def test_an_unknown_choice_lists_the_known_ones(tmp_path, option):
    with pytest.raises(etl.UsageError, match="Choose from"):
        etl.export(tmp_path, **option)


def test_nothing_is_written_into_a_capture_unless_one_works_there(
    tmp_path, one_kernel_db, monkeypatch
):
    capture = one_kernel().write(tmp_path / "job/PROF_1")
    db, before = one_kernel_db, listing(capture)

    for output in (capture.parent, capture, capture / "out/deeper", capture / "host/data"):
        with pytest.raises(etl.ExportError, match="never writes into a capture"):
            etl.export(output, db=db)

    assert listing(capture) == before
    monkeypatch.chdir(capture)
    assert etl.export("out", db=db, only="task_time").files


def test_an_output_that_is_a_file_is_refused(tmp_path, one_kernel_db):
    (tmp_path / "out").write_text("mine")

    with pytest.raises(etl.ExportError, match="it is a file"):
        etl.export(tmp_path / "out", db=one_kernel_db)
