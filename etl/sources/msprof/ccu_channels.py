"""A record of `ccu<n>.stat` has 128 channels, at uneven places. Each becomes a row of its own."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from opprof.etl.sources.capture import Issue
from opprof.etl.sources.msprof.framing import Block, read_records
from opprof.etl.sources.msprof.streams import Run
from opprof.etl.sources.records.layout import Layout

RECORD_BYTES, _CHANNEL_BYTES = 2816, 20
PLACES = (
    *(256 * block + _CHANNEL_BYTES * n for block in range(10) for n in range(12)),
    *(half + 24 + _CHANNEL_BYTES * n for half in (2560, 2688) for n in range(4)),
)
"""Where each channel begins."""


def read_channels(run: Run, layout: Layout) -> Iterator[Block | Issue]:
    """Channels that are all zeros are not in use."""
    places = np.array(PLACES)
    for block in read_records(run, replace(layout, size=RECORD_BYTES)):
        if isinstance(block, Issue):
            yield block
            continue
        slots = block.data[:, places[:, None] + np.arange(_CHANNEL_BYTES)]
        record, channel = np.nonzero(slots.any(axis=2))
        rows = np.column_stack([slots[record, channel], channel.astype(np.uint8)])
        offsets = block.stream_offsets[record] + places[channel]
        yield Block(np.ascontiguousarray(rows), block.file_ids[record], offsets)
