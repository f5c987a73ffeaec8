"""What looks like a capture but gives none, with the reason."""

from __future__ import annotations

import re
from pathlib import Path

from opprof.etl.files import why_unreadable
from opprof.etl.sources import archives
from opprof.etl.sources.registry import in_folders
from opprof.etl.sources.source import Skipped


def is_capture_name(name: str) -> bool:
    return any(re.fullmatch(rf"\.?({each.names})", name) for each in in_folders())


def bad_link(link: Path) -> Skipped:
    is_capture = is_capture_name(link.name)
    return Skipped(link, f"is {why_unreadable(link)}, so nothing is loaded from it.", is_capture)


def link_in_archive(link: Path) -> Skipped:
    reason = (
        "is a link or a device file, and was not unpacked. Use `tar -h` to pack the targets of "
        "links."
    )
    return Skipped(link, reason, is_capture_name(link.name))


def unopened_file(path: Path, is_unpacked: bool) -> Skipped | None:
    """None if it is not an archive or a database."""
    if archives.has_other_suffix(path):
        return Skipped(path, f"was not opened. {archives.OTHER_FORMAT}")
    if not archives.has_suffix(path) and path.suffix != ".duckdb":
        return None
    if is_unpacked:
        return Skipped(
            path, "was not opened, because it is inside an archive. Unpack the outer archive first."
        )
    if path.suffix == ".duckdb":
        pattern = path.with_name("*.duckdb")
        return Skipped(path, f"was not opened. To merge databases, give {pattern}.")
    return Skipped(path, "was not opened. To load it, give its path directly.")


def failed_run(folder: Path) -> Skipped:
    reason = "contains no raw data. The profiler failed or was killed, or the copy is incomplete."
    return Skipped(folder, reason, is_lost=True)


def hidden_captures(folder: Path) -> Skipped:
    return Skipped(folder, "is hidden, and was not searched. To load it, give its path directly.")
