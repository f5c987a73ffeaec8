"""One launch's files, and the text that describes it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from opprof.etl.sources.capture import Issue
from opprof.etl.sources.msprof_op.folders import (
    INFO,
    PASS_FILE,
    files_in,
    launch_folders,
    lost_folders,
    natural_order,
    range_folders,
)
from opprof.etl.sources.msprof_op.layouts import DURATION, TIME_STAMPS
from opprof.etl.sources.msprof_op.vendor_files import VendorFiles

_FREQUENCIES = "freq.txt"
_RANGE_LAUNCHES = "output.txt"
_LISTED_LAUNCH = re.compile(r".*/(device\d+/(?!\.\.?/)[^/\\\0]+/\d+)/dump/?")


@dataclass(frozen=True)
class RangePiece:
    """The launch's place among the kernels whose records share a range's files."""

    folder: Path
    number: int
    count: int


@dataclass
class Dump:
    root: Path
    path: str
    """The way from the capture's root to the launch's folder."""
    files: dict[str, Path] = field(default_factory=dict)
    piece: RangePiece | None = None
    issues: list[Issue] = field(default_factory=list)

    @cached_property
    def passes(self) -> dict[int, Path]:
        numbered = ((PASS_FILE.fullmatch(name), path) for name, path in self.files.items())
        return dict(sorted((int(name[1]), path) for name, path in numbered if name))

    @property
    def last_pass(self) -> int:
        return max(self.passes, default=0)

    @cached_property
    def info(self) -> dict[str, str]:
        """The `key=value` lines, in the order in which they were written."""
        lines = (line for name in (INFO, _FREQUENCIES) for line in self.text(name).split("\n"))
        pairs = (line.partition("=") for line in lines)
        return {key.strip(): value.strip() for key, equals, value in pairs if equals}

    @cached_property
    def vendor_files(self) -> VendorFiles:
        return VendorFiles(self.root / self.path, self.info)

    def read(self, name: str) -> bytes:
        """Empty if the file is missing, or cannot be read, which decoding reports."""
        try:
            return self.files[name].read_bytes()
        except (KeyError, OSError):
            return b""

    def text(self, name: str) -> str:
        return "\n".join(self.read(name).decode("utf-8-sig", "replace").splitlines())

    def place_of(self, name: str = "") -> str:
        """Where a file is, or should be, from the capture's root."""
        path = self.files.get(name, self.root / self.path / "dump" / name)
        return path.relative_to(self.root).as_posix()


def find_dumps(root: Path) -> tuple[list[Dump], list[Issue]]:
    """Every launch in path order, and the trouble that belongs to none of them."""
    paths = (folder.relative_to(root).as_posix() for folder in launch_folders(root))
    dumps = {path: Dump(root, path, files_in(root / path / "dump")) for path in paths}
    issues = [issue for folder in range_folders(root) for issue in _deal(root, folder, dumps)]
    for folder, cause in sorted(lost_folders(root).items()):
        where = folder.relative_to(root).as_posix()
        if where.removesuffix("/dump") not in dumps:
            issues.append(Issue("data_loss", "launch_lost", f"The folder {cause}.", where))
    return [dumps[path] for path in sorted(dumps, key=natural_order)], issues


def _deal(root: Path, folder: Path, dumps: dict[str, Dump]) -> Iterator[Issue]:
    """Give a range's files to each launch that its `output.txt` lists."""
    shared = Dump(root, ".", files_in(folder))
    stamps = {name: at for name, at in files_in(folder.parents[1]).items() if name == TIME_STAMPS}
    lines = [text for line in shared.text(_RANGE_LAUNCHES).split("\n") if (text := line.strip())]
    listed = [_LISTED_LAUNCH.fullmatch(line) for line in lines]
    if not lines or any(not at and line != "-1" for at, line in zip(listed, lines, strict=True)):
        message = (
            "The list of the launches in the range is missing or damaged, so these launches have "
            "no counters."
        )
        where = (folder / _RANGE_LAUNCHES).relative_to(root).as_posix()
        yield Issue("data_loss", "range_unlisted", message, where)
        return
    for number, launch in enumerate(listed):
        if launch:
            dump = dumps.setdefault(launch[1], Dump(root, launch[1]))
            # A parser that was stopped halfway may have left partial copies.
            own = {n: at for n, at in dump.files.items() if n != DURATION and "DeviceProf" not in n}
            dump.files = {**own, **shared.files, **stamps}
            dump.piece = RangePiece(folder, number, len(lines))
