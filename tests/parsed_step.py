"""One step in each form of parsed file, and the queries that read it back."""

from fixtures.parsed import (
    Database,
    Trace,
    communication_times,
    ns,
    write_json,
    write_kernel_details,
)

AT = f"(start_ns - {ns(0)}) / 1000"
KERNELS = f"SELECT name, {AT}, duration_ns / 1000 FROM kernels ORDER BY start_ns"
COLLECTIVES = f"SELECT name, {AT}, duration_ns / 1000 FROM collectives ORDER BY start_ns"
BREAKDOWN = """
    SELECT sum(compute_ns + overlapped_communication_ns) / 1000,
      sum(exposed_communication_ns) / 1000
    FROM time_breakdown
"""
LAUNCHES = """
    SELECT kernels.name, api_calls.name, torch_op
    FROM kernels LEFT JOIN api_calls USING (api_call_key)
    ORDER BY kernels.start_ns
"""
STEPS = "SELECT step_id, kernel_count FROM steps ORDER BY 1"
ALL_REDUCE = "hcom_allReduce__123_0_1"

# One step in every form: MatMul runs from 100 to 130, and an all-reduce from 120 to 170.


def step_trace():
    trace = Trace()
    trace.op("ProfilerStep#7", 0, 90)
    trace.op("aten::mm", 10, 20)
    trace.call("Node@launch", 15, 5, connection=1)
    trace.call("Node@launch", 40, 5, connection=2)
    trace.lane("Communication", 0, "Group world Communication")
    trace.lane("Communication", 1, "Plane 0")
    trace.collective(ALL_REDUCE, 120, 50, connection=2)
    trace.describe(trace.task("SDMA", "SDMA", 120, 20, 2, stream=4), "Memcpy", 1024)
    trace.describe(trace.task("Notify Wait", "Notify Wait", 140, 30, 2, stream=4), "Notify_Wait")
    trace.task("MatMul", "AI_CORE", 100, 30, connection=1)
    return trace


def step_database():
    database = Database()
    database.op("ProfilerStep#7", 0, 90, type=50001)
    database.op("aten::mm", 10, 20, type=50001)
    database.call("launch", 15, 5, connection=1)
    database.call("launch", 40, 5, connection=2)
    database.kernel("MatMul", 100, 30, connection=1, inputShapes=database.text('"8,16;16,4"'))
    database.row("ENUM_HCCL_DATA_TYPE", id=4, name="FP32")
    database.collective(ALL_REDUCE, 120, 50, connection=2, dataType=4, count=256)
    for type, name, at, duration, size in (
        ("SDMA", "Memcpy", 120, 20, 1024),
        ("Notify Wait", "Notify_Wait", 140, 30, 0),
    ):
        task = database.task(type, at, duration, connection=2, stream=4)
        facts = {"taskType": database.text(name), "opId": 2, "planeId": 0, "size": size}
        database.row("COMMUNICATION_TASK_INFO", globalTaskId=task, **facts)
    return database


def as_trace(folder):
    step_trace().write(folder)


def as_object(folder):
    write_json(folder / "trace_view.json", {"traceEvents": step_trace().events})


def as_slices(folder):
    events, output = step_trace().events, folder / "mindstudio_profiler_output"
    for number in (0, 1):
        write_json(output / f"msprof_slice_{number}_20250615150640.json", events[number::2])


def as_database(folder):
    step_database().write(folder)


def as_table(folder):
    write_kernel_details(
        folder,
        ("MatMul", "AI_CORE", 100, 30, 7, '"8,16;16,4"', 1000, 0.5),
        (ALL_REDUCE, "COMMUNICATION", 120, 50, 7, "N/A", "N/A", "N/A"),
        more="Step Id,Input Shapes,aic_total_cycles,aic_mac_ratio",
    )


def as_all(folder):
    as_trace(folder)
    as_table(folder)
    ops = {f"{ALL_REDUCE}@5123": communication_times(120, 50)}
    write_json(folder / "communication.json", {"step7": {"p2p": {}, "collective": ops}})


def communication(folder, content):
    write_json(folder / "communication.json", content)
