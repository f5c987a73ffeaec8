"""Where the launches of an operator capture are."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from os.path import isdir
from pathlib import Path

INFO = "op_basic_info.txt"
PASS_FILE = re.compile(r"DeviceProf([1-9]\d{0,2})\.bin")
MOST_LAUNCH_DEPTH = 3

_ANY, _NUMBER, _DEVICE = r"(?!\.|__MACOSX$).+", r"\d+", r"device\d+"
_LAUNCH_LAYOUTS = ((), (_NUMBER,), (_ANY, _NUMBER), (_DEVICE, _ANY, _NUMBER))
_RANGE_LAYOUT = ("tmp_dump", _DEVICE, _NUMBER, _NUMBER)


def parts_at(folder: Path) -> list[Path]:
    ranges = [folder / "tmp_dump"] if range_folders(folder) else []
    parts = [*launch_folders(folder), *ranges]
    return [*parts, *lost_folders(folder)] if parts else []


def launch_folders(root: Path) -> list[Path]:
    """The folders that hold a `dump/`, in the vendor's layouts or in one kernel's folder."""
    for layout in _LAUNCH_LAYOUTS[:1], _LAUNCH_LAYOUTS[1:]:
        found = [place for names in layout for place in _below(root, names) if _is_launch(place)]
        if found:
            return found
    return []


def range_folders(root: Path) -> list[Path]:
    """The raw data of range replay, which the vendor's parser had not yet dealt to the launches."""
    return [place for place in _below(root, _RANGE_LAYOUT) if _has_dump_files(place)]


def lost_folders(root: Path) -> dict[Path, str]:
    """Where a capture may have had launches, with why each gives none."""
    layouts = (*_LAUNCH_LAYOUTS[1:], _RANGE_LAYOUT) if not _is_launch(root) else ()
    dumps = (at / "dump" for names in layouts[:-1] for at in _below(root, names))
    empty = [dump for dump in dumps if isdir(dump) and not _has_dump_files(dump)]
    ways = {(*names, "dump")[:depth] for names in layouts for depth in range(1, len(names) + 2)}
    closed = [at for names in ways for at in _below(root, names) if not _is_open(at)]
    return dict.fromkeys(empty, "has no dump files") | dict.fromkeys(closed, "cannot be read")


def capture_of(launch: Path, is_one_of_several: bool = False) -> Path:
    """The vendor keeps several launches in `<kernel>/<n>/` or `device<id>/<kernel>/<n>/`."""
    is_named = any(each.name.startswith("OPPROF_") for each in launch.parents[:MOST_LAUNCH_DEPTH])
    if not (launch.name.isdigit() and (is_one_of_several or is_named)):
        return launch
    if launch.parent.name.startswith("OPPROF_"):
        return launch.parent
    root = launch.parent.parent
    return root.parent if re.fullmatch(_DEVICE, root.name) else root


def files_in(folder: Path) -> dict[str, Path]:
    """By name. A folder that is missing has none."""
    try:
        with os.scandir(folder) as entries:
            names = sorted(entry.name for entry in entries if not isdir(entry))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    return {name: folder / name for name in names if not name.startswith(".")}


def natural_order(path: str) -> list[str | int]:
    """Launch 10 comes after launch 9."""
    parts = re.split(r"([0-9]{1,18})", path)
    return [int(part) if position % 2 else part for position, part in enumerate(parts)]


def _is_launch(folder: Path) -> bool:
    return _has_dump_files(folder / "dump")


def _is_open(folder: Path) -> bool:
    try:
        os.scandir(folder).close()
    except PermissionError:
        return False
    return True


def _has_dump_files(folder: Path) -> bool:
    try:
        names = os.listdir(folder)  # noqa: PTH208
    except OSError:
        return False
    return any(name in (INFO, "duration.bin") or PASS_FILE.fullmatch(name) for name in names)


def _below(folder: Path, names: tuple[str, ...]) -> Iterator[Path]:
    if not names:
        yield folder
        return
    try:
        with os.scandir(folder) as entries:
            children = [e.name for e in entries if re.fullmatch(names[0], e.name) and isdir(e)]
    except PermissionError:
        return
    for child in sorted(children, key=natural_order):
        yield from _below(folder / child, names[1:])
