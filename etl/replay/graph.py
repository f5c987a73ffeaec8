"""The walks along a graph.

They work in shifts, which say how much later than measured a node ends. So no two clocks are
ever compared.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

ORIGIN = 0
"""The node that stands for all outside the graph. It never shifts."""


@dataclass
class Edges:
    sources: Integers
    targets: Integers
    slack_ns: Integers
    length_ns: Integers
    cause_number: NDArray[np.int8]
    is_inferred: Flags

    def keep(self, places: Integers) -> None:
        """A column at a time, to spare memory."""
        for name, column in vars(self).items():
            setattr(self, name, column[places])


class Graph:
    def __init__(self, node_count: int, edges: Edges, unexplained: int) -> None:
        """Of edges that go in a circle, an inferred one is dropped. Its time is `unexplained`."""
        self.edges = edges
        edges.keep(np.argsort(edges.targets * node_count + edges.sources))
        places, is_kept = _in_order(node_count, edges)
        kept = np.flatnonzero(is_kept)
        edges.keep(kept[np.argsort(places[edges.targets[kept]], kind="stable")])
        least = np.full(node_count, np.iinfo(np.int64).max)
        np.minimum.at(least, edges.targets, edges.slack_ns)
        freed = least[edges.targets]
        edges.cause_number[(freed > 0) & (freed == edges.slack_ns)] = unexplained
        edges.slack_ns[:] -= freed
        edges.length_ns[:] += freed
        self._is_first = np.ones(node_count, bool)
        self._is_first[edges.targets] = False

    def shifts(
        self, node_ns: Floats, edge_ns: Floats | float = 0, least: Floats | float = -np.inf
    ) -> Floats:
        """If the nodes and the edges took so much longer, and no node shifted below `least`."""
        edges = self.edges
        steps = node_ns[edges.targets] + edge_ns - edges.slack_ns
        shifts = np.where(self._is_first, node_ns, least)
        # Each node needs those before it, so numpy cannot do this. Views are its quickest scalars.
        known = _view(shifts)
        for source, target, step in zip(
            _view(edges.sources), _view(edges.targets), _view(steps), strict=True
        ):
            if (shift := known[source] + step) > known[target]:
                known[target] = shift
        return shifts

    def chains(
        self,
        ends: Sequence[tuple[int, float]],
        work_ns: Floats,
        node_ns: Floats,
        shifts: Floats,
    ) -> list[tuple[Integers, Integers, Floats]]:
        """From each node of `ends` back along the edges that bind, until its time is used up.

        Gives the nodes, the edge into each or else -1, and that edge's length.
        """
        edges = self.edges
        slack = shifts[edges.targets] - node_ns[edges.targets] - shifts[edges.sources]
        slack += edges.slack_ns
        least = np.full(len(shifts), np.inf)
        np.minimum.at(least, edges.targets, slack)
        binding = np.full(len(shifts), -1)
        tight = np.flatnonzero(slack == least[edges.targets])
        # Of edges that tie, the origin explains least.
        tight = tight[np.argsort(edges.sources[tight] != ORIGIN, kind="stable")]
        binding[edges.targets[tight]] = tight
        has_edge = binding >= 0
        lengths, earlier = np.zeros(len(shifts)), np.full(len(shifts), ORIGIN)
        lengths[has_edge] = (edges.length_ns + slack)[binding[has_edge]]
        earlier[has_edge] = edges.sources[binding[has_edge]]
        costs, before = _view(lengths + work_ns + node_ns), _view(earlier)
        chains = []
        for node, left_ns in ends:
            nodes = []
            while node != ORIGIN and left_ns > 0:
                nodes.append(node)
                left_ns -= costs[node]
                node = before[node]
            chain = np.array(nodes, np.int64)
            chains.append((chain, binding[chain], lengths[chain]))
        return chains


def _view(array: NDArray[Any]) -> Any:
    return memoryview(array)  # type: ignore[arg-type]


def _in_order(node_count: int, edges: Edges) -> tuple[Integers, Flags]:
    """A place for each node after all that it needs, and the edges that allow it.

    It searches depth first. The edges are sorted by their target.
    """
    new, open_ = -1, -2
    bounds = np.searchsorted(edges.targets, np.arange(node_count + 1))
    ends, untried, sources = _view(bounds[1:]), _view(bounds.copy()), _view(edges.sources.copy())
    is_kept, order = np.ones(len(sources), bool), np.full(node_count, new)
    places, count = _view(order), 0
    for root in range(node_count):
        stack = [root] if places[root] == new else []
        while stack:
            node = stack[-1]
            for edge in range(untried[node], ends[node]):
                if (place := places[sources[edge]]) < 0:
                    break
            else:
                places[stack.pop()] = count
                count += 1
                continue
            untried[node], places[node] = edge, open_
            if place == new and sources[edge] != node:
                stack.append(sources[edge])
                continue
            circle = [untried[each] for each in stack[stack.index(sources[edge]) :]]
            weakest = max(circle, key=lambda each: (edges.is_inferred[each], edges.slack_ns[each]))
            is_kept[weakest], sources[weakest] = False, ORIGIN
            while stack[-1] != edges.targets[weakest]:
                places[stack.pop()] = new
    return order, is_kept
