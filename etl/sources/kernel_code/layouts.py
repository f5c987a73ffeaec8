"""The raw tables of a kernel's code."""

from __future__ import annotations

from opprof.etl.sources.records.layout import file_table

_ADDRESS = ("address", "i8", "The instruction.")
_RANGE = (("address", "i8", "Where it begins."), ("end_address", "i8", "Where the next begins."))
_LINE = (("path", "S1", "The source file."), ("line", "i4", "The line in it, from 1."))

FILES = file_table(
    "code_files",
    "A file that describes the code of a launch. Of equal binaries, only the first is read.",
    ("launch_path", "S1", "The launch's folder within the capture."),
)
BINARIES = file_table(
    "code_binaries",
    "A kernel's binary that could be read.",
    *_RANGE,
    ("has_debug_data", "u1", "1 if it was compiled with -g."),
)
FUNCTIONS = file_table(
    "code_functions", "A function's symbol.", *_RANGE, ("name", "S1", "Its name.")
)
DEBUG_RANGES = file_table(
    "code_debug_ranges",
    "Code that is of one source line, or of a call on that line which was inlined.",
    *_RANGE,
    *_LINE,
    ("inlined_depth", "i4", "For a call, how deep it lies among the scopes; else NULL."),
)
CHART_INSTRUCTIONS = file_table(
    "code_chart_instructions",
    "An instruction in visualize_data.bin, on a core that ran it.",
    _ADDRESS,
    ("core_name", "S1", "The core, or `ALL` on a device."),
    ("pipe", "S1", "Its pipe."),
    ("source", "S1", "Its name and operands."),
    ("inner_code", "S1", "Its innermost line outside the toolkit, as `path:line`."),
    ("execution_count", "i8", "How often it ran."),
    ("cycles", "i8", "The sum of those executions."),
)
CHART_LINES = file_table(
    "code_chart_lines", "A line that an instruction in visualize_data.bin is of.", _ADDRESS, *_LINE
)
CHART_SAMPLES = file_table(
    "code_chart_samples",
    "The PC samples of an instruction in visualize_data.bin.",
    _ADDRESS,
    ("state", "S1", "What the core was doing, in the vendor's spelling."),
    ("sample_count", "i8", "How often it was seen so."),
)
TEXTS = file_table(
    "code_texts",
    "A line of source that has instructions, from visualize_data.bin.",
    *_LINE,
    ("text", "S1", "Its text."),
)

TABLES = (
    *(FILES, BINARIES, FUNCTIONS, DEBUG_RANGES),
    *(CHART_INSTRUCTIONS, CHART_LINES, CHART_SAMPLES, TEXTS),
)
