"""Event plans: which event each counter counts in each pass. A dump does not say."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

from opprof.etl.engine.reference import reference_table
from opprof.etl.sources.msprof_op.metrics import EVENT_GROUPS, Metrics

PLANS = {row["plan"]: row for row in reference_table("plans")}
CURRENT = {row["family"]: name for name, row in PLANS.items() if row["is_current"] == "true"}
BASIC_INFO = "BasicInfo"
UNUSED = "0"

Slots = tuple[str, ...]
"""The events of one pass. `?` follows a guess, and stands alone for an unknown event."""


@dataclass(frozen=True)
class Plan:
    name: str
    full_plan: str
    """The release's plan, which is this one unless this is a subset of it."""
    passes: dict[str, tuple[Slots, ...]]
    """For each kind of core. In a subset, one kind can have fewer than the other."""

    @property
    def pass_count(self) -> int:
        return max(map(len, self.passes.values()))

    @property
    def is_subset(self) -> bool:
        return self.name != self.full_plan


@cache
def full_plan(name: str) -> Plan:
    passes: dict[str, tuple[Slots, ...]] = {}
    for row in reference_table("plan_passes"):
        # Pass 0 is L2Cache.bin, which is no replay of its own.
        if row["plan"] == name and row["pass"] != "0":
            passes[row["core"]] = (*passes.get(row["core"], ()), tuple(row["events"].split()))
    return Plan(name, name, passes)


def collected(full: Plan, metrics: Metrics, replay_mode: str) -> Plan | None:
    """What a release collects. None if that is not known, or if the vendor's tool fails."""
    is_repacked = replay_mode == "application" and PLANS[full.name]["family"] != "310P"
    if metrics.is_basic_info_only or (is_repacked and not metrics.groups):
        return basic_info_plan(full)
    if metrics.wants_every_event or not is_repacked:
        return full
    return subset_plan(full.name, metrics.groups) if packs_subsets(full) else None


def basic_info_plan(full: Plan) -> Plan:
    idle: Slots = (UNUSED,) * len(next(iter(full.passes.values()))[0])
    return Plan(BASIC_INFO, full.name, dict.fromkeys(full.passes, (idle,)))


def packs_subsets(full: Plan) -> bool:
    return PLANS[full.name]["packs_subsets"] == "true"


@cache
def subset_plan(full_name: str, groups: tuple[str, ...]) -> Plan | None:
    """What application replay collects for these groups, or None where the vendor's tool fails."""
    full = full_plan(full_name)
    slots: dict[str, list[str]] = {}
    for core, passes in full.passes.items():
        events = _group_events(PLANS[full.name]["family"], core)
        relevant = "+".join(group for group in groups if events[group])
        irregular = _irregular_packings().get((full.name, core, relevant))
        if irregular == []:
            return None
        slots[core] = irregular or _packed(passes, set().union(*(events[g] for g in groups)))
    width = len(full.passes["cube"][0])
    return Plan(
        f"{full.name}:{'+'.join(groups)}",
        full.name,
        {core: _in_passes(events, width) for core, events in slots.items()},
    )


@cache
def every_subset(full_name: str) -> dict[tuple[str, ...], Plan]:
    sizes = range(1, len(EVENT_GROUPS) + 1)
    subsets = (groups for size in sizes for groups in combinations(EVENT_GROUPS, size))
    return {groups: plan for groups in subsets if (plan := subset_plan(full_name, groups))}


def _packed(passes: Sequence[Slots], wanted: set[str]) -> list[str]:
    """The wanted events of one full pass stay together, in the first pass that has room."""
    width = len(passes[0])
    slots: list[str] = []
    for full_pass in passes:
        run = [event for event in full_pass if event in wanted and event != UNUSED]
        if len(run) > (room := -len(slots) % width):
            slots += [UNUSED] * room
        slots += run
    # On A5, 0 is also an event. It needs a slot, which must not be the first of a pass.
    is_full = len(slots) % width == 0 and UNUSED not in slots
    if UNUSED in wanted and is_full and len(slots) < width * len(passes):
        slots.insert(-1, UNUSED)
    return slots


def _in_passes(slots: list[str], width: int) -> tuple[Slots, ...]:
    padded = slots + [UNUSED] * (-len(slots) % width)
    return tuple(tuple(padded[at : at + width]) for at in range(0, len(padded), width))


@cache
def _group_events(family: str, core: str) -> dict[str, set[str]]:
    rows = (row for row in reference_table("group_events") if row["family"] == family)
    return {row["metric_group"]: set(row[core].split()) for row in rows}


@cache
def _irregular_packings() -> dict[tuple[str, str, str], list[str]]:
    """A5's vector cores ask for an event that the full plan lacks, which upsets the vendor's sort.

    The order that results follows no rule. An empty one overruns the vendor's buffer.
    """
    rows = reference_table("irregular_packings")
    return {(row["plan"], row["core"], row["metric_groups"]): row["events"].split() for row in rows}
