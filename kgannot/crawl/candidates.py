"""Every name in a shard that the graph knows, with the entities that it may mean."""

from collections.abc import Callable, Iterable

import numpy as np
from msgspec import Struct

from kgannot.crawl.casing import Capitals, CasingCounts
from kgannot.crawl.graph import ShardGraph
from kgannot.crawl.index import GraphIndex, Role
from kgannot.crawl.passage import NO_ENTITY, Passage
from kgannot.text.keys import Integers, ranges
from kgannot.text.names import ALL_CAPITALS, MAX_NAME_TOKENS

# A meaning this many times as popular as any of another coarse type is the name's meaning.
_DOMINANCE = 3
_DEMONYM = int(Role.DEMONYM)
_SHORT_ACRONYMS = ("country", "international_organization")  # US, AB


class Reading(Struct, gc=False):
    """A name in one casing."""

    roles: dict[int, int]  # by node, the best claim first
    casing: int
    dominant: int = NO_ENTITY  # what it means where the article gives no hint
    demonym_of: int = NO_ENTITY


class Candidate(Struct, gc=False):
    start: int
    end: int
    suffixed: bool
    reading: Reading


class Found(Struct, gc=False):
    """A mention in the making. With no entity, it is a name that we cannot explain."""

    start: int
    end: int
    suffixed: bool
    node: int
    source: str
    coarse: str
    is_demonym: bool = False


class Candidates:
    def __init__(self, passage: Passage, index: GraphIndex, casing: CasingCounts) -> None:
        self.passage, self.index = passage, index
        self.capitals = Capitals(passage, casing, index.given_names)
        pivots = np.array([article.pivot for article in passage.articles])
        pivots[index.ids[pivots] == b""] = NO_ENTITY  # A typed article has no edges.
        matches = index.names.find(passage.tokens)
        # A name with no capital counts only next to the pivot.
        has_pivot = pivots[passage.article_of(matches.starts)] >= 0
        starts, ends, names, casings, suffixed = (column[has_pivot | (matches.casings > 0)] for column in matches)

        spellings, spelling_of = np.unique(names << (MAX_NAME_TOKENS + 1) | casings, return_inverse=True)
        names, casings = np.divmod(spellings, 2 * ALL_CAPITALS)
        senses, owners = ranges(index.sense_offsets[names], index.sense_offsets[names + 1])
        nodes = index.sense_nodes[senses]
        is_common = np.array([kind.coarse == "O" for kind in index.kinds], bool)[index.node_kinds[nodes]]
        # The text has at least the name's capitals. A common noun's first one is only its title's.
        needed = index.sense_casings[senses] & ~is_common.astype(np.int32)
        fits = needed & ~casings[owners] == 0
        self.graph = ShardGraph(
            index, *_named_by_pivots(passage, pivots, starts.astype(int), spelling_of, owners[fits], nodes[fits])
        )
        near = np.array([*self.graph.successors, *self.graph.predecessors, *pivots], int)
        in_graph = np.isin(nodes, near, kind="table")
        fits &= in_graph | (casings[owners] > 0)

        readings = [Reading({}, casing) for casing in casings.tolist()]
        roles = index.sense_roles[senses[fits]].tolist()
        for owner, node, role in zip(owners[fits].tolist(), nodes[fits].tolist(), roles, strict=True):
            if role == _DEMONYM:
                readings[owner].demonym_of = node
            else:
                readings[owner].roles.setdefault(node, role)
        for reading in readings:
            if reading.casing and reading.roles:
                reading.dominant = self._dominant(reading.roles)

        alive = np.isin(spelling_of, owners[fits], kind="table")
        self.at: dict[int, list[Candidate]] = {}  # by start, the longest first
        columns = (column[alive].tolist() for column in (starts, ends, suffixed, spelling_of))
        for start, end, has_suffix, spelling in zip(*columns, strict=True):
            self.at.setdefault(start, []).append(Candidate(start, end, has_suffix, readings[spelling]))
        self.capitalized_starts = starts[alive & (casings[spelling_of] > 0)]
        self.graph_starts = passage.by_article(
            np.unique(starts[np.isin(spelling_of, owners[fits & in_graph], kind="table")])
        )

    def _dominant(self, roles: dict[int, int]) -> int:
        best, *others = roles
        if others:
            coarse, popularity = self.index.kind(best).coarse, self.index.popularity.item
            rival = next((node for node in others if self.index.kind(node).coarse not in (coarse, "unknown")), None)
            margin = 1 if roles[best] == Role.TITLE else _DOMINANCE
            if rival is not None and popularity(best) < max(1, margin * popularity(rival)):
                return NO_ENTITY
        return best

    def is_safe(self, candidate: Candidate, node: int) -> bool:
        """Whether the text itself shows a name, as it must where the graph's support is weak."""
        start, casing = candidate.start, candidate.reading.casing
        if not casing:
            return False
        kind, length, capitals = self.index.kind(node), candidate.end - start, self.capitals
        if kind.coarse == "O":
            return length > 2 and kind.name == "date"
        if length > 1:
            return casing > 1 or not capitals.may_be_word[start]
        is_known_acronym = casing & ALL_CAPITALS and (candidate.suffixed or kind.name in _SHORT_ACRONYMS)
        too_short = len(self.passage.tokens.stems[start]) < (2 if is_known_acronym else 3)
        return not (too_short or capitals.is_conventional[start] or capitals.may_be_word[start])

    def fill(self, starts: Iterable[int], taken: set[int], choose: Callable[[Candidate], Found | None]) -> list[Found]:
        """The leftmost-longest candidates that `choose` accepts among the tokens not yet taken, which it takes."""
        mentions = []
        for start in starts:
            if start not in taken:
                for candidate in self.at[start]:
                    if (found := choose(candidate)) and taken.isdisjoint(span := range(start, candidate.end)):
                        taken.update(span)
                        mentions.append(found)
                        break
        return mentions

    def found(self, candidate: Candidate, node: int, source: str) -> Found:
        return Found(candidate.start, candidate.end, candidate.suffixed, node, source, self.index.kind(node).coarse)


def _named_by_pivots(
    passage: Passage, pivots: Integers, starts: Integers, spellings: Integers, owners: Integers, nodes: Integers
) -> tuple[Integers, Integers]:
    """Pairs of a pivot and a node that its article links to or may name. `owners` has each node's spelling."""
    naming, spellings = np.divmod(np.unique(pivots[passage.article_of(starts)] << 32 | spellings), 1 << 32)
    naming, spellings = naming[naming >= 0], spellings[naming >= 0]
    senses, uses = ranges(np.searchsorted(owners, spellings), np.searchsorted(owners, spellings, "right"))
    linking, linked = np.repeat(pivots, [len(article.links) // 3 for article in passage.articles]), passage.links[:, 2]
    known = (linking >= 0) & (linked >= 0)
    return np.concatenate((naming[uses], linking[known])), np.concatenate((nodes[senses], linked[known]))
