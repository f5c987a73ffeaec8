"""Loading an export, and comparing that with its capture."""

from opprof import etl
from tests.profiles import Profile

WORK = {
    "kernels": "SELECT device_id, stream_id, task_id, name, start_ns, duration_ns FROM kernels",
    "collectives": "SELECT device_id, name, size_bytes, start_ns, duration_ns FROM collectives",
    "breakdown": """
        SELECT
          pid, device_id, sum(compute_ns), sum(overlapped_communication_ns),
          sum(exposed_communication_ns), sum(copy_ns), sum(idle_ns)
        FROM time_breakdown JOIN captures USING (capture_id) GROUP BY ALL
    """,
    "ranks": "SELECT pid, rank FROM captures WHERE kind = 'pytorch' OR rank IS NOT NULL",
}
FRAMEWORK = {
    "steps": "SELECT device_id, step_id, start_ns, kernel_count FROM steps",
    "operators": "SELECT name, start_ns, duration_ns, module FROM torch_ops",
    "launchers": "SELECT start_ns, torch_op FROM kernels",
}


def loaded_export(raw, folder, **options):
    etl.export(folder / "out", db=raw.db, **options)
    return Profile(etl.load(folder / "out", db=folder / "again.duckdb", jobs=None).db)


def assert_same(again, raw, queries):
    for name, query in queries.items():
        wanted = raw.rows(f"FROM ({query}) ORDER BY ALL")
        assert again.rows(f"FROM ({query}) ORDER BY ALL") == wanted, name
