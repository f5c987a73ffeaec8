"""The graph of some jobs, replayed with other durations."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from duckdb import DuckDBPyConnection

from opprof.etl.choice import Choice
from opprof.etl.engine.evaluator import Evaluator, Row
from opprof.etl.engine.reference import reference_table
from opprof.etl.engine.runners import Runner
from opprof.etl.engine.scopes import WholeJobs
from opprof.etl.engine.thresholds import fixed
from opprof.etl.replay.changes import Change, matching, of_all_devices
from opprof.etl.replay.graph import Edges, Floats, Graph, Integers

CAUSES = [row["cause"] for row in reference_table("path_causes")]
MOST_ERROR = fixed("replay.error_ratio")
MOST_TASKS = 5_000_000
Changes = Mapping[int, Sequence[Change]]
"""Those of each job."""
_WALKED = "walked"


@dataclass(frozen=True)
class Outcome:
    """Of one replay of every job."""

    step_ns: dict[int, float]
    """The mean step of each job's slowest device."""
    host_bound_jobs: set[int]
    """Those whose host could not keep up, once it had used up its lead."""
    saved_ns: Counter[int]
    """The work that each worker is spared in a mean step."""
    factors: Floats
    """Of each row of `works`."""
    node_ns: Floats
    shifts: Floats


class Replay:
    def __init__(
        self,
        runner: Runner,
        capture_ids: Sequence[int],
        choice: Choice,
        *,
        most_tasks: int = MOST_TASKS,
        most_stepless_tasks: int = MOST_TASKS,
        with_modules: bool = False,
    ) -> None:
        """The captures are those of whole jobs. One whose graph is too large has no `steps`."""
        self._runner, self._connection = runner, runner.connection
        self.queries = Evaluator(
            runner,
            WholeJobs(capture_ids),
            choice=choice,
            most_tasks=most_tasks,
            most_stepless_tasks=most_stepless_tasks,
            with_modules=with_modules,
            walked=runner.temporary(_WALKED),
        )
        self.steps: list[Row] = []
        if self.queries.rows("commands.graph.legs"):
            (self.queries.options["facts"],) = self.queries.rows("commands.graph.facts")
            nodes = self.queries.start("commands.replay.nodes", _arrays)
            edges = self.queries.start("commands.graph.edges", _arrays)
            self.queries.prepare("commands.replay.steps", "commands.replay.works")
            self.steps = self.queries.rows("commands.replay.steps")
            self._read_graph(nodes.result(), edges.result())

    def close(self) -> None:
        self.queries.drop_temporaries()
        self._runner.finish()
        self._connection.execute(f"DROP TABLE IF EXISTS {self._runner.temporary(_WALKED)}")

    def keys(self, job_id: int) -> Mapping[str, list[int]]:
        """What `--scale` can name, with the places of its work in `works`."""
        return self._keys[job_id]

    @cached_property
    def works(self) -> list[Row]:
        return self.queries.rows("commands.replay.works")

    @cached_property
    def measured(self) -> Outcome:
        return self._outcome(np.ones(len(self.works)), *np.zeros((2, len(self._node_ids))))

    @cached_property
    def checked(self) -> Outcome:
        """With no change, and without the waiting that nothing explains."""
        edges, node_ns = self._graph.edges, self.measured.node_ns
        dropped = np.where(edges.cause_number == CAUSES.index("unexplained"), -edges.length_ns, 0.0)
        if not dropped.any():
            return self.measured
        shifts = self._graph.shifts(node_ns, dropped)
        return replace(self.measured, step_ns=self._means(shifts), shifts=shifts)

    def error_ratio(self, job_id: int) -> float:
        """Steps for which none in the graph stands count as missed too."""
        left_out = max(step["left_out_ratio"] for step in self.steps if step["job_id"] == job_id)
        missed = abs(self.checked.step_ns[job_id] / (self.measured.step_ns[job_id] or 1) - 1)
        return round(missed + float(left_out), 9)

    def is_faithful(self, job_id: int) -> bool:
        return self.error_ratio(job_id) <= MOST_ERROR

    def changed(self, changes: Changes) -> Outcome:
        """Waits for ranks that are not loaded keep their length, if the change is of all ranks.

        If it is of one, those arrive when they would have without it.
        """
        factors, edges = self._factors(changes), self._graph.edges
        node_ns, is_absent = self._node_ns(factors), self._is_absent
        shared = {job: of_all_devices(own) for job, own in changes.items()}
        if not is_absent.any() or shared == {job: list(own) for job, own in changes.items()}:
            return self._outcome(factors, node_ns, self._graph.shifts(node_ns))
        least, waits = np.full(len(node_ns), -np.inf), edges.targets[is_absent]
        least[waits] = self._graph.shifts(self._node_ns(self._factors(shared)))[waits]
        shifts = self._graph.shifts(node_ns, np.where(is_absent, -edges.length_ns, 0.0), least)
        return self._outcome(factors, node_ns, shifts)

    def ranges(self, changes: Changes, outcome: Outcome) -> dict[int, tuple[float, float]]:
        """What each job's step can be, since ranks that are not loaded may change too.

        A wait for them can keep its length, or scale as much as any work does. So can a collective
        that does not show its waiting.
        """
        is_unsplit = np.array([work["cause"] == "unsplit_communication" for work in self.works])
        outcomes = [outcome]
        if any(changes.values()) and (self._is_absent.any() or is_unsplit.any()):
            shared = {
                job_id: [1, *(change.factor for change in of_all_devices(own))]
                for job_id, own in changes.items()
            }
            for extreme in (min, max):
                extremes = np.array([extreme(shared.get(w["job_id"], [1])) for w in self.works])
                factors, edges = np.where(is_unsplit, extremes, outcome.factors), self._graph.edges
                edge_ns = self._is_absent * edges.length_ns * self._growths(extremes)[edges.targets]
                node_ns = self._node_ns(factors)
                shifts = self._graph.shifts(node_ns, edge_ns)
                outcomes.append(self._outcome(factors, node_ns, shifts))
        times = {job_id: [each.step_ns[job_id] for each in outcomes] for job_id in changes}
        return {job_id: (min(own), max(own)) for job_id, own in times.items()}

    def step_ns(self, step: Row, outcome: Outcome) -> int:
        return int(step["step_ns"] + round(self._lengthening(step, outcome.shifts)))

    def timed_steps(self, outcome: Outcome) -> list[Row]:
        """Each step on the device where it is longest."""

        def length(step: Row) -> tuple[int, int, int]:
            own_ns = self.step_ns(step, outcome)
            return own_ns + step["late_ns"], own_ns, -step["device_key"]

        steps = sorted(self.steps, key=length)
        return list({step["path_id"]: step for step in steps}.values())

    def walk(self, outcome: Outcome) -> None:
        """Finds the paths that `commands.replay.parts` then gives."""
        steps = self.timed_steps(outcome)
        ends = [(int(self._places[s["node_id"]]), self.step_ns(s, outcome)) for s in steps]
        chains = self._graph.chains(ends, self._work_ns, outcome.node_ns, outcome.shifts)
        paths = [
            self._parts(step["path_id"], step_ns, outcome, *chain)
            for step, (_, step_ns), chain in zip(steps, ends, chains, strict=True)
        ]
        columns = {name: np.concatenate([path[name] for path in paths]) for name in paths[0]}
        self._connection.register("paths", columns)
        self._connection.execute(f"{self._runner.create(_WALKED)} AS FROM paths")
        self._connection.unregister("paths")

    def _parts(
        self,
        path_id: int,
        step_ns: int,
        outcome: Outcome,
        nodes: Integers,
        edges: Integers,
        edge_ns: Floats,
    ) -> dict[str, Any]:
        """Backwards, each node's work and then its edge. Any time that is left lies before them."""
        work_ns = self._work_ns[nodes] + outcome.node_ns[nodes]
        # Tasks that overlap, and clocks that differ, give edges below 0. Earlier parts lose that.
        reached = np.maximum.accumulate(np.cumsum(np.stack([work_ns, edge_ns], 1)))
        reached = np.append(np.clip(reached.round(), 0, step_ns), step_ns).astype(np.int64)
        durations = np.diff(reached, prepend=0)
        causes = np.stack([self._causes[nodes], self._edge_causes[edges]], 1)
        # A meeting is on no device, so its parts go with the op that it ends.
        owners = nodes[np.maximum.accumulate(np.arange(len(nodes)) * self._has_device[nodes])]
        before = np.stack([np.zeros(len(nodes)), work_ns], 1).round().astype(np.int64)
        parts = {
            "node_id": self._node_ids[np.append(owners.repeat(2), owners[-1:])],
            "cause_number": np.append(causes, CAUSES.index("earlier")),
            "is_work": np.append(np.tile([True, False], len(nodes)), False),
            "before_ns": np.append(before, before[-1:, 1]),
            "offset_ns": step_ns - reached,
            "duration_ns": durations,
        }
        kept = np.flatnonzero(durations)[::-1]
        return {
            "path_id": np.full(len(kept), path_id),
            "position": np.arange(1, len(kept) + 1),
            **{name: column[kept] for name, column in parts.items()},
        }

    def _read_graph(self, nodes: dict[str, Any], edges: dict[str, Any]) -> None:
        self._node_ids, self._causes = nodes["node_id"], nodes["cause_number"]
        self._work_ns, self._has_device = nodes["work_ns"].astype(float), nodes["has_device"]
        self._work_ids, self._work_places = np.unique(nodes["work_id"], return_inverse=True)
        self._places = np.zeros(self._node_ids.max() + 1, np.int64)
        self._places[self._node_ids] = np.arange(len(self._node_ids))
        sources, targets = (self._places[edges.pop(f"{end}_id")] for end in ("source", "target"))
        self._graph = Graph(
            len(self._node_ids),
            Edges(sources, targets, **edges),
            unexplained=CAUSES.index("unexplained"),
        )
        self._is_absent = self._graph.edges.cause_number == CAUSES.index("absent_rank")
        self._edge_causes = np.append(self._graph.edges.cause_number, 0)

    @cached_property
    def _keys(self) -> dict[int, dict[str, list[int]]]:
        keys: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for place, work in enumerate(self.works):
            for key in work["keys"]:
                keys[work["job_id"]][key].append(place)
        return keys

    def _factors(self, changes: Changes) -> Floats:
        factors = np.ones(len(self.works))
        for job_id, own in changes.items():
            keys = self.keys(job_id)
            for change in own:
                places = {place for key in matching(change.key, keys) for place in keys[key]}
                factors[list(places)] *= change.factor
        return factors

    def _node_ns(self, factors: Floats) -> Floats:
        return np.asarray(self._work_ns * self._growths(factors))

    def _growths(self, factors: Floats) -> Floats:
        """Of each node, from the factors of `works`."""
        growths = np.zeros(len(self._work_ids))
        ids = np.array([work["work_id"] for work in self.works], np.uint64)
        growths[np.searchsorted(self._work_ids, ids)] = factors - 1
        return np.asarray(growths[self._work_places])

    def _lengthening(self, step: Row, shifts: Floats) -> float:
        end, previous = self._places[[step["node_id"], step["previous_id"]]]
        return float(shifts[end] - shifts[previous])

    def _means(self, shifts: Floats) -> dict[int, float]:
        devices = {(s["job_id"], s["worker_key"]): s["mean_step_ns"] for s in self.steps}
        for step in self.steps:
            devices[step["job_id"], step["worker_key"]] += step["weight"] * self._lengthening(
                step, shifts
            )
        return _most_of_each_job(devices)

    def _outcome(self, factors: Floats, node_ns: Floats, shifts: Floats) -> Outcome:
        """A host that runs ahead can hide its pace for longer than a replay lasts."""
        saved: Counter[int] = Counter()
        lanes: dict[tuple[int, int], float] = defaultdict(float)
        lanes_now = lanes.copy()
        for work, factor in zip(self.works, factors.tolist(), strict=True):
            saved[work["worker_key"]] += work["mean_ns"] * (1 - factor)
            if work["lane_id"] is not None:
                lanes[work["job_id"], work["lane_id"]] += work["mean_ns"] * factor
                lanes_now[work["job_id"], work["lane_id"]] += work["mean_ns"]
        now, means = self._means(np.zeros(len(shifts))), self._means(shifts)
        busiest_now, bound = _most_of_each_job(lanes_now), set()
        for job_id, host_ns in _most_of_each_job(lanes).items():
            host_ns -= max(busiest_now[job_id] - now[job_id], 0)
            if host_ns > means[job_id] + 1:
                means[job_id] = host_ns
                bound.add(job_id)
        # What is left of the lead-in must not turn less work into a longer step, or the reverse.
        for job_id in means.keys() - {w["job_id"] for w in compress(self.works, factors > 1)}:
            means[job_id] = min(means[job_id], now[job_id])
        for job_id in means.keys() - {w["job_id"] for w in compress(self.works, factors < 1)}:
            means[job_id] = max(means[job_id], now[job_id])
        return Outcome(means, bound, saved, factors, node_ns, shifts)


def _arrays(connection: DuckDBPyConnection, query: str) -> dict[str, Any]:
    return connection.execute(query).fetchnumpy()


def _most_of_each_job(times: Mapping[tuple[int, int], float]) -> dict[int, float]:
    return {job_id: ns for (job_id, _), ns in sorted(times.items(), key=lambda item: item[1])}
