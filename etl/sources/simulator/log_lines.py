"""The numbers in a block of lines of a log, read without a loop over the lines.

    [info] [00012014] (PC: 0x1168b8dc) SCALAR   : (Binary: 0x073a7f40) (ID: 000123) MOVK  XD:X29=0

Lines that have their numbers in the same places are read together. Nearly all of a log's do.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]

_LINE = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:\[info\] )?\[(\d{1,15})\] ?\(PC: 0x0{0,4}([0-9a-f]{1,15})\)"
    rb"(?:[^()\n]{1,32}\(Binary: 0x[0-9a-f ]{8,34}\) \(ID: (\d{1,15})\))?"
)
_BASES = (10, 16, 10)
_MOST_SHAPES = 16
_LONGEST_MATCH = 160
_NO_DIGIT = 255
_DIGITS = bytes(
    int(chr(code), 16) if chr(code) in "0123456789abcdef" else _NO_DIGIT for code in range(256)
)


@dataclass
class Lines:
    """Those that are instructions, in the order of the text."""

    text: bytes
    starts: Numbers
    ends: Numbers
    ticks: Numbers
    addresses: Numbers
    execution_ids: Numbers
    others: list[int]
    """Where each of the other lines begins."""

    def without(self, mark: bytes) -> Lines:
        """Those that do not have this text."""
        if mark not in self.text or not len(self.starts):
            return self
        marked = [found.start() for found in re.finditer(mark, self.text)]
        dropped = np.searchsorted(self.starts, marked, "right") - 1
        columns = (self.starts, self.ends, self.ticks, self.addresses, self.execution_ids)
        starts, ends, ticks, addresses, ids = (np.delete(each, dropped) for each in columns)
        return Lines(self.text, starts, ends, ticks, addresses, ids, self.others)

    def line(self, index: int) -> bytes:
        return self.text[self.starts[index] : self.ends[index]]

    def words(self, indexes: Numbers, places: Numbers) -> NDArray[np.uint64]:
        """The eight bytes at a place in each of these lines."""
        return _windows(self.text, self.starts[indexes] + places, 8).view("<u8")[:, 0]


class Groups(NamedTuple):
    """Rows that have the same key."""

    keys: Numbers
    firsts: Numbers
    sizes: Numbers
    of_row: Numbers
    places: Numbers
    """Which of its group's rows each is, from 0."""


def grouped(keys: Numbers) -> Groups:
    distinct = np.unique(keys)
    of_row = np.searchsorted(distinct, keys)
    # numpy sorts short integers by radix.
    order = np.argsort(of_row.astype(np.min_scalar_type(len(distinct))), kind="stable")
    sizes = np.bincount(of_row, minlength=len(distinct))
    starts, places = np.cumsum(sizes) - sizes, np.empty_like(order)
    places[order] = np.arange(len(keys)) - np.repeat(starts, sizes)
    return Groups(distinct, order[starts], sizes, of_row, places)


def read_lines(text: bytes) -> Lines:
    """`text` ends with a line break."""
    ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n"))
    starts = np.concatenate(([0], ends[:-1] + 1))
    values, is_read = np.zeros((len(_BASES), len(ends)), np.int64), np.zeros(len(ends), bool)
    shape_count, others, left = 0, [], np.arange(len(ends))
    while len(left):
        line, left = int(left[0]), left[1:]
        start = int(starts[line])
        if not (found := _LINE.match(text, start, min(start + _LONGEST_MATCH, int(ends[line])))):
            others.append(start)
            continue
        values[:, line] = [int(found[n] or b"0", base) for n, base in enumerate(_BASES, 1)]
        is_read[line] = True
        has_lost_id = not found[3] and b"(ID: " in text[start : start + 10 * _LONGEST_MATCH]
        if shape_count < _MOST_SHAPES and not has_lost_id:
            shape_count += 1
            fits, numbers = _alike(found, text, starts[left], ends[left])
            values[:, left[fits]], is_read[left[fits]] = numbers[:, fits], True
            left = left[~fits]
    kept = np.flatnonzero(is_read) if others else slice(None)
    ticks, addresses, ids = values[:, kept]
    return Lines(text, starts[kept], ends[kept], ticks, addresses, ids, others)


def _alike(
    model: re.Match[bytes], text: bytes, starts: Numbers, ends: Numbers
) -> tuple[NDArray[np.bool_], Numbers]:
    """Which lines have the model's shape, and the numbers that they would then have."""
    origin, width = model.start(), model.end() - model.start()
    heads = _windows(text, starts, width).T.copy()
    fits = ends - starts >= width
    numbers = np.zeros((len(_BASES), len(starts)), np.int64)
    for group, base in enumerate(_BASES, 1):
        if model[group] is None:
            continue
        first, last = (place - origin for place in model.span(group))
        for place in (*range(first - 2, first), last):
            fits &= heads[max(place, 0)] == model[0][max(place, 0)]
        digits = np.frombuffer(heads[first:last].tobytes().translate(_DIGITS), np.uint8)
        for column in digits.reshape(last - first, len(starts)):
            fits &= column < base
            numbers[group - 1] *= base
            numbers[group - 1] += column
    return fits, numbers


def _windows(text: bytes, starts: Numbers, width: int) -> NDArray[np.uint8]:
    """A row of bytes for each start. One that would pass the end of the text is moved back."""
    text = text.ljust(width)
    cells = np.ndarray((len(text) - width + 1,), f"V{width}", text, strides=(1,))
    return cells[np.minimum(starts, len(cells) - 1)].view(np.uint8).reshape(-1, width)
