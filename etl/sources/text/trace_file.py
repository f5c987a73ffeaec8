"""Cutting a trace in Chrome's format into runs of whole events, and what stands around them."""

from __future__ import annotations

import codecs
import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from opprof.etl.errors import CaptureError
from opprof.etl.sources.capture import Issue
from opprof.etl.sources.text.outline import Outline, spread
from opprof.etl.sources.text.unpacking import Unpacking

if TYPE_CHECKING:
    from opprof.etl.sources.text.outline import Positions

MOST_DEPTH = 64
MOST_EVENT_BYTES = 8 * 10**6
MOST_OUTER_BYTES = 16 * 10**6
"""Of what comes before the events, and of what comes after them."""

BLOCK_BYTES = 2**19
"""With larger ones, the allocator gives back and fetches again the pages of each array."""
_BLANKS = bytes(range(33))
_HOLE = bytes(64)
_LONGEST_TOKEN = len("-Infinity")
_ARRAY = re.compile(rb'"traceEvents"\s*:\s*\[')
_AFTER_ARRAY = re.compile(rb'\s*(,\s*)?(["}]|$)')
_FLAWS = re.compile(r'\\["\\/bfnrt]|\\u[0-9a-fA-F]{4}|(\\)|(?<=":)( +)(?=,\s*"|})')
_QUOTING_NAME = re.compile(r'(?<="name": ")[^\\]*?(?=",\s+"pid": )')
# Fractions stay text, since a double can spoil a time.
_DECODER = json.JSONDecoder(parse_float=str, strict=False)


@dataclass(frozen=True)
class Run:
    """Events that follow each other. Whatever is no object is no event."""

    outline: Outline
    starts: Positions
    ends: Positions
    between: Positions
    """Each byte before the last end that is of no event."""
    first_index: int
    offset: int
    """Where the outline's text begins in the unpacked file."""


class TraceFile:
    def __init__(self, path: Path) -> None:
        self.path, self.file = path, Unpacking(path)
        self.event_count = 0
        self._before = self._after = b""
        self._offset = 0
        self._is_whole = self._ends_in_event = False

    def runs(self) -> Iterator[Run]:
        blocks = self.file.blocks(BLOCK_BYTES)
        # With a comma for its bracket, the first event is like the others.
        rest = b","
        for block in chain([self._enter(blocks)], blocks):
            text = rest + block
            outline = Outline(text)
            closing = np.flatnonzero(outline.depths < 0)[:1]
            run = self._run(text, outline, int(closing[0]) if len(closing) else None)
            used = int(run.ends[-1]) if len(run.ends) else 0
            rest = text[used:]
            self._offset += used
            self.event_count += len(run.ends)
            if used:
                yield run
            if len(closing):
                self._leave(rest, int(outline.brackets[closing[0]]) - used, blocks)
                return
            if len(rest) > MOST_EVENT_BYTES:
                self._require_start_of_event(rest)
                raise self._too_large("an event", MOST_EVENT_BYTES)
        self._require_start_of_event(rest)
        self._ends_in_event = bool(rest.strip(_BLANKS + b","))

    def members(self, keys: Collection[str]) -> dict[str, Any]:
        """The values of these keys beside `traceEvents`, as far as the file has been read."""
        text, found = self._before + b"]" + self._after, {}
        outline = Outline(text)
        for key in keys:
            for match in re.finditer(re.escape(json.dumps(key).encode()) + rb"\s*:\s*", text):
                if outline.is_key(match.start()):
                    with suppress(ValueError):
                        found[key] = _DECODER.raw_decode(_mended(text[match.end() :]))[0]
        return found

    def issues(self, path: str) -> Iterator[Issue]:
        """Ask once every run has been read."""
        if self._is_whole:
            return
        kept = f"Its {self.event_count:,} complete event(s) are kept."
        if self._is_object or self._ends_in_event or self.file.is_cut:
            message = f"The trace is truncated, and the later events are lost. {kept}"
            yield Issue("data_loss", "trace_cut_off", message, path, self._offset)
        else:
            message = f"The trace has no closing bracket, so it may be truncated. {kept}"
            yield Issue("warning", "trace_not_closed", message, path, self._offset)

    def events(self, run: Run, count: int) -> list[dict[str, Any]]:
        """The first of the run. A number with a fraction is text."""
        spans = zip(run.starts[:count].tolist(), run.ends[:count].tolist(), strict=True)
        return [self.parsed(bytes(run.outline.codes[a:b]), run.offset + a) for a, b in spans]

    def parsed(self, event: bytes, offset: int) -> Any:
        """Despite the flaws that profilers are known to write."""
        text = _mended(event)
        with suppress(ValueError):
            return _DECODER.decode(text)
        try:
            return _DECODER.decode(
                _QUOTING_NAME.sub(lambda name: json.dumps(name[0])[1:-1], text, 1)
            )
        except ValueError as error:
            raise self._broken(offset, error) from error

    @property
    def _is_object(self) -> bool:
        return self._before.startswith(b"{")

    def _enter(self, blocks: Iterator[bytes]) -> bytes:
        """Reads to the start of the array, and returns what it has read of that."""
        whole = b""
        for block in blocks:
            whole += block
            text = whole.removeprefix(codecs.BOM_UTF8).lstrip()
            if start := self._array_start(text):
                self._before, self._offset = text[:start], len(whole) - len(text) + start - 1
                return text[start:]
            if len(whole) > MOST_OUTER_BYTES:
                raise self._too_large("a header", MOST_OUTER_BYTES)
        raise CaptureError(f"{self.path} ends before any `traceEvents`. It may be truncated.")

    def _array_start(self, text: bytes) -> int | None:
        if text.startswith(b"["):
            return 1
        if text[:1] not in b"{":
            raise CaptureError(f"{self.path} is not JSON in UTF-8.")
        outline = Outline(text)
        keys = (key for key in _ARRAY.finditer(text) if outline.is_key(key.start()))
        start = next((key.end() for key in keys), None)
        self._require_shallow(outline.depths[outline.brackets < (start or len(text))])
        return start

    def _run(self, text: bytes, outline: Outline, bracket_count: int | None) -> Run:
        depths, opens = outline.depths[:bracket_count], outline.opens[:bracket_count]
        self._require_shallow(depths)
        self._require_no_hole(text)
        brackets = outline.brackets[:bracket_count]
        ends = brackets[depths == 0] + 1
        starts = brackets[opens & (depths == 1)][: len(ends)]
        is_object = outline.codes[starts] == ord("{")
        starts, ends = starts[is_object], ends[is_object]
        if (ends - starts).max(initial=0) > MOST_EVENT_BYTES:
            raise self._too_large("an event", MOST_EVENT_BYTES)
        gaps = np.concatenate([[0], ends])[:-1]
        between = spread(gaps, starts)
        marks = between[outline.codes[between] > ord(" ")]
        if not (
            len(marks) == len(starts)
            and ((gaps <= marks) & (marks < starts) & (outline.codes[marks] == ord(","))).all()
        ):
            for gap, start in zip(gaps.tolist(), starts.tolist(), strict=True):
                self._require_values(text[gap:start] + b"{}", self._offset + gap)
        return Run(outline, starts, ends, between, self.event_count, self._offset)

    def _leave(self, rest: bytes, closing: int, blocks: Iterator[bytes]) -> None:
        self._require_values(rest[:closing], self._offset)
        self._offset += closing
        after = rest[closing + 1 :]
        while len(after) <= MOST_OUTER_BYTES and (block := next(blocks, b"")):
            after += block
        self._after = after.rstrip(_BLANKS)
        outer = self._before + b"]" + self._after
        outline = Outline(outer)
        ends = outline.brackets[outline.depths <= 0] + 1
        self._is_whole = len(ends) > 0
        if (
            rest[closing] != ord("]")
            or not _AFTER_ARRAY.match(self._after)
            or (self._is_whole and ends[0] < len(outer))
        ):
            raise self._broken(self._offset, "there is more text after the array of events")
        if len(after) > MOST_OUTER_BYTES:
            raise self._too_large("a part after its events", MOST_OUTER_BYTES)
        self._require_shallow(outline.depths)

    def _require_values(self, text: bytes, offset: int) -> None:
        """`text` follows an event. Spare commas are harmless."""
        if values := text.strip(_BLANKS + b","):
            if not text.lstrip(_BLANKS).startswith(b","):
                raise self._broken(offset, "a comma is missing after an event")
            if values != b"{}":
                self.parsed(b"[" + values + b"]", offset)

    def _require_start_of_event(self, rest: bytes) -> None:
        """After a stray quote or bracket no event seems to end, which must not pass for a cut."""
        text = "[" + _mended(rest.strip(_BLANKS + b","))
        try:
            _DECODER.decode(text)
        except ValueError as error:
            is_at_end = getattr(error, "pos", 0) >= len(text) - _LONGEST_TOKEN
            if not is_at_end and not str(error).startswith("Unterminated string"):
                raise self._broken(self._offset, error) from error

    def _require_shallow(self, depths: Positions) -> None:
        if depths.max(initial=0) > MOST_DEPTH:
            raise CaptureError(
                f"{self.path} nests more than {MOST_DEPTH} levels deep, which no real trace does."
            )

    def _require_no_hole(self, text: bytes) -> None:
        """What is on both sides of one could pass for a single event."""
        if b"\0" in text and (hole := text.rstrip(b"\0").find(_HOLE)) >= 0:
            raise self._broken(self._offset + hole, "a part of the file contains only zero bytes")

    def _too_large(self, what: str, limit: int) -> CaptureError:
        return CaptureError(
            f"{self.path} has {what} of more than {limit // 10**6} MB, which no real trace has."
        )

    def _broken(self, offset: int, cause: object) -> CaptureError:
        why = str(getattr(cause, "msg", cause)).removesuffix(" starting at")
        return CaptureError(
            f"{self.path} is invalid JSON near byte {offset:,} of its text: "
            f"{why[0].lower()}{why[1:]}. Copy it or export it again."
        )


def _mended(text: bytes) -> str:
    """Kineto has written bytes that are no UTF-8, bare backslashes, and keys without a value."""
    return _FLAWS.sub(
        lambda flaw: "\\\\" if flaw[1] else "null" if flaw[2] else flaw[0],
        text.decode(errors="replace"),
    )
