"""The text of long markers, which the collector cuts into segments even inside a character."""

from __future__ import annotations

import codecs
from collections.abc import Iterable, Iterator

import numpy as np

from opprof.etl.sources.capture import Columns
from opprof.etl.sources.msprof.framing import Block
from opprof.etl.sources.msprof.host_layouts import MSPROFTX


class MarkerTexts:
    """Moves a character that was cut into the segment in which it ends."""

    def __init__(self) -> None:
        self._unfinished: dict[tuple[int, int, int], bytes] = {}
        """The first bytes of such a character, by the marker and the segment that has the rest."""

    def mended(self, decoded: Iterable[Columns], block: Block) -> Iterator[Columns]:
        records = block.data.view(MSPROFTX.dtype)[:, 0]
        for columns in decoded:
            texts = columns.arrays["message"]
            garbled = np.flatnonzero(["\ufffd" in text for text in texts])
            for row in garbled[np.argsort(records["segment"][garbled], kind="stable")]:
                texts[row] = self._decode(records[row])
            yield columns

    def _decode(self, record: np.void) -> str:
        marker = int(record["marker_thread_id"]), int(record["mark_id"])
        segment, own = int(record["segment"]), record["message"].partition(b"\0")[0]
        data = self._unfinished.pop((*marker, segment), b"") + own
        text, used = codecs.utf_8_decode(data, "replace", False)
        if used < len(data):
            self._unfinished[(*marker, segment + 1)] = data[used:]
        return text
