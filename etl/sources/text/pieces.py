"""Scratch files with one numbered event to a line, which DuckDB can read in parallel."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from opprof.etl.errors import CaptureError
from opprof.etl.sources.text.trace_file import Run, TraceFile

if TYPE_CHECKING:
    from opprof.etl.sources.text.outline import Positions

PIECE_BYTES, PIECES_IN_BATCH = 2**22, 32
INDEX_KEY, INDEX_BASE = "#", 10**12
"""Each event gets its index under that key. With the base added, all have the same width."""

_LEAD = f'\n{{"{INDEX_KEY}":{INDEX_BASE},'.encode()
_COLON = re.compile(rb" *:")
_LONG_TIME = re.compile(rb'("ts" *: *)(\d{13,}\.\d+)(?=[ ,}])')


@dataclass
class Batch:
    first_index: int
    paths: list[Path] = field(default_factory=list)
    paths_with_counters: list[Path] = field(default_factory=list)
    """Those that may have any."""
    offsets: list[Positions] = field(default_factory=list)
    """Where each event begins in the trace's text, run by run."""
    bytes_read: int = 0
    """How much of the file had been read by its end."""
    has_long_fractions: bool = False
    """Whether a double could spoil one of its times."""

    @property
    def count(self) -> int:
        return sum(map(len, self.offsets))

    def mended(self, trace: TraceFile, indexes: Iterable[int]) -> Path:
        """A piece with only these events, in JSON that is sound."""
        wanted, offsets = set(indexes), np.concatenate(self.offsets)
        lines = (line for path in self.paths for line in path.read_bytes().split(b"\n")[1:])
        events = (
            json.dumps(trace.parsed(line, offsets[number]), ensure_ascii=False) + "\n"
            for number, line in enumerate(lines)
            if self.first_index + number in wanted
        )
        piece = self.paths[0].with_suffix(".mended")
        _write(piece, [event.encode(errors="replace") for event in events])
        return piece


def batches(trace: TraceFile, scratch: Path, aliases: Mapping[str, str]) -> Iterator[Batch]:
    """Each key of `aliases` is renamed. A batch lasts until the next but one is asked for."""
    batch, before = Batch(0), Batch(0)
    spares: list[Path] = []
    texts: list[bytes | bytearray] = []

    def finish_piece() -> None:
        piece = scratch / f"{batch.first_index + batch.count}.json"
        # Writing over a file is quicker than growing one.
        if spares:
            spares.pop().rename(piece)
        _write(piece, texts)
        batch.paths.append(piece)
        if any(map(_has_counters, texts)):
            batch.paths_with_counters.append(piece)
        texts.clear()

    for run in trace.runs():
        lines = _lines(run)
        _rename(lines, aliases)
        has_long, has_long_number = _long_fractions(run)
        texts.append(_LONG_TIME.sub(rb'\1"\2"', lines) if has_long_number else lines)
        batch.has_long_fractions |= has_long
        batch.offsets.append(run.starts + run.offset)
        batch.bytes_read = trace.file.bytes_read
        if sum(map(len, texts)) >= PIECE_BYTES:
            finish_piece()
        if len(batch.paths) == PIECES_IN_BATCH:
            yield batch
            spares += before.paths
            batch, before = Batch(trace.event_count), batch
    if texts:
        finish_piece()
    if batch.paths:
        yield batch


def _has_counters(text: bytes | bytearray) -> bool:
    """A search for bytes is slow where every few of them begin a match, as quotes do."""
    codes = np.frombuffer(text, np.uint8)
    before = np.flatnonzero(codes[1:-1] == ord("C"))
    return bool(((codes[before] == ord('"')) & (codes[before + 2] == ord('"'))).any())


def _write(path: Path, texts: Iterable[bytes | bytearray]) -> None:
    try:
        path.touch()
        with path.open("r+b") as file:
            file.writelines(texts)
            file.truncate()
    except OSError as error:
        raise CaptureError(
            f"Cannot write to {path.parent}: {error.strerror}. Set TMPDIR to a folder with enough "
            "free space."
        ) from error


def _rename(lines: bytearray, aliases: Mapping[str, str]) -> None:
    """An alias differs from its key only in the first letter."""
    codes = np.frombuffer(lines, np.uint8)
    quotes = codes[:-1] == ord('"')
    for key, alias in aliases.items():
        spelling = f'{key}"'.encode()
        starts = np.flatnonzero(quotes & (codes[1:] == spelling[0])) + 1
        starts = starts[starts + len(spelling) < len(codes)]
        for place, code in enumerate(spelling):
            starts = starts[codes[starts + place] == code]
        for start in starts[codes[starts + len(spelling)] == ord(" ")].tolist():
            if _COLON.match(lines, start + len(spelling)):
                codes[start] = ord(alias[0])
        codes[starts[codes[starts + len(spelling)] == ord(":")]] = ord(alias[0])


def _lines(run: Run) -> bytearray:
    # Line ends become spaces, and so do the control characters that a name must not have.
    flat = bytearray(int(run.ends[-1]))
    codes = np.frombuffer(flat, np.uint8)
    np.maximum(run.outline.codes[: len(codes)], np.full_like(codes, ord(" ")), out=codes)
    codes[run.between] = ord(" ")
    codes[run.starts] = ord("\n")
    lines = flat.replace(b"\n", _LEAD)
    numbers = np.arange(len(run.starts))
    last_digits = run.starts + numbers * (len(_LEAD) - 1) + len(_LEAD) - 2
    indexes, codes = numbers + run.first_index, np.frombuffer(lines, np.uint8)
    for place in range(len(str(indexes[-1]))):
        codes[last_digits - place] = indexes // 10**place % 10 + ord("0")
    return lines


def _long_fractions(run: Run) -> tuple[bool, bool]:
    """Whether it has one, and one that is no string.

    From 2^43, which is 8.8e12, a double no longer tells thousandths apart.
    """
    codes = run.outline.codes
    starts = np.flatnonzero(codes[14:] == ord("."))
    starts = starts[(codes[starts] - ord("0") < 10) | (codes[starts + 1] - ord("8") < 2)]
    for place in range(1, 14):
        starts = starts[codes[starts + place] - ord("0") < 10]
    return len(starts) > 0, not run.outline.is_in_string(starts + 14).all()
