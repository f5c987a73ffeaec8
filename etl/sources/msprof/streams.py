"""Finding the streams of a `host/` or `device_<d>/` folder, and the breaks in them."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

from opprof.etl.files import why_unreadable
from opprof.etl.sources.capture import CaptureFile, Issue

_SLICE_NAME = re.compile(
    r"((?P<lifetime>aging|unaging)\.)?(?P<kind>.+?)(\.\d+)?\.slice_(?P<number>\d+)"
)
_NO_SLICE = " (not a slice)"
_NOT_INPUT = re.compile(r"\..*|.*\.(done|complete)|Thumbs\.db|desktop\.ini")


@dataclass(frozen=True)
class Stream:
    """The files that share a name but for their slice number."""

    kind: str
    slices: dict[int, Path]
    """Those that can be read."""
    unreadable: dict[int, Path]

    @property
    def is_sliced(self) -> bool:
        return not self.kind.endswith(_NO_SLICE)


@dataclass
class Run:
    """Slices that follow each other with no byte missing between them."""

    files: list[CaptureFile]
    starts_whole: bool
    """The first byte is known to begin a record."""
    ends_whole: bool = True
    """Nothing is known to be missing after the last byte."""


def is_clutter(path: Path) -> bool:
    return bool(_NOT_INPUT.fullmatch(path.name))


def find_streams(data: Path) -> Iterator[Stream]:
    """Streams in `data`, unaging before aging. A file that is no slice is a stream of its own."""
    found: dict[tuple[str, bool, str], dict[int, Path]] = defaultdict(dict)
    for path in sorted(data.iterdir()) if data.is_dir() else ():
        if is_clutter(path) or os.path.isdir(path):
            continue
        if name := _SLICE_NAME.fullmatch(path.name):
            stem = path.name.rpartition(".")[0]
            found[name["kind"], name["lifetime"] == "aging", stem][int(name["number"])] = path
        else:
            found[path.name + _NO_SLICE, False, path.name][0] = path
    for (kind, _, _), slices in sorted(found.items()):
        unreadable = {number: path for number, path in slices.items() if why_unreadable(path)}
        readable = {number: slices[number] for number in sorted(slices.keys() - unreadable)}
        yield Stream(kind, readable, unreadable)


def find_lost_tails(data: Path, root: Path) -> Iterator[Issue]:
    """Streams whose last slices, or all, are known only from their `.done` files."""
    present: dict[str, int] = {}
    stated: dict[str, dict[int, Path]] = defaultdict(dict)
    for path in data.iterdir() if data.is_dir() else ():
        name = path.name.removesuffix(".done")
        if (parts := _SLICE_NAME.fullmatch(name)) and not name.startswith("."):
            stem, number = name.rpartition(".")[0], int(parts["number"])
            if name == path.name:
                present[stem] = max(number, present.get(stem, 0))
            else:
                stated[stem][number] = path.with_name(name)
    for stem, slices in sorted(stated.items()):
        later = [path for number, path in sorted(slices.items()) if number > present.get(stem, -1)]
        if lost := [path for path in later if _stated_size(path)]:
            message = f"{len(lost)} slice(s), starting with this one, were written but are missing."
            yield Issue(
                "data_loss", "slices_missing", message, lost[0].relative_to(root).as_posix()
            )


def split_at_breaks(
    slices: dict[int, CaptureFile], unreadable: Collection[int] = ()
) -> tuple[list[Run], list[Issue]]:
    """Cut a stream where a slice is missing or short, so that no record is joined across a loss."""
    first_number, first = next(iter(slices.items()))
    runs, issues = [Run([first], starts_whole=first_number == 0)], []
    if first_number - 1 in unreadable:
        message = "The slice before this one cannot be read."
        issues.append(Issue("data_loss", "slices_missing", message, first.relative_path, 0))
    elif first_number:
        message = (
            f"The stream begins at slice {first_number}. The profiler deletes the oldest slices "
            "when it reaches its storage limit."
        )
        issues.append(Issue("data_loss", "slices_aged", message, first.relative_path, 0))
    cut = {number: issue for number, file in slices.items() if (issue := _cut_short(file))}
    issues += cut.values()
    for (before, _), (number, file) in pairwise(slices.items()):
        if number > before + 1:
            message = f"{number - before - 1} slice(s) before this one are missing."
            issues.append(Issue("data_loss", "slices_missing", message, file.relative_path, 0))
        if number > before + 1 or before in cut:
            runs[-1].ends_whole = False
            runs.append(Run([], starts_whole=False))
        runs[-1].files.append(file)
    runs[-1].ends_whole = max(slices) not in cut and max(slices) + 1 not in unreadable
    return runs, issues


def find_overlong(files: Iterable[CaptureFile]) -> Iterator[Issue]:
    """Slices of records with more in them than was written, other than zeros."""
    for file in files:
        if 0 < (written := _stated_size(file.path)) < file.size:
            with file.path.open("rb") as source:
                source.seek(written)
                if any(block.strip(b"\0") for block in iter(partial(source.read, 2**20), b"")):
                    message = f"The file has {file.size} bytes, but {written} were written."
                    yield Issue("data_loss", "slice_overlong", message, file.relative_path, written)


def find_unclosed(streams: Sequence[Sequence[CaptureFile]]) -> list[CaptureFile]:
    """The last slices that lack a `.done`, unless a copy has left out every one."""
    closed = [[os.path.lexists(_marker_of(file.path)) for file in files] for files in streams]
    lasts = (files[-1] for files, each in zip(streams, closed, strict=True) if not each[-1])
    return list(lasts) if any(map(any, closed)) else []


def _marker_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.done")


def _cut_short(file: CaptureFile) -> Issue | None:
    if (written := _stated_size(file.path)) <= file.size:
        return None
    message = f"The file has {file.size} bytes, but {written} were written. Copy it again."
    return Issue("data_loss", "slice_cut", message, file.relative_path, file.size)


def _stated_size(path: Path) -> int:
    """What the file's `.done` says, or 0."""
    marker = _marker_of(path)
    is_readable = not why_unreadable(marker) and marker.is_file()
    stated = re.search(rb"filesize:\s*(\d{1,18})", marker.read_bytes()) if is_readable else None
    return int(stated[1]) if stated else 0
