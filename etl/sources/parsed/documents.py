"""The profiler's settings, from its JSON files or from a SQLite file's copy of them."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from opprof.etl.sources.capture import CaptureFile, Decoded, Rows, Target
from opprof.etl.sources.parsed.databases import settings_in
from opprof.etl.sources.parsed.layouts import DOCUMENTS
from opprof.etl.sources.sqlite_mark import is_own_sqlite
from opprof.etl.sources.torch_npu.metadata import TOLD_BY, Document, read_documents
from opprof.etl.sources.torch_npu.privacy import kept_json


def documents_in(root: Path) -> dict[str, Document]:
    """Those that are there. People seldom send them along, so a missing one is no issue."""
    documents = zip(TOLD_BY, read_documents(root), strict=True)
    return {name: document for name, document in documents if document.path.is_file()}


def rows_of(documents: Mapping[str, Document], files: Sequence[CaptureFile]) -> Iterator[Decoded]:
    ids = {file.path: file.file_id for file in files}
    for name, document in documents.items():
        yield from document.issues(TOLD_BY[name])
        if content := document.kept_json(name):
            row = {"file_id": ids[document.path], "row_index": 0, "name": name, "content": content}
            yield Rows(DOCUMENTS.table, [row])


def keep_listed_settings(target: Target, file: CaptureFile) -> None:
    """The table has the environment and the user's own keys too."""
    metadata, settings = {}, settings_in(file.path)
    for key, text in settings:
        with suppress(ValueError, TypeError, RecursionError):
            metadata[str(key)] = json.loads(text)
    if (content := kept_json("metadata", metadata)) != "{}":
        _insert(target, file, 0, "metadata", content)
    if is_own_sqlite(file.path):
        _insert(target, file, 1, "export", str(dict(settings).get("opprof_lacks", "")))


def _insert(target: Target, file: CaptureFile, index: int, name: str, content: str) -> None:
    row = f"{file.file_id} AS file_id, {index} AS row_index, '{name}' AS name, ? AS content"
    target.insert(DOCUMENTS.table, f"SELECT {row}", content)
