"""One trace for all the ranks of a run. Each capture is written in turn, so memory stays flat."""

from __future__ import annotations

import gzip
import json
import shutil
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from opprof.etl.engine.evaluator import Evaluator
from opprof.etl.engine.quoting import literal
from opprof.etl.engine.reference import reference_table
from opprof.etl.engine.scopes import Captures
from opprof.etl.exports.alignment import Lead, Shift, shifts
from opprof.etl.exports.empty_trace import why_nothing_is_left
from opprof.etl.exports.options import ExportOptions
from opprof.etl.exports.reports import LINES
from opprof.etl.exports.trace_cut import TraceCut
from opprof.etl.progress import Progress
from opprof.etl.ranges import Ranges, is_within
from opprof.etl.wording import listed

_MOST_DOUBT_NS = 1_000_000
_DEVICES_IN_1000_PIDS = 1000 // (len(reference_table("trace_processes")) + 1)
_MOST_NAMED = 5
_NO_DEVICE = ((1, 0),)


@dataclass(frozen=True)
class _Member:
    """A row of `export.cluster.members`."""

    capture_id: int
    sources: list[str]
    run: str
    file_stem: str
    position: int
    name: str
    devices: list[tuple[int, int | None]]
    round: int | None
    start_ns: int
    origin_ns: int

    @property
    def title(self) -> str:
        ranks = sorted({rank for _, rank in self.devices if rank is not None})
        listed = ",".join(map(str, ranks))
        return f"{'Ranks' if len(ranks) > 1 else 'Rank'} {listed}" if ranks else self.name

    @property
    def owners(self) -> dict[str, str]:
        """What goes before the name of a process, by its label."""
        ranked = {f"NPU {id}": f"Rank {rank}" for id, rank in self.devices if rank is not None}
        return {"CPU": self.title, **ranked}


@dataclass(frozen=True)
class ClusterTraces:
    connection: DuckDBPyConnection
    options: ExportOptions
    ranks: Ranges
    align_clocks: bool
    gzip: bool
    run: str | None
    warnings: list[str] = field(default_factory=list)

    def drafts(self, draft: Path, progress: Progress) -> Iterator[tuple[str, int]]:
        """Write each run's trace to `draft`, and yield its file's name and its number of events."""
        members = [_Member(*row) for row in self._rows("export.cluster.members")]
        members = [member for member in members if self.run in (None, member.run)]
        self._warn_of_absent_ranks(members)
        leads = self._rows("export.cluster.clock_leads") if self.align_clocks else []
        moves = shifts([member.capture_id for member in members], (Lead(*row) for row in leads))
        for _, of_run in groupby(members, lambda member: member.run):
            run = list(of_run)
            if event_count := self._write(run, moves, draft, progress):
                yield f"cluster_trace_{run[0].file_stem}.json" + ".gz" * self.gzip, event_count

    def _warn_of_absent_ranks(self, members: list[_Member]) -> None:
        ranks = {rank for member in members for _, rank in member.devices if rank is not None}
        absent = [
            str(first) if first == last else f"{first}-{last}"
            for first, last in self.ranks
            if not any(first <= rank <= last for rank in ranks)
        ]
        # If all are absent, each run says that it gets no trace.
        if 0 < len(absent) < len(self.ranks):
            self.warnings.append(f"No rank matches {', '.join(absent)}.")

    def _rows(self, template: str) -> list[tuple[Any, ...]]:
        """Those of the whole database."""
        evaluator = Evaluator(self.connection)
        rows = self.connection.execute(evaluator.select(template)).fetchall()
        evaluator.drop_temporaries()
        return rows

    def _write(
        self, run: list[_Member], moves: dict[int, Shift], draft: Path, progress: Progress
    ) -> int:
        origin_ns = min(member.origin_ns + moves[member.capture_id].ns for member in run)
        chosen = [member for member in run if not self.ranks or self._devices_of(member)]
        if not chosen:
            self.warnings.append(
                f"No trace is written for run {run[0].run}: it has none of the selected ranks."
            )
            return 0
        part, event_count, left_out = draft.with_name("part"), 1, defaultdict(list)
        opener = partial(gzip.open, compresslevel=4) if self.gzip else open
        with opener(draft, "wb") as file:
            file.write(b"[\n")
            for done, member in enumerate(chosen):
                progress(f"Writing {member.title} of {member.run}", done / len(chosen))
                shift_ns = moves[member.capture_id].ns
                cut = self._cut_for(member, origin_ns - shift_ns - member.start_ns)
                capture = Captures([member.capture_id], member.sources)
                evaluator = Evaluator(
                    self.connection, capture, options=replace(self.options, cut=cut)
                )
                if why := cut and why_nothing_is_left(evaluator, cut):
                    left_out[why].append(member)
                else:
                    event_count += self._copy(evaluator, member, run, shift_ns, origin_ns, part)
                    with part.open("rb") as events:
                        shutil.copyfileobj(events, file)
                evaluator.drop_temporaries()
            file.write(_origin_event(0 if self.options.absolute_time else origin_ns) + b"\n]\n")
        for why, members in left_out.items():
            self.warnings.append(
                f"The trace of {run[0].run} does not include {_listed(members)}: {why}."
            )
        if self.align_clocks:
            self.warnings.extend(_alignment_warnings(chosen, moves))
        return event_count if event_count > 1 else 0

    def _devices_of(self, member: _Member) -> list[int]:
        """Those of the chosen ranks."""
        ranked = ((id, rank) for id, rank in member.devices if rank is not None)
        return [id for id, rank in ranked if is_within(rank, self.ranks)]

    def _cut_for(self, member: _Member, origin_offset_ns: int) -> TraceCut:
        """A capture's window counts from its own start, and the run's from the trace's origin."""
        cut = self.options.cut
        if cut.window:
            start, end = (None if ns is None else ns + origin_offset_ns for ns in cut.window)
            cut = replace(cut, window=(start, end))
        if self.ranks and len(devices := self._devices_of(member)) < len(member.devices):
            kept = [id for id in devices if not cut.devices or is_within(id, cut.devices)]
            cut = replace(cut, devices=tuple((id, id) for id in kept) or _NO_DEVICE)
        return cut

    def _copy(
        self,
        evaluator: Evaluator,
        member: _Member,
        run: list[_Member],
        shift_ns: int,
        origin_ns: int,
        part: Path,
    ) -> int:
        most_devices = max(len(each.devices) for each in run)
        parameters = {
            "position": member.position,
            "capture_count": len(run),
            "pid_step": 1000 * (most_devices // _DEVICES_IN_1000_PIDS + 1),
            "owners": json.dumps(member.owners),
            "remark": f", clock {shift_ns / 1000:+.3f} us" if shift_ns else "",
            "shift_ns": shift_ns,
        }
        if not self.options.absolute_time:
            parameters["origin_ns"] = origin_ns
        query, options = evaluator.select("export.cluster.events"), f"{LINES}, NEW_LINE ',\n'"
        copy = f"COPY (\n{query}\n) TO {literal(part)} ({options})"
        return int(self.connection.execute(copy, parameters).fetchall()[0][0])


def _origin_event(epoch_ns: int) -> bytes:
    args = {"epoch_ns": str(epoch_ns)}
    event = {"name": "time_origin", "pid": 0, "tid": 0, "ph": "M", "args": args}
    return json.dumps(event, separators=(",", ":")).encode()


def _alignment_warnings(members: list[_Member], moves: dict[int, Shift]) -> Iterator[str]:
    references: dict[int | None, int] = {}
    for member in members:
        references.setdefault(member.round, moves[member.capture_id].reference_id)
    faults = defaultdict(list)
    for member in members:
        move = moves[member.capture_id]
        if member.round is None:
            faults[
                "other ranks have more captures. Load each round of profiling with its own --run"
            ].append(member)
        elif move.reference_id != references[member.round]:
            faults["no matching collectives connect it to the first rank"].append(member)
        elif move.doubt_ns > _MOST_DOUBT_NS:
            faults["the end times of the shared collectives differ by more than 1 ms"].append(
                member
            )
    for why, faulty in faults.items():
        yield f"In run {faulty[0].run}, the clock of {_listed(faulty)} may not be aligned: {why}."


def _listed(members: list[_Member]) -> str:
    return listed([member.title for member in members], _MOST_NAMED)
