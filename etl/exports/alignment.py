"""Bringing the clocks of a run's captures into line, from how far pairs of them are apart."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Lead:
    """A row of `export.cluster.clock_leads`."""

    capture_id: int
    first_capture_id: int
    lead_ns: int
    spread_ns: int


@dataclass(frozen=True)
class Shift:
    reference_id: int
    """The capture whose clock it is moved to, which is itself if none before it is linked to it."""
    ns: int = 0
    doubt_ns: int = 0


def shifts(capture_ids: list[int], leads: Iterable[Lead]) -> dict[int, Shift]:
    """Ranks that share no group are linked through others, by the fewest steps."""
    neighbours = defaultdict(list)
    for lead in leads:
        neighbours[lead.first_capture_id].append((lead.capture_id, -lead.lead_ns, lead.spread_ns))
        neighbours[lead.capture_id].append((lead.first_capture_id, lead.lead_ns, lead.spread_ns))
    found: dict[int, Shift] = {}
    for reference_id in capture_ids:
        if reference_id in found:
            continue
        found[reference_id], reached = Shift(reference_id), [reference_id]
        for capture_id in reached:
            known = found[capture_id]
            for other, ns, spread_ns in neighbours[capture_id]:
                if other not in found:
                    found[other] = Shift(reference_id, known.ns + ns, known.doubt_ns + spread_ns)
                    reached.append(other)
    return found
