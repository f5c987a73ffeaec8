"""The texts of a launch's instructions. Each is kept once, and not with every execution."""

from __future__ import annotations

import re

import numpy as np
from numpy.typing import NDArray

from opprof.etl.errors import CaptureError
from opprof.etl.sources.capture import CaptureFile
from opprof.etl.sources.simulator.log_lines import Groups, Lines, Numbers, grouped

MOST_TEXTS = 2**20

_MOST_TEXT_BYTES = 400
# These come from a register, and so can differ between the executions of one instruction.
_VARYING_VALUE = re.compile(rb"(?i:flag ?_?id|event_id|sync_id) ?: ?|=(?=\w+, ?SPR:(SUB)?BLOCKID)")
_MIXER, _NO_ADDRESS = np.uint64(0x9E3779B97F4A7C15), np.uint64(2**63)


class Texts:
    def __init__(self) -> None:
        self.rows: list[dict[str, object]] = []
        self._ids: dict[int, int] = {}
        self._value_places: list[int] = []

    def ids_of(self, lines: Lines, by_address: Groups, file: CaptureFile) -> NDArray[np.int32]:
        ids = self._interned(by_address, by_address.firsts, lines, file)
        places = np.array(self._value_places, np.int64)[ids]
        (varying,) = np.nonzero(places)
        # From two bytes early, in case the numbers before it have grown.
        values = lines.words(varying, places[varying] - 2)
        keys = (values * _MIXER + ids[varying].astype(np.uint64)) | _NO_ADDRESS
        by_value = grouped(keys.view(np.int64))
        ids[varying] = self._interned(by_value, varying[by_value.firsts], lines, file)
        return ids

    def _interned(
        self, groups: Groups, indexes: Numbers, lines: Lines, file: CaptureFile
    ) -> NDArray[np.int32]:
        keys = groups.keys.tolist()
        for key, index in zip(keys, indexes.tolist(), strict=True):
            if key not in self._ids:
                self._ids[key] = len(self.rows)
                self._add(lines, index, file)
        return np.array([self._ids[key] for key in keys], np.int32)[groups.of_row]

    def _add(self, lines: Lines, index: int, file: CaptureFile) -> None:
        if len(self.rows) == MOST_TEXTS:
            raise CaptureError(f"{file.path} has more than {MOST_TEXTS:,} different instructions.")
        line = lines.line(index)[:_MOST_TEXT_BYTES]
        value = _VARYING_VALUE.search(line)
        self._value_places.append(value.end() if value else 0)
        text = line.partition(b")")[2].decode(errors="replace").strip()
        place = {"text_id": len(self.rows), "address": int(lines.addresses[index])}
        self.rows.append({"file_id": file.file_id, **place, "text": text})
