"""One launch under `msprof op`: its blocks, its counts, and the bytes of its `dump/` folder."""

from __future__ import annotations

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from opprof.etl.operator import layouts, plans
from opprof.etl.operator.metrics import Metrics, ReplayMode
from opprof.etl.operator.socs import require_family
from opprof.etl.records.layout import Layout
from opprof.etl.reference import reference_table

_MAGIC, _BLOCK_RECORD = 0x6BD3, 0x29
_STREAM = 2
_EVENT_LIMIT = 2048
_PASS_GAP_NS = 1_000_000
# Formulas subtract these from other events, so they are kept the smaller.
_MINOR_EVENTS = [76, 106, 518, 524, 1407, 1408, 1806]
_WRITE_MISSES = 1282
_L2_EVENTS_310P = (106, 120, 121)

PerRow = int | Sequence[int]
"""One number for all rows of a launch, or one for each."""


@dataclass
class Launch:
    """A row is a block on one core. They are ordered by block, and then cube before vector."""

    name: str = "Add"
    soc_version: str = "Ascend910B4"
    kernel_type: Literal["cube", "vector", "mix"] = "vector"
    block_dim: int = 2
    device_id: int = 0
    start_ns: int = 10**9
    """When the last pass begins."""
    duration_ns: int = 10_000
    core_mhz: int = 1000
    cycles: PerRow | None = None
    counts: Mapping[int, PerRow] = field(default_factory=dict)
    """By event. The others get seeded counts that differ in every row."""
    replay_mode: ReplayMode = "kernel"
    aic_metrics: str = "Default"
    plan: str | None = None
    cores: int = 20
    seed: int = 0
    info: Mapping[str, str | None] = field(default_factory=dict)
    """Lines of op_basic_info.txt to change, or with None to leave out."""
    files: dict[str, bytes] = field(default_factory=dict)
    """More files, or bytes to append to the usual ones."""

    @cached_property
    def family(self) -> str:
        return require_family(self.soc_version)

    @cached_property
    def rows(self) -> list[tuple[int, str, int]]:
        """The block, the kind of core and the sub-block of each."""
        if self.family == "310P":
            return [(0, "core", 0)]
        mix = [("cube", 0), ("vector", 0), ("vector", 1)]
        cores = mix if self.kernel_type == "mix" else [(self.kernel_type, 0)]
        return [(block, core, sub) for block in range(self.block_dim) for core, sub in cores]

    @cached_property
    def event_plan(self) -> plans.Plan:
        full = plans.full_plan(self.plan or plans.CURRENT[self.family])
        plan = plans.collected(full, Metrics.parse(self.aic_metrics), self.replay_mode)
        assert plan
        return plan

    @cached_property
    def row_cycles(self) -> NDArray[np.int64]:
        """Those of the last pass. Each earlier pass took one more than the next."""
        if self.cycles is not None:
            return np.broadcast_to(self.cycles, len(self.rows))
        whole = self.duration_ns * self.core_mhz // 1000
        return self._random("cycles").integers(whole * 8 // 10, whole * 9 // 10 + 1, len(self.rows))

    @cached_property
    def event_counts(self) -> NDArray[np.int64]:
        """Indexed by row and event. Event 0 fills the unused slots."""
        shares = self._random("counts").uniform(0.1, 0.4, (len(self.rows), _EVENT_LIMIT))
        shares[:, _MINOR_EVENTS] /= 5
        shares[:, 518] /= 5
        counts: NDArray[np.int64] = (shares * self.row_cycles[:, None]).astype(np.int64)
        for event, count in self.counts.items():
            counts[:, event] = count
        return counts

    def tick(self, ns: Any) -> Any:
        """The clock, this long after the last pass began."""
        (family,) = (row for row in reference_table("families") if row["family"] == self.family)
        return (self.start_ns + ns) * (int(family["usual_tick_khz"]) // 100) // 10**4

    def add(self, layout: Layout, **fields: Any) -> None:
        """Append records to the layout's file."""
        self.files[layout.stream] = self.files.get(layout.stream, b"") + encode(layout, **fields)

    def add_task(self, task_type: int, stream: int, task: int, start_ns: int, end_ns: int) -> None:
        """A task beside the kernel, as an MC2 kernel has."""
        log = self._log(task_type, stream, task, start_ns, end_ns)
        self.files[layouts.DURATION] = self.files.get(layouts.DURATION, b"") + log

    def dump(self, task: int | None = None) -> dict[str, bytes]:
        """Each file by name. A `task` id stays the same in every pass, as in range replay."""
        count = self.event_plan.pass_count
        files = {
            "op_basic_info.txt": self._info(),
            layouts.DURATION: self._log(0, _STREAM, task or count, 0, self.duration_ns),
            **{f"DeviceProf{n}.bin": self._pass(n, task or n) for n in range(1, count + 1)},
        }
        if self.family == "310P":
            counts = {
                f"counter_{n}": self.event_counts[0, e] for n, e in enumerate(_L2_EVENTS_310P)
            }
            files[layouts.L2_COUNTERS.stream] = encode(layouts.L2_COUNTERS, **counts)
        elif self.event_plan.name == "B10" and self.replay_mode != "range":
            evictions = self.event_counts[:, _WRITE_MISSES].sum() // 2
            files[layouts.L2_COUNTERS.stream] = encode(layouts.L2_COUNTERS, counter_4=evictions)
        return {
            name: files.get(name, b"") + self.files.get(name, b"") for name in files | self.files
        }

    def _random(self, purpose: str) -> np.random.Generator:
        label = zlib.crc32(f"{self.name} {purpose}".encode())
        return np.random.default_rng([self.seed, self.start_ns, label])

    def _info(self) -> bytes:
        frequencies = {"Current Freq": self.core_mhz, "Rated Freq": self.core_mhz}
        release = self.event_plan.full_plan
        flags = {"Is MC2": 0, "Is Lccl": 0} if release != "B6a" else {}
        flags |= {"Has Simt": 0} if release in plans.CURRENT.values() else {}
        lines = {
            "Op Name": self.name,
            "Block Dim": self.block_dim,
            "Run Soc Version": self.soc_version,
            "Device Id": self.device_id,
            "Pid": None if self.replay_mode == "application" else 4000,
            **(flags | frequencies if self.replay_mode == "range" else frequencies | flags),
            **self.info,
        }
        return "".join(f"{k}={v}\n" for k, v in lines.items() if v is not None).encode()

    def _log(self, task_type: int, stream: int, task: int, start_ns: int, end_ns: int) -> bytes:
        ticks = self.tick(np.array([start_ns, end_ns]))
        if self.family == "310P":
            return encode(layouts.LOG_310P, head=[0, 1], tick=ticks)
        ids = {"magic": _MAGIC, "stream_word": stream, "task_word": task}
        heads = np.array([0, 1]) | task_type << 10
        return encode(layouts.LOG_LAYOUTS[self.family], head=heads, tick=ticks, **ids)

    def _pass(self, number: int, task: int) -> bytes:
        """As on a device, blocks change cores from pass to pass, and finish in any order."""
        blocks, cores, sub_blocks = map(np.array, zip(*self.rows, strict=True))
        passes_left = self.event_plan.pass_count - number
        counters = self.event_counts[np.arange(len(cores))[:, None], self._events(number, cores)]
        fields = {f"counter_{slot}": column for slot, column in enumerate(counters.T)}
        fields["cycles"] = self.row_cycles + passes_left * (self.row_cycles > 0)
        if self.family == "310P":
            return encode(layouts.PASS_310P, **fields)
        is_vector = cores == "vector"
        index = np.where(is_vector, np.cumsum(is_vector), np.cumsum(~is_vector)) - 1
        physical = (index + passes_left) % (self.cores * (1 + is_vector))
        start_ns = 100 - passes_left * (self.duration_ns + _PASS_GAP_NS)
        fields |= {
            "core_word": is_vector | physical << (8 if self.family == "A5" else 1),
            "block_id": blocks,
            "sub_block_id": sub_blocks,
            "start_tick": np.full(len(blocks), self.tick(start_ns)),
            "end_tick": self.tick(start_ns + self.row_cycles * 1000 // self.core_mhz),
        }
        order = self._random(f"pass {number}").permutation(len(blocks))
        head = {"head": _BLOCK_RECORD, "magic": _MAGIC, "stream_word": _STREAM, "task_word": task}
        shuffled = {name: column[order] for name, column in fields.items()}
        return encode(layouts.PASS_LAYOUTS[self.family], **head, **shuffled)

    def _events(self, number: int, cores: NDArray[np.str_]) -> NDArray[np.int64]:
        events = np.zeros((len(cores), 10 if self.family == "A5" else 8), np.int64)
        for core, passes in self.event_plan.passes.items():
            for slots in passes[number - 1 : number]:
                events[cores == core] = [int(event.rstrip("?") or 0) for event in slots]
        return events


def encode(layout: Layout, **fields: Any) -> bytes:
    """As many records as the longest field has values."""
    data = np.zeros((max(map(np.size, fields.values())), layout.size), np.uint8)
    if layout.when:
        layout.when.read(data)[:] = layout.when.value
    for name, value in fields.items():
        data.view(layout.dtype)[:, 0][name] = value
    return data.tobytes()
