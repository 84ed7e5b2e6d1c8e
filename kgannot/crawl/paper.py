"""Steps 3 and 4 of TWNERTC section 4.1: longest matches over first-order, then second-order relations."""

from functools import partial
from operator import attrgetter

from kgannot.crawl.candidates import Candidate, Candidates, Found
from kgannot.crawl.graph import Neighbourhood


def first_order(candidates: Candidates, around: Neighbourhood, candidate: Candidate) -> Found | None:
    nodes = candidate.reading.roles
    if around.pivot in nodes:
        return candidates.found(candidate, around.pivot, "pivot")
    if not nodes.keys().isdisjoint(around.first_order.keys()):
        for node in nodes:
            if node in around.first_order and (not around.is_incoming(node) or candidates.is_safe(candidate, node)):
                return candidates.found(candidate, node, "first-order")
    return None


def second_order(candidates: Candidates, around: Neighbourhood, candidate: Candidate) -> Found | None:
    if around.first_order and candidate.reading.casing:
        for node in candidate.reading.roles:
            if around.is_second_order(node) and candidates.is_safe(candidate, node):
                return candidates.found(candidate, node, "second-order")
    return None


class PaperMethod:
    def __init__(self, candidates: Candidates) -> None:
        self._candidates = candidates
        self.doubts: list[int] = []

    def annotate(self, article: int, around: Neighbourhood) -> list[Found]:
        candidates, taken = self._candidates, set[int]()
        mentions = [
            found
            for order in (first_order, second_order)
            for found in candidates.fill(candidates.graph_starts[article], taken, partial(order, candidates, around))
        ]
        for found in mentions:
            # As in the paper's own files, every mention that is no person, place or organization is MISC.
            if found.coarse in ("O", "unknown"):
                found.coarse = "MISC"
        return sorted(mentions, key=attrgetter("start"))
