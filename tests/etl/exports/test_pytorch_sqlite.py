"""torch_npu's SQLite files."""

import json
import os
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from fixtures.pytorch import STACK, training
from fixtures.records import mstx
from fixtures.resources import allocate
from opprof import etl
from opprof.etl.writer.files import Machine
from tests.etl.exports.test_sqlite_file import query
from tests.profiles import Profile
from tests.round_trip import FRAMEWORK, assert_same

CASES = os.environ.get("OPPROF_CASES")
START = Machine().start_ns
FOLDER = "worker_ascend_pt"
TIMELINE = "ASCEND_PROFILER_OUTPUT/ascend_pytorch_profiler_1.db"
ANALYSIS = "ASCEND_PROFILER_OUTPUT/analysis.db"
CONNECTED = "PYTORCH_API AS op JOIN CONNECTION_IDS AS link ON op.connectionId = link.id"
KERNELS = f"""
    SELECT text(op.name), text(kernel.name) FROM {CONNECTED}
    JOIN TASK ON TASK.connectionId = link.connectionId
    LEFT JOIN COMPUTE_TASK_INFO AS kernel USING (globalTaskId)
    WHERE kernel.name IS NOT NULL OR text(op.name) = 'aten::copy_' ORDER BY TASK.startNs
"""


def marked_training():
    scenario = training()
    scenario.torch.range("mstx_mark_op", 6600, 6700)
    scenario.torch.queue("mstx", 9, (6620, 6640), (6800, 6900))
    mstx(scenario, "synced", 6850, marker_thread_id=scenario.torch.queue_thread)
    allocate(scenario, 3000, "Conv", 0x7000, 4096, (4096, 8192))
    allocate(scenario, 3500, "Conv", 0x7000, -4096, (0, 8192))
    return scenario


@pytest.fixture(scope="module")
def raw(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pytorch_sqlite")
    return Profile(etl.load(marked_training().write(folder / FOLDER), db=folder / "p.duckdb").db)


@pytest.fixture(scope="module")
def out(raw):
    result = etl.export(Path(raw.db).parent / "out", db=raw.db, only="sqlite,pytorch/sqlite")
    assert result.warnings == []
    return result.output / FOLDER


def names_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_the_file_that_hides_torch_npus_from_insight_is_a_copy_or_is_left_out(raw, out, tmp_path):
    etl.export(tmp_path, db=raw.db, only="pytorch/sqlite")
    (copy,) = out.glob("msprof_*.db")

    own = {TIMELINE, ANALYSIS, "profiler_info_1.json", "profiler_metadata.json"}
    assert names_in(tmp_path / FOLDER) == own
    assert names_in(out) == {*own, copy.name, "device_0/info.json.0"}
    assert copy.read_bytes() == (out / TIMELINE).read_bytes()


def test_an_operator_has_its_arguments_and_its_stack(out):
    ((*facts, chain),) = query(
        out / TIMELINE,
        f"""
        SELECT
          startNs - {START}, endNs - startNs, globalTid >> 32, sequenceNumber, text(inputShapes),
          text(inputDtypes), callchainId
        FROM PYTORCH_API WHERE text(name) = 'aten::addmm'
        """,
    )
    frames = f"SELECT text(stack) FROM PYTORCH_CALLCHAINS WHERE id = {chain} ORDER BY stackDepth"
    bare = "SELECT inputShapes, callchainId FROM PYTORCH_API WHERE text(name) = 'aten::empty'"

    assert facts == [1200, 600, 4000, 3, "8,16;\r\n16,4;\r\n", "float;\r\nfloat;\r\nScalar"]
    assert ";".join(frame for (frame,) in query(out / TIMELINE, frames)) == STACK
    assert query(out / TIMELINE, bare) == [(None, None)]


def test_connections_lead_from_operators_to_what_they_launched_but_not_to_copies(out):
    others = f"SELECT text(op.name) FROM {CONNECTED} JOIN {{}} AS other"
    others += " ON other.connectionId = link.connectionId"

    assert query(out / TIMELINE, KERNELS) == [
        ("aclnnAddmm", "MatMul"),
        ("aclnnRelu", "Relu"),
        ("aclnnMm", "MatMulGrad"),
        ("aclnnSum", "Sum"),
    ]
    assert query(out / TIMELINE, others.format("COMMUNICATION_OP")) == [("HcclAllreduce",)]
    assert query(out / TIMELINE, others.format("MSTX_EVENTS")) == [("mstx_mark_op",)]


def test_connections_pair_the_sides_of_the_queue_and_the_two_passes(out):
    pairs = query(
        out / TIMELINE,
        f"""
        WITH ends AS (SELECT link.*, text(op.name) AS name FROM {CONNECTED})
        SELECT first.name, second.name
        FROM ends AS first JOIN ends AS second USING (connectionId) WHERE first.id < second.id
        """,
    )

    queued = ("aclnnAddmm", "aclnnRelu", "aclnnMm", "HcclAllreduce", "aclnnSum", "mstx")
    assert set(pairs) == {
        ("aten::addmm", "autograd::engine::evaluate_function: AddmmBackward0"),
        *((f"Dequeue@{name}", f"Enqueue@{name}") for name in queued),
    }


def test_steps_modules_memory_and_groups_have_their_rows(out):
    expected = {
        f"id, startNs - {START}, endNs - {START} FROM STEP_TIME": [
            (7, 1000, 3000),
            (8, 3050, 7000),
        ],
        f"startNs - {START}, endNs - startNs FROM GC_RECORD": [(7100, 800)],
        """text(op.name), kind.name FROM PYTORCH_API AS op JOIN ENUM_API_TYPE AS kind ON type = id
        WHERE text(op.name) LIKE 'nn.%'""": [
            ("nn.Module: Block_0", "trace"),
            ("nn.Module: Linear_0", "trace"),
        ],
        "text(name), size, duration, activeDuration FROM OP_MEMORY": [
            ("aten::empty", 2048, None, None),
            ("aten::relu", 1024, 480, 580),
            ("aten::addmm", 512, 60, None),
            ("aten::sum", 512, None, None),
            ("Conv", 4096, 500, None),
        ],
        f"text(component), totalAllocated FROM MEMORY_RECORD WHERE timestamp = {START + 3000}": [
            ("GE", 4096),
            ("PTA+GE", 2048 + 4096),
        ],
        "rankId, deviceId FROM RANK_DEVICE_MAP": [(1, 0)],
    }
    metadata = dict(query(out / TIMELINE, "SELECT name, value FROM META_DATA"))

    assert {sql: query(out / TIMELINE, f"SELECT {sql}") for sql in expected} == expected
    assert json.loads(metadata["parallel_group_info"])["world"]["global_ranks"] == [0, 1]


def rows(path, sql):
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as file:
        return file.execute(sql).fetchall()


def test_a_step_is_summed_from_its_first_work_to_its_last(out):
    steps = "SELECT step, computing, communication, overlapped, free, stage FROM StepTraceTime"
    ops = "SELECT step, type, elapse_time, transit_time FROM CommAnalyzerTime"

    # The all-reduce runs from 5420 to 5920, and the copy after it is no work.
    assert rows(out / ANALYSIS, steps) == [
        ("7", 0.5, 0, 0, 0.1, 0.6),
        ("8", 0.8, 0.5, 0.08, 0, 1.22),
    ]
    assert rows(out / ANALYSIS, ops) == [("step8", "collective", 0.0005, 0.0005)]


def test_msprof_analyze_breaks_each_step_down(out, tmp_path, msprof_analyze):
    job = shutil.copytree(out.parent, tmp_path / "job")

    msprof_analyze("cluster", "-d", job, "-m", "cluster_time_summary", "-o", tmp_path, "--force")

    result = tmp_path / "cluster_analysis_output/cluster_analysis.db"
    assert rows(result, "SELECT rank, step, stepTime, computation FROM ClusterTimeSummary") == [
        (1, 7, 2, 0.5),
        (1, 8, 3.95, 0.8),
    ]


def test_without_canns_calls_a_kernel_keeps_its_operator_in_and_out(raw, out, tmp_path):
    folder = shutil.copytree(out, tmp_path / "out" / FOLDER)
    with closing(sqlite3.connect(folder / TIMELINE)) as file:
        file.execute("DROP TABLE CANN_API")
    blocks = {"blocks": "SELECT allocator, size_bytes, start_ns, duration_ns FROM allocations"}

    again = Profile(etl.load(folder, db=tmp_path / "again.duckdb").db)
    etl.export(folder.parent, db=again.db, only="sqlite")

    assert_same(again, raw, FRAMEWORK | blocks)
    for sql in (KERNELS, "SELECT text(type), addr, size, timestampNs FROM NPU_OP_MEM"):
        assert query(folder / TIMELINE, sql) == query(out / TIMELINE, sql)


@pytest.mark.parametrize("name", [TIMELINE, ANALYSIS])
def test_the_vendors_file_is_never_replaced(raw, out, tmp_path, name):
    folder = shutil.copytree(out, tmp_path / FOLDER)
    with closing(sqlite3.connect(folder / name)) as file:
        file.execute("PRAGMA application_id = 0")

    with pytest.raises(etl.ExportError, match=f"{name} looks like the profiler's own"):
        etl.export(tmp_path, db=raw.db, only="sqlite")


OF_TIMELINE = [
    "SELECT * FROM STEP_TIME, HOST_INFO, RANK_DEVICE_MAP",
    # The real file's enqueues have no names, and its shapes and types are in each other's column.
    """SELECT startNs, endNs, globalTid, type, sequenceNumber, fwdThreadId,
      CASE WHEN text(name) NOT LIKE 'Enqueue%' THEN text(name) END
    FROM PYTORCH_API""",
    """SELECT startNs, text(stack), stackDepth
    FROM PYTORCH_API JOIN PYTORCH_CALLCHAINS ON id = callchainId""",
    f"""SELECT op.startNs, api.startNs
    FROM {CONNECTED} JOIN CANN_API AS api ON api.connectionId = link.connectionId""",
    f"SELECT min(startNs), max(startNs) FROM {CONNECTED} GROUP BY link.connectionId",
    "SELECT text(component), timestamp, totalAllocated, totalReserved FROM MEMORY_RECORD",
    "SELECT text(name), size, allocationTime, duration, releaseTotalAllocated FROM OP_MEMORY",
    "SELECT text(operatorName), addr, text(type), size, timestampNs, globalTid FROM NPU_OP_MEM",
]


@pytest.mark.skipif(not CASES, reason="set OPPROF_CASES")
def test_a_real_database_is_written_again(tmp_path):
    given = Path(CASES, "parsed/db-level1/capture/rank1_ascend_pt")
    theirs = shutil.copytree(given, tmp_path / given.name, copy_function=shutil.copyfile)
    db = etl.load(given, db=tmp_path / "p.duckdb").db
    ours = etl.export(tmp_path / "out", db=db, only="pytorch/sqlite").output / given.name

    for sql in OF_TIMELINE:
        assert Counter(query(ours / TIMELINE, sql)) == Counter(query(theirs / TIMELINE, sql)), sql
    for table in ("StepTraceTime", *(f"CommAnalyzer{x}" for x in ("Time", "Bandwidth", "Matrix"))):
        names = rows(given / ANALYSIS, f"SELECT name FROM pragma_table_info('{table}')")
        columns = ", ".join(name for (name,) in names)
        sql = f"SELECT {columns} FROM {table} ORDER BY {columns}"
        wanted = [pytest.approx(row, abs=1e-8) for row in rows(given / ANALYSIS, sql)]
        assert rows(ours / ANALYSIS, sql) == wanted, table
    # With the column, msprof-analyze would call every op dynamic.
    assert ("opState",) not in rows(
        ours / TIMELINE, "SELECT name FROM pragma_table_info('COMPUTE_TASK_INFO')"
    )
