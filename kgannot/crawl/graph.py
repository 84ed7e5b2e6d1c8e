"""One shard's part of the knowledge graph, and what lies one or two hops from each pivot."""

from functools import cache
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from kgannot.crawl.index import GraphIndex
from kgannot.text.keys import Integers, Keys, distinct, look_up, ranges

_NO_EDGES: dict[int, Any] = {}


class FineLabel(NamedTuple):
    name: str
    domain: str | None


def _pairs(firsts: Integers, seconds: Integers) -> Keys:
    return (firsts.astype(np.int64) << 32 | seconds).astype(np.uint64)


class ShardGraph:
    """Holds only the paths from each pivot that end at a name found in its own article."""

    def __init__(self, index: GraphIndex, naming: Integers, named: Integers) -> None:
        """The article of the pivot `naming[i]` has a name of the node `named[i]`."""
        self.index = index
        pairs = distinct(_pairs(naming, named))
        is_named = np.zeros(len(index.ids), bool)
        is_named[named] = True
        pivots, first = self._edges_of(np.unique(naming))
        neighbours = index.targets[first]
        # Hubs have many edges and are reached from many pivots, so theirs are thinned before they are multiplied.
        via, second = self._edges_of(np.unique(neighbours))
        useful = ~index.incoming[second] & is_named[index.targets[second]]
        via, second = via[useful], second[useful]
        onward, paths = ranges(np.searchsorted(via, neighbours), np.searchsorted(via, neighbours, "right"))
        arrives = look_up(pairs, _pairs(pivots[paths], index.targets[second[onward]]))[1]
        useful = look_up(pairs, _pairs(pivots, neighbours))[1]
        useful[paths[arrives]] = True
        onward = np.unique(onward[arrives])
        # Two graphs, since only the first hop may go against an edge.
        self.first_hops = self._graph(pivots[useful], neighbours[useful], first[useful])
        self.second_hops = self._graph(via[onward], index.targets[second[onward]], second[onward])
        self.successors: dict[int, Any] = dict(self.first_hops.adjacency())
        self.predecessors: dict[int, Any] = dict(self.second_hops.reverse(copy=False).adjacency())

    def _edges_of(self, nodes: Integers) -> tuple[Integers, Integers]:
        edges, owners = ranges(self.index.edge_offsets[nodes], self.index.edge_offsets[nodes + 1])
        return nodes[owners], edges

    @staticmethod
    def _graph(sources: Integers, targets: Integers, edges: Integers) -> "nx.DiGraph[int]":
        graph: nx.DiGraph[int] = nx.DiGraph()
        # Backwards, so that of two edges between the same nodes the earlier one stays.
        rows = zip(sources[::-1].tolist(), targets[::-1].tolist(), edges[::-1].tolist(), strict=True)
        graph.add_weighted_edges_from(rows, weight="edge")
        return graph


class Neighbourhood:
    """The graph as one article's central pivot node sees it."""

    def __init__(self, graph: ShardGraph, pivot: int) -> None:
        self.pivot = pivot
        self.has_entity = pivot >= 0 and graph.index.id(pivot) is not None  # A typed article is a pivot with none.
        self.first_order: dict[int, Any] = graph.successors.get(pivot, _NO_EDGES)
        self._predecessors = graph.predecessors
        self._index = graph.index
        self._labels: dict[int, FineLabel] = {}

    def is_incoming(self, node: int) -> bool:
        return self._index.incoming.item(self.first_order[node]["edge"])

    def is_second_order(self, node: int) -> bool:
        return not self.first_order.keys().isdisjoint(self._predecessors.get(node, _NO_EDGES).keys())

    def label(self, node: int) -> FineLabel:
        """The property that reaches a node, after its owner's type (`film_director`), or else `<type>_name`."""
        if (label := self._labels.get(node)) is None:
            label = self._labels[node] = self._label(node)
        return label

    def _label(self, node: int) -> FineLabel:
        owner, edge = node, None
        if node in self.first_order:
            if not self.is_incoming(node):
                owner, edge = self.pivot, self.first_order[node]["edge"]
        elif self.first_order and node != self.pivot and self.is_second_order(node):
            paths = self._predecessors[node]
            owner = min(paths.keys() & self.first_order.keys(), key=lambda via: self.first_order[via]["edge"])
            edge = paths[owner]["edge"]
        kind = self._index.kind(node)
        if edge is None:
            return _own_label(kind.name, kind.domain)
        (reached_by, has_type), owning = (
            self._index.property_names[self._index.properties.item(edge)],
            self._index.kind(owner),
        )
        # A first-order property belongs to the pivot's domain. The stop on the way to a farther node is chance.
        return FineLabel(
            reached_by if has_type else f"{owning.name}_{reached_by}", (owning if owner == self.pivot else kind).domain
        )


@cache
def _own_label(type_name: str, domain: str | None) -> FineLabel:
    return FineLabel(f"{type_name}_name", domain)
