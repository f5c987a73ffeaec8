"""Which files make a launch, and which launches a capture."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from opprof.etl.files import why_unreadable
from opprof.etl.sources.msprof_op.folders import files_in, launch_folders, range_folders
from opprof.etl.sources.op_reports.forms import (
    CHARTS,
    INFO,
    REPORTS,
    SIMULATED,
    UNREADABLE,
    VENDOR_NAME,
    form_of,
)
from opprof.etl.sources.source import Group, Skipped

Forms = Mapping[Path, str]

_SIMULATOR = "holds the simulator's output, which opprof does not read."
_NOT_READ = {
    CHARTS: "holds only the vendor's charts. Send the folder with its dump/ or its CSV files.",
    UNREADABLE: "is named as a report of msprof op, but does not have the columns of one.",
}
_NO_INFO = "names no kernel, and has no OpBasicInfo.csv beside it. Send the whole folder."
_MOST_LAUNCH_DEPTH = 3


def gather(forms: Forms, raw_roots: Collection[Path]) -> Iterator[Group | Skipped]:
    folders: dict[Path, dict[Path, str]] = defaultdict(dict)
    simulated = {path: _simulated_in(path, form) for path, form in forms.items()}
    yield from (Skipped(at, _SIMULATOR) for at in sorted(set(filter(None, simulated.values()))))
    for path in sorted(path for path in forms if not simulated[path]):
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


def _simulated_in(path: Path, form: str) -> Path | None:
    """The output folder of `msprof op simulator` that it is in."""
    capture = _named_capture(path.parent, _MOST_LAUNCH_DEPTH + 2)
    for folder in path.parents[:2]:
        is_inside = capture and folder.is_relative_to(capture)
        if folder.name == "simulator" and (is_inside or form == CHARTS):
            return capture or folder
    return (capture or path.parent) if form == SIMULATED else None


def _named_capture(folder: Path, depth: int) -> Path | None:
    above = (folder, *folder.parents[:depth])
    return next((each for each in above if each.name.startswith("OPPROF_")), None)


def _is_raw(folder: Path, raw_roots: Collection[Path], ranges: Collection[Path]) -> bool:
    """Whether this search has found the dump that the folder's files were made from."""
    above = (folder, *folder.parents[:_MOST_LAUNCH_DEPTH])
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
        for form in REPORTS[1:]:
            paths = [path for path in left if left[path] == form]
            alike = [path for path in paths if _label(path, form) == _label(info, INFO)]
            chosen = paths if len(paths) == len(infos) == 1 else alike
            if len(chosen) == 1:
                own[chosen[0]] = left.pop(chosen[0])
        yield Group(_root_of(info) if len(infos) == 1 else info, own)
    for path, form in left.items():
        if form == CHARTS and infos:
            continue
        doubt = "is one of several like reports in its folder. Keep each launch in its own."
        reason = _NOT_READ.get(form) or (doubt if infos else _NO_INFO)
        yield Skipped(path, reason, is_lost=form != CHARTS)


def _label(path: Path, form: str) -> str:
    """What its name has besides that of its report."""
    return path.name.lower().replace(form.removeprefix("csv/").lower(), "")


def _root_of(info: Path) -> Path:
    """The vendor keeps several launches in `<kernel>/<n>/` or `device<id>/<kernel>/<n>/`."""
    folder = info.parent
    is_vendors = re.search(r"_\d{17}", info.name) or _named_capture(folder, _MOST_LAUNCH_DEPTH)
    if not (folder.name.isdigit() and is_vendors):
        return folder
    if folder.parent.name.startswith("OPPROF_"):
        return folder.parent
    root = folder.parent.parent
    return root.parent if re.fullmatch(r"device\d+", root.name) else root
