"""The `host/` and `device_<d>/` folders of a capture, and those that it lacks."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from opprof.etl.sources.capture import Issue
from opprof.etl.sources.msprof.chips import scheduler_of
from opprof.etl.sources.msprof.metadata import Folder, MissingFileError

FOLDER_NAME = re.compile(r"host|device_(\d{1,3})")


def is_capture(root: Path) -> bool:
    return any(has_records(folder) for folder, _ in side_folders(root))


def has_records(folder: Path) -> bool:
    """Whether it has what `host/` and `device_<d>/` have."""
    patterns = ("start_info*", "sample.json", "data/*.slice_*")
    return any(os.path.isfile(path) for each in patterns for path in folder.glob(each))


def side_folders(root: Path) -> list[tuple[Path, int | None]]:
    """The host folder, then the device folders with their ids."""
    names = ((path, FOLDER_NAME.fullmatch(path.name)) for path in root.iterdir())
    parts = [(path, name[1]) for path, name in names if name and os.path.isdir(path)]
    parts.sort(key=lambda part: int(part[1] or -1))
    return [(path, int(number) if number else None) for path, number in parts]


def read_folders(root: Path) -> tuple[list[Folder], list[Issue]]:
    """A folder that lacks its clock or its settings is left out, as long as another has them."""
    folders, issues, errors, sides = [], [], [], side_folders(root)
    for path, device_id in sides:
        if not any(map(os.path.isfile, path.rglob("*"))):
            issues.append(Issue("data_loss", "folder_empty", "The folder has no files.", path.name))
            continue
        try:
            folders.append(Folder.read(path, device_id, sides[-1] if device_id is None else None))
        except MissingFileError as error:
            errors.append(error)
            message = f"The file is missing, empty or unreadable, so {path.name} was skipped."
            where = error.path.relative_to(root).as_posix()
            issues.append(Issue("data_loss", "metadata_missing", message, where))
    if not folders:
        raise errors[0]
    folders, foreign = _of_one_process(folders)
    issues += foreign
    for folder in folders:
        scheduler_of(folder)
    return folders, [*issues, *_missing_sides(folders, [device_id for _, device_id in sides])]


def _of_one_process(folders: list[Folder]) -> tuple[list[Folder], list[Issue]]:
    """Task ids begin alike in every process, so a stranger's tasks would take this one's names."""
    first, own, issues = folders[0], [], []
    for folder in folders:
        if difference := _difference(first, folder):
            message = (
                "The folder was skipped, because it does not belong to the same capture as "
                f"{first.path.name}: {difference}."
            )
            issues.append(Issue("data_loss", "folder_foreign", message, folder.path.name))
        else:
            own.append(folder)
    return own, issues


def _difference(first: Folder, other: Folder) -> str | None:
    for key, words in (("pid", "belongs to process"), ("hostname", "was recorded on")):
        expected, found = first.text("info", key), other.text("info", key)
        if expected and found and expected != found and "NA" not in (expected, found):
            return f"it {words} {found}, and not {expected}"
    # Without the host's folder to span them, a process can use its devices one after the other.
    is_apart = first.ended_before(other) or other.ended_before(first)
    return "it was recorded at another time" if is_apart and first.device_id is None else None


def _missing_sides(folders: list[Folder], present: list[int | None]) -> Iterator[Issue]:
    first, has_devices = folders[0], folders[-1].device_id is not None
    if first.device_id is not None:
        which = "usable " if None in present else ""
        message = f"There is no {which}host folder, so tasks have no names and no launches."
        yield Issue("data_loss", "host_missing", message, "host")
    elif first.counts_host_ticks and "host_start" not in first.documents:
        if not has_devices:
            first.require_host_clock()
        message = (
            "The file is missing, so the copy in a device folder is used to convert host times."
        )
        yield Issue("info", "host_clock_borrowed", message, "host/host_start.log")
    if not has_devices:
        which = "" if present[-1] is None else "usable "
        message = f"There is no {which}device folder, so there are no tasks or kernels."
        yield Issue("warning", "device_missing", message)
