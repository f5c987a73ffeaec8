"""The instructions, the lines and the source text in `visualize_data.bin`."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import Any

from opprof.etl.sources.capture import CaptureFile, Decoded, Issue, Rows
from opprof.etl.sources.charts import Charts, Kind, integer, items, objects, text
from opprof.etl.sources.kernel_code import layouts
from opprof.etl.sources.records.layout import Table
from opprof.etl.wording import counted

_MOST_SOURCE_BYTES, _MOST_LINE_LENGTH = 16 * 10**6, 400


def decode_listings(charts: Charts, file: CaptureFile, launch_path: str) -> Iterator[Decoded]:
    def rows(table: Table, values: Iterable[tuple[object, ...]]) -> Rows:
        names = [column.name for column in table.columns[1:]]
        return Rows(table.name, [dict(zip(names, (file.file_id, *v), strict=True)) for v in values])

    listing = charts.document(Kind.INSTRUCTIONS)
    by_address = {
        address: each
        for each in objects(listing.get("Instructions"))
        if (address := _address(each.get("Address"))) is not None
    }
    if not by_address:
        return
    lines = sorted(set(_lines(charts.document(Kind.LINES), sorted(by_address))))
    texts = list(_texts(charts, {(path, line) for _, path, line in lines}))
    yield rows(layouts.FILES, [(launch_path,)])
    yield rows(layouts.CHART_INSTRUCTIONS, _instructions(by_address, items(listing.get("Cores"))))
    yield rows(layouts.CHART_SAMPLES, _samples(by_address))
    yield rows(layouts.CHART_LINES, lines)
    yield rows(layouts.TEXTS, texts)
    if texts:
        message = (
            f"The file contains source code. The database now has {counted(len(texts), 'line')} of "
            "this code, and the HTML report shows the hot lines."
        )
        yield Issue("warning", "source_text_stored", message, file.relative_path, None, len(texts))


def _instructions(by_address: dict[int, Any], cores: list[Any]) -> Iterator[tuple[object, ...]]:
    for address, each in by_address.items():
        words = [text(each.get(key)) for key in ("Pipe", "Source", "AscendC Inner Code")]
        counts, cycles = items(each.get("Instructions Executed")), items(each.get("Cycles"))
        for place, (core, count) in enumerate(zip(cores, map(integer, counts), strict=False)):
            # A device lists the whole kernel, also where nothing was counted.
            if count or core == "ALL":
                spent = integer(cycles[place]) if place < len(cycles) else None
                yield address, text(core), *words, count, spent


def _samples(by_address: dict[int, Any]) -> Iterator[tuple[int, str, int]]:
    for address, each in by_address.items():
        for sampling in objects([each.get("Stall Sampling(All Samples)")]):
            for details in objects([sampling.get("Details")]):
                counts = ((state, integer(count)) for state, count in details.items())
                yield from ((address, state, count) for state, count in counts if count)


def _lines(document: dict[str, Any], addresses: list[int]) -> Iterator[tuple[int, str, int]]:
    for file in objects(document.get("Files")):
        for line in objects(file.get("Lines")):
            path, number = text(file.get("Source")), integer(line.get("Line"))
            for ends in map(items, items(line.get("Address Range"))):
                first, last = map(_address, ends) if len(ends) == 2 else (None, None)
                if path and number and number < 2**31 and first is not None and last is not None:
                    within = addresses[
                        bisect_left(addresses, first) : bisect_right(addresses, last)
                    ]
                    yield from ((address, path, number) for address in within)


def _texts(charts: Charts, wanted: set[tuple[str, int]]) -> Iterator[tuple[str, int, str]]:
    """Only the lines that have instructions. A device repeats a file for each of them."""
    for path, block in {each.source_path: each for each in charts.of(Kind.SOURCE)}.items():
        if block.size <= _MOST_SOURCE_BYTES:
            source = b"".join(charts.content(block)).decode("utf-8-sig", "replace")
            for number, line in enumerate(source.split("\n"), 1):
                if (path, number) in wanted:
                    yield path, number, line.strip()[:_MOST_LINE_LENGTH]


def _address(value: object) -> int | None:
    return int(str(value), 16) if re.fullmatch(r"0x0*[0-9a-fA-F]{1,15}", str(value)) else None
