"""All that is kept of a trace. Its other keys can hold the machine's whole environment."""

from __future__ import annotations

from collections.abc import Iterator

from opprof.etl.sources.records.layout import CAPTURE_ID, Field, Table
from opprof.etl.sources.text.columns import TextLayout, column

EVENTS = TextLayout(
    "kineto_events",
    "The events of a trace of torch.profiler, without its arrows.",
    (
        column("category", "text", "cat"),
        column("name", "text"),
        column("pid", "integer"),
        # The oldest releases have `stream 7` for a task's tid.
        column("tid", "integer", "tid", "args.stream"),
        column("at_ns", "us", "ts"),
        column("duration_ns", "us", "dur"),
        column("process_name", "text", "args.name"),
        column("external_id", "integer", "args.External id"),
        column("correlation_id", "integer", "args.correlation"),
        column("device_id", "integer", "args.device", "args.Device Id"),
        column("grid", "text", "args.grid"),
        column("size_bytes", "integer", "args.bytes", "args.Bytes"),
        column("sequence_number", "integer", "args.Sequence number"),
        column("forward_thread", "integer", "args.Fwd thread id"),
        column("input_shapes", "text", "args.Input Dims"),
        column("input_types", "text", "args.Input type"),
        column("call_stack", "text", "args.Call stack"),
        column("device_type", "integer", "args.Device Type"),
        column("address", "integer", "args.Addr"),
        column("allocated_bytes", "integer", "args.Total Allocated"),
        column("reserved_bytes", "integer", "args.Total Reserved"),
        column("collective", "text", "args.Collective name"),
        column("data_type", "text", "args.dtype"),
        column("input_count", "integer", "args.In msg nelems"),
        column("output_count", "integer", "args.Out msg nelems"),
        column("rank_count", "integer", "args.Group size"),
        column("group_name", "text", "args.Process Group Name"),
        column("group_ranks", "text", "args.Process Group Ranks"),
    ),
)
KEPT_EVENTS = """name IN ('[memory]', 'process_name') OR category IN (
    'Trace', 'cpu_op', 'Operator', 'user_annotation', 'python_function',
    'cuda_runtime', 'cuda_driver', 'Runtime',
    'kernel', 'Kernel', 'gpu_memcpy', 'Memcpy', 'gpu_memset', 'Memset'
)"""

KEYS = ("baseTimeNanoseconds", "host_name", "distributedInfo", "deviceProperties")
"""Those beside `traceEvents` that the tables below are filled from."""


def _table(name: str, doc: str, *fields: tuple[str, str, str]) -> Table:
    return Table(name, doc, (CAPTURE_ID, *(Field(n, type, 0, key) for n, type, key in fields)))


HEADERS = _table(
    "kineto_headers",
    "What a trace of torch.profiler says of its process.",
    ("base_ns", "i8", "baseTimeNanoseconds"),
    ("hostname", "S1", "host_name"),
    ("rank", "i4", "distributedInfo.rank"),
    ("world_size", "i4", "distributedInfo.world_size"),
)
DEVICES = _table(
    "kineto_devices",
    "The GPUs that the process could see.",
    ("device_id", "i4", "deviceProperties.id"),
    ("chip", "S1", "deviceProperties.name"),
)
GROUPS = _table(
    "kineto_groups",
    "The process groups that the process was in.",
    ("group_name", "S1", "pg_config.pg_name"),
    ("description", "S1", "pg_config.pg_desc"),
    ("rank_count", "i4", "pg_config.pg_size"),
    ("ranks", "S1", "pg_config.ranks"),
)


def raw_tables() -> Iterator[Table]:
    yield from (EVENTS.raw_table, HEADERS, DEVICES, GROUPS)
