"""Parsed CSV, JSON and SQLite files, in today's forms and in those of older releases."""

import json
import sqlite3
from contextlib import closing

import pytest

from fixtures.parsed import (
    PID,
    START_US,
    THREAD,
    Database,
    Trace,
    communication_times,
    ns,
    us,
    write_csv,
    write_json,
    write_kernel_details,
)
from opprof import etl
from opprof.etl.sources.parsed.forms import form_of
from tests.parsed_step import (
    ALL_REDUCE,
    COLLECTIVES,
    KERNELS,
    STEPS,
    as_database,
    as_table,
    communication,
    step_database,
)
from tests.profiles import Profile
from tests.scenarios import with_scenario

# Tables


def without_unit(folder, starts):
    write_csv(
        folder / "op_summary_0_1.csv",
        "Op Name,Task Type,Task Start Time,Task Duration(us),Task Wait Time(us)",
        *(
            ("Add", "AI_CORE", start, 30, wait)
            for start, wait in zip(starts, (0, 10), strict=False)
        ),
    )


@pytest.mark.parametrize(
    ("starts", "expected"),
    [
        (("155149754006000", "155149754046000"), [155149754006000, 155149754046000]),
        (('"155149754006000"', '"155149754046000"'), [155149754006000, 155149754046000]),
        (("155149754006", "155149754046"), [155149754006000, 155149754046000]),
        (("155149754006240",), [155149754006240]),
        (("155149754006.24",), [155149754006240]),
    ],
)
@with_scenario(without_unit)
def test_the_waits_show_the_unit_of_a_start_that_has_none(profile, expected):
    assert profile.column("SELECT start_ns FROM kernels ORDER BY 1") == expected


def task_times(folder, unit, start):
    write_csv(
        folder / "task_time_0_1.csv",
        f"kernel_name,kernel_type,stream_id,task_id,task_time(us),task_start({unit})",
        ("Add", "AI_CORE", 2, 1, '"7.62"' if unit == "ns" else 7.62, start),
    )


@pytest.mark.parametrize(("unit", "start"), [("us", f"{us(100)}\t"), ("ns", f'"{ns(100)}"')])
@with_scenario(task_times)
def test_task_time_alone_has_the_kernels(profile):
    assert profile.rows(KERNELS) == [("Add", 100, 7.62)]
    assert profile.problems == []


def retyped(folder):
    write_kernel_details(folder, ("", "AI_CORE", 100, 30, 1000), more="Aic Total Cycles")


@with_scenario(retyped)
def test_a_kernel_needs_no_name_and_a_counter_no_underscores(profile):
    assert profile.rows(KERNELS) == [(None, 100, 30)]
    assert profile.rows("SELECT core, metric, value FROM kernel_metrics") == [
        ("cube", "total_cycles", 1000)
    ]


def with_memory(folder):
    write_kernel_details(folder, ("MatMul", "AI_CORE", 100, 30))
    write_csv(
        folder / "operator_memory.csv",
        "Name,Size(KB),Allocation Time(us),Release Time(us),Duration(us),Device Type",
        ("aten::empty", 2, f"{us(10)}\t", f"{us(60)}\t", 50, "NPU:0"),
        ("aten::ones", 0.5, f"{us(20)}\t", "", "", "NPU:0"),
        ("", -4, "", f"{us(30)}\t", "", "NPU:0"),
    )
    write_csv(
        folder / "memory_record.csv",
        "Component,Timestamp(us),Total Allocated(MB),Total Reserved(MB),Device Type",
        ("PTA", f"{us(10)}\t", 1, 2, "NPU:0"),
        ("PTA+GE", f"{us(10)}\t", 1, 2, "NPU:0"),
    )
    write_csv(
        folder / "step_trace_time.csv",
        "Step,Computing,Communication(Not Overlapped),Overlapped,Communication,Free",
        ("", 30, 0, 0, 0, 0),
    )


@with_scenario(with_memory)
def test_the_memory_tables_are_of_the_only_device(profile):
    assert profile.rows("""
        SELECT device_id, size_bytes, end_ns - start_ns FROM allocations ORDER BY start_ns
    """) == [(3, 2048, 50_000), (3, 512, None)]
    assert profile.rows("SELECT series, value FROM samples ORDER BY 1") == [
        ("torch_allocated_memory", 2**20),
        ("torch_reserved_memory", 2**21),
    ]
    assert (profile.rows(STEPS), profile.problems) == ([], [])


TIMES, TOTAL = communication_times(120, 50), communication_times(None, 50)


@pytest.mark.parametrize(
    "content",
    [
        {"step7": {"p2p": {}, "collective": {f"{ALL_REDUCE}@5123": TIMES, "Total Op Info": TOTAL}}},
        {"step": {"collective": {ALL_REDUCE: TIMES}, "p2p": {}}},
        {f"{ALL_REDUCE}@5123": TIMES, "Total HCCL Operators": communication_times(1, 50)},
    ],
    ids=["by step", "without steps or groups", "of msprof"],
)
@with_scenario(communication)
def test_a_communication_file_alone_has_the_collectives(profile):
    assert profile.rows(COLLECTIVES) == [(ALL_REDUCE, 120, 50)]
    assert profile.problems == []


def communication_without_starts(folder):
    as_table(folder)
    ops = {ALL_REDUCE: TOTAL, "hcom_broadcast__123_1_1": TOTAL}
    communication(folder, {"step": {"p2p": {}, "collective": ops}})


@with_scenario(communication_without_starts)
def test_a_collective_without_a_start_is_lost_unless_another_file_has_it(profile):
    assert profile.rows(COLLECTIVES) == [(ALL_REDUCE, 120, 50)]
    assert profile.issues == [("data_loss", "work_without_time", 1)]


# SQLite files


def first_schema(folder):
    database = Database()
    database.kernel("MatMul", 100, 30, blockDim=8)
    database.collective(ALL_REDUCE, 120, 50, connection=2, table="COMMUNICATE_OP")
    database.task("SDMA", 120, 50, connection=2, stream=4)
    database.row("RANK_DEVICE_MAP", rank_id=6, device_id=3)
    swapped = {"inputDtypes": database.text("8,16"), "inputShapes": database.text("float")}
    database.op("aten::mm", 10, 20, callchainId=0, **swapped)
    database.op("Enqueue", 12, 2, sequenceNumber=None)
    database.op("model.py(3): forward", 5, 40, sequenceNumber=None)
    database.row("PYTORCH_CALLCHAINS", id=0, stack="model.py(3): forward", stackDepth=0)
    for row in database.tables["PYTORCH_API"]:
        row.update(startNs=str(row["startNs"]), endNs=str(row["endNs"]))
    database.write(folder)


@with_scenario(first_schema)
def test_the_first_schema_has_other_names(profile):
    assert profile.rows("SELECT rank, block_count FROM captures, kernels") == [(6, 8)]
    assert profile.rows("SELECT name, device_id FROM collectives") == [(ALL_REDUCE, 3)]
    assert profile.rows("""
        SELECT name, input_shapes, input_data_types, call_stack FROM torch_ops
    """) == [("aten::mm", "8,16", "float", "model.py(3): forward")]
    assert profile.column("SELECT count(*) FROM python_calls") == [1]


def counted_replays(folder):
    database = Database()
    database.kernel("Mul", 50, 10, blockNum=4, blockDim=database.text("1,1,1"))
    for task, name, cycles in ((1, None, [100]), (50, "Add", [200, 300]), (51, "Sub", [400])):
        for at in (200, 100) if name else ():
            database.task("KERNEL_AICORE", at + task, 1, stream=9, task=task, model=1)
        if name:
            database.describe(task, name, "AI_CORE")
        for value in cycles:
            counter = database.text("aic_total_cycles")
            database.row("TASK_PMU_INFO", globalTaskId=task, name=counter, value=value)
    database.write(folder, "msprof_20250615150640.db")


@with_scenario(counted_replays)
def test_the_counters_of_replays_come_in_turn_unless_some_are_missing(profile):
    assert profile.rows("""
        SELECT kernels.name, value FROM kernels JOIN kernel_metrics USING (task_key)
        ORDER BY kernels.start_ns
    """) == [("Mul", 100), ("Add", 200), ("Add", 300)]
    assert profile.column("SELECT block_count FROM kernels WHERE name = 'Mul'") == [4]


def marked_database(folder):
    database = step_database()
    marker = {"eventType": 2, "globalTid": PID << 32 | THREAD, "connectionId": 4_000_000_000}
    database.span("MSTX_EVENTS", 10, 40, message=database.text("forward"), **marker)
    database.task("MsTx", 90, 45, connection=4_000_000_000)
    database.write(folder)


@with_scenario(marked_database)
def test_a_marker_of_a_database_has_its_time_on_the_device(profile):
    assert profile.rows(
        "SELECT name, duration_ns, device_duration_ns FROM markers WHERE stream_id"
    ) == [("forward", 40_000, 45_000)]


def analysis(folder, name):
    database = Database()
    for op, at in ((ALL_REDUCE, START_US + 120), ("Total HCCL Operators", START_US)):
        database.row("CommAnalyzerTime", hccl_op_name=op, start_timestamp=at, elapse_time=0.05)
    database.write(folder, name)


@pytest.mark.parametrize("name", ["analysis.db", "communication_analyzer.db"])
@with_scenario(analysis)
def test_an_analysis_alone_has_the_collectives(profile):
    assert profile.rows(COLLECTIVES) == [(ALL_REDUCE, 120, 50)]
    assert profile.problems == []


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("step_trace.db", "StepTrace"),
        ("npu_mem.db", "NpuMem"),
        ("ascend_task.db", "AscendTask"),
        ("cluster_analysis.db", "ClusterStepTraceTime"),
    ],
)
def test_the_vendors_other_databases_are_passed_over(tmp_path, name, table):
    database = Database()
    database.row(table, id=1)
    database.write(tmp_path, name)

    assert form_of(tmp_path / name) is None


def test_a_database_is_read_with_its_log_and_without_its_secrets(tmp_path):
    folder, database = tmp_path / "sent", step_database()
    groups = {"world": {"group_name": "default_group", "group_rank": 1, "global_ranks": [0, 1]}}
    database.row("META_DATA", name="parallel_group_info", value=json.dumps(groups))
    database.row("META_DATA", name="ENV_VARIABLES", value='{"TOKEN": "hunter2"}')
    database.write(folder)
    write_json(folder / "profiler_metadata.json", {"ENV_VARIABLES": {"TOKEN": "hunter2"}})
    with closing(sqlite3.connect(folder / "ascend_pytorch_profiler.db")) as writer:
        writer.execute("PRAGMA journal_mode = WAL")
        with writer:
            writer.execute("UPDATE TASK SET endNs = endNs + 1000 WHERE connectionId = 1")
        copied = {path.name: path.read_bytes() for path in folder.glob("*[!m]")}
    for name, content in copied.items():
        (folder / name).write_bytes(content)
    folder.chmod(0o555)

    profile = Profile(etl.load(folder, db=tmp_path / "profile.duckdb").db)

    folder.chmod(0o755)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == copied
    assert profile.rows(KERNELS) == [("MatMul", 100, 31)]
    assert profile.rows("SELECT rank, world_size FROM captures") == [(1, 2)]
    assert "hunter2" not in str(profile.rows("FROM opprof_raw.parsed_documents"))


def damaged_database(folder):
    as_database(folder)
    path = folder / "ascend_pytorch_profiler.db"
    path.write_bytes(path.read_bytes()[:6000])


def only_totals(folder):
    communication(folder, {"step": {"p2p": {}, "collective": {ALL_REDUCE: TOTAL}}})


def rounded_starts(folder):
    without_unit(folder, ("1.5515E+14", "1.5515E+14"))


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (damaged_database, "damaged or truncated"),
        (only_totals, "no task, call or operator with a time"),
        (rounded_starts, "no task, call or operator with a time"),
    ],
)
def test_what_has_no_time_to_read_is_refused(tmp_path, write, cause):
    write(tmp_path / "sent")

    with pytest.raises(etl.OpprofError, match=cause):
        etl.load(tmp_path / "sent", db=tmp_path / "profile.duckdb")


def edited_table(folder, shifts, has_trace):
    """Six kernels, whose starts in the table are off by these µs."""
    starts, trace = [10.75 + 20 * number for number in range(6)], Trace()
    for at in starts:
        trace.task("Add", "AI_CORE", at, 5.5)
    if has_trace:
        trace.write(folder)
    ops = (("Add", "AI_CORE", at + by, 5.5, "Add") for at, by in zip(starts, shifts, strict=True))
    write_kernel_details(folder, *ops, more="Type")


@pytest.mark.parametrize(
    ("shifts", "has_trace", "typed_count", "problems"),
    [
        ((-0.75,) * 6, True, 6, []),
        ((-0.75,) * 6, False, 6, ["starts_rounded"]),
        ((0, 0, 0, 0, 0, 9), True, 5, ["ops_misplaced"]),
    ],
)
@with_scenario(edited_table)
def test_a_table_with_other_times_adds_no_kernel(profile, shifts, has_trace, typed_count, problems):
    assert profile.rows("SELECT count(*), count(op_type) FROM kernels") == [(6, typed_count)]
    assert profile.problems == problems


def test_a_communication_file_that_nests_too_deep_is_refused(tmp_path):
    deep = "[" * 100 + "]" * 100
    op = f'{{"a@1": {{"Communication Time Info": {{"Elapse Time(ms)": {deep}}}}}}}'
    (tmp_path / "communication.json").write_text(f'{{"step1": {{"p2p": {op}}}}}')

    with pytest.raises(etl.CaptureError, match="nests more than 64 levels"):
        etl.load(tmp_path, db=tmp_path / "p.duckdb")
