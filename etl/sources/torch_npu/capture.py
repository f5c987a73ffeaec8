"""A `*_ascend_pt` folder, from its files to rows for the raw tables."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from opprof.etl.errors import CaptureError
from opprof.etl.files import why_unreadable
from opprof.etl.sources.capture import Capture, CaptureFile, Decoded, Issue, Rows, fingerprint
from opprof.etl.sources.msprof.capture import SystemCapture
from opprof.etl.sources.torch_npu import layouts
from opprof.etl.sources.torch_npu.folders import (
    FRAMEWORK,
    KEEP_RAW_DATA,
    framework_files,
    system_captures_in,
)
from opprof.etl.sources.torch_npu.metadata import TOLD_BY, read_documents
from opprof.etl.sources.torch_npu.records import decode_file
from opprof.etl.sources.torch_npu.texts import Dictionaries

_IDENTIFYING_BYTES = 46
"""A first range's header, times, number, process and thread."""


class PyTorchCapture:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._info, self._metadata = read_documents(root)
        self._inner_roots = inner_roots = system_captures_in(root)
        paths = _known_first(framework_files(root))
        self._inner: Capture | None = None
        self._inner_fault: str | None = None
        try:
            self._inner = SystemCapture(inner_roots[0]) if inner_roots else None
        except CaptureError as error:
            if not paths:
                raise
            self._inner_fault = str(error).replace(f"{root}{os.sep}", "")
        inner = self._inner
        self.files: list[CaptureFile] = list(inner.files) if inner else []
        if not paths and not any(file.path.parent.name == "data" for file in self.files):
            raise CaptureError(
                f"{root} has no raw data: neither {FRAMEWORK}/ nor the records of a PROF_* "
                f"folder. {KEEP_RAW_DATA}"
            )
        self._record_files = [self._add_file(path) for path in paths]
        for document in (self._info, self._metadata):
            if document.path.is_file():
                self._add_file(document.path)
        self.fingerprints = [*(inner.fingerprints if inner else ()), *self._own_fingerprint()]
        own_keys = sum(file.size for file in self._record_files) // layouts.COLLECTIONS.size
        self.key_count = max(inner.key_count if inner else 1024, own_keys)

    def decode(self) -> Iterator[Decoded]:
        if self._inner:
            yield from self._inner.decode()
        yield from self._missing_parts()
        for path in sorted((self.root / FRAMEWORK).glob("torch.*")):
            if why := why_unreadable(path):
                yield Issue.unreadable(f"{FRAMEWORK}/{path.name}", why)
        yield from self._info.issues(TOLD_BY["info"])
        yield from self._metadata.issues(TOLD_BY["metadata"])
        inner_folder = self._inner.root.name if self._inner else None
        documents = {
            "info": self._info.kept_json("info"),
            "metadata": self._metadata.kept_json("metadata"),
        }
        yield Rows("torch_metadata", [{"inner_folder": inner_folder, **documents}])
        dictionaries = Dictionaries()
        for file in self._record_files:
            yield from decode_file(file, dictionaries)

    def _add_file(self, path: Path) -> CaptureFile:
        relative_path = path.relative_to(self.root).as_posix()
        self.files.append(CaptureFile(path, relative_path, path.stat().st_size, len(self.files), 0))
        return self.files[-1]

    def _own_fingerprint(self) -> Iterator[int]:
        """Of the first record, which a copy has that lacks the `PROF_*` folder or the JSON."""
        if not self._record_files:
            return
        with self._record_files[0].path.open("rb") as file:
            head = file.read(_IDENTIFYING_BYTES)
        # Unrelated captures share a start that was zeroed, or cut within its header.
        if any(head[layouts.HEADER.size :]) or not self._inner:
            yield fingerprint("pytorch", head.hex())

    def _missing_parts(self) -> Iterator[Issue]:
        if not self._record_files and self._info.lacks_activity("CPU"):
            message = "The profiler's activities do not include the CPU, so there are no operators."
            yield Issue("info", "framework_missing", message, FRAMEWORK)
        elif not self._record_files:
            message = f"There is no {FRAMEWORK} folder, so there are no operators. {KEEP_RAW_DATA}"
            yield Issue("data_loss", "framework_missing", message, FRAMEWORK)
        elif self._record_files[0].path.name != layouts.RANGES[0].stream:
            path, message = f"{FRAMEWORK}/{layouts.RANGES[0].stream}", "There are no operators."
            is_expected = self._info.lacks_activity("CPU")
            yield Issue("info" if is_expected else "data_loss", "framework_missing", message, path)
        if self._inner_fault:
            message = f"There are no kernels, because the folder is unusable. {self._inner_fault}"
            yield Issue("data_loss", "prof_unusable", message, self._inner_roots[0].name)
        elif not self._inner and self._info.lacks_activity("NPU"):
            message = "The profiler's activities do not include the NPU, so there are no kernels."
            yield Issue("info", "prof_missing", message)
        elif not self._inner:
            message = "There is no PROF_* folder with raw data, so there are no kernels."
            yield Issue("data_loss", "prof_missing", message)
        for other in self._inner_roots[1:]:
            message = (
                "Only the first PROF_* folder is linked to the PyTorch operators. This folder is "
                "loaded as a separate capture."
            )
            yield Issue("warning", "prof_extra", message, other.name)


def _known_first(paths: list[Path]) -> list[Path]:
    order = {name: place for place, name in enumerate(layouts.STREAMS)}
    return sorted(paths, key=lambda path: order.get(path.name, len(order)))
