"""One sentence's mentions, revised by what a tagger that never saw its article makes of it."""

from collections.abc import Sequence
from typing import NamedTuple

from kgannot.corpus import Mention

MODEL = "model"
# The graph or an editor vouches for these, so the tagger works around them. It may veto the others.
FIRM_SOURCES = ("pivot", "first-order", "second-order", "link", "surname")
_SURE, _LIKELY, _VETO = 0.9, 0.6, 0.05


class Opinion(NamedTuple):
    mentions: list[Mention]
    confidence: list[float]  # by token: the probability of the tagger's own tag
    support: list[float]  # by token: the probability of the crawl's tag


class Revision(NamedTuple):
    added: list[Mention]
    vetoed: list[Mention]
    is_settled: bool  # no doubt is left about any token


def revise(crawled: Sequence[Mention], opinion: Opinion) -> Revision:
    def least(values: list[float], mention: Mention) -> float:
        return min(values[mention.start : mention.end])

    known = {(mention.start, mention.end, mention.label) for mention in crawled}
    new = [mention for mention in opinion.mentions if (mention.start, mention.end, mention.label) not in known]
    vetoed = [
        mention
        for mention in crawled
        if mention.source not in FIRM_SOURCES
        and least(opinion.support, mention) < _VETO
        and least(opinion.confidence, mention) >= _SURE
    ]
    taken = {place for mention in crawled if mention not in vetoed for place in range(mention.start, mention.end)}
    added = [
        Mention(mention.start, mention.end, mention.label, None, MODEL)
        for mention in new
        if least(opinion.confidence, mention) >= _LIKELY and taken.isdisjoint(range(mention.start, mention.end))
    ]
    free = (value for place, value in enumerate(opinion.confidence) if place not in taken)
    untaken = sum(not taken.issuperset(range(mention.start, mention.end)) for mention in new)
    return Revision(added, vetoed, len(added) == untaken and min(free, default=1) >= _LIKELY)
