"""`export --only sqlite`."""

import gzip
import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from fixtures.scenarios import everything
from opprof import etl
from opprof.etl.writer.files import Machine

CASES = os.environ.get("OPPROF_CASES")
REFERENCES = sorted(Path(CASES).glob("system-*/*/reference/msprof.db.gz")) if CASES else []
START = Machine().start_ns
TEXTS = {
    "CANN_API": "name",
    "TASK": "taskType",
    "TASK_PMU_INFO": "name",
    "COMMUNICATION_OP": "opName groupName algType opType",
    "COMMUNICATION_TASK_INFO": "name taskType groupName",
    "COMPUTE_TASK_INFO": "name taskType opType inputFormats inputDataTypes inputShapes opState "
    "outputFormats outputDataTypes outputShapes attrInfo hf32Eligible gridDim blockDim",
}


def query(path, sql):
    """`text(id)` looks a string up."""
    with closing(sqlite3.connect(path)) as file:
        file.create_function("text", 1, dict(file.execute("SELECT * FROM STRING_IDS")).__getitem__)
        return file.execute(sql).fetchall()


@pytest.fixture(scope="module")
def busy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sqlite")
    etl.load(everything().write(folder / "busy"), db=folder / "p.duckdb")
    # A report without rows comes first, and leaves its draft behind.
    files = etl.export(folder / "out", db=folder / "p.duckdb", only="fusion_op,sqlite").files
    return next(file.path for file in files if file.path.name == "msprof_20270115080000.db")


def test_an_op_joins_its_task_its_launch_and_its_counters(busy):
    rows = query(
        busy,
        f"""
        SELECT text(op.name), TASK.startNs - {START}, text(api.name), pmu.value
        FROM COMPUTE_TASK_INFO AS op
        JOIN TASK USING (globalTaskId)
        JOIN CANN_API AS api USING (connectionId)
        LEFT JOIN TASK_PMU_INFO AS pmu
          ON pmu.globalTaskId = op.globalTaskId AND text(pmu.name) = 'aic_total_time'
        WHERE deviceId = 0 AND TASK.startNs < {START + 1500}
        ORDER BY 2
        """,
    )

    # MatMul took 1000 cycles, too many for the 800 MHz that followed 1,000 within it.
    assert rows == [
        ("GraphAdd", 400, "launch", None),
        ("GraphAdd", 600, "launch", None),
        ("MatMul", 1000, "launch", 1000),
    ]


def test_markers_copies_and_hops_have_their_rows(busy):
    markers = (
        f"SELECT text(message), startNs - {START}, endNs - startNs, eventType FROM MSTX_EVENTS"
    )
    hops = f"""
        SELECT text(opType), text(hop.taskType), size, bandwidth
        FROM COMMUNICATION_TASK_INFO AS hop JOIN COMMUNICATION_OP USING (opId)
        WHERE startNs = {START + 1700} ORDER BY size
    """

    assert query(busy, markers) == [("forward", 900, 700, 2)]
    assert query(busy, "SELECT size FROM MEMCPY_INFO JOIN TASK USING (globalTaskId)") == [(4096,)]
    assert query(busy, hops) == [("hcom_allReduce_", "Memcpy", size, 2e9) for size in (600, 800)]


def test_memory_and_bandwidth_are_in_bytes(busy):
    expected = {
        "text(type), bandwidth FROM HBM": [("read", 6.4e9), ("write", 3.2e9)],
        "txThroughput, rxThroughput FROM HCCS": [(2e9, 1e9)],
        "text(type), max(hbm) FROM NPU_MEM GROUP BY 1": [("app", 2048000), ("device", 4096000)],
        "DISTINCT name, totalReserved FROM NPU_MODULE_MEM JOIN ENUM_MODULE ON moduleId = id": [
            ("HCCL", 2**20)
        ],
        "text(operatorName), text(type), size, totalAllocate FROM NPU_OP_MEM": [
            ("MatMul", "allocate", 2048, 2048),
            ("MatMul", "release", 2048, 0),
        ],
    }

    assert {sql: query(busy, f"SELECT {sql}") for sql in expected} == expected


def test_a_rank_that_only_communication_tells_is_where_readers_look(busy):
    files = [busy.parent / f"device_{n}/info.json.{n}" for n in (0, 1)]

    assert query(busy, "SELECT rankId, deviceId FROM RANK_DEVICE_MAP") == [(0, 0), (-1, 1)]
    assert [json.loads(file.read_text())["rank_id"] for file in files] == [0, -1]


def test_a_system_capture_gets_the_analysis_of_its_communication(busy):
    with closing(sqlite3.connect(busy.parent / "analyze/communication_analyzer.db")) as file:
        packets = file.execute("""
            SELECT transit_size, transit_time, bandwidth, package_size, count
            FROM CommAnalyzerBandwidth JOIN (
              SELECT hccl_op_name, group_name FROM CommAnalyzerTime ORDER BY start_timestamp LIMIT 1
            ) USING (hccl_op_name, group_name)
            WHERE transport_type = 'HCCS'
        """).fetchall()

    # Two hops of 800 and 600 bytes took 700 ns. The units are MB, ms and GB/s.
    assert packets == [(0.0014, 0.0007, 2, 0.0008, 1), (0.0014, 0.0007, 2, 0.0006, 1)]


def resolved(path):
    """Each table's rows, with what every arbitrary id stands for in its place."""
    tables = {}
    for (table,) in query(path, "SELECT name FROM sqlite_master WHERE type = 'table'"):
        names = [name for _, name, *_ in query(path, f"PRAGMA table_info({table})")]
        cells = (f"text({n})" if n in TEXTS.get(table, "").split() else n for n in names)
        rows = query(path, f"SELECT {', '.join(cells)} FROM {table}")
        tables[table] = [dict(zip(names, row, strict=True)) for row in rows]
    meanings = {
        "connectionId": {r["connectionId"]: (r["startNs"], r["name"]) for r in tables["CANN_API"]},
        "opId": {r["opId"]: r["opName"] for r in tables.get("COMMUNICATION_OP", [])},
        "globalTaskId": {
            r["globalTaskId"]: (r["deviceId"], r["streamId"], r["taskId"], r["contextId"])
            for r in tables["TASK"]
        },
    }
    for row in (row for rows in tables.values() for row in rows):
        row.update({name: ids.get(row[name], ()) for name, ids in meanings.items() if name in row})
    return tables


def without_known_differences(tables):
    """Those that docs/reference/differences.md lists."""
    for row in tables["RANK_DEVICE_MAP"]:
        del row["rankId"]
    for row in tables["OVERLAP_ANALYSIS"]:
        del row["id"]
    for row in tables["COMPUTE_TASK_INFO"]:
        del row["attrInfo"]
    tables["TASK_PMU_INFO"] = [
        row
        for row in tables["TASK_PMU_INFO"]
        if not row["name"].startswith(("aiv_mac", "aiv_mte1"))
    ]
    for table in ("AICORE_FREQ", "COMPUTE_TASK_INFO"):
        tables[table] = list({tuple(row.values()): row for row in tables[table]}.values())
    del tables["STRING_IDS"]
    return tables


def split(row):
    """What must be equal, then the times and the measures, which may be a little off."""
    inexact = [name for name in row if name.endswith("Ns") or name == "bandwidth"]
    inexact += ["value"] * ("globalTaskId" in row and "value" in row)
    return [row[name] for name in row if name not in inexact], [row[name] for name in inexact]


@pytest.fixture(scope="module")
def of_cases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sqlite_cases")
    captures = [reference.parent.parent / "capture" for reference in REFERENCES]
    loaded = etl.load(captures, db=folder / "p.duckdb").captures
    files = etl.export(folder, db=folder / "p.duckdb", only="sqlite").files
    paths = {file.capture_id: file.path for file in files if file.path.match("msprof_*.db")}
    return {Path(one.capture.path).parents[1]: paths[one.capture.capture_id] for one in loaded}


@pytest.mark.parametrize("reference", REFERENCES, ids=lambda path: path.parents[1].name)
def test_it_has_the_vendors_schema_and_rows(reference, of_cases, tmp_path):
    ours, theirs = of_cases[reference.parents[1]], tmp_path / "vendor.db"
    theirs.write_bytes(gzip.decompress(reference.read_bytes()))
    schema = """
        SELECT entry.name, info.* FROM sqlite_master AS entry
        LEFT JOIN pragma_table_info(entry.name) AS info ORDER BY 1, 2
    """

    found, expected = (without_known_differences(resolved(path)) for path in (ours, theirs))
    # The vendor leads with the rated frequency, which is no reading.
    del expected["AICORE_FREQ"][0]

    assert query(ours, schema) == query(theirs, schema)
    for table, rows in expected.items():
        own, vendors = sorted(map(split, found[table])), sorted(map(split, rows))
        assert [exact for exact, _ in own] == [exact for exact, _ in vendors], table
        # A reading from one tick before the device's anchor is placed at the anchor.
        leeway_ns = 20 if table == "AICORE_FREQ" else 1
        for (exact, values), (_, targets) in zip(own, vendors, strict=True):
            for value, target in zip(values, targets, strict=True):
                leeway = leeway_ns if target > 10**17 else abs(target) / 1000
                assert abs(value - target) <= leeway, (table, exact)
