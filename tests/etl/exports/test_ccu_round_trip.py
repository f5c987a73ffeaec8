"""The collective unit, input, turns and static memory, when they are loaded from parsed files."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from fixtures.scenarios import on_a_950
from opprof import etl
from tests.profiles import Profile

REPORTS = ["dp", "aicpu_mi", "static_op_mem", "ccu_mission", "ccu_channel"]
INSTRUCTIONS = """
    SELECT
      name, start_ns, duration_ns, die_id, size_bytes, reduce_op, last_rank, collective_key IS NULL
    FROM ccu_instructions
"""
PHASES = "SELECT turn, phase, start_ns, duration_ns, task_key IS NULL FROM turn_phases"
GARBAGE = "1799995000000000.000\t"
"""What the vendor makes of a tick of 0, or of a tick that it takes for nanoseconds."""


def write_as_vendor(folder):
    """A wait and a loop group of task 2, each run twice."""
    rows = []
    for start, longest in (("7.440", "0.4"), ("8.440", "0.6")):
        rows += [
            f"0,8,2,0,{GARBAGE},0.0\t,7,{rank},{longest if rank == 2 else 0.0}\t"
            for rank in range(15, -1, -1)
        ]
        rows.append(f"0,8,2,9,180000000000000{start}\t,0.5\t,0,0,0.0\t")
    (folder / "ccu_mission_20270115080000.csv").write_text(
        "Device_id,Stream ID,Task Id,Instruction ID,Instruction Start Time(us),Instruction "
        "Duration(us),Notify Instruction ID,Notify Rank ID,Notify Duration(us)\n"
        + "".join(f"{row}\n" for row in rows)
    )
    (folder / "dp_20270115080000.csv").write_text(
        "Device_id,Timestamp(us),Action,Source,Cached Buffer Size\n"
        f"0,{GARBAGE},Last dequeue,iterator_default,7\n"
    )
    (folder / "step_trace_20270115080000.csv").write_text(
        "Device_id,Iteration ID,FP Start(us),BP End(us),Iteration End(us),Iteration Time(us),"
        "Model ID\n0,1,0.000\t,0.000\t,1800000000000010.000\t,9.000,5\n"
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The capture as `raw`, and what is exported of it as `text`, `sqlite` and `vendor`."""
    folder = tmp_path_factory.mktemp("ccu")
    raw = etl.load(on_a_950().write(folder / "PROF_1"), db=folder / "raw.duckdb").db
    for form, only in (("text", [*REPORTS, "trace", "op_summary"]), ("sqlite", "sqlite")):
        etl.export(folder / form, db=raw, only=only)
    (folder / "vendor").mkdir()
    shutil.copy(next(folder.glob("text/*/op_summary*")), folder / "vendor")
    write_as_vendor(folder / "vendor")
    return folder


def loaded(folder, form):
    (folder / f"from_{form}").mkdir()
    return Profile(etl.load(folder / form, db=folder / f"from_{form}/profile.duckdb").db)


def assert_as_raw(folder, again, query):
    wanted = Profile(folder / "raw.duckdb").rows(f"FROM ({query}) ORDER BY ALL")

    assert wanted
    assert again.rows(f"FROM ({query}) ORDER BY ALL") == wanted


def test_the_text_files_give_the_same_rows_and_the_same_reports(folder):
    again = loaded(folder, "text")

    assert_as_raw(folder, again, INSTRUCTIONS)
    assert_as_raw(folder, again, PHASES)
    assert_as_raw(folder, again, "SELECT queue_size, duration_ns FROM input_waits")
    assert_as_raw(folder, again, "SELECT * EXCLUDE (capture_id) FROM static_allocations")
    assert_as_raw(
        folder,
        again,
        "SELECT series, start_ns, round(value) FROM samples WHERE series SIMILAR TO '(ccu|pipe).*'",
    )
    written = {file.path.name: file.path.read_text() for file in again.export(only=REPORTS).files}
    assert len(written) == len(REPORTS)
    assert written == {name: next(folder.glob(f"text/*/{name}")).read_text() for name in written}


def test_the_sqlite_file_has_the_instructions(folder):
    with closing(sqlite3.connect(next(folder.glob("sqlite/*/*.db")))) as file:
        task_id, arguments = file.execute("""
            SELECT taskId, value FROM CCU JOIN TASK USING (globalTaskId)
            JOIN STRING_IDS ON id = args ORDER BY CCU.startNs DESC
        """).fetchone()

    assert json.loads(arguments)[2:12] == [
        *("Task Id", task_id, "Instruction ID", 9, "Die Id", 0),
        *("Data Size", 1000, "Bandwidth (B/s)", 2e9),
    ]
    assert_as_raw(folder, loaded(folder, "sqlite"), INSTRUCTIONS)


def test_the_vendors_tables_give_no_times_that_are_garbage(folder):
    again = loaded(folder, "vendor")

    assert again.rows("""
        SELECT name, start_ns % 1000000, duration_ns, last_rank FROM ccu_instructions ORDER BY ALL
    """) == [
        ("LoopGroup", 7440, 500, None),
        ("LoopGroup", 8440, 500, None),
        ("Wait", None, 400, 2),
        ("Wait", None, 600, 2),
    ]
    assert again.report("dp", "Timestamp(us)", "Cached Buffer Size") == [("N/A", "7")]
    assert again.report("step_trace", "FP Start(us)", "BP End(us)") == [("N/A", "N/A")]
