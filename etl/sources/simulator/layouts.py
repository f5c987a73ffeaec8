"""The raw tables of a simulator's run."""

from __future__ import annotations

from opprof.etl.sources.records.layout import CAPTURE_ID, Field, Table, file_table
from opprof.etl.sources.text.columns import TextLayout, column

LAUNCHES = Table(
    "simulator_launches",
    "A simulated launch, with what the small files of its dump/ say.",
    (
        CAPTURE_ID,
        Field("launch_number", "i4", 0, "Numbers the launches, in the order of their folders."),
        Field("path", "S1", 0, "The launch's folder within the capture."),
        Field("symbol", "S1", 0, "The kernel, from object_dump.txt."),
        Field("block_dim", "i8", 0, "The blocks that were launched."),
        Field("cycles", "i8", 0, "How long the task took."),
        Field("start_address", "i8", 0, "Where its binary was loaded."),
    ),
)
FILES = file_table(
    "simulator_files",
    "A file of a launch.",
    ("launch_number", "i4", "The launch."),
    ("core_name", "S1", "The core that its name or its folder gives, if any."),
)
LOGS = file_table(
    "simulator_logs",
    "A log, or a part of a long one.",
    ("is_end", "u1", "1 for instr_log, and 0 for instr_popped_log."),
    ("has_ids", "u1", "1 if its lines number their executions, as an A5's do."),
    ("line_count", "i8", "Its lines that are instructions."),
)
TICKS = file_table(
    "simulator_ticks",
    "A line of a log: the start or the end of an instruction. Its registers' values are not kept.",
    ("address", "i8", "The instruction."),
    ("number", "i8", "Its ID; or else which of the log's lines with that address it is, from 0."),
    ("tick", "i8", "When it happened."),
    ("text_id", "i4", "For a start, its own text or that of another like it; else 0."),
)
TEXTS = file_table(
    "simulator_texts",
    "The first start of an instruction; of one that names a flag or a block, the first with each.",
    ("text_id", "i4", "Numbers the texts of a launch."),
    ("address", "i8", "The instruction."),
    ("text", "S1", "The rest of the line."),
)
INSTRUCTIONS = TextLayout(
    "simulator_instructions",
    "A row of a core's instr_exe.csv.",
    (
        column("name", "text", "instr"),
        column("address", "text", "addr"),
        column("pipe", "text"),
        column("execution_count", "integer", "call_count"),
        column("cycles", "integer"),
        column("running_us", "number", "running_time(us)"),
        column("operands", "text", "detail"),
    ),
)
LINES = TextLayout(
    "simulator_lines",
    "A row of a core's code_exe.csv.",
    (
        column("code", "text"),
        column("execution_count", "integer", "call_count"),
        column("cycles", "integer"),
    ),
)
EVENTS = TextLayout(
    "simulator_events",
    "The events of a trace of one core or of all, without its arrows.",
    (
        column("phase", "text", "ph"),
        column("name", "text"),
        column("pid", "text"),
        column("tid", "text"),
        column("id", "text"),
        column("at_us", "number", "ts"),
        column("duration_us", "number", "dur"),
        column("address", "text", "args.pc_addr"),
        column("operands", "text", "args.detail"),
        column("code", "text", "args.code"),
        column("process_name", "text", "args.name"),
    ),
)
# The last two are the lead-in of an instruction.
KEPT_EVENTS = """
    (phase IN ('X', 'B', 'E') OR name = 'process_name') AND name NOT IN ('cache_time', 'ccu_time')
"""

TABLES = (
    *(LAUNCHES, FILES, LOGS, TICKS, TEXTS),
    *(layout.raw_table for layout in (INSTRUCTIONS, LINES, EVENTS)),
)
