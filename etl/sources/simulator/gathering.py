"""Which of the simulator's files make a launch, and which launches a capture."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from opprof.etl.sources.charts import NAME
from opprof.etl.sources.msprof_op.folders import capture_of
from opprof.etl.sources.simulator.forms import (
    CORE_NAME,
    CORE_TRACE,
    EXPORT,
    INSTRUCTIONS,
    LINES,
    NOT_NEEDED,
    core_of,
)
from opprof.etl.sources.source import Group, Skipped

_PARTS = ("simulator", "dump")


def gather(forms: Mapping[Path, str], _: Collection[Path]) -> Iterator[Group | Skipped]:
    captures: dict[Path, dict[Path, str]] = defaultdict(dict)
    rivals = _rivals(forms)
    for path, form in forms.items():
        if form == EXPORT:
            yield Skipped(
                path,
                "is opprof's export of a kernel's timeline. Load the original capture instead.",
            )
        elif path in rivals and CORE_NAME.fullmatch(path.parent.name) and path != rivals[path]:
            yield Skipped(path, f"describes the same core as {rivals[path].name}, which was read.")
        else:
            is_alone = _stands_alone(path, has_rival=path in rivals)
            captures[path if is_alone else capture_of(launch_of(path))][path] = form
    for root, files in captures.items():
        needed = {path: form for path, form in files.items() if form != NOT_NEEDED}
        if set(needed.values()) - {LINES}:
            yield Group(root, needed)
        else:
            reason = (
                "has none of the simulator's files that list instructions: instr_exe.csv, "
                "trace.json, visualize_data.bin or the instr_log dumps."
            )
            yield Skipped(root, reason, is_lost=True)


def launch_of(path: Path) -> Path:
    """The folder that has `simulator/` and `dump/`, or else the one that stands for those."""
    folder = path.parent.parent if CORE_NAME.fullmatch(path.parent.name) else path.parent
    return folder.parent if folder.name in _PARTS else folder


def _rivals(forms: Mapping[Path, str]) -> dict[Path, Path]:
    """The files that say the same of one core, each with the last of them. Names end in a time."""
    alike = defaultdict(list)
    for path, form in forms.items():
        if form in (INSTRUCTIONS, LINES, CORE_TRACE):
            alike[path.parent, core_of(path), form].append(path)
    return {path: max(paths) for paths in alike.values() if paths[1:] for path in paths}


def _stands_alone(path: Path, has_rival: bool) -> bool:
    """A file that someone has taken out and renamed, perhaps beside those of other runs."""
    if CORE_NAME.fullmatch(path.parent.name):
        return False
    if CORE_NAME.match(path.name):
        return has_rival
    return path.name not in (NAME, "trace.json")
