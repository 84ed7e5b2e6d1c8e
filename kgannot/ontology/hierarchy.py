"""Each class's nearest root in the `subclass of` graph, which has cycles and many parents a class."""

from collections.abc import Iterable, Sequence

import networkx as nx


def nearest_roots(
    subclasses: Iterable[tuple[str, str]], roots: Sequence[str], max_distance: int
) -> dict[str, tuple[str, int]]:
    """For each class under a root: that root and its distance. Of equally near roots, the earlier one wins."""
    downward: nx.DiGraph[str] = nx.DiGraph()
    downward.add_nodes_from(roots)
    downward.add_edges_from((parent, child) for child, parent in subclasses)
    ranks = {root: rank for rank, root in enumerate(roots)}
    nearest: dict[str, tuple[str, int]] = {}
    for distance, layer in zip(range(max_distance + 1), nx.bfs_layers(downward, list(roots)), strict=False):
        if distance:
            ranks |= {item: min(ranks[up] for up in downward.predecessors(item) if up in ranks) for item in layer}
        nearest |= {item: (roots[ranks[item]], distance) for item in layer}
    return nearest
