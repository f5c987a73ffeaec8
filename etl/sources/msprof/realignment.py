"""Finding the sound records in bytes that have damage among them, by their magic number."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from opprof.etl.sources.records.layout import Tag

_CONFIRMING_RECORDS = 3


@dataclass(frozen=True)
class Stretch:
    """Records that follow each other."""

    start: int
    end: int


def sound_stretches(data: NDArray[np.uint8], size: int, magic: Tag) -> list[Stretch]:
    """After damage, records resume in step if they can, and else where the mark begins to recur."""
    is_marked = _marks(data, size, magic)
    whole = len(data) - size + 1
    marks = np.flatnonzero(is_marked[:whole])
    recurring = marks[np.all([is_marked[marks + n * size] for n in range(_CONFIRMING_RECORDS)], 0)]
    lasts = marks[~is_marked[marks + size] | (marks + size >= whole)]
    marks_in_step, lasts_in_step = _InStep(marks, size), _InStep(lasts, size)
    stretches: list[Stretch] = []
    expected = 0
    while True:
        start = marks_in_step.first_from(expected)
        following = np.searchsorted(recurring, max(expected - size + 1, 0))
        if following < len(recurring):
            shifted = int(recurring[following])
            if start is None or shifted + (_CONFIRMING_RECORDS - 1) * size < start:
                start = shifted
        if start is None or (last := lasts_in_step.first_from(start)) is None:
            return stretches
        expected = last + size
        stretches.append(Stretch(start, expected))


class _InStep:
    """Positions, searched among those a whole number of records apart."""

    def __init__(self, positions: NDArray[np.intp], size: int) -> None:
        self._size = size
        self._keys = np.sort((positions.astype(np.int64) % size << 40) + positions)

    def first_from(self, position: int) -> int | None:
        phase = position % self._size
        index = np.searchsorted(self._keys, (phase << 40) + position)
        if index == len(self._keys) or self._keys[index] >> 40 != phase:
            return None
        return int(self._keys[index]) - (phase << 40)


def _marks(data: NDArray[np.uint8], size: int, magic: Tag) -> NDArray[np.bool_]:
    """Whether a record could begin at each byte. Past the last whole one, any could."""
    whole = len(data) - size + 1
    is_marked = np.ones(len(data) + _CONFIRMING_RECORDS * size, np.bool_)
    for at, byte in enumerate(np.array(magic.value, f"<{magic.type}").tobytes(), magic.at):
        is_marked[:whole] &= data[at : at + whole] == byte
    return is_marked
