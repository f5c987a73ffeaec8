"""A `PROF_*` folder, from its files to rows for the raw tables."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from opprof.etl.capture import Decoded, Issue, Rows, SourceFile, fingerprint
from opprof.etl.records.columns import to_columns
from opprof.etl.records.layout import CAPTURE_ID, FILE_ID, Field, Layout, Table
from opprof.etl.system.chips import scheduler_of
from opprof.etl.system.dictionaries import read_lines
from opprof.etl.system.framing import Block, read_records
from opprof.etl.system.host_layouts import LONG_CAPTURE_OP_INFO
from opprof.etl.system.layouts import IN_DEVICE_FOLDER, IN_HOST_FOLDER, TEXT_TABLES, layouts_of
from opprof.etl.system.long_records import read_long_records
from opprof.etl.system.metadata import Folder
from opprof.etl.system.streams import Run, Stream, find_lost_tails, find_streams, split_at_breaks

_FOLDER_NAME = re.compile(r"host|device_(\d{1,3})")
_DEVICE_ID = Field("device_id", "i2", 0, "The device that wrote the record.")
_SMALLEST_RECORD = min(layout.size for layout in (*IN_HOST_FOLDER, *IN_DEVICE_FOLDER))


class SystemCapture:
    kind = "system"

    @staticmethod
    def parts_at(folder: Path) -> list[Path]:
        """Judged by content, since people rename folders."""
        has_data = any(
            any(path.is_file() for path in part.glob(pattern))
            for part, _ in _parts(folder)
            for pattern in ("start_info*", "sample.json", "data/*.slice_*")
        )
        return [folder] if has_data else []

    @staticmethod
    def raw_tables() -> Iterator[Table]:
        for layout in IN_HOST_FOLDER:
            yield from layout.tables((CAPTURE_ID, FILE_ID))
        for layout in IN_DEVICE_FOLDER:
            yield from layout.tables((CAPTURE_ID, _DEVICE_ID, FILE_ID))

    def __init__(self, root: Path) -> None:
        self.root = root
        self.options: dict[str, object] = {}
        parts = _parts(root)
        self._empty = [path for path, _ in parts if not any(p.is_file() for p in path.rglob("*"))]
        self._folders = [Folder.read(*part) for part in parts if part[0] not in self._empty]
        for folder in self._folders:
            scheduler_of(folder)
        self._folder_issues = list(self._check_folders())
        self.fingerprints = [fingerprint(self.kind, *folder.identity) for folder in self._folders]

        self.files: list[SourceFile] = []
        self._bytes_of_kind = Counter[str]()
        self._streams: list[tuple[Folder, Stream, dict[int, SourceFile]]] = []
        for folder in self._folders:
            for name in folder.documents:
                self._add_file(folder.file(name), name)
            for stream in find_streams(folder.path / "data"):
                slices = {n: self._add_file(path, stream.kind) for n, path in stream.slices.items()}
                self._streams.append((folder, stream, slices))
        self.key_count = self._bytes_of_kind.total() // _SMALLEST_RECORD + 1024

    def decode(self) -> Iterator[Decoded]:
        yield from self._folder_issues
        for folder in self._folders:
            yield from folder.issues
            yield from find_lost_tails(folder.path / "data", self.root)
            documents = {name: json.dumps(value) for name, value in folder.documents.items()}
            yield Rows("folder_metadata", [{"device_id": folder.device_id, **documents}])
        for folder, stream, slices in self._streams:
            layouts = layouts_of(folder, stream.kind)
            if not layouts and stream.kind not in TEXT_TABLES:
                yield from _not_decoded(stream, list(slices.values()))
                continue
            runs, issues = split_at_breaks(slices)
            yield from issues
            for run in runs:
                if layouts:
                    yield from _decode_records(run, layouts, folder.device_id)
                else:
                    yield from read_lines(run, TEXT_TABLES[stream.kind])

    def _add_file(self, path: Path, kind: str) -> SourceFile:
        relative_path = path.relative_to(self.root).as_posix()
        size, offset = path.stat().st_size, self._bytes_of_kind[kind]
        self._bytes_of_kind[kind] += size
        self.files.append(SourceFile(path, relative_path, size, len(self.files), offset))
        return self.files[-1]

    def _check_folders(self) -> Iterator[Issue]:
        for path in self._empty:
            yield Issue("data_loss", "folder_empty", "The folder has no files.", path.name)
        first, has_devices = self._folders[0], self._folders[-1].device_id is not None
        if first.device_id is not None:
            message = "There is no host folder, so tasks have no names and no launches."
            yield Issue("data_loss", "host_missing", message, "host")
        elif first.counts_host_ticks and "host_start" not in first.documents:
            if not has_devices:
                first.require_host_clock()
            message = "The file is missing, so a device's copy anchors the host clock."
            yield Issue("info", "host_clock_borrowed", message, "host/host_start.log")
        if not has_devices:
            message = "There is no device folder, so there are no tasks or kernels."
            yield Issue("warning", "device_missing", message)


def _parts(root: Path) -> list[tuple[Path, int | None]]:
    """The host folder, then the device folders with their ids."""
    names = ((path, _FOLDER_NAME.fullmatch(path.name)) for path in root.iterdir())
    parts = [(path, name[1]) for path, name in names if name and path.is_dir()]
    parts.sort(key=lambda part: int(part[1] or -1))
    return [(path, int(number) if number else None) for path, number in parts]


def _not_decoded(stream: Stream, files: list[SourceFile]) -> Iterator[Issue]:
    if size := sum(file.size for file in files):
        message = f"opprof does not decode {stream.kind}: {size} bytes in {len(files)} file(s)."
        yield Issue("warning", "stream_not_decoded", message, files[0].relative_path)


def _decode_records(
    run: Run, layouts: Sequence[Layout], device_id: int | None
) -> Iterator[Decoded]:
    unclaimed = 0
    read = read_long_records if layouts[0] is LONG_CAPTURE_OP_INFO else read_records
    for block in read(run, layouts[0]):
        if isinstance(block, Issue):
            yield block
            continue
        unclaimed += len(block.data)
        for layout in layouts:
            part = block.where(layout.when.matches(block.data)) if layout.when else block
            unclaimed -= len(part.data)
            if len(part.data):
                yield from to_columns(layout, part.data, _origin(part, device_id))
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
