"""A simulator's run, from its files to rows for the raw tables."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from opprof.etl.errors import CaptureError
from opprof.etl.files import scratch_in
from opprof.etl.sources.capture import (
    CaptureFile,
    Decoded,
    Issue,
    Reading,
    Rows,
    Target,
    file_fingerprints,
)
from opprof.etl.sources.charts import Charts, Kind
from opprof.etl.sources.kernel_code.binaries import Binaries
from opprof.etl.sources.kernel_code.listings import decode_listings
from opprof.etl.sources.msprof_op.folders import natural_order
from opprof.etl.sources.msprof_op.options import unused_options
from opprof.etl.sources.simulator import forms, layouts
from opprof.etl.sources.simulator.gathering import launch_of
from opprof.etl.sources.simulator.launch import SimulatedLaunch
from opprof.etl.sources.simulator.logs import decode_logs
from opprof.etl.sources.source import Group, Options
from opprof.etl.sources.text.tables import read_apart, read_table
from opprof.etl.sources.text.traces import read_events

_USED_OPTIONS = {"soc_version", "core_mhz", "cores", "kernel_name", "core_id"}
_SAMPLE_BYTES = 2**16
_TABLES = {forms.INSTRUCTIONS: layouts.INSTRUCTIONS, forms.LINES: layouts.LINES}


class SimulatorRun:
    def __init__(self, group: Group, options: Options) -> None:
        self.root, self._options = group.root, options
        is_alone = group.root in group.forms
        self._top = group.root.parent if is_alone else group.root
        folders: dict[Path, dict[Path, str]] = defaultdict(dict)
        for path in sorted(group.forms, key=lambda path: natural_order(path.as_posix())):
            folders[self._top if is_alone else launch_of(path)][path] = group.forms[path]
        self.files: list[CaptureFile] = []
        self._launches: dict[SimulatedLaunch, list[CaptureFile]] = {}
        for folder, own in folders.items():
            launch = SimulatedLaunch(folder, own, is_alone)
            self._launches[launch] = [self._add(path, form) for path, form in launch.forms.items()]
        binaries = {launch.binary for launch in self._launches}
        self._binaries = {path: self._add(path, None) for path in sorted(filter(None, binaries))}
        self.fingerprints = self._fingerprints()
        self.key_count = len(self._launches)

    def decode(self) -> Iterator[Decoded]:
        binaries = Binaries()
        for number, (launch, files) in enumerate(self._launches.items()):
            path, own = launch.folder.relative_to(self._top).as_posix(), {"launch_number": number}
            yield Rows(layouts.LAUNCHES.name, [{**own, "path": path, **launch.facts}])
            cores = [
                {**own, "file_id": f.file_id, "core_name": forms.core_of(f.path)} for f in files
            ]
            yield Rows(layouts.FILES.name, cores)
            yield from decode_logs([f for f in files if f.form in (forms.STARTS, forms.ENDS)])
            if launch.binary:
                yield from binaries.decode(self._binaries[launch.binary], path)
            for file in files:
                if file.form in (forms.CORE_TRACE, forms.WHOLE_TRACE):
                    yield Reading(partial(_read_trace, file))
                elif file.form == forms.CHARTS:
                    yield from _decode_charts(file, path, launch.needs_charts_trace)
        yield Reading(self._read_tables)
        yield from unused_options(self._options, _USED_OPTIONS)

    def _add(self, path: Path, form: str | None) -> CaptureFile:
        name = (
            path.relative_to(self._top).as_posix() if path.is_relative_to(self._top) else path.name
        )
        self.files.append(
            CaptureFile(path, name, path.stat().st_size, len(self.files), 0, form=form)
        )
        return self.files[-1]

    def _fingerprints(self) -> list[int]:
        """The CSV files decide, loaded or not, so that a run is known by any part of it."""
        every = file_fingerprints([file for file in self.files if file.form], _SAMPLE_BYTES)
        paths = sorted(path for launch in self._launches for path in launch.listings)
        listings = [CaptureFile(path, "", path.stat().st_size, 0, 0) for path in paths]
        return [file_fingerprints(listings)[0], *every[1:]] if listings else every

    def _read_tables(self, target: Target) -> Iterator[Decoded]:
        for form, layout in _TABLES.items():
            files = [file for file in self.files if file.form == form]
            yield from read_apart(files, partial(read_table, target, layout=layout))


def _decode_charts(file: CaptureFile, launch_path: str, needs_trace: bool) -> Iterator[Decoded]:
    charts = Charts(file.path)
    yield from decode_listings(charts, file, launch_path)
    for block in charts.of(Kind.TRACE)[-1:] if needs_trace else ():
        with scratch_in() as scratch:
            copy = replace(file, path=scratch / file.path.name, size=block.size)
            with copy.path.open("wb") as out:
                out.writelines(charts.content(block))
            yield Reading(partial(_read_trace, copy))
    yield from charts.issues(file.relative_path)


def _read_trace(file: CaptureFile, target: Target) -> Iterator[Decoded]:
    try:
        yield from read_events(target, file, layouts.EVENTS, layouts.KEPT_EVENTS)
    except CaptureError as error:
        target.discard(layouts.EVENTS.table, file)
        yield Issue.left_out(file, error)
