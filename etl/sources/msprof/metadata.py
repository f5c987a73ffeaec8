"""Reading the small text files that describe a `host/` or `device_<d>/` folder."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from opprof.etl.errors import CaptureError
from opprof.etl.files import why_unreadable
from opprof.etl.sources.capture import Issue

_FILES = {
    "info": "info.json",
    "sample": "sample.json",
    "start_info": "start_info",
    "end_info": "end_info",
    "host_start": "host_start.log",
    "dev_start": "dev_start.log",
}
_SHARED = ("info", "sample", "start_info")
_COPY_AGAIN = "Copy the whole capture again from the machine that recorded it."
_COUNT = re.compile(r"\d{1,18}")
_MICROSECONDS = re.compile(r"\d{1,15}|[1-8]\d{15}")
_MEGAHERTZ = re.compile(r"[1-9]\d{0,2}(\.\d*)?|[1-8]\d{3}(\.\d*)?")


class MissingFileError(CaptureError):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.path = path

    def __str__(self) -> str:
        return f"{self.path} is missing, empty or unreadable. {_COPY_AGAIN}"


@dataclass(frozen=True)
class Folder:
    path: Path
    device_id: int | None
    documents: dict[str, dict[str, Any]]
    """The files that are present, parsed, by the keys of `_FILES`."""
    issues: list[Issue]

    @classmethod
    def read(
        cls, path: Path, device_id: int | None, lender: tuple[Path, int | None] | None = None
    ) -> Folder:
        """`lender` is the path and the id of a folder whose settings stand in for missing ones."""
        folder = cls(path, device_id, {}, [])
        for name in _FILES:
            file = folder.file(name)
            if not _has_text(file) and lender and name in _SHARED:
                message = f"The file is missing, so {lender[0].name}'s copy is used."
                folder.issues.append(
                    Issue("info", "metadata_borrowed", message, f"{path.name}/{file.name}")
                )
                file = cls(*lender, {}, []).file(name)
            if not _has_text(file):
                continue
            try:
                folder.documents[name] = _parse(file)
            except CaptureError:
                if name != "end_info":
                    raise
                message = "The file is damaged, so it is not known when collection ended."
                folder.issues.append(
                    Issue("warning", "end_unreadable", message, f"{path.name}/{file.name}")
                )
        folder._check()
        return folder

    def file(self, name: str) -> Path:
        is_numbered = self.device_id is not None and name != "sample"
        return self.path / (f"{_FILES[name]}.{self.device_id}" if is_numbered else _FILES[name])

    def text(self, name: str, *keys: str | int) -> str:
        """A value of a document as text, which is empty if it is not there."""
        value: Any = self.documents.get(name)
        try:
            for key in keys:
                value = value[key]
        except (LookupError, TypeError):
            return ""
        return "" if value is None else str(value)

    def require(self, pattern: re.Pattern[str], name: str, *keys: str | int) -> str:
        if name not in self.documents:
            raise MissingFileError(self.file(name))
        if not pattern.fullmatch(value := self.text(name, *keys)):
            raise CaptureError(
                f"{self.file(name)} has no usable {keys[-1]} (found {value!r}). {_COPY_AGAIN}"
            )
        return value

    @property
    def chip_id(self) -> int:
        return int(self.require(_COUNT, "info", "platform_version"))

    @property
    def identity(self) -> tuple[str, ...]:
        """What no other recording shares: its process, and its start on two clocks."""
        start = (
            self.text("start_info", key) for key in ("collectionTimeBegin", "clockMonotonicRaw")
        )
        return (*start, self.text("info", "pid"))

    def ended_before(self, other: Folder) -> bool:
        end = self.text("end_info", "collectionTimeEnd")
        start = int(other.text("start_info", "collectionTimeBegin"))
        return bool(_MICROSECONDS.fullmatch(end)) and int(end) < start

    @property
    def counts_host_ticks(self) -> bool:
        """Without a frequency, host time stamps are monotonic nanoseconds already."""
        return bool(self.text("info", "CPU", 0, "Frequency"))

    def require_host_clock(self) -> None:
        self.require(_COUNT, "host_start", "clock_monotonic_raw")
        self.require(_COUNT, "host_start", "cntvct")

    def _check(self) -> None:
        """Refuse what would put every time in the wrong place."""
        self.require(_COUNT, "info", "platform_version")
        self.require(re.compile(".*"), "sample", "devices")
        self.require(_MICROSECONDS, "start_info", "collectionTimeBegin")
        self.require(_COUNT, "start_info", "clockMonotonicRaw")
        if self.counts_host_ticks:
            self.require(_MEGAHERTZ, "info", "CPU", 0, "Frequency")
        if self.device_id is not None or "host_start" in self.documents:
            self.require_host_clock()
        if self.device_id is not None:
            self.require(_MEGAHERTZ, "info", "DeviceInfo", 0, "hwts_frequency")
            self.require(_COUNT, "dev_start", "cntvct")


def _has_text(file: Path) -> bool:
    return not why_unreadable(file) and file.stat().st_size > 0


def _parse(file: Path) -> dict[str, Any]:
    text = file.read_text(encoding="utf-8-sig", errors="replace")
    if ".log" in file.name:
        return dict(re.findall(r"^\s*(\w+)[ \t]*:[ \t]*(.*?)\s*$", text, re.MULTILINE))
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise CaptureError(f"{file} is not valid JSON ({error}). {_COPY_AGAIN}") from error
    if not isinstance(document, dict):
        raise CaptureError(f"{file} does not contain a JSON object. {_COPY_AGAIN}")
    return document
