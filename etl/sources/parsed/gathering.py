"""Which files make one capture.

Only the vendor's own names and folders are trusted to show that. Any other file that has work is
loaded alone, and the loader then joins those of one recording by their content.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from opprof.etl.sources.parsed import forms
from opprof.etl.sources.parsed.source import BESIDE_RAW_DATA
from opprof.etl.sources.source import Group, Skipped
from opprof.etl.sources.text.traces import is_exported_object
from opprof.etl.sources.torch_npu.folders import FRAMEWORK_OUTPUT, framework_files
from opprof.etl.sources.torch_npu.metadata import has_documents, read_documents

Forms = Mapping[Path, str]

_CANN_OUTPUT = "mindstudio_profiler_output"
_OUTPUT = re.compile(rf"{FRAMEWORK_OUTPUT}|{_CANN_OUTPUT}|analyze|summary|timeline|host|device_\d+")
_WITH_FRAMEWORK = (forms.FRAMEWORK_DB, forms.TRACE, forms.MEMORY_RECORDS, forms.OPERATOR_MEMORY)
_STAMPED = re.compile(r".*_\d{14}.*")
_REPORT = re.compile(
    r"kernel_details|op_summary|task_time|step_trace(_time)?|l2_cache|memory_record"
    r"|operator_memory|npu_(module_)?mem|trace_view|communication(_matrix)?|analysis|msprof"
    r"|soc_pmu|page_fault|ascend_[a-z]+_profiler|(\.[a-z]+)+$"
)
_NEEDED = (
    "Give each rank a folder of its own, with its trace, .db file, kernel_details.csv, "
    "op_summary.csv or communication.json, and load the folders."
)


def gather(files: Forms, raw_folders: Collection[Path]) -> Iterator[Group | Skipped]:
    homes: dict[Path, dict[Path, str]] = defaultdict(dict)
    for path, form in files.items():
        homes[_home_of(path)][path] = form
    raw_in: dict[Path, list[Path]] = defaultdict(list)
    for folder in sorted(raw_folders):
        raw_in[_whole_of(folder)].append(folder)
    recorded = {folder.name for folder in raw_folders if _STAMPED.fullmatch(folder.name)}
    for home, own in homes.items():
        if home in raw_in:
            named = {path: form for path, form in own.items() if _part(path)}
            yield from _beside_raw_data(home, named, raw_in[home])
            renamed = (path for path in own if path not in named and own[path] != forms.SUMMARY)
            yield from _apart({path: own[path] for path in renamed})
        # An export has the name of its capture.
        elif home.name not in recorded:
            yield from _in_home(home, own)


def _home_of(path: Path) -> Path:
    """The folder of the whole capture, where the layout is the vendor's."""
    folder = path.parent
    while _OUTPUT.fullmatch(folder.name) and _is_laid_out(folder):
        folder = folder.parent
    return _whole_of(folder)


def _whole_of(folder: Path) -> Path:
    """A framework's profiler puts CANN's folder inside its own."""
    outer = folder.parent
    is_framework = outer.name.endswith(("_ascend_pt", "_ascend_ms"))
    if folder.name.startswith("PROF_") and (is_framework or (outer / FRAMEWORK_OUTPUT).is_dir()):
        return outer
    return folder


def _is_laid_out(folder: Path) -> bool:
    """People use the plainer names for folders of their own."""
    if folder.name in BESIDE_RAW_DATA:
        return bool(_OUTPUT.fullmatch(folder.parent.name))
    is_plain = folder.name in ("analyze", "host") or folder.name.startswith("device_")
    has_parts = any((folder / name).is_dir() for name in BESIDE_RAW_DATA)
    is_exported = folder.name == "analyze" and is_exported_object(folder / "communication.json")
    return not is_plain or has_parts or is_exported or folder.parent.name.startswith("PROF_")


def _beside_raw_data(home: Path, files: Forms, raw: list[Path]) -> Iterator[Group | Skipped]:
    """Raw data wins, as far as it is there."""
    info = read_documents(home)[0]
    sides = "device_*" if set(files.values()) & set(forms.TIMELINES) else "*"
    is_host_only = framework_files(home) and info.lacks_activity("NPU")
    if not (is_host_only or any(_has_records(folder, sides) for folder in raw)):
        groups = list(_in_home(home, files))
        yield from (
            replace(each, replaces=tuple(raw)) if isinstance(each, Group) else each
            for each in groups
        )
    elif not framework_files(home) and not info.lacks_activity("CPU"):
        own = {
            path: form
            for path, form in files.items()
            if path.parent.name == FRAMEWORK_OUTPUT and form in _WITH_FRAMEWORK
        }
        if set(own.values()) & set(forms.TIMELINES):
            yield Group(home, _best(own), completes=raw[0])


def _has_records(folder: Path, sides: str) -> bool:
    patterns = (f"{sides}/data/*", f"*/{sides}/data/*", "**/dump")
    return any(any(folder.glob(pattern)) for pattern in patterns)


def _in_home(home: Path, files: Forms) -> Iterator[Group | Skipped]:
    files = _latest(files)
    if not _are_of_several(files):
        yield from _together(home, files)
        return
    # People who put several ranks into one folder mark each rank's names alike.
    marked: dict[str, dict[Path, str]] = defaultdict(dict)
    for path, form in files.items():
        marked[f"{path.parent}/{_REPORT.sub('', path.name)}"][path] = form
    for own in marked.values():
        if _are_of_several(own) or not set(own.values()) & set(forms.WITH_WORK):
            kept = {path: form for path, form in own.items() if form != forms.SUMMARY}
            yield from _apart(
                kept, are_among_others=bool(set(files.values()) & set(forms.WITH_WORK))
            )
        else:
            yield from _together(None, own)


def _are_of_several(files: Forms) -> bool:
    """With no vendor's name among them, two files of a form are of two captures."""
    read = [path for path, form in files.items() if form in forms.READ]
    kinds = [f"{path.parent}/{_kind(path)}" for path in read if _part(path)]
    kinds = kinds or [files[path] for path in read]
    return len(set(kinds)) < len(kinds)


def _together(home: Path | None, files: Forms) -> Iterator[Group | Skipped]:
    """Without `home`, they share their folder with the files of other captures."""
    read = _best({path: form for path, form in files.items() if form in forms.READ})
    if not read:
        yield from _apart(files)
        return
    named = [path for path in read if _part(path)]
    with_work = [path for path, form in read.items() if form in forms.WITH_WORK]
    alone = [path for path in with_work if path not in named]
    # The files that show no recording need one to go with.
    if alone == with_work and len({read[path] for path in alone}) == len(alone):
        alone = alone[1:]
    alone += [path for path, form in files.items() if form == forms.CLUSTER_TRACE]
    alone += [path for path, form in files.items() if form == forms.UNREADABLE and not _part(path)]
    yield from _apart({path: files[path] for path in alone})
    own = {path: form for path, form in files.items() if path not in alone}
    own = _best({path: form for path, form in own.items() if form != forms.SUMMARY})
    if not set(own.values()) & {*forms.WITH_WORK, *forms.WITH_MEMORY}:
        yield from _apart(own)
        return
    first, *others = own
    is_loose = first.parent == home and not others and not has_documents(home)
    if is_loose and _part(first):
        is_loose = any(
            files.get(path) != forms.SUMMARY for path in first.parent.glob("[!.]*") if path != first
        )
    yield Group(first if is_loose or not home else home, own)


def _apart(files: Forms, are_among_others: bool = False) -> Iterator[Group | Skipped]:
    """Among others, a report of memory would be a second capture of one of their devices."""
    alone = forms.WITH_WORK if are_among_others else (*forms.WITH_WORK, *forms.WITH_MEMORY)
    summaries = [path for path, form in files.items() if form == forms.SUMMARY]
    if summaries and len(summaries) == len(files):
        yield Skipped(summaries[0], f"has only totals. {_NEEDED}")
    for path, form in files.items():
        if form in alone:
            yield Group(path, {path: form})
        elif form == forms.UNREADABLE:
            yield Skipped(path, f"is {forms.why_unreadable(path)}.", is_lost=True)
        elif form == forms.CLUSTER_TRACE:
            yield Skipped(
                path,
                "combines the traces of several captures. Load the original files of each capture "
                "instead.",
            )
        elif form != forms.SUMMARY:
            yield Skipped(path, f"does not show which capture it belongs to. {_NEEDED}")


def _part(path: Path) -> str | None:
    name = forms.VENDOR_NAME.fullmatch(path.name)
    return name["part"] + name["suffix"] if name else None


def _kind(path: Path) -> str:
    """The same for two files that cannot be parts of one capture's report."""
    part = str(_part(path))
    is_part = "_slice" in part or path.parent.name in (_CANN_OUTPUT, *BESIDE_RAW_DATA)
    return part if is_part else re.sub(r"_\d+", "", part)


def _latest(files: Forms) -> dict[Path, str]:
    """Each export of msprof adds its files to those of the last, under a later time."""
    latest = {}
    for path in sorted(files, key=lambda path: (files[path] in forms.READ, path.name)):
        is_own = _OUTPUT.fullmatch(path.parent.name) or path.parent.name.startswith("PROF_")
        latest[(path.parent, _part(path)) if is_own and _part(path) else path] = path
    return {path: files[path] for path in sorted(latest.values())}


def _best(files: Forms) -> dict[Path, str]:
    """From the best to the least. The framework's files have all that CANN's have, and more."""

    def rank(path: Path) -> tuple[int, bool, Path]:
        form, is_cann = files[path], path.name.startswith(("msprof", "op_summary"))
        is_cann |= path.parent.name != FRAMEWORK_OUTPUT and form not in (forms.TRACE, forms.OPS)
        order = [*forms.READ, forms.UNREADABLE]
        place = order.index(forms.CANN_DB if form == forms.TRACE and is_cann else form)
        return place, is_cann and form != forms.CANN_DB, path

    return {path: files[path] for path in sorted(files, key=rank)}
