"""Which files make a launch, and which launches a capture."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from opprof.etl.files import why_unreadable
from opprof.etl.sources.charts import NAME
from opprof.etl.sources.msprof_op.folders import (
    MOST_LAUNCH_DEPTH,
    capture_of,
    files_in,
    launch_folders,
    range_folders,
)
from opprof.etl.sources.op_reports.forms import (
    CHARTS,
    INFO,
    NO_LAUNCH,
    NO_LAUNCH_REASON,
    REPORTS,
    UNREADABLE,
    VENDOR_NAME,
    form_of,
)
from opprof.etl.sources.source import Group, Skipped

Forms = Mapping[Path, str]

_NOT_READ = {
    NO_LAUNCH: NO_LAUNCH_REASON,
    UNREADABLE: "has the name of an msprof op report, but does not have the columns of that "
    "report.",
}
_NO_INFO = "names no kernel, and there is no OpBasicInfo.csv next to it. Load the whole folder."


def gather(forms: Forms, raw_roots: Collection[Path]) -> Iterator[Group | Skipped]:
    folders: dict[Path, dict[Path, str]] = defaultdict(dict)
    for path in sorted(forms):
        folders[path.parent][path] = forms[path]

    ranges = [root for root in raw_roots if range_folders(root)]
    captures: dict[Path, dict[Path, str]] = defaultdict(dict)
    for folder, files in folders.items():
        if _is_raw(folder, raw_roots, ranges):
            continue
        for launch in _launches(_with_info(folder, files)):
            if isinstance(launch, Skipped):
                yield launch
            else:
                captures[launch.root].update(launch.forms)
    yield from (Group(root, files) for root, files in captures.items())


def _is_raw(folder: Path, raw_roots: Collection[Path], ranges: Collection[Path]) -> bool:
    """Whether this search has found the dump that the folder's files were made from."""
    above = (folder, *folder.parents[:MOST_LAUNCH_DEPTH])
    if not any(each in raw_roots for each in above):
        return False
    is_of_range = folder.name.isdigit() and any(each in ranges for each in above)
    has_dump = bool(launch_folders(folder)) and (folder in raw_roots or folder.name.isdigit())
    return is_of_range or has_dump


def _with_info(folder: Path, files: Forms) -> Forms:
    """Only OpBasicInfo.csv says what was launched, so a report named alone brings its folder's."""
    if INFO in files.values() or set(REPORTS).isdisjoint(files.values()):
        return files
    named = (path for name, path in files_in(folder).items() if VENDOR_NAME.fullmatch(name))
    readable = (path for path in named if not why_unreadable(path) and path.is_file())
    beside = {path: form for path in readable if (form := form_of(path)) in REPORTS}
    return {**beside, **files} if list(beside.values()).count(INFO) == 1 else files


def _launches(files: Forms) -> Iterator[Group | Skipped]:
    """Those of one folder. If it has several, a report goes with the one that is named like it."""
    infos = [path for path, form in files.items() if form == INFO]
    left = {path: form for path, form in files.items() if form != INFO}
    for info in infos:
        own = {info: INFO}
        for form in (*REPORTS[1:], CHARTS):
            paths = [path for path in left if left[path] == form]
            alike = [path for path in paths if _label(path, form) == _label(info, INFO)]
            chosen = paths if len(paths) == len(infos) == 1 else alike
            if len(chosen) == 1:
                own[chosen[0]] = left.pop(chosen[0])
        yield Group(_root_of(info) if len(infos) == 1 else info, own)
    charts = [path for path, form in left.items() if form == CHARTS and not infos]
    for path in charts:
        is_folders = len(charts) == 1 and path.name == NAME
        yield Group(capture_of(path.parent) if is_folders else path, {path: left.pop(path)})
    for path, form in left.items():
        if form in (CHARTS, NO_LAUNCH) and infos:
            continue
        doubt = (
            "is one of several reports of the same kind in its folder. Keep each launch in its own "
            "folder."
        )
        reason = _NOT_READ.get(form) or (doubt if infos else _NO_INFO)
        yield Skipped(path, reason, is_lost=True)


def _label(path: Path, form: str) -> str:
    """What its name has besides that of its report."""
    return path.name.lower().replace(form.removeprefix("csv/").lower(), "")


def _root_of(info: Path) -> Path:
    """The vendor puts the time into the names of a capture that has several launches."""
    return capture_of(info.parent, is_one_of_several=bool(re.search(r"_\d{17}", info.name)))
