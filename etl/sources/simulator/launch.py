"""The files of one simulated launch, and which of them are read."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from opprof.etl.sources.kernel_code.source import BINARY, START_ADDRESS
from opprof.etl.sources.simulator.forms import (
    CORE_TRACE,
    ENDS,
    INSTRUCTIONS,
    STARTS,
    WHOLE_TRACE,
    core_of,
)

_MOST_NOTE_LENGTH = 2**16
_TASK = "profile_subtask_log0.toml"


class SimulatedLaunch:
    """A run holds each core's timeline up to four times. The logs are exact, and are preferred."""

    def __init__(self, folder: Path, forms: Mapping[Path, str], is_alone: bool) -> None:
        """`is_alone` if it is one file, which has nothing to do with those around it."""
        self.folder = folder
        self._dumps = [] if is_alone else [folder / "dump", folder]

        def cores(form: str) -> set[str | None]:
            return {core_of(p) for p in forms if forms[p] == form and p.stat().st_size}

        logged = cores(STARTS) & cores(ENDS)
        timed = logged | cores(CORE_TRACE)
        is_timed = bool(timed) and cores(INSTRUCTIONS) <= timed
        self.forms = {
            path: form
            for path, form in forms.items()
            if not (form == CORE_TRACE and core_of(path) in logged)
            and not (form == WHOLE_TRACE and is_timed)
        }
        self.needs_charts_trace = not is_timed and WHOLE_TRACE not in forms.values()

    @property
    def binary(self) -> Path | None:
        """With several launches, it is in the kernel's folder."""
        above = [self.folder.parent / "dump"] if self._dumps and self.folder.name.isdigit() else []
        paths = (folder / BINARY for folder in (*self._dumps, *above))
        return next((p for p in paths if os.path.isfile(p) and os.access(p, os.R_OK)), None)

    @property
    def listings(self) -> set[Path]:
        """Its CSV files of instructions, also where only another part of it was asked for."""
        beside = self.folder.glob("simulator/core*/*_instr_exe*.csv") if self._dumps else ()
        own = {path for path, form in self.forms.items() if form == INSTRUCTIONS}
        return own | {path for path in beside if path.is_file() and os.access(path, os.R_OK)}

    @property
    def facts(self) -> dict[str, object]:
        """The first line of object_dump.txt is a path of the user's, and is not kept."""
        symbol = next(self._found("object_dump.txt", r"\A.*\n\s*(\S+)"), None)
        start = next(self._found(START_ADDRESS, r"\A\s*0x0*([0-9a-fA-F]{1,15})\s*$"), "0")
        facts: dict[str, object] = {"symbol": symbol, "start_address": int(start, 16) or None}
        for name, key in (("block_dim", "block_dim"), ("cycles", "duration")):
            facts[name] = next(self._found(_TASK, rf"(?m)^\s*{key}\s*=\s*(\d{{1,12}})\s*$"), None)
        return facts

    def _found(self, name: str, pattern: str) -> Iterator[str]:
        for path in filter(os.path.isfile, (folder / name for folder in self._dumps)):
            with suppress(OSError), path.open(encoding="utf-8-sig", errors="replace") as file:
                yield from re.findall(pattern, file.read(_MOST_NOTE_LENGTH))
