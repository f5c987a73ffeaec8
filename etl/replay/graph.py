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


@dataclass(frozen=True)
class Edges:
    sources: Integers
    targets: Integers
    slack_ns: Integers
    length_ns: Integers
    causes: Integers

    def __getitem__(self, kept: NDArray[Any]) -> Edges:
        return Edges(*(column[kept] for column in vars(self).values()))


class Graph:
    def __init__(self, node_count: int, edges: Edges, is_inferred: Flags, unexplained: int) -> None:
        """The edges are sorted by target.

        Where they go in a circle, an inferred one is dropped, and what it bound is `unexplained`.
        """
        order, is_kept = _in_order(node_count, edges, is_inferred)
        place = np.empty(node_count, np.int64)
        place[order] = np.arange(node_count)
        kept = np.flatnonzero(is_kept)
        self.edges = edges = edges[kept[np.argsort(place[edges.targets[kept]], kind="stable")]]
        least = np.full(node_count, np.iinfo(np.int64).max)
        np.minimum.at(least, edges.targets, edges.slack_ns)
        freed = least[edges.targets]
        edges.causes[(freed > 0) & (freed == edges.slack_ns)] = unexplained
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


def _in_order(node_count: int, edges: Edges, is_inferred: Flags) -> tuple[list[int], Flags]:
    """Each node after all that it needs, and the edges that allow it."""
    new, open_, done = range(3)
    bounds = np.searchsorted(edges.targets, np.arange(node_count + 1))
    first, untried, sources = _view(bounds), _view(bounds.copy()), _view(edges.sources.copy())
    is_kept, states, order = np.ones(len(sources), bool), bytearray(node_count), []
    for root in range(node_count):
        stack = [root] if states[root] == new else []
        while stack:
            node = stack[-1]
            states[node] = open_
            edge, end = untried[node], first[node + 1]
            while edge < end and states[sources[edge]] == done:
                edge += 1
            untried[node] = edge
            if edge == end:
                states[node] = done
                order.append(stack.pop())
            elif states[sources[edge]] == new:
                stack.append(sources[edge])
            else:
                circle = [edge]
                while stack[-len(circle)] != sources[edge]:
                    circle.append(untried[stack[-len(circle) - 1]])
                weakest = max(circle, key=lambda each: (is_inferred[each], edges.slack_ns[each]))
                is_kept[weakest], sources[weakest] = False, ORIGIN
                for _ in range(circle.index(weakest)):
                    states[stack.pop()] = new
    return order, is_kept
