"""Telling the simulator's files apart."""

from __future__ import annotations

import re
from pathlib import Path

from opprof.etl.sources.charts import Charts, Kind, may_be_charts
from opprof.etl.sources.text.tables import has_columns, header_of
from opprof.etl.sources.text.traces import EXPORT_MARK, head_of

STARTS, ENDS = "log/starts", "log/ends"
INSTRUCTIONS, LINES = "csv/instructions", "csv/lines"
CORE_TRACE, WHOLE_TRACE, CHARTS = "trace/core", "trace/cores", "charts"
NOT_NEEDED, EXPORT = "not needed", "export"

CORE_NAME = re.compile(r"core\d{1,4}(\.(cube|vec)core\d)?")

_LOG = re.compile(rf"{CORE_NAME.pattern}[._](?P<log>.+?)(\.\d+)?\.dump(\.\d+)?")
_LOGS = {"instr_popped_log": STARTS, "instr_log": ENDS}
_REPORT = re.compile(r"core\d.*_(instr|code)_exe.*\.csv", re.IGNORECASE)
_OF_OPERATOR = re.compile(r'\s*\{.{0,400}"profilingType"\s*:\s*"op"', re.DOTALL)
_OF_CORE = re.compile(r'"process_name"[^{}]*"pid"\s*:\s*\d')
_OF_CORES = re.compile(r'"(process_sort_index|detail)".{0,2000}"pid"\s*:\s*"core\d', re.DOTALL)


def form_of(path: Path) -> str | None:
    """A run leaves a thousand files, so those with its names are not opened."""
    if log := _LOG.fullmatch(path.name):
        return _LOGS.get(log["log"], NOT_NEEDED)
    if report := _REPORT.fullmatch(path.name):
        return INSTRUCTIONS if report[1].lower() == "instr" else LINES
    if path.suffix == ".csv":
        is_listing = has_columns(header_of(path), "instr", "addr", "pipe", "call_count")
        return INSTRUCTIONS if is_listing else None
    if path.name.endswith((".json", ".json.gz")):
        return _form_of_trace(path)
    return CHARTS if may_be_charts(path) and _are_simulated(path) else None


def core_of(path: Path) -> str | None:
    """By its own name, or else by its folder's."""
    named = CORE_NAME.match(path.name) or CORE_NAME.fullmatch(path.parent.name)
    if named:
        return named[0]
    kind = re.search(r"(core\d{1,4}\.)?(cube|vec)core\d", path.name)
    return kind and (kind[0] if kind[1] else f"core0.{kind[0]}")


def _form_of_trace(path: Path) -> str | None:
    head = head_of(path)
    is_of_operator = _OF_OPERATOR.match(head)
    if is_of_operator and EXPORT_MARK in head[:400]:
        return EXPORT
    # In its own place, even a damaged one is known.
    if path.name.startswith("trace.json") and CORE_NAME.fullmatch(path.parent.name):
        return CORE_TRACE
    if is_of_operator and _OF_CORE.search(head):
        return CORE_TRACE
    return WHOLE_TRACE if is_of_operator and _OF_CORES.search(head) else None


def _are_simulated(path: Path) -> bool:
    kinds = Charts(path).kinds
    has_code = bool(kinds & {Kind.TRACE, Kind.INSTRUCTIONS})
    return Kind.LAUNCH not in kinds and (has_code or path.parent.name == "simulator")
