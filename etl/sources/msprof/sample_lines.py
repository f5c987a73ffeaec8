"""Cutting the lines of a sampled stream into their values."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from opprof.etl.sources.capture import Issue, TextLines
from opprof.etl.sources.msprof.dictionaries import read_lines
from opprof.etl.sources.msprof.line_layouts import SAMPLE_LINES, LineLayouts
from opprof.etl.sources.msprof.streams import Run

_MOST_LINE_LENGTH = 4096
_MOST_HEADER_BYTES = 256


def read_sample_lines(run: Run, layouts: LineLayouts) -> Iterator[TextLines | Issue]:
    """Lines that fit no layout are headers and remarks, unless there are no others."""
    patterns = {kind: re.compile(pattern, re.ASCII) for kind, pattern in layouts.items()}
    is_understood, is_cut, line_count = False, not run.ends_whole, 0
    # Part of a number reads as another number, so a line counts only with both of its ends.
    for block in read_lines(replace(run, ends_whole=False), SAMPLE_LINES.name):
        if isinstance(block, Issue):
            is_cut = True
            yield block
            continue
        lines = block.text.split("\n")
        line_count += len(lines)
        whole = lines if run.starts_whole or block.first_line else lines[1:]
        if kept := [values for line in whole if (values := _values(line, patterns))]:
            is_understood = True
            yield replace(block, text="\n".join(kept))
    if is_cut and "stamp" in layouts:
        yield TextLines(SAMPLE_LINES.name, run.files[-1].file_id, line_count, "cut\t")
    if not is_understood and sum(file.size for file in run.files) > _MOST_HEADER_BYTES:
        message = "No line of the file has a format that opprof knows."
        yield Issue("warning", "stream_not_decoded", message, run.files[0].relative_path)


def _values(line: str, patterns: Mapping[str, re.Pattern[str]]) -> str | None:
    line = line[:_MOST_LINE_LENGTH].lstrip("\ufeff\0 \t")
    for kind, pattern in patterns.items():
        if found := pattern.match(line):
            no_time = () if "time" in pattern.groupindex else ("",)
            return "\t".join((kind, *no_time, *found.groups("")))
    return None
