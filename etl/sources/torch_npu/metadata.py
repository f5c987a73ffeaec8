"""The JSON files that the profiler writes when it stops."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from opprof.etl.sources.capture import Issue
from opprof.etl.sources.torch_npu.privacy import kept_json

TOLD_BY = {
    "info": "the rank, the settings and the versions",
    "metadata": "the parallel groups and the world size",
}
"""What may be unknown without each file, in the order of `read_documents`."""

_INFO_NAME = re.compile(r"profiler_info(_\d+)?\.json")
_METADATA_NAME = "profiler_metadata.json"
_MOST_BYTES = 2**26


@dataclass(frozen=True)
class Document:
    path: Path
    content: dict[str, Any] | None
    fault: str | None = None
    """Why a file that is there has no content."""

    @classmethod
    def read(cls, path: Path) -> Document:
        if not path.is_file():
            return cls(path, None)
        if path.stat().st_size > _MOST_BYTES:
            return cls(path, None, f"larger than {_MOST_BYTES // 2**20} MiB")
        try:
            content = json.loads(path.read_text("utf-8-sig", errors="replace"))
        except (ValueError, RecursionError) as error:
            return cls(path, None, f"not valid JSON ({error})")
        if not isinstance(content, dict):
            return cls(path, None, "not a JSON object")
        return cls(path, content)

    def kept_json(self, name: str) -> str | None:
        return None if self.content is None else kept_json(name, self.content)

    def lacks_activity(self, name: str) -> bool:
        """Whether the profiler is known not to have recorded `CPU`, or `NPU`."""
        try:
            activities = (self.content or {})["config"]["common_config"]["activities"]
        except (KeyError, TypeError):
            return False
        return isinstance(activities, list) and f"ProfilerActivity.{name}" not in activities

    def lacks_mindspore_activity(self, name: str) -> bool:
        try:
            return name not in (self.content or {})["profiler_parameters"]["activities"]
        except (KeyError, TypeError):
            return False

    def issues(self, unknown: str) -> list[Issue]:
        if self.content is not None:
            return []
        code = "profiler_json_unreadable" if self.fault else "profiler_json_missing"
        message = f"The file is {self.fault or 'missing'}, so {unknown} may be unknown."
        return [Issue("warning", code, message, self.path.name)]


def info_files(root: Path) -> list[Path]:
    return sorted(path for path in root.iterdir() if _INFO_NAME.fullmatch(path.name))


def has_documents(root: Path) -> bool:
    return bool(info_files(root)) or (root / _METADATA_NAME).is_file()


def read_documents(root: Path) -> tuple[Document, Document]:
    """`profiler_info*.json` and `profiler_metadata.json`."""
    info = next(iter(info_files(root)), root / "profiler_info.json")
    return Document.read(info), Document.read(root / _METADATA_NAME)
