"""A `PROF_*` folder, from its files to rows for the raw tables."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from opprof.etl.files import why_unreadable
from opprof.etl.sources.capture import CaptureFile, Decoded, Issue, Rows, TextLines, fingerprint
from opprof.etl.sources.msprof.ccu_channels import read_channels
from opprof.etl.sources.msprof.ccu_layouts import CCU_CHANNELS
from opprof.etl.sources.msprof.dictionaries import read_lines
from opprof.etl.sources.msprof.folders import read_folders
from opprof.etl.sources.msprof.framing import Block, read_records
from opprof.etl.sources.msprof.host_layouts import (
    API_EVENT,
    LONG_CAPTURE_OP_INFO,
    MSPROFTX,
    NODE_BASIC_INFO,
    REDUNDANT_STREAMS,
)
from opprof.etl.sources.msprof.layouts import (
    IN_DEVICE_FOLDER,
    IN_HOST_FOLDER,
    TEXT_TABLES,
    layouts_of,
)
from opprof.etl.sources.msprof.line_layouts import line_layouts_of
from opprof.etl.sources.msprof.long_records import read_long_records
from opprof.etl.sources.msprof.markers import MarkerTexts
from opprof.etl.sources.msprof.metadata import Folder
from opprof.etl.sources.msprof.privacy import kept_json, without_mac_addresses
from opprof.etl.sources.msprof.sample_lines import read_sample_lines
from opprof.etl.sources.msprof.streams import (
    Run,
    Stream,
    find_lost_tails,
    find_overlong,
    find_streams,
    find_unclosed,
    split_at_breaks,
)
from opprof.etl.sources.records.columns import to_columns
from opprof.etl.sources.records.layout import Layout

_SMALLEST_RECORD = min(layout.size for layout in (*IN_HOST_FOLDER, *IN_DEVICE_FOLDER))
_READERS = {LONG_CAPTURE_OP_INFO: read_long_records, **dict.fromkeys(CCU_CHANNELS, read_channels)}
"""For the streams whose records are not the rows of their layout."""


class SystemCapture:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._folders, self._folder_issues = read_folders(root)
        self.fingerprints = [fingerprint("system", *folder.identity) for folder in self._folders]

        self.files: list[CaptureFile] = []
        self._bytes_of_kind = Counter[str]()
        self._streams: list[tuple[Folder, Stream, dict[int, CaptureFile]]] = []
        for folder in self._folders:
            for name in folder.documents:
                if not why_unreadable(folder.file(name)):
                    self._add_file(folder.file(name), name)
            for stream in find_streams(folder.path / "data"):
                slices = {n: self._add_file(path, stream.kind) for n, path in stream.slices.items()}
                self._streams.append((folder, stream, slices))
        self.key_count = self._bytes_of_kind.total() // _SMALLEST_RECORD + 1024

    def decode(self) -> Iterator[Decoded]:
        yield from self._folder_issues
        yield from self._check_streams()
        for folder in self._folders:
            yield from folder.issues
            yield from find_lost_tails(folder.path / "data", self.root)
            documents = {name: kept_json(name, value) for name, value in folder.documents.items()}
            yield Rows("folder_metadata", [{"device_id": folder.device_id, **documents}])
        for folder, stream, slices in self._streams:
            if stream.kind in REDUNDANT_STREAMS:
                continue
            for path in stream.unreadable.values():
                where = path.relative_to(self.root).as_posix()
                yield Issue.unreadable(where, why_unreadable(path) or "unreadable")
            if not slices:
                continue
            layouts = layouts_of(folder, stream.kind)
            lines = line_layouts_of(stream.kind)
            if not layouts and not lines and stream.kind not in TEXT_TABLES:
                yield from _not_decoded(stream, list(slices.values()))
                continue
            runs, issues = split_at_breaks(slices, stream.unreadable)
            yield from issues
            yield from find_overlong(slices.values() if layouts else ())
            for run in runs:
                if layouts:
                    yield from _decode_records(run, layouts, folder.device_id)
                elif lines:
                    yield from read_sample_lines(run, lines)
                else:
                    yield from _decode_lines(run, TEXT_TABLES[stream.kind], folder)
        yield from self._check_for_growth()

    def _add_file(self, path: Path, kind: str) -> CaptureFile:
        relative_path = path.relative_to(self.root).as_posix()
        size, offset = path.stat().st_size, self._bytes_of_kind[kind]
        self._bytes_of_kind[kind] += size
        self.files.append(CaptureFile(path, relative_path, size, len(self.files), offset))
        return self.files[-1]

    def _check_streams(self) -> Iterator[Issue]:
        kinds = {stream.kind for _, stream, _ in self._streams}
        if API_EVENT.stream not in kinds and NODE_BASIC_INFO.stream in kinds:
            message = "The host recorded operators but no API calls, so kernels have no names."
            yield Issue(
                "data_loss", "slices_missing", message, f"host/data/aging.{API_EVENT.stream}"
            )
        for folder in self._folders:
            own = [
                list(slices.values())
                for owner, stream, slices in self._streams
                if owner is folder and stream.is_sliced and slices
            ]
            if "end_info" not in folder.documents and (unclosed := find_unclosed(own)):
                message = "Collection had not ended: the profiler is still running, or was killed."
                yield Issue("data_loss", "capture_unfinished", message, unclosed[0].relative_path)

    def _check_for_growth(self) -> Iterator[Issue]:
        for file in self.files:
            if (size := file.path.stat().st_size) > file.size:
                message = (
                    f"The file grew by {size - file.size} bytes while it was read. Load the "
                    "capture again after profiling has ended."
                )
                yield Issue(
                    "data_loss", "capture_unfinished", message, file.relative_path, file.size
                )


def _not_decoded(stream: Stream, files: list[CaptureFile]) -> Iterator[Issue]:
    if size := sum(file.size for file in files):
        message = f"opprof does not decode {stream.kind}: {size} bytes in {len(files)} file(s)."
        yield Issue("warning", "stream_not_decoded", message, files[0].relative_path)


def _decode_lines(run: Run, table: str, folder: Folder) -> Iterator[Decoded]:
    for block in read_lines(run, table):
        if isinstance(block, TextLines):
            text = without_mac_addresses(block.text, folder.text("info", "hostUid"))
            block = replace(block, text=text)
        yield block


def _decode_records(
    run: Run, layouts: Sequence[Layout], device_id: int | None
) -> Iterator[Decoded]:
    unclaimed, marker_texts = 0, MarkerTexts()
    read = _READERS.get(layouts[0], read_records)
    for block in read(run, layouts[0]):
        if isinstance(block, Issue):
            yield block
            continue
        unclaimed += len(block.data)
        for layout in layouts:
            part = block.where(layout.when.matches(block.data)) if layout.when else block
            unclaimed -= len(part.data)
            if len(part.data):
                columns = to_columns(layout, part.data, _origin(part, device_id))
                yield from marker_texts.mended(columns, part) if layout is MSPROFTX else columns
    if unclaimed:
        message = f"{unclaimed} record(s) have a tag that opprof does not decode."
        path = run.files[0].relative_path
        yield Issue("warning", "records_not_decoded", message, path, record_count=unclaimed)


def _origin(block: Block, device_id: int | None) -> dict[str, np.ndarray]:
    origin: dict[str, np.ndarray] = {
        "file_id": block.file_ids,
        "stream_offset": block.stream_offsets,
    }
    if device_id is not None:
        origin["device_id"] = np.full(len(block.data), device_id, np.int16)
    return origin
